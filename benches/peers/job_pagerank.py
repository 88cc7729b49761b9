"""PageRank on 2M papers and 30M citations, beside igraph's PRPACK solver."""

from collections.abc import Iterator

import igraph
import numpy as np

from harness import Row, Setup, best_of, measure

PAPERS, CITATIONS = 2_000_000, 30_000_000


def run(setup: Setup) -> Iterator[Row]:
    size = (str(PAPERS), str(CITATIONS))
    ours = setup.report("pagerank", *size, setup.scratch)
    _, megabytes = measure(setup.binaries / "pagerank", *size)
    edges = setup.scratch / "edges.txt"
    graph = igraph.Graph.Read_Edgelist(str(edges), directed=True)
    edges.unlink()
    graph.add_vertices(PAPERS - graph.vcount())
    expected, seconds = best_of(2, lambda: graph.pagerank(damping=0.85, implementation="prpack"))
    difference = np.abs(np.fromfile(setup.scratch / "ranks.f64", "<f8") - expected).sum()
    if not difference < 1e-9:
        raise RuntimeError(f"the ranks differ from igraph's by {difference:.1e} in all")
    yield Row(
        "PageRank, 2M papers, 30M citations, 0.5% forward",
        "igraph",
        ours["seconds"],
        seconds,
        f"ranks differ by {difference:.0e} in all; {ours['sweeps']} sweeps; "
        f"peak {megabytes * 2**20 / ours['citations']:.1f} bytes an edge",
    )
