"""Time `litmine serve` on a project, and then load it over loopback. It needs Linux, and no peer.

Latency is of one request at a time on a fresh server, each for a name that it has not been asked
for yet. The names are the commonest, which are the dearest, and others drawn by their documents.
"""

import argparse
import http.client
import json
import random
import re
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

NAMES = 300


def subjects(project: Path, kind: str) -> list[tuple[str, str]]:
    """Return the ids and names of some genes or diseases, the commonest first."""
    query = """SELECT id, name, count(*) AS n FROM concepts JOIN mentions USING (concept)
               WHERE kind = ? GROUP BY concept ORDER BY n DESC, id"""
    uri = (project / "litmine.sqlite").resolve().as_uri()
    with closing(sqlite3.connect(f"{uri}?mode=ro", uri=True)) as database:
        rows = database.execute(query, [kind]).fetchall()
    rng = random.Random(1)
    drawn = sorted(rows[10:], key=lambda row: rng.expovariate(row[2]))
    return [(quote(id_, safe=""), name) for id_, name, _ in (rows[:10] + drawn)[:NAMES]]


def get(connection: http.client.HTTPConnection, path: str) -> float:
    """Return the milliseconds of a request, which must succeed."""
    start = time.perf_counter()
    connection.request("GET", path)
    response = connection.getresponse()
    response.read()
    if response.status != 200:
        raise RuntimeError(f"{path}: status {response.status}")
    return 1000 * (time.perf_counter() - start)


def memory(pid: int) -> int:
    """Return a process's own memory in MB, which leaves out the files that it maps."""
    return int(re.findall(r"RssAnon:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024


def latency(port: int, jobs: dict[str, list[str]]) -> None:
    print("| Request | Count | Median (ms) | 99th percentile | Worst |\n|---|--:|--:|--:|--:|")
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        for name, paths in jobs.items():
            times = sorted(get(connection, path) for path in paths)
            cells = [f"{times[int(share * (len(times) - 1))]:.1f}" for share in (0.5, 0.99, 1)]
            print(f"| {name} | {len(times)} | {' | '.join(cells)} |", flush=True)


def load(port: int, pid: int, paths: list[str], connections: int, seconds: float) -> None:
    end = time.monotonic() + seconds

    def client(seed: int) -> int:
        rng, done = random.Random(seed), 0
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            while time.monotonic() < end:
                get(connection, rng.choice(paths))
                done += 1
        return done

    with ThreadPoolExecutor(connections) as pool:
        counts, samples = pool.map(client, range(connections)), []
        for _ in range(6):
            time.sleep(seconds / 6)
            samples.append(memory(pid))
        done = sum(counts)
    print(f"\n{connections} connections for {seconds:g} s: {done} requests, none failed.")
    print(f"Memory every {seconds / 6:g} s (MB): {samples}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--litmine", default=Path(__file__).parents[2] / "target/release/litmine")
    parser.add_argument("--connections", type=int, default=64)
    parser.add_argument("--seconds", type=float, default=30, help="of load; 0 leaves it out")
    args = parser.parse_args()

    diseases, genes = subjects(args.project, "disease"), subjects(args.project, "gene")
    names = [name for _, name in diseases[:40] + genes[:40]]
    names += [name[:2] + name[3:] for name in names]
    typed = {name[:end] for name in names for end in range(1, min(len(name), 200) + 1)}

    start = time.perf_counter()
    command = [args.litmine, "serve", args.project, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            port = int(re.findall(r":(\d+)/", server.stdout.readline())[-1])
            with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
                connection.request("GET", "/api/project")
                years = json.load(connection.getresponse())["overview"]["years"]
            print(f"First answer {time.perf_counter() - start:.2f} s after the start.\n")
            embedded = [it["year"] for it in years if it["embedding"]] or [years[-1]["year"]]
            year, first = embedded[len(embedded) * 2 // 3], diseases[0][0]
            jobs = {
                "Suggestions": [f"/api/suggest?q={quote(it, safe='')}" for it in sorted(typed)],
                "A disease's genes (page)": [f"/disease/{id_}" for id_, _ in diseases],
                "A gene's diseases (page)": [f"/gene/{id_}" for id_, _ in genes],
                f"A disease's genes as of {year} (page)": [
                    f"/disease/{id_}?as_of={year}" for id_, _ in diseases
                ],
                "A pair (page)": [
                    f"/pair/{gene[0]}/{disease[0]}"
                    for gene, disease in zip(genes[:100], diseases, strict=False)
                ],
            }
            moving = [f"/disease/{first}?as_of={it}" for it in embedded[::3]]
            latency(port, jobs | {"The first request for another year": moving})
            if args.seconds:
                mixed = [path for paths in jobs.values() for path in paths[:NAMES]]
                load(port, server.pid, mixed, args.connections, args.seconds)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
