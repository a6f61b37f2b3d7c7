import os
import tarfile

from downloads import layouts
from downloads.workflow import run_snakemake

from protgo_lib.sources.downloads.plan import output_name


def test_a_download_is_repeated_for_a_new_list_but_not_for_new_limits(services, settings, tmp_path):
    chains = layouts.example_chains()[:2]
    services.files |= layouts.pdb_entries(chains)
    source = {"source": "pdb", "ids": "ids.txt"}
    archive = f"results/mine/downloads/files/{output_name(source)}"

    def download(**changes):
        dataset = {"name": "mine", "structures": source, "labels": "ids.txt"}
        finished = run_snakemake(tmp_path, [{"dataset": dataset, "downloads": settings | changes}], [archive])
        assert finished.returncode == 0, finished.stdout
        return finished.stdout

    (tmp_path / "ids.txt").write_text(chains[0].id)
    download()
    assert "Nothing to be done" in download(concurrency=1, retries=5)

    (tmp_path / "ids.txt").write_text(chains[1].id)
    os.utime(tmp_path / "ids.txt", (0, 0))  # as when an older file is moved into its place
    download()
    with tarfile.open(tmp_path / archive) as packed:
        assert packed.getnames() == [f"{chains[1].entry}.cif.gz"]
