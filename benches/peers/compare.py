"""Run jobs beside their peers and print the ratios as a Markdown table.

A job is a module `job_NAME.py` with `def run(setup: Setup) -> Iterator[Row]`.
"""

import argparse
import importlib
from pathlib import Path

from harness import Setup


def main() -> None:
    here = Path(__file__).resolve().parent
    target = here.parents[1] / "target"
    jobs = sorted(path.stem.removeprefix("job_") for path in here.glob("job_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real data")
    parser.add_argument("jobs", nargs="*", help=f"any of {', '.join(jobs)} (default: all)")
    parser.add_argument("--scratch", type=Path, default=target / "peers" / "scratch")
    args = parser.parse_args()
    if unknown := set(args.jobs) - set(jobs):
        parser.error(f"no job {', '.join(sorted(unknown))}; there are {', '.join(jobs)}")
    args.scratch.mkdir(parents=True, exist_ok=True)
    setup = Setup(args.data.resolve(), args.scratch.resolve(), target / "release")
    print("| Job | Ours (s) | Peer | Peer (s) | Ratio | Notes |\n|---|--:|---|--:|--:|---|")
    for job in args.jobs or jobs:
        for row in importlib.import_module(f"job_{job}").run(setup):
            ratio = row.peer_seconds / row.our_seconds
            print(
                f"| {row.job} | {row.our_seconds:.3g} | {row.peer} | {row.peer_seconds:.3g} "
                f"| {ratio:.1f} | {row.note} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
