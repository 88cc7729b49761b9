//! Co-occurrence counts, Local Scores and Global Scores.
