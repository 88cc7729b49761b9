//! A figure, drawn as SVG.

use std::fmt;

use super::{Axis, escape};

/// Okabe and Ito's colours, which stay distinct in the common kinds of colour blindness.
const COLOURS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const GUIDE: &str = "#566173";
const WIDTH: f64 = 500.0;
/// The edges of the plot.
const LEFT: f64 = 58.0;
const RIGHT: f64 = 486.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 272.0;
const LEGEND_ROW: f64 = 18.0;

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// A line, with a dot at each point if they are few.
    Line,
    /// Hollow dots.
    Rings,
    /// Bars of this width, in the units of the horizontal axis.
    Bars(f64),
    /// A filled outline.
    Band,
    /// A grey dashed line.
    Guide,
}

#[derive(Clone, Debug)]
struct Series {
    label: String,
    mark: Mark,
    points: Vec<(f64, f64)>,
}

/// Some series on two axes. It displays as an HTML figure.
#[derive(Clone, Debug)]
pub struct Chart {
    caption: String,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
    /// Labelled vertical lines.
    events: Vec<(f64, String)>,
}

impl Chart {
    /// An empty chart.
    pub fn new(caption: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { caption: caption.into(), x, y, series: Vec::new(), events: Vec::new() }
    }

    /// Adds a series, leaving out points that are not finite.
    pub fn series(
        mut self,
        label: impl Into<String>,
        mark: Mark,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        let points: Vec<_> = points.into_iter().filter(|(x, y)| (x + y).is_finite()).collect();
        let reach = if let Mark::Bars(width) = mark { width / 2.0 } else { 0.0 };
        for &(x, y) in &points {
            self.x.include(x - reach);
            self.x.include(x + reach);
            self.y.include(y);
        }
        self.series.push(Series { label: label.into(), mark, points });
        self
    }

    /// Adds a labelled vertical line.
    pub fn event(mut self, x: f64, label: impl Into<String>) -> Self {
        self.x.include(x);
        self.events.push((x, label.into()));
        self
    }

    fn at(&self, (x, y): (f64, f64)) -> (f64, f64) {
        (LEFT + self.x.place(x) * (RIGHT - LEFT), BOTTOM - self.y.place(y) * (BOTTOM - TOP))
    }

