"""Choosing the device and the precision."""

import ctypes
import logging
import os
import platform
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import torch
from filelock import BaseFileLock, FileLock

from protgo_lib.errors import ProtgoError

logger = logging.getLogger(__name__)
Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    precision: str  # "bf16" or "fp32"

    @property
    def dtype(self) -> torch.dtype:
        return torch.bfloat16 if self.precision == "bf16" else torch.float32

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.precision == "bf16")


def choose_hardware(device: str = "auto", precision: str = "auto", threads: int | None = None) -> Hardware:
    """Take a GPU if there is one, and bf16 only where the processor has instructions for it."""
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    if device.startswith("cuda") and not torch.cuda.is_available():
        raise ProtgoError(f"device '{device}' was asked for, but PyTorch finds no GPU")
    if device == "cuda":
        device = f"cuda:{_claim_gpu()[0]}"
    if precision == "auto":
        precision = "bf16" if _has_fast_bf16(device) else "fp32"
    if threads:
        torch.set_num_threads(threads)
    _reuse_freed_memory()
    return Hardware(torch.device(device), precision)


def halving_on_overflow(run: Callable[[list[Item]], Result], items: list[Item]) -> list[Result]:
    """Run on all the items at once or, if the GPU's memory overflows, on each half in turn."""
    # Retry only after leaving the handler, whose traceback keeps the failed attempt's tensors alive.
    with suppress(torch.OutOfMemoryError):
        return [run(items)]
    if len(items) == 1:
        raise ProtgoError("the GPU has too little memory for a single protein; use another, or the CPU")
    logger.info("Out of GPU memory on %d proteins; halving the batch", len(items))
    half = len(items) // 2
    return halving_on_overflow(run, items[:half]) + halving_on_overflow(run, items[half:])


@cache
def _claim_gpu() -> tuple[int, BaseFileLock | None]:
    """Take the first GPU that no other protgo job of this user holds, until the process ends."""
    for index in range(torch.cuda.device_count()):
        name = f"protgo-{os.getuid()}-{torch.cuda.get_device_properties(index).uuid}.lock"
        lock = FileLock(Path(tempfile.gettempdir(), name))
        with suppress(TimeoutError):
            lock.acquire(timeout=0)
            return index, lock
    return 0, None


def _has_fast_bf16(device: str) -> bool:
    if device.startswith("cuda"):
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def _reuse_freed_memory() -> None:
    """Stop glibc from handing each large tensor back to the kernel, which faults it in again page by page."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3  # from malloc.h
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2**30)
        libc.mallopt(mmap_threshold, 2**25)
