"""Recognition on one core, against pyahocorasick's bare matching and python-crfsuite."""

import json
import re
from collections.abc import Iterator

import ahocorasick
import pycrfsuite

from harness import Row, Setup, best_of

TOKEN = re.compile(r"\w+|\S")
CRF_SAMPLE = 40
"""The peer's CRF tags one text in this many, and its time is scaled by bytes."""


def features(words: list[str]) -> list[list[str]]:
    """The plain features of a CRF for biomedical names."""
    lower = ["", "", *(word.lower() for word in words), "", ""]
    return [
        [
            f"w={lower[at + 2]}",
            f"p={word[:3]}",
            f"s3={word[-3:]}",
            f"s2={word[-2:]}",
            f"shape={word.isupper()}{word.istitle()}{word.isalpha()}{word.isdigit()}",
            f"-2={lower[at]}",
            f"-1={lower[at + 1]}",
            f"+1={lower[at + 3]}",
            f"+2={lower[at + 4]}",
        ]
        for at, word in enumerate(words)
    ]


def crf(setup: Setup) -> pycrfsuite.Tagger:
    """A tagger trained on BioRED's genes and diseases."""
    model = setup.scratch / "biored.crfsuite"
    if not model.exists():
        trainer = pycrfsuite.Trainer(params={"max_iterations": 30}, verbose=False)
        corpus = (setup.data / "annotated/biored/Train.PubTator").read_text()
        for record in corpus.strip().split("\n\n"):
            title, abstract, *rows = record.split("\n")
            text = " ".join(line.split("|", 2)[2] for line in (title, abstract))
            labels: dict[int, str] = {}
            for row in (row.split("\t") for row in rows):
                if row[1].isdigit() and row[4].startswith(("Gene", "Disease")):
                    labels |= dict.fromkeys(range(int(row[1]), int(row[2])), f"I-{row[4]}")
                    labels[int(row[1])] = f"B-{row[4]}"
            tags = [labels.get(token.start(), "O") for token in TOKEN.finditer(text)]
            trainer.append(features(TOKEN.findall(text)), tags)
        trainer.train(str(model))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(model))
    return tagger


def run(setup: Setup) -> Iterator[Row]:
    files = sorted((setup.data / "literature").glob("pubmed-20[01]*"))
    records = map(json.loads, setup.run("litmine", "read", *files).split("\n")[:-1])
    texts = [f"{record['title']} {record['abstract']}".replace("\n", " ") for record in records]
    path = setup.scratch / "abstracts.txt"
    path.write_text("\n".join(texts), encoding="utf-8")
    megabytes = path.stat().st_size / 1e6
    genes = setup.data / "genes/hgnc_complete_set.txt.gz"
    ours = setup.report("ner", path, genes, setup.data / "diseases/mondo_2024.REBUILT.obo.gz")

    automaton = ahocorasick.Automaton(ahocorasick.STORE_LENGTH)
    for name in ours["names"]:
        if len(name) > 2:
            automaton.add_word(name)
    automaton.make_automaton()
    _, seconds = best_of(2, lambda: sum(len(list(automaton.iter(text))) for text in texts))
    note = (
        f"{megabytes / ours['dictionary']:.0f} MB/s on {megabytes:.0f} MB; "
        f"HGNC and Mondo ready in {ours['ready']:.2f} s"
    )
    yield Row("Link mentions by dictionary", "pyahocorasick", ours["dictionary"], seconds, note)

    tagger, sample = crf(setup), texts[::CRF_SAMPLE]
    _, seconds = best_of(2, lambda: [tagger.tag(features(TOKEN.findall(text))) for text in sample])
    seconds *= megabytes * 1e6 / sum(len(text.encode()) for text in sample)
    note = (
        f"{megabytes / ours['hybrid']:.1f} MB/s; the model adds {ours['model']:.2f} s; "
        f"the peer's time is scaled from one text in {CRF_SAMPLE}"
    )
    yield Row("Link mentions, hybrid", "python-crfsuite", ours["hybrid"], seconds, note)
