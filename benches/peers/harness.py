"""What every side-by-side job shares: paths, timing, and the row that it reports."""

import json
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Setup:
    """Where a job finds things."""

    data: Path
    """The real data, laid out as docs/contributing.md describes."""
    scratch: Path
    """A folder for derived inputs, kept between runs."""
    binaries: Path
    """Cargo's release folder."""

    def run(self, binary: str, *args: str | Path) -> str:
        """Run one of our programs and return its standard output."""
        command = [self.binaries / binary, *args]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def report(self, binary: str, *args: str | Path) -> Any:
        """Run one of our programs and parse the JSON that it prints."""
        return json.loads(self.run(binary, *args))


@dataclass(frozen=True)
class Row:
    """One job, done by us and by a peer on the same input."""

    job: str
    peer: str
    our_seconds: float
    peer_seconds: float
    note: str = ""
    """Throughput, accuracy or agreement."""


def best_of(runs: int, job: Callable[[], T]) -> tuple[T, float]:
    """Return the last result of `job` and its best time in seconds."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return result, min(times)


def measure(*command: str | Path) -> tuple[float, float]:
    """Run a command with its output dropped; return its seconds and its peak memory in MB."""
    start = time.perf_counter()
    # GNU time forks from a small process; a child of this one would inherit our peak.
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    seconds = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(done.stderr)
    return seconds, int(done.stderr.split()[-1]) / 1024
