"""UniProtKB searches, page by page."""

import re
import shutil
from urllib.parse import urlencode, urlsplit

import pandas as pd
from requests.utils import parse_header_links

from protgo_lib.errors import ProtgoError
from protgo_lib.files import digest
from protgo_lib.sources.downloads import checks
from protgo_lib.sources.downloads.client import Client, Download, Remote
from protgo_lib.sources.downloads.plan import Source

FIELDS = {"accession": "protein", "organism_id": "taxon", "go_id": "terms"}
PAGE_SIZE = 500


def search(client: Client, source: Source) -> pd.DataFrame:
    """Return the protein, taxon and terms of every entry in the source's `proteome` that fits its `query`."""
    proteome, query = source.get("proteome"), source.get("query")
    if proteome:
        query = f"proteome:{proteome} AND ({query})" if query else f"proteome:{proteome}"
    pages = _fetch_pages(client, str(query))
    options = {"sep": "\t", "header": 0, "names": list(FIELDS.values()), "dtype": str, "na_filter": False}
    table = pd.concat([pd.read_csv(page.path, **options) for page in pages], ignore_index=True)
    found = table["protein"].nunique()
    announced = int(pages[0].headers.get("x-total-results", found))
    releases = sorted({page.release for page in pages})
    if not found or found != announced or len(releases) > 1:
        shutil.rmtree(pages[0].path.parent)  # or every later run would meet the same pages
        if not announced:
            raise ProtgoError(f"UniProt has no entry for the query {query!r}")
        raise ProtgoError(
            f"UniProt sent {found} of {announced} entries for {query!r}, from release "
            f"{' and '.join(releases)}. Run again to repeat the search"
        )
    return table


def _fetch_pages(client: Client, query: str) -> list[Download]:
    folder = f"{re.sub(r'[^A-Za-z0-9]+', '_', query)[:60]}-{digest(query)[:8]}"
    parameters = urlencode({"query": query, "format": "tsv", "fields": ",".join(FIELDS), "size": PAGE_SIZE})
    pages: list[Download] = []
    while parameters:
        name, request = f"{folder}/{len(pages) + 1}.tsv", f"search?{parameters}"
        pages.append(
            client.fetch(Remote("uniprot", name, checks.UNIPROT_TABLE, changes=True, request=request))
        )
        links = parse_header_links(pages[-1].headers.get("link", ""))
        # Only the link's parameters are followed, so that a mirror's pages all come from the mirror.
        parameters = next((urlsplit(link["url"]).query for link in links if link.get("rel") == "next"), "")
    return pages
