//! A disease's genes, or a gene's diseases.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use clap::ValueEnum;
use ner_dict::{Concept, Kind};

use super::controls::{Choice, Controls};
use super::html;
use crate::explorer::call::Call;
use crate::explorer::figures::{Bipartite, Sparkline};
use crate::explorer::glossary::{self, COLUMNS, Entry, NONE, count, counted};
use crate::explorer::listing::{Listing, rises};
use crate::explorer::params::{Params, name_of};
use crate::query::{Ranked, Score, Signals};

/// The synonyms shown under a name in a row, and in the heading.
const SYNONYMS: [usize; 2] = [4, 8];

/// A column's heading, which sorts by it.
struct Heading {
    label: &'static str,
    meaning: &'static str,
    url: String,
    /// The value of `aria-sort`.
    order: &'static str,
}

struct Value {
    text: String,
    note: String,
    is_faint: bool,
}

struct Row<'a> {
    rank: String,
    partner: Concept<'a>,
    synonyms: String,
    url: String,
    is_novel: bool,
    score: String,
    /// The length of its bar, from 0 to 100.
    bar: f64,
    sparkline: Sparkline,
    values: Vec<Value>,
}

#[derive(Template)]
#[template(path = "partners.html")]
struct Page<'a> {
    listing: &'a Listing<'a>,
    kind: &'a str,
    partner_kind: &'a str,
    synonyms: String,
    summary: String,
    controls: Controls,
    /// Each with whether it can rank novel pairs.
    scores: Vec<(Choice, bool)>,
    has_genetics: bool,
    /// The parameters that the form has no field for.
    kept: Vec<(&'static str, &'a str)>,
    by: Entry,
    note: Option<String>,
    /// Those of the rank, the name and the score, and then the others.
    headings: Vec<Heading>,
    years: String,
    rows: Vec<Row<'a>>,
    position: String,
    previous: Option<String>,
    next: Option<String>,
    network: Bipartite,
    glossary: &'static [Entry],
    csv: String,
    api: String,
    term: String,
}

pub(crate) fn partners(call: &Call, kind: Kind) -> Result<Response> {
    let listing = Listing::new(call, kind)?;
    if listing.is_csv {
        return listing.csv();
    }
    let (params, scope, anchor) = (&call.params, call.params.scope(), listing.anchor);
    let (is_gene, as_of) = (kind == Kind::Gene, listing.options.as_of);
    let [kind, partner_kind] = if is_gene { ["gene", "disease"] } else { ["disease", "gene"] };
    let here = |params: Params| params.at(&[kind, anchor.id()]);

    let by = glossary::of_score(listing.by);
    // A novel pair has nothing in the columns that count shared documents.
    let has_value = |it: &&Entry| !listing.options.novel || ["combined", "gs"].contains(&it.key);
    let columns: Vec<_> = COLUMNS.iter().filter(|it| it.key != by.key).filter(has_value).collect();
    let fixed = [
        Entry {
            key: "rank",
            label: "#",
            meaning: "The rank. Equal scores take their worst place.",
        },
        Entry { key: "name", label: if is_gene { "Disease" } else { "Gene" }, meaning: "" },
        Entry { key: "score", ..by },
    ];
    let headings = fixed.iter().chain(columns.iter().copied()).map(|it| {
        let is_sorted = it.key == listing.sort;
        let rising = if is_sorted { !listing.rising } else { rises(it.key) };
        let sorted = params.with("page", "").with("sort", it.key);
        let order = if listing.rising { "ascending" } else { "descending" };
        Heading {
            label: it.label,
            meaning: it.meaning,
            url: here(sorted.with("order", if rising { "asc" } else { "desc" })),
            order: if is_sorted { order } else { "none" },
        }
    });

    let series = listing.series()?;
    let years = series.iter().flatten().map(|it| it.year);
    let span = years.clone().min().unwrap_or(0)..=years.max().unwrap_or(0);
    let rows = listing.shown().iter().zip(&series).map(|(row, years)| {
        self::row(&listing, row, &columns, Sparkline::new(years, &span), &scope)
    });

    let documents = listing.view.graph().frequency(anchor.index(), as_of)?.documents;
    let when = as_of.map_or(String::new(), |year| format!(" up to {year}"));
    let before = (listing.page - 1) * listing.size;
    let [first, last, all] =
        [before + 1, before + listing.shown().len(), listing.rows.len()].map(|it| count(it as u64));
    let page = |page: usize| {
        (1..=listing.pages()).contains(&page).then(|| here(params.with("page", page)))
    };
    let kept = ["sort", "order", "size"].into_iter().filter_map(|it| Some((it, params.text(it)?)));
    html(&Page {
        listing: &listing,
        kind,
        partner_kind,
        synonyms: synonyms(anchor, SYNONYMS[1]),
        summary: format!("{}{when}", counted(documents, "document")),
        controls: Controls::new(call)?,
        scores: scores(&listing),
        has_genetics: call.snapshot.genetics.is_some(),
        kept: kept.collect(),
        by,
        note: listing.note()?,
        headings: headings.collect(),
        years: if *span.end() == 0 {
            "By year".into()
        } else {
            format!("{}–{}", span.start(), span.end())
        },
        rows: rows.collect(),
        position: format!("{first}–{last} of {all}"),
        previous: page(listing.page - 1),
        next: page(listing.page + 1),
        network: Bipartite::new(&listing.network()?, is_gene, &scope),
        glossary: &COLUMNS,
        csv: params.with("page", "").with("format", "csv").at(&["api", kind, anchor.id()]),
        api: params.at(&["api", kind, anchor.id()]),
        term: scope.with("q", anchor.id()).at(&["term"]),
    })
}

fn row<'a>(
    listing: &Listing<'a>,
    row: &Ranked,
    columns: &[&Entry],
    sparkline: Sparkline,
    scope: &Params,
) -> Row<'a> {
    let (library, signals) = (listing.view.library(), &row.signals);
    let partner = library.concept(row.partner(listing.anchor.index()));
    let [gene, disease] = [signals.gene, signals.disease].map(|it| library.concept(it).id());
    let value = |it: &&Entry| {
        let text = it.show(signals);
        let note = if it.key == "gs" { gs_note(signals) } else { String::new() };
        Value { is_faint: text == "0" || text == NONE, text, note }
    };
    Row {
        rank: count(row.rank as u64),
        partner,
        synonyms: synonyms(partner, SYNONYMS[0]),
        url: scope.at(&["pair", gene, disease]),
        is_novel: signals.together.documents == 0 && !listing.options.novel,
        score: glossary::of_score(listing.by).show(signals),
        bar: if row.score > 0.0 { (100.0 * row.score / listing.best_score).round() } else { 0.0 },
        sparkline,
        values: columns.iter().map(value).collect(),
    }
}

/// Where a Global Score is from, or why there is none.
pub(super) fn gs_note(signals: &Signals) -> String {
    match (signals.no_gs, signals.gs_year) {
        (Some(why), _) => why.reason().to_owned(),
        (None, Some(year)) => format!("from the embedding of {year}"),
        (None, None) => "from the embedding of all years".to_owned(),
    }
}

fn synonyms(concept: Concept, most: usize) -> String {
    concept.synonyms().take(most).collect::<Vec<_>>().join(" · ")
}

fn scores(listing: &Listing) -> Vec<(Choice, bool)> {
    let choice = |&score: &Score| {
        let label = glossary::of_score(score).label.to_owned();
        let choice = Choice { value: name_of(&score), label, selected: score == listing.by };
        (choice, score.sees_novel_pairs())
    };
    Score::value_variants().iter().map(choice).collect()
}
