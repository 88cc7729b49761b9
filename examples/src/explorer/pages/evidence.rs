//! Evidence sentences, grouped by what they say and with their mentions marked.

use std::ops::Range;

use crate::project::database::{Citation, Evidence};

/// The sentences of one finding.
pub(super) struct Group<'a> {
    pub(super) class: &'static str,
    pub(super) heading: &'static str,
    pub(super) meaning: &'static str,
    pub(super) sentences: Vec<Sentence<'a>>,
}

pub(super) struct Sentence<'a> {
    pub(super) evidence: &'a Evidence,
    /// Its text in pieces, each `gene`, `disease` or of no class.
    pub(super) pieces: Vec<(&'a str, &'static str)>,
}

/// The groups that have any sentence.
pub(super) fn groups(evidence: &[Evidence]) -> Vec<Group<'_>> {
    let groups = [
        ("association", "Evidence for a link", "Sentences that assert a link, likeliest first."),
        ("negative", "Negative findings", "Sentences that report finding no link."),
        ("none", "Other sentences", "They name both without asserting a link."),
        ("retracted", "From retracted articles", "Retracted articles and retraction notices."),
    ];
    let groups = groups.into_iter().map(|(class, heading, meaning)| {
        let is_wanted =
            |it: &&Evidence| class == if it.document.retracted { "retracted" } else { &it.finding };
        let sentences = evidence.iter().filter(is_wanted).map(|evidence| Sentence {
            evidence,
            pieces: pieces(&evidence.text, &evidence.gene, &evidence.disease),
        });
        Group { class, heading, meaning, sentences: sentences.collect() }
    });
    groups.filter(|it| !it.sentences.is_empty()).collect()
}

fn pieces<'a>(
    text: &'a str,
    gene: &Range<u32>,
    disease: &Range<u32>,
) -> Vec<(&'a str, &'static str)> {
    let mut cuts = vec![0, gene.start, gene.end, disease.start, disease.end, text.len() as u32];
    cuts.retain(|&cut| text.is_char_boundary(cut as usize));
    cuts.sort_unstable();
    cuts.dedup();
    let class = |at| {
        let mention =
            [(gene, "gene"), (disease, "disease")].into_iter().find(|it| it.0.contains(&at));
        mention.map_or("", |it| it.1)
    };
    cuts.windows(2).map(|it| (&text[it[0] as usize..it[1] as usize], class(it[0]))).collect()
}

impl Citation {
    /// Its page at PubMed, if its id is a PMID.
    pub(super) fn pubmed(&self) -> Option<String> {
        self.id.parse::<u32>().ok().map(|pmid| format!("https://pubmed.ncbi.nlm.nih.gov/{pmid}/"))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn mentions_are_marked_even_where_one_lies_in_the_other() {
        assert_eq!(
            super::pieces("β GBA deficiency.", &(3..6), &(3..17)),
            [("β ", ""), ("GBA", "gene"), (" deficiency", "disease"), (".", "")]
        );
    }
}
