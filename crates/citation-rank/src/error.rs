/// What can go wrong in this crate.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is outside its range.
    #[error("{name} is {value}, but must be {expected}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What it was given.
        value: f64,
        /// What it accepts.
        expected: &'static str,
    },
    /// A teleport weight is negative or not finite.
    #[error("paper {paper} has teleport weight {weight}; weights must be finite and not negative")]
    Teleport {
        /// The paper's id.
        paper: u64,
        /// Its weight.
        weight: f64,
    },
    /// The teleport weights cannot be made into probabilities.
    #[error("the teleport weights add up to {0}; give them a positive sum under 1e100")]
    TeleportSum(f64),
    /// The graph would have more nodes than 32 bits can number.
    #[error("a graph holds at most {} papers", u32::MAX)]
    TooManyPapers,
    /// The sweeps ran out before the tolerance was met.
    #[error(
        "PageRank did not converge: after {sweeps} sweeps the error may be {error:.1e}; \
         allow more sweeps, or lower the damping"
    )]
    NotConverged {
        /// The sweeps made.
        sweeps: u32,
        /// The bound on the error at that point.
        error: f64,
    },
    /// The progress callback asked to stop.
    #[error("PageRank was cancelled")]
    Cancelled,
}
