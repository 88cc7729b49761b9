use serde::{Deserialize, Serialize};

use crate::Error;

/// Years in which a paper's teleport weight falls by a factor of e, for callers with no value of
/// their own. Xu et al. state none; this one leaves a 20-year-old paper a seventh of a new one's.
pub const DEFAULT_TIME_CONSTANT: f64 = 10.0;

/// What the ranks add up to. The two scales differ by a constant factor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    /// The ranks add up to 1.
    #[default]
    Probability,
    /// Xu et al. (2016), equation 4, as written: `pr(u) = d Σ pr(v)/N_v + (1 - d) T_u`, where `T`
    /// has mean 1. Without time weighting an uncited paper has `1 - d`, whatever the graph's size.
    Paper,
}

/// The settings of PageRank.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Params {
    pub(crate) damping: f64,
    pub(crate) tolerance: f64,
    pub(crate) max_sweeps: u32,
    pub(crate) scale: Scale,
    pub(crate) as_of: Option<u16>,
    pub(crate) time_constant: Option<f64>,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            damping: 0.85,
            tolerance: 1e-10,
            max_sweeps: 10_000,
            scale: Scale::default(),
            as_of: None,
            time_constant: None,
        }
    }
}

impl Params {
    /// The share of its rank that a paper passes to those it cites. Default 0.85.
    pub fn damping(self, damping: f64) -> Self {
        Self { damping, ..self }
    }

    /// The most that the errors of all ranks may add up to, as a share of their sum. Default 1e-10.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// The sweeps after which [`Error::NotConverged`] is reported. Default 10,000.
    pub fn max_sweeps(self, max_sweeps: u32) -> Self {
        Self { max_sweeps, ..self }
    }

    /// What the ranks add up to. Default [`Scale::Probability`].
    pub fn scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    /// Keeps only the papers published up to `year`, and whatever they cite.
    /// The references of an undated paper count only when no year is given.
    pub fn as_of(self, year: impl Into<Option<u16>>) -> Self {
        Self { as_of: year.into(), ..self }
    }

    /// Weights the teleport vector by `exp(-age / years)`, as CiteRank does. An undated paper is as
    /// old as its first citation; if no dated paper cites it, it has the mean weight of the rest.
    pub fn time_constant(self, years: impl Into<Option<f64>>) -> Self {
        Self { time_constant: years.into(), ..self }
    }

    /// Checks every value.
    pub fn check(self) -> Result<CheckedParams, Error> {
        let require = |holds: bool, name, value, expected| {
            if holds { Ok(()) } else { Err(Error::Parameter { name, value, expected }) }
        };
        let Self { damping, tolerance, max_sweeps, time_constant, .. } = self;
        require((0.0..1.0).contains(&damping), "damping", damping, "at least 0 and less than 1")?;
        require(tolerance > 0.0 && tolerance < 1.0, "tolerance", tolerance, "between 0 and 1")?;
        require(max_sweeps > 0, "the number of sweeps", max_sweeps.into(), "at least 1")?;
        if let Some(years) = time_constant {
            require(years > 0.0, "the time constant", years, "a positive number of years")?;
        }
        Ok(CheckedParams(self))
    }
}

/// [`Params`] that have passed [`Params::check`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CheckedParams(pub(crate) Params);
