//! A pair's timeline, small enough for a table's cell.

use std::ops::RangeInclusive;

use askama::Template;

use crate::query::PairYear;

const WIDTH: f64 = 110.0;
const HEIGHT: f64 = 26.0;
/// The Global Score at the top edge.
const HIGHEST_GS: f64 = 4.0;

/// Bars of documents, scaled to the pair's own best year, under a line of GS.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<svg class="sparkline" viewBox="0 0 {{ self::WIDTH }} {{ self::HEIGHT }}" role="img"><title>{{ title }}</title><path class="floor" d="M0 {{ self::HEIGHT }}H{{ self::WIDTH }}"/><path class="bar" d="{{ bars }}"/><polyline class="line" points="{{ line }}"/></svg>"#
)]
pub(crate) struct Sparkline {
    title: String,
    bars: String,
    line: String,
}

impl Sparkline {
    /// All the rows of a table share one `span`.
    pub(crate) fn new(years: &[PairYear], span: &RangeInclusive<u16>) -> Self {
        let step = WIDTH / span.len() as f64;
        let left = |it: &PairYear| f64::from(it.year - span.start()) * step;
        let most = years.iter().map(|it| it.documents).max().unwrap_or(0);
        let bars = years.iter().filter(|it| it.documents > 0).map(|it| {
            // The imagined documents keep a lone one from filling the cell.
            let height = (HEIGHT * f64::from(it.documents) / f64::from(most.max(4))).max(1.0);
            format!("M{:.1} {HEIGHT}v-{height:.1}h{:.1}V{HEIGHT}z", left(it), 0.8 * step)
        });
        let line = years.iter().filter_map(|it| {
            let y = HEIGHT - 1.0 - (HEIGHT - 2.0) * (it.gs? / HIGHEST_GS).min(1.0);
            Some(format!("{:.1},{y:.1} ", left(it) + 0.4 * step))
        });
        let title = format!(
            "{} to {}: documents (bars, at most {most} a year) and Global Score (line)",
            span.start(),
            span.end()
        );
        Self { title, bars: bars.collect(), line: line.collect() }
    }
}
