"""How `build` and `rank` grow: ten times the sample corpus beside the sample, and a 1% update.

The peer of each row is litmine itself, so a ratio of 0.1 is linear growth.
"""

import shutil
from collections.abc import Iterator

from harness import Row, Setup, measure
from job_build import build_command

COPIES = 10


def run(setup: Setup) -> Iterator[Row]:
    seconds, queries = {}, {}
    for copies in (1, COPIES):
        folder = setup.scratch / f"copies-{copies}"
        project, corpus = folder / "project", folder / "corpus"
        shutil.rmtree(folder, ignore_errors=True)
        setup.run("enlarge", setup.data / "literature", folder, str(copies))
        seconds[copies], peak = measure(*build_command(setup, project, corpus), "--memory", "4G")
        disk = sum(path.stat().st_size for path in (project / "store").iterdir())
        rank = ["rank", str(project), "--disease", "Alzheimer disease"]
        queries[copies] = min(measure(setup.binaries / "litmine", *rank)[0] for _ in range(5))
        update = build_command(setup, project, corpus, folder / "update.jsonl.zst")
        updated, _ = measure(*update, "--memory", "4G", "--defer-embedding")
        note = f"the full build: {peak:.0f} MB of memory, {disk / 1e6:.0f} MB of disk"
        yield Row(f"Update by 1%, {copies} × sample", "full build", updated, seconds[copies], note)
    yield Row(f"`build`, {COPIES} × sample", "the sample", seconds[COPIES], seconds[1])
    yield Row(f"`rank`, {COPIES} × sample", "the sample", queries[COPIES], queries[1])
