//! Panels of yearly values over one axis of years.
//!
//! Across, everything is in percent, and down in pixels, so a figure fills any width with its text
//! at one size.

use askama::Template;
use cooccur_metrics::GlobalScore;

use super::rounded;
use crate::explorer::glossary::{count, counted};
use crate::query::{CorpusYear, PairReport};
use crate::report::Axis;

/// The height of a line of text, with its space.
const ROW: f64 = 19.0;
/// The space above a panel.
const GAP: f64 = 22.0;

struct Label {
    x: f64,
    y: f64,
    text: String,
    class: &'static str,
}

/// A rectangle or a line, from one corner or end to the other.
struct Shape {
    x: [f64; 2],
    y: [f64; 2],
    class: &'static str,
    title: String,
}

#[derive(Template)]
#[template(path = "timeline.html")]
pub(crate) struct Timeline {
    description: String,
    years: Axis,
    /// The bottom of what is drawn so far.
    bottom: f64,
    labels: Vec<Label>,
    rectangles: Vec<Shape>,
    lines: Vec<Shape>,
    dots: Vec<Shape>,
}

impl Timeline {
    /// A corpus's documents in each year.
    pub(crate) fn of_corpus(years: &[CorpusYear]) -> Self {
        let mut figure = Self::new("Documents in each year", years.iter().map(|it| it.year));
        let y = figure.panel("", 170.0, years.iter().map(|it| it.documents as f64));
        for it in years {
            figure.bar(it.year, it.documents, &y, if it.embedding { "bar strong" } else { "bar" });
        }
        figure.finish()
    }

    /// A pair's Global Score above its shared documents, with the years that matter marked.
    pub(crate) fn of_pair(pair: &PairReport) -> Self {
        let description = "The Global Score and the shared documents in each year";
        let mut figure = Self::new(description, pair.years.iter().map(|it| it.year));
        let first_year = pair.signals.together.first_year;
        let events = [
            (
                pair.first_signal.filter(|&it| Some(it) != pair.first_significant),
                "First signal",
                "event",
            ),
            (pair.first_significant, "First significant GS", "event signal"),
            (first_year, "First co-occurrence", "event met"),
        ];
        let events =
            events.into_iter().filter_map(|(year, name, class)| Some((year?, name, class)));
        let events: Vec<_> = events.collect();
        figure.bottom += ROW * events.len().saturating_sub(1) as f64;

        let top = figure.bottom + GAP;
        if pair.years.iter().any(|it| it.gs.is_some()) {
            figure.global_scores(pair);
        }
        let most = pair.years.iter().map(|it| f64::from(it.documents));
        let y = figure.panel("Documents", 90.0, most);
        for it in &pair.years {
            figure.bar(it.year, it.documents.into(), &y, "bar met");
        }

        if let (Some(from), Some(to), Some(lead)) =
            (pair.first_significant, first_year, pair.lead_time)
        {
            let (x, y) = ([from, to].map(|it| figure.x(it.into())), [top, figure.bottom]);
            let title = format!("Lead time: {}", counted(lead.into(), "year"));
            figure.rectangles.insert(0, Shape { x, y, class: "lead", title });
        }
        for (row, (year, name, class)) in events.into_iter().enumerate() {
            let (x, y) = (figure.x(year.into()), ROW * row as f64);
            let title = format!("{name}, {year}");
            figure.lines.push(Shape {
                x: [x, x],
                y: [y + 3.0, figure.bottom],
                class,
                title: String::new(),
            });
            let class = if x < 50.0 { "note after" } else { "note before" };
            figure.labels.push(Label { x, y: y + 14.0, text: title, class });
        }
        figure.finish()
    }

    fn new(description: &str, years: impl Iterator<Item = u16>) -> Self {
        let mut axis = Axis::years();
        years.for_each(|year| axis.include(year.into()));
        Self {
            description: description.to_owned(),
            years: axis,
            bottom: 0.0,
            labels: Vec::new(),
            rectangles: Vec::new(),
            lines: Vec::new(),
            dots: Vec::new(),
        }
    }

    fn x(&self, year: f64) -> f64 {
        rounded(100.0 * self.years.place(year))
    }

    /// Draws a panel's title and grid, and gives the height of any value in it.
    fn panel<I: Iterator<Item = f64>>(
        &mut self,
        title: &str,
        height: f64,
        values: I,
    ) -> impl Fn(f64) -> f64 + use<I> {
        let mut axis = Axis::linear(title);
        values.for_each(|value| axis.include(value));
        self.bottom += GAP + height;
        let middle = self.bottom - height / 2.0;
        self.labels.push(Label { x: 0.0, y: middle, text: title.to_owned(), class: "panel" });
        let floor = self.bottom;
        let whole: Vec<_> = axis.ticks().map(|it| it.0).filter(|it| it.fract() == 0.0).collect();
        let y = move |value: f64| rounded(floor - height * axis.place(value));
        let every = if height / (whole.len() as f64) < ROW { 2 } else { 1 };
        for &value in whole.iter().step_by(every) {
            let class = if value == 0.0 { "floor" } else { "rule" };
            self.rule(y(value), class);
            self.labels.push(Label {
                x: 0.0,
                y: y(value),
                text: count(value as u64),
                class: "value",
            });
        }
        y
    }

    fn rule(&mut self, y: f64, class: &'static str) {
        self.lines.push(Shape { x: [0.0, 100.0], y: [y, y], class, title: String::new() });
    }

    fn bar(&mut self, year: u16, documents: u64, y: &impl Fn(f64) -> f64, class: &'static str) {
        if documents > 0 {
            let x = [-0.38, 0.38].map(|reach| self.x(f64::from(year) + reach));
            let y = [y(documents as f64).min(y(0.0) - 1.0), y(0.0)];
            let title = format!("{year}: {}", counted(documents, "document"));
            self.rectangles.push(Shape { x, y, class, title });
        }
    }

    fn global_scores(&mut self, pair: &PairReport) {
        let scores = pair.years.iter().filter_map(|it| it.gs).chain([2.0]);
        let y = self.panel("Global Score", 170.0, scores);
        self.rule(y(GlobalScore::SIGNIFICANT.0), "cutoff");
        let mut last = None;
        for (it, gs) in pair.years.iter().filter_map(|it| Some((it, it.gs?))) {
            let (x, y) = (self.x(it.year.into()), y(gs));
            let (class, carried) =
                if it.gs_carried { ("line carried", ", carried forward") } else { ("line", "") };
            if let Some((from_x, from_y)) = last.replace((x, y)) {
                self.lines.push(Shape {
                    x: [from_x, x],
                    y: [from_y, y],
                    class,
                    title: String::new(),
                });
            }
            let title = format!("{}: GS {gs:.2}{carried}", it.year);
            self.dots.push(Shape { x: [x, x], y: [y, y], class, title });
        }
    }

    fn finish(mut self) -> Self {
        self.bottom += ROW;
        let ticks: Vec<_> = self.years.ticks().collect();
        for (year, text) in ticks {
            self.labels.push(Label { x: self.x(year), y: self.bottom, text, class: "year" });
        }
        self.bottom += 6.0;
        self
    }
}

impl Shape {
    fn width(&self) -> f64 {
        rounded(self.x[1] - self.x[0])
    }

    fn height(&self) -> f64 {
        rounded(self.y[1] - self.y[0])
    }
}
