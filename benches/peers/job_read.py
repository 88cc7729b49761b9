"""Reading a PubMed baseline file, against pubmed_parser and lxml, and agreement between readers."""

import gzip
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pubmed_parser
from Bio import Medline
from lxml import etree

from harness import Row, Setup, best_of, measure

Records = dict[str, dict[str, Any]]


def ours(setup: Setup, path: Path) -> Records:
    lines = setup.run("litmine", "read", path).split("\n")[:-1]
    return {str(record["pmid"]): record for record in map(json.loads, lines)}


def agreement(mine: Records, theirs: Records) -> str:
    """Count the records whose fields are equal, white space aside. The PMIDs must be the same."""
    if mine.keys() != theirs.keys():
        raise RuntimeError(f"the readers differ on PMIDs {sorted(mine.keys() ^ theirs.keys())[:9]}")

    def same(pmid: str, field: str) -> bool:
        return str(mine[pmid][field]).split() == str(theirs[pmid][field]).split()

    fields = next(iter(theirs.values()))
    counts = (f"{field} {sum(same(pmid, field) for pmid in mine):,}" for field in fields)
    return f"the same {len(mine):,} PMIDs; equal {', '.join(counts)}"


def iterparse(path: Path) -> Records:
    """The least that a user of lxml would extract."""
    records = {}
    with gzip.open(path) as file:
        for _, article in etree.iterparse(file, tag="PubmedArticle"):
            title = article.find("MedlineCitation/Article/ArticleTitle")
            parts = article.iterfind("MedlineCitation/Article/Abstract/AbstractText")
            records[article.findtext("MedlineCitation/PMID")] = {
                "title": "".join(title.itertext()),
                "abstract": " ".join("".join(part.itertext()) for part in parts),
            }
            article.clear()
    return records


def parse_baseline(path: Path) -> Records:
    return {
        record["pmid"]: {"title": record["title"], "year": record["pubdate"]}
        for record in pubmed_parser.parse_medline_xml(str(path))
    }


def parse_medline(path: Path) -> Records:
    with path.open(encoding="utf-8") as file:
        return {
            record["PMID"]: {"title": record.get("TI", ""), "abstract": record.get("AB", "")}
            for record in Medline.parse(file)
        }


def run(setup: Setup) -> Iterator[Row]:
    formats = setup.data / "formats"
    baseline = formats / "pubmed-baseline/pubmed20n0014.xml.gz"
    medline = setup.scratch / "medline.txt"
    exports = sorted((formats / "medline-text").iterdir())
    medline.write_bytes(b"\n".join(path.read_bytes() for path in exports) * 20)
    for job, path, peer, parse, runs in [
        ("Read a PubMed baseline file", baseline, "pubmed_parser", parse_baseline, 1),
        ("Read a PubMed baseline file", baseline, "lxml iterparse", iterparse, 3),
        ("Read MEDLINE text", medline, "Biopython", parse_medline, 3),
    ]:
        command: list[str | Path] = [setup.binaries / "litmine", "read", "--threads=1", path]
        seconds, memory = min(measure(*command) for _ in range(5))
        theirs, peer_seconds = best_of(runs, partial(parse, path))
        note = f"{memory:.0f} MB; {agreement(ours(setup, path), theirs)}"
        yield Row(job, peer, seconds, peer_seconds, note)
