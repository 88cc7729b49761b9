//! Yearly slices and score series for literature backtests.
