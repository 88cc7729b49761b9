"""Tagging and parsing from raw text on one core, beside spaCy's efficiency configuration.

That is the architecture of scispaCy's small model. Its speed does not depend on how well it is
trained, so it gets only a few updates on CRAFT, enough to give it the same tags and labels.
"""

import gzip
import json
from collections.abc import Iterator
from functools import partial
from itertools import islice

from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_model_from_config

from harness import Row, Setup, best_of

ABSTRACTS = 400
TRAINING_SENTENCES = 320


def briefly_trained(setup: Setup) -> Language:
    """A tagger and a parser on one shared encoder."""
    config = init_config(lang="en", pipeline=["tagger", "parser"], optimize="efficiency")
    # By default, rare labels are dropped.
    config["components"]["parser"]["min_action_freq"] = 1
    nlp = load_model_from_config(config, auto_fill=True)
    with gzip.open(setup.data / "annotated/craft/train.conllu.gz", "rt", encoding="utf-8") as file:
        blocks = file.read().split("\n\n")[:TRAINING_SENTENCES]
    examples = []
    for block in blocks:
        rows = [line.split("\t") for line in block.splitlines() if not line.startswith("#")]
        answers = {
            "tags": [row[4] for row in rows],
            "heads": [int(row[6]) - 1 if row[6] != "0" else at for at, row in enumerate(rows)],
            "deps": [row[7] if row[6] != "0" else "ROOT" for row in rows],
        }
        examples.append(Example.from_dict(Doc(nlp.vocab, [row[1] for row in rows]), answers))
    optimizer = nlp.initialize(lambda: examples)
    for start in range(0, len(examples), 16):
        nlp.update(examples[start : start + 16], sgd=optimizer)
    return nlp


def count_tokens(nlp: Language, texts: list[str], disable: list[str]) -> int:
    # Small batches stay in the cache, and are faster than the default of 1,000.
    return sum(len(doc) for doc in nlp.pipe(texts, batch_size=16, disable=disable))


def run(setup: Setup) -> Iterator[Row]:
    lines = setup.run("litmine", "read", setup.data / "literature/pubmed-2010-2014.jsonl.zst")
    abstracts = (json.loads(line)["abstract"] for line in lines.split("\n") if line)
    texts = [" ".join(text.split()) for text in islice(filter(None, abstracts), ABSTRACTS)]
    path = setup.scratch / "syntax.txt"
    path.write_text("\n".join(texts), encoding="utf-8")
    ours = setup.report("syntax", path)
    nlp = briefly_trained(setup)
    for job, key, disable in [("Tag", "tag", ["parser"]), ("Tag and parse", "parse", [])]:
        tokens, seconds = best_of(2, partial(count_tokens, nlp, texts, disable))
        note = (
            f"{tokens / ours[key]:,.0f} against {tokens / seconds:,.0f} tokens/s; "
            f"our weights load in {ours['load']:.3f} s"
        )
        yield Row(f"{job} {len(texts)} abstracts", "spaCy (efficiency)", ours[key], seconds, note)
