//! A gene's or a disease's partners as a request asks for them: filtered, sorted and paged.

use anyhow::{Result, bail, ensure};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use ner_dict::{Concept, Kind};

use super::call::Call;
use crate::project::View;
use crate::query::{BadQuery, Network, PairYear, RankOptions, Ranked, Score};

/// How many of the best partners the network has.
const NETWORK: usize = 10;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Order {
    Asc,
    Desc,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Download {
    Csv,
}

/// Whether a column is sorted with its least value first unless asked otherwise.
pub(super) fn rises(column: &str) -> bool {
    ["rank", "name", "first_year"].contains(&column)
}

pub(super) struct Listing<'a> {
    pub(super) view: &'a View,
    pub(super) anchor: Concept<'a>,
    pub(super) options: RankOptions,
    pub(super) by: Score,
    pub(super) genetics: bool,
    pub(super) sort: &'a str,
    pub(super) rising: bool,
    pub(super) is_csv: bool,
    /// From 1.
    pub(super) page: usize,
    pub(super) size: usize,
    /// The rows of every page.
    pub(super) rows: Vec<Ranked>,
    pub(super) best_score: f64,
    /// The best partners, whatever the order of the rows.
    best: Vec<u32>,
}

impl<'a> Listing<'a> {
    pub(super) fn new(call: &'a Call, kind: Kind) -> Result<Self> {
        let (params, view, anchor) = (&call.params, call.view()?, call.concept(0, kind)?);
        let (as_of, novel, genetics) =
            (call.as_of()?, params.flag("novel")?, params.flag("genetics")?);
        let options = RankOptions { by: params.choice("by")?, as_of, novel };
        let sort = params.text("sort").unwrap_or("rank");
        let rising = params.choice("order")?.map_or(rises(sort), |it: Order| it == Order::Asc);
        let page = params.number("page", 1..=1_000_000)?.unwrap_or(1);
        let size = params.number("size", 1..=500)?.unwrap_or(25);
        let is_csv = params.choice("format")? == Some(Download::Csv);

        let mut rows = view.rank(anchor, options)?;
        if genetics {
            let Some(findings) = &call.snapshot.genetics else {
                bail!(BadQuery("the genetics filter needs `litmine serve --genetics FILE`".into()));
            };
            view.keep_supported(findings, anchor, &mut rows, as_of)?;
        }
        let best = rows.iter().take(NETWORK).map(|row| row.partner(anchor)).collect();
        let best_score = rows.first().map_or(0.0, |row| row.score);
        if (sort, rising) != ("rank", true) {
            view.sort(anchor, &mut rows, sort, rising)?;
        }
        let by = options.by.unwrap_or(view.default_score(novel));
        let anchor = view.library().concept(anchor);
        let listing = Self {
            view,
            anchor,
            options,
            by,
            genetics,
            sort,
            rising,
            is_csv,
            page,
            size,
            rows,
            best_score,
            best,
        };
        let pages = listing.pages();
        ensure!(page <= pages, BadQuery(format!("page must be at most {pages}, not {page}")));
        Ok(listing)
    }

    pub(super) fn pages(&self) -> usize {
        self.rows.len().div_ceil(self.size).max(1)
    }

    /// The rows of this page.
    pub(super) fn shown(&self) -> &[Ranked] {
        self.rows.chunks(self.size).nth(self.page - 1).unwrap_or_default()
    }

    /// The yearly series of each of those rows.
    pub(super) fn series(&self) -> Result<Vec<Vec<PairYear>>> {
        let pairs = self.shown().iter().map(|row| &row.signals);
        pairs.map(|it| self.view.series(it.gene, it.disease, self.options.as_of)).collect()
    }

    pub(super) fn network(&self) -> Result<Network> {
        self.view.network(self.anchor.index(), &self.best, self.options.as_of)
    }

    /// Why there are no rows, if there are none.
    pub(super) fn note(&self) -> Result<Option<String>> {
        Ok(match (self.rows.is_empty(), self.genetics) {
            (false, _) => None,
            (true, true) => Some("no ranked pair has genetic support".to_owned()),
            (true, false) => Some(self.view.why_empty(self.anchor.index(), self.options)?),
        })
    }

    /// The rows of every page, as a file to save.
    pub(super) fn csv(&self) -> Result<Response> {
        let mut bytes = Vec::new();
        self.view.ranking_table(&self.rows).write_delimited(b',', &mut bytes)?;
        let when = self.options.as_of.map_or(String::new(), |year| format!(" {year}"));
        let name = format!("litmine {:.80}{when}", self.anchor.name());
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let save = format!("attachment; filename=\"{}.csv\"", words.collect::<Vec<_>>().join("-"));
        let headers = [
            (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
            (header::CONTENT_DISPOSITION, &save),
        ];
        Ok((headers, bytes).into_response())
    }
}
