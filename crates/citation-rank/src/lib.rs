//! PageRank and evidence rankings on citation graphs.
