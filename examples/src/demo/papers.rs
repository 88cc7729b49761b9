//! Titles and abstracts about the invented world, from sentence patterns.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::world::{Topic, World};

// In a pattern, G is the gene, D the disease, P a process, C a kind of cell and T the phenotype.
const ON_A_GENE: &[&str] = &[
    "The {G} gene controls {P} in {C}",
    "Loss of {G} impaired {P} and {P} in cultured {C}",
    "Expression of {G} in {C} rose with {P}",
    "In {C}, {G} protein is required for {P} and {P}",
    "Knockdown of {G} reduced {P} in {C} and lowered the {T}",
];
const ON_A_DISEASE: &[&str] = &[
    "Abnormal {P} in {C} of patients with {D}",
    "Patients with {D} showed impaired {P} and {P} in {C}",
    "In {D}, {C} lose {P} early",
    "The {T} in {D} reflects {P} in {C}",
    "Severe {D} raised the {T} and slowed {P}",
];
const ON_A_LINK: &[&str] = &[
    "Mutations in {G} cause {D}",
    "A missense variant of {G} was strongly associated with {D} in three families",
    "We identified {G} mutations in patients with {D}",
    "These findings show that {G} deficiency underlies {D}",
];
const ON_NO_LINK: &[&str] = &[
    "No association was found between {G} polymorphisms and {D}",
    "Variants of {G} were not associated with {D}",
];
const IN_PASSING: &[&str] = &["Samples from a {D} clinic were excluded"];
const FILLER: &[&str] = &[
    "We measured {P} in {C} by microscopy",
    "Samples were compared with those of matched controls",
    "Both {P} and {P} differed between the groups",
    "Larger studies are needed to confirm these results",
    "The effect on {C} was stable over two years",
];

/// What a paper is about; later papers on a subject cite earlier ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Gene(usize),
    Disease(usize),
}

pub(super) struct Paper {
    pub(super) subject: Subject,
    pub(super) title: String,
    pub(super) text: String,
}

struct Slots<'a> {
    gene: &'a str,
    disease: &'a str,
    topic: &'a Topic,
}

impl Slots<'_> {
    fn sentence(&self, patterns: &[&str], rng: &mut impl Rng) -> String {
        let pattern = patterns.choose(rng).expect("every list has patterns");
        let mut sentence: String = pattern
            .split(['{', '}'])
            .map(|part| match part {
                "G" => self.gene,
                "D" => self.disease,
                "P" => self.topic.processes.choose(rng).expect("a topic has words"),
                "C" => self.topic.cells.choose(rng).expect("a topic has words"),
                "T" => &self.topic.phenotype,
                words => words,
            })
            .collect();
        sentence.push('.');
        sentence
    }
}

/// One year's papers.
pub(super) fn of_year(world: &World, year: u16, rounds: usize, rng: &mut impl Rng) -> Vec<Paper> {
    let mut papers = Vec::new();
    for round in 0..rounds {
        for gene in 0..world.genes.len() {
            // Genes differ in popularity, whether or not they cause anything.
            if round * 4 < rounds * (2 + gene % 3) {
                papers.push(on_gene(world, gene, year, rng));
            }
        }
        for disease in 0..world.diseases.len() {
            papers.push(on_disease(world, disease, false, rng));
            let published = world.diseases[disease].published.is_some_and(|first| first <= year);
            papers.push(on_disease(world, disease, published && round % 2 == 0, rng));
        }
    }
    papers
}

fn on_gene(world: &World, index: usize, year: u16, rng: &mut impl Rng) -> Paper {
    let gene = &world.genes[index];
    let name = if rng.random_ratio(1, 6) { &gene.name } else { &gene.symbol };
    let bystander = world.diseases.choose(rng).expect("there are diseases");
    let slots = Slots { gene: name, disease: &bystander.name, topic: world.topic_of(index, year) };
    let mut plan = vec![ON_A_GENE, ON_A_GENE, FILLER, ON_A_GENE, ON_A_GENE, FILLER];
    if bystander.gene != index {
        match rng.random_range(0..50) {
            0 => plan.push(ON_NO_LINK),
            1 | 2 => plan.push(IN_PASSING),
            _ => {}
        }
    }
    write(Subject::Gene(index), &slots, &plan, rng)
}

fn on_disease(world: &World, index: usize, names_gene: bool, rng: &mut impl Rng) -> Paper {
    let disease = &world.diseases[index];
    let name = if rng.random_ratio(1, 6) { &disease.synonym } else { &disease.name };
    let gene = &world.genes[disease.gene].symbol;
    let claim = if names_gene { ON_A_LINK } else { ON_A_DISEASE };
    let plan = [claim, ON_A_DISEASE, FILLER, ON_A_DISEASE, FILLER, claim];
    write(
        Subject::Disease(index),
        &Slots { gene, disease: name, topic: &disease.topic },
        &plan,
        rng,
    )
}

fn write(subject: Subject, slots: &Slots, plan: &[&[&str]], rng: &mut impl Rng) -> Paper {
    let sentences: Vec<_> = plan.iter().map(|patterns| slots.sentence(patterns, rng)).collect();
    Paper { subject, title: sentences[0].clone(), text: sentences[1..].join(" ") }
}
