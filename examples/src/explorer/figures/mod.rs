//! The geometry of the SVG figures. Their markup is in templates and their colours in the style
//! sheet, so that text is escaped and the theme applies.

mod network;
mod sparkline;
mod timeline;

pub(super) use network::Bipartite;
pub(super) use sparkline::Sparkline;
pub(super) use timeline::Timeline;

/// A coordinate with no more digits than can be seen.
fn rounded(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
