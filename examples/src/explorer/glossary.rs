//! The scores in plain words, and numbers as they are shown.

use crate::output::Cell;
use crate::query::{Score, Signals};

/// A score or signal.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Its name in tables and in the API.
    pub(super) key: &'static str,
    pub(super) label: &'static str,
    pub(super) meaning: &'static str,
}

const fn entry(key: &'static str, label: &'static str, meaning: &'static str) -> Entry {
    Entry { key, label, meaning }
}

/// The columns of a table of pairs.
#[rustfmt::skip]
pub(super) const COLUMNS: [Entry; 14] = [
    entry("combined", "Combined", "All the signals weighed together, from 0 to 1: how much the pair looks like the known links that the weights were fitted on."),
    entry("documents", "Documents", "The documents that mention both."),
    entry("first_year", "First year", "The year of the first document that mentions both."),
    entry("ls", "LS", "Local Score: how often, and how exclusively, the two stand within five words of each other. From 3 it counts as significant."),
    entry("gs", "GS", "Global Score: how alike the words around the two are, even if they never meet. 1 is the top 10%, 2 the top 1%; from 1.3 it counts as significant."),
    entry("pmi", "PMI", "Pointwise mutual information: how much more often the two stand within five words than chance would have it, as a logarithm."),
    entry("sentences", "Sentences", "The sentences that name both."),
    entry("frequency", "Asserting", "The articles with a sentence that asserts a link."),
    entry("pagerank", "PageRank", "The articles that assert a link, each weighed by how it is cited."),
    entry("suppressed", "By team", "PageRank again, with one team's repeated articles weighing as one."),
    entry("time_weighted", "Recent", "PageRank by team, favouring the articles that recent work cites."),
    entry("probability", "Best sentence", "The highest probability that any one sentence asserts a link."),
    entry("negative", "Negative", "The articles that report finding no link."),
    entry("rising", "Rising", "How far the shared documents of the last five years exceed their due, in standard deviations."),
];

/// The signals of the combined score.
#[rustfmt::skip]
const SIGNALS: [Entry; 14] = [
    entry("neighbours", "Shared neighbours", "How far they are written about with the same genes and diseases."),
    entry("context", "Similar context", "How alike their word vectors are."),
    entry("hierarchy", "Related diseases", "How much the gene is written about with the disease's parents, siblings or subtypes."),
    entry("gs", "Global Score", "Where the gene stands among the nearest to the disease, or the reverse."),
    entry("popularity", "The gene's fame", "How many documents mention the gene."),
    entry("disease_rarity", "The disease's rarity", "How few documents mention the disease; the fewer, the more each counts."),
    entry("ls", "Local Score", "How often they stand within five words of each other."),
    entry("documents", "Shared documents", "How many documents mention both."),
    entry("share_of_disease", "Share of the disease", "How much of the disease's literature mentions the gene."),
    entry("share_of_gene", "Share of the gene", "How much of the gene's literature mentions the disease."),
    entry("evidence", "Best sentence", "How clearly any one sentence asserts a link."),
    entry("assertions", "Assertions", "How much of the disease's literature asserts the link."),
    entry("citations", "Citations", "How well cited the asserting articles are, counting each team once."),
    entry("trend", "Trend", "Whether the shared documents are rising."),
];

/// The column that holds a score.
pub(super) fn of_score(score: Score) -> Entry {
    let key = super::params::name_of(&score).replace('-', "_");
    *COLUMNS.iter().find(|it| it.key == key).expect("every score is a column")
}

/// The signal of the combined score that has this name.
pub(super) fn of_signal(key: &str) -> Option<Entry> {
    SIGNALS.iter().find(|it| it.key == key).copied()
}

impl Entry {
    /// A pair's value in this column, for reading.
    pub(super) fn show(&self, signals: &Signals) -> String {
        let place = Signals::COLUMNS.iter().position(|&it| it == self.key);
        match signals.cells()[place.expect("every entry is a column")] {
            Cell::Integer(year) if self.key == "first_year" => year.to_string(),
            Cell::Integer(number) => count(number.unsigned_abs()),
            // Novel pairs all have small ones, which must still be told apart.
            Cell::Number(number) if self.key == "combined" => {
                decimal(number, (1.0 - number.log10().floor()).clamp(3.0, 6.0) as usize)
            }
            Cell::Number(number) => decimal(number, 2),
            _ => NONE.to_owned(),
        }
    }
}

/// What stands for a missing value.
pub(super) const NONE: &str = "–";

/// A whole number with its thousands set apart.
pub(super) fn count(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", count(thousands), number % 1000),
    }
}

/// A count and its noun.
pub(super) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A rounded number that shows as zero only if it is.
pub(super) fn decimal(number: f64, places: usize) -> String {
    if number == 0.0 {
        "0".to_owned()
    } else if number.abs() < 0.1f64.powi(places as i32) / 2.0 {
        format!("{number:.0e}").replace('-', "−")
    } else {
        format!("{number:.places$}").replace('-', "−")
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn every_score_and_column_is_explained() {
        let explained = COLUMNS.map(|it| it.key);
        let unexplained = Signals::COLUMNS.into_iter().filter(|it| !explained.contains(it));
        // These two show as a note on GS.
        assert_eq!(unexplained.collect::<Vec<_>>(), ["gs_year", "note"]);
        assert!(explained.iter().all(|it| Signals::COLUMNS.contains(it)));
        assert!(Score::value_variants().iter().all(|&it| !of_score(it).meaning.is_empty()));
    }

    #[test]
    fn numbers_are_easy_to_read() {
        assert_eq!(count(1_002_003), "1,002,003");
        assert_eq!([0.0, -0.126, 0.0004].map(|it| decimal(it, 2)), ["0", "−0.13", "4e−4"]);
    }
}
