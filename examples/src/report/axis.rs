//! An axis: its range, its ticks, and where a value lies along it.

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scale {
    Linear,
    Years,
    Rank,
}

/// An axis of a chart. It grows to hold the data.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(crate) label: String,
    scale: Scale,
    range: Option<(f64, f64)>,
}

impl Axis {
    /// An even axis that includes zero.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), scale: Scale::Linear, range: Some((0.0, 0.0)) }
    }

    /// An axis of whole years.
    pub fn years() -> Self {
        Self { label: "Year".to_owned(), scale: Scale::Years, range: None }
    }

    /// A logarithmic axis with rank 1 at the far end.
    pub fn rank(label: impl Into<String>) -> Self {
        Self { label: label.into(), scale: Scale::Rank, range: Some((1.0, 10.0)) }
    }

    pub(crate) fn include(&mut self, value: f64) {
        let (low, high) = self.range.unwrap_or((value, value));
        self.range = Some((low.min(value), high.max(value)));
    }

    /// The ends, and the step between ticks.
    fn span(&self) -> (f64, f64, f64) {
        let (low, high) = self.range.unwrap_or_default();
        let high = if high > low { high } else { low + 1.0 };
        if self.scale == Scale::Rank {
            return (0.0, high.log10() + 0.05, 1.0);
        }
        let rough = (high - low) / 6.0;
        let unit = 10f64.powf(rough.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|times| times * unit);
        let step = steps.into_iter().find(|&step| step >= rough).unwrap_or(10.0 * unit);
        match self.scale {
            Scale::Years => (low - 0.5, high + 0.5, step.max(1.0)),
            _ => ((low / step).floor() * step, (high / step - 1e-9).ceil() * step, step),
        }
    }

    /// From 0 at the origin to 1 at the far end.
    pub(crate) fn place(&self, value: f64) -> f64 {
        let (low, high, _) = self.span();
        match self.scale {
            Scale::Rank => 1.0 - value.max(1.0).log10() / high,
            _ => (value - low) / (high - low),
        }
    }

    /// Each tick's value and label.
    pub(crate) fn ticks(&self) -> impl Iterator<Item = (f64, String)> + '_ {
        let (low, high, step) = self.span();
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        ((low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64).map(move |tick| {
            let value = tick as f64 * step;
            let value = if self.scale == Scale::Rank { 10f64.powf(value) } else { value };
            (value, format!("{value:.decimals$}"))
        })
    }
}
