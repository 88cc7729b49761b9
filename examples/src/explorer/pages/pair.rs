//! The story of one gene and one disease.

use anyhow::Result;
use askama::Template;
use axum::response::Response;
use cooccur_metrics::global::Rank;

use super::controls::Controls;
use super::evidence::{self, Group};
use super::partners::gs_note;
use super::{Fact, Link, html};
use crate::explorer::call::Call;
use crate::explorer::figures::Timeline;
use crate::explorer::glossary::{self, COLUMNS, NONE, count, counted, decimal};
use crate::query::{PairReport, Score};

/// A signal's share of the combined score, as a bar from the middle of its row.
struct Share {
    fact: Fact,
    is_for: bool,
    /// In percent.
    left: f64,
    width: f64,
}

#[derive(Template)]
#[template(path = "pair.html")]
struct Page<'a> {
    report: &'a PairReport,
    gene: Link,
    disease: Link,
    controls: Controls,
    story: String,
    tiles: Vec<Fact>,
    timeline: Option<Timeline>,
    shares: Vec<Share>,
    neighbours: Vec<Link>,
    groups: Vec<Group<'a>>,
    more: Option<String>,
    scores: Vec<Fact>,
    api: String,
}

pub(crate) fn pair(call: &Call) -> Result<Response> {
    let (report, scope, library) = (call.pair()?, call.params.scope(), call.view()?.library());
    let path = ["api", "pair", &report.gene.id, &report.disease.id];
    let groups = evidence::groups(&report.evidence);
    let limit = call.sentences()?;
    let is_cut = groups.iter().any(|it| it.sentences.len() == limit as usize);
    let more = (5 * limit).min(Call::MOST_SENTENCES);
    let neighbours = report.explanation.shared_neighbours.iter();
    let kind = |index| library.kind_name(library.concept(index).kind());
    html(&Page {
        report: &report,
        gene: Link::to(&report.gene, "gene", &scope),
        disease: Link::to(&report.disease, "disease", &scope),
        controls: Controls::new(call)?,
        story: story(&report),
        tiles: tiles(&report),
        timeline: (!report.years.is_empty()).then(|| Timeline::of_pair(&report)),
        shares: shares(&report),
        neighbours: neighbours.map(|it| Link::to(it, kind(it.index), &scope)).collect(),
        more: (is_cut && more > limit).then(|| scope.with("sentences", more).at(&path[1..])),
        groups,
        scores: Vec::from(
            COLUMNS.map(|it| Fact::new(it.label, it.show(&report.signals), it.meaning)),
        ),
        api: call.params.at(&path),
    })
}

/// The pair's history in a sentence or two.
fn story(report: &PairReport) -> String {
    let together = report.signals.together;
    let when = report.as_of.map_or(String::new(), |year| format!(" up to {year}"));
    let shared = counted(together.documents, "document");
    let met = match (together.documents, together.first_year) {
        (0, _) => format!("A novel pair: no document{when} mentions both."),
        (_, None) => format!("They share {shared}, all undated."),
        (_, Some(year)) => format!("They first met in {year}, and share {shared}{when}."),
    };
    match (report.first_significant, report.lead_time) {
        (Some(year), Some(lead)) => format!(
            "{met} Their contexts were already alike in {year}, {} before any document named both.",
            counted(lead.into(), "year")
        ),
        (Some(year), None) => {
            format!("{met} Their contexts were first significantly alike in {year}.")
        }
        (None, _) => met,
    }
}

fn tiles(report: &PairReport) -> Vec<Fact> {
    let (signals, standing) = (&report.signals, &report.standing);
    let show = |score| glossary::of_score(score).show(signals);
    let gs = match standing.among_genes {
        Some(Rank { rank, of }) => {
            format!("Alike in context: gene {} of {}", count(rank.into()), count(of.into()))
        }
        None => gs_note(signals),
    };
    let ls = match standing.ls_percentile {
        Some(percent) => format!("Side by side: above {}% of pairs", percent.floor()),
        None => "Never side by side".to_owned(),
    };
    let lead = match (report.lead_time, report.first_significant, signals.together.first_year) {
        (Some(_), ..) => "The GS came before any document",
        (None, None, _) => "No year has a significant GS",
        (None, Some(_), None) => "No dated shared document",
        (None, Some(_), Some(_)) => "The GS did not come first",
    };
    let asserting = format!("{} asserting a link", count(signals.support.frequency as u64));
    vec![
        Fact::new("Combined score", show(Score::Combined), "All signals weighed, from 0 to 1"),
        Fact::new("Global Score", show(Score::Gs), gs),
        Fact::new("Local Score", show(Score::Ls), ls),
        Fact::new("Documents", show(Score::Documents), asserting),
        Fact::new(
            "Lead time",
            report.lead_time.map_or(NONE.into(), |it| counted(it.into(), "year")),
            lead,
        ),
    ]
}

fn shares(report: &PairReport) -> Vec<Share> {
    let shares = report.explanation.shares.iter().filter(|it| it.signal != "base");
    let (low, high) =
        shares.clone().fold((0.0, 1.0), |(low, high), it| (it.share.min(low), it.share.max(high)));
    let percent = |share: f64| (1000.0 * share / (high - low)).round() / 10.0;
    let share = |it: &crate::combined::Share| {
        let entry = glossary::of_signal(&it.signal);
        let rounded = (100.0 * it.share).round() / 100.0;
        let value = format!("{}{}", if rounded > 0.0 { "+" } else { "" }, decimal(rounded, 2));
        Share {
            fact: Fact::new(
                entry.map_or(&*it.signal, |it| it.label),
                value,
                entry.map_or("", |it| it.meaning),
            ),
            is_for: it.share > 0.0,
            left: percent(it.share.min(0.0) - low),
            width: percent(it.share.abs()),
        }
    };
    shares.map(share).collect()
}
