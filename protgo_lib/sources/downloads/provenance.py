"""The record of what a source was made from."""

import pandas as pd

from protgo_lib.files import StrPath, file_sha256, write_json
from protgo_lib.sources.downloads.sources import Job
from protgo_lib.tables import write_tsv

COLUMNS = ["service", "url", "release", "sha256", "retrieved"]


def write_provenance(job: Job, file: StrPath, checksums: StrPath, summary: StrPath) -> None:
    """List every downloaded file in `checksums`, and summarise them by service."""
    rows = [[getattr(download, column) for column in COLUMNS] for download in job.client.used.values()]
    downloads = pd.DataFrame(sorted(rows), columns=COLUMNS, dtype=str)
    write_tsv(checksums, downloads)
    services = [
        {
            "url": files["url"].iloc[0] if len(files) == 1 else job.client.base(service),
            "files": len(files),
            # Single structures have no common release; the list has each one's date.
            "release": "; ".join(releases)
            if len(releases := sorted({*files["release"]} - {""})) <= 2
            else "",
            "retrieved": files["retrieved"].max(),
        }
        for service, files in downloads.groupby("service")
    ]
    content = {
        "source": job.source["source"],
        "options": {name: value for name, value in job.source.items() if name != "source"},
        "snapshot": job.client.snapshot,
        "downloads": services,
        "file": str(file),
        "sha256": file_sha256(file),
        "checksums": str(checksums),
    }
    write_json(summary, content)