    fn write_axes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (value, label) in self.x.ticks() {
            let x = self.at((value, 0.0)).0;
            writeln!(f, r##"<path d="M{x:.1} {TOP}V{BOTTOM}" stroke="#e8ecf1"/>"##)?;
            writeln!(
                f,
                r#"<text x="{x:.1}" y="{}" text-anchor="middle">{label}</text>"#,
                BOTTOM + 16.0
            )?;
        }
        for (value, label) in self.y.ticks() {
            let y = self.at((0.0, value)).1;
            writeln!(f, r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#e8ecf1"/>"##)?;
            writeln!(
                f,
                r#"<text x="{}" y="{:.1}" text-anchor="end">{label}</text>"#,
                LEFT - 6.0,
                y + 4.0
            )?;
        }
        writeln!(f, r#"<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="{GUIDE}"/>"#)?;
        for (axis, x, y, turn) in [
            (&self.x, (LEFT + RIGHT) / 2.0, BOTTOM + 34.0, 0),
            (&self.y, 12.0, (TOP + BOTTOM) / 2.0, -90),
        ] {
            let (label, place) =
                (escape(&axis.label), format!("translate({x} {y}) rotate({turn})"));
            writeln!(f, r#"<text transform="{place}" text-anchor="middle">{label}</text>"#)?;
        }
        Ok(())
    }

    fn write_events(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let halo = r#"stroke="white" stroke-width="3" paint-order="stroke""#;
        for (row, (value, label)) in self.events.iter().enumerate() {
            let (x, y) = (self.at((*value, 0.0)).0, BOTTOM - 6.0 - 15.0 * row as f64);
            let (anchor, dx) = if x > (LEFT + RIGHT) / 2.0 { ("end", -4) } else { ("start", 4) };
            writeln!(
                f,
                r#"<path d="M{x:.1} {TOP}V{BOTTOM}" stroke="{GUIDE}" stroke-dasharray="2 3"/>"#
            )?;
            writeln!(
                f,
                r#"<text x="{x:.1}" y="{y}" dx="{dx}" text-anchor="{anchor}" {halo}>{}</text>"#,
                escape(label)
            )?;
        }
        Ok(())
    }

    fn write_series(
        &self,
        f: &mut fmt::Formatter<'_>,
        series: &Series,
        colour: &str,
    ) -> fmt::Result {
        let mut points: Vec<_> = series.points.iter().map(|&point| self.at(point)).collect();
        // A ROC curve has a point for every score; those that cannot be seen apart are dropped.
        points.dedup_by(|next, kept| (next.0 - kept.0).abs() + (next.1 - kept.1).abs() < 0.7);
        match series.mark {
            Mark::Bars(width) => {
                let (origin, floor) = self.at((0.0, 0.0));
                let width = 0.9 * (self.at((width, 0.0)).0 - origin);
                points.iter().try_for_each(|&(x, y)| {
                    let corners = [(x - width / 2.0, floor), (x - width / 2.0, y)];
                    let outline =
                        [corners[0], corners[1], (x + width / 2.0, y), (x + width / 2.0, floor)];
                    write_shape(f, series.mark, colour, &outline)
                })
            }
            mark => write_shape(f, mark, colour, &points),
        }
    }
}

fn write_shape(
    f: &mut fmt::Formatter<'_>,
    mark: Mark,
    colour: &str,
    points: &[(f64, f64)],
) -> fmt::Result {
    let list: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    let list = list.join(" ");
    let line = format!(r#"points="{list}" fill="none" stroke="{colour}""#);
    match mark {
        Mark::Line => {
            writeln!(f, r#"<polyline {line} stroke-width="2" stroke-linejoin="round"/>"#)?
        }
        Mark::Guide => writeln!(f, r#"<polyline {line} stroke-dasharray="5 4"/>"#)?,
        Mark::Band => writeln!(f, r#"<polygon points="{list}" fill="{colour}" opacity="0.18"/>"#)?,
        Mark::Bars(_) => {
            writeln!(f, r#"<polygon points="{list}" fill="{colour}" opacity="0.6"/>"#)?
        }
        Mark::Rings => {}
    }
    let (radius, fill) = match mark {
        Mark::Rings => (3.5, "white"),
        Mark::Line if points.len() <= 60 => (2.0, colour),
        _ => return Ok(()),
    };
    points.iter().try_for_each(|(x, y)| {
        writeln!(
            f,
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{fill}" stroke="{colour}"/>"#
        )
    })
}

impl fmt::Display for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let caption = escape(&self.caption);
        let drawn: Vec<_> = self.series.iter().filter(|series| !series.points.is_empty()).collect();
        let height = BOTTOM + 46.0 + LEGEND_ROW * drawn.len().div_ceil(2) as f64;
        writeln!(f, "<figure><figcaption>{caption}</figcaption>")?;
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" "#)?;
        writeln!(f, r##"role="img" aria-label="{caption}" font-size="12" fill="#1c2430">"##)?;
        self.write_axes(f)?;
        let mut colours = COLOURS.iter().copied().cycle();
        for (index, series) in drawn.iter().enumerate() {
            let colour = if series.mark == Mark::Guide { None } else { colours.next() };
            let colour = colour.unwrap_or(GUIDE);
            self.write_series(f, series, colour)?;
            let x = LEFT + (index % 2) as f64 * (RIGHT - LEFT) / 2.0;
            let y = BOTTOM + 52.0 + LEGEND_ROW * (index / 2) as f64;
            let key = match series.mark {
                Mark::Line | Mark::Guide => vec![(x, y), (x + 18.0, y)],
                Mark::Rings => vec![(x + 9.0, y)],
                _ => vec![(x, y - 5.0), (x + 18.0, y - 5.0), (x + 18.0, y + 5.0), (x, y + 5.0)],
            };
            write_shape(f, series.mark, colour, &key)?;
            writeln!(
                f,
                r#"<text x="{}" y="{}">{}</text>"#,
                x + 25.0,
                y + 4.0,
                escape(&series.label)
            )?;
        }
        self.write_events(f)?;
        if drawn.iter().all(|series| series.mark == Mark::Guide) {
            let (x, y) = ((LEFT + RIGHT) / 2.0, (TOP + BOTTOM) / 2.0);
            writeln!(f, r#"<text x="{x}" y="{y}" text-anchor="middle">No values</text>"#)?;
        }
        writeln!(f, "</svg></figure>")
    }
}
