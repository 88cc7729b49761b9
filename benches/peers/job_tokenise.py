"""Splitting into sentences and tokens, against spaCy's rule-based tokenizer and sentencizer."""

import json
from collections.abc import Iterator

import spacy

from harness import Row, Setup, best_of


def run(setup: Setup) -> Iterator[Row]:
    records = setup.run("litmine", "read", setup.data / "literature/pubmed-2015-2019.jsonl.zst")
    texts = [" ".join(json.loads(line)["abstract"].split()) for line in records.split("\n")[:5000]]
    path = setup.scratch / "abstracts.txt"
    path.write_text("\n".join(texts), encoding="utf-8")
    megabytes = path.stat().st_size / 1e6

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    # The second run finds spaCy's cache of words warm.
    tokens, peer = best_of(2, lambda: sum(len(document) for document in nlp.pipe(texts)))
    ours = setup.report("tokenise", path)
    for key, job in [
        ("punctuation", "Split and tokenise"),
        ("headings", "Split and tokenise, finding run-in headings"),
    ]:
        seconds = ours[key]["seconds"]
        note = (
            f"{megabytes / seconds:.0f} against {megabytes / peer:.1f} MB/s; "
            f"{ours[key]['tokens']:,} and {tokens:,} tokens"
        )
        yield Row(job, "spaCy", seconds, peer, note)
