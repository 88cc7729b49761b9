//! The invented genes and diseases, and the links planted between them.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

/// The years of the generated literature.
pub const YEARS: RangeInclusive<u16> = 2001..=2012;

const DISEASES: usize = 36;
const GENES: usize = 144;
const WORDS_A_TOPIC: usize = 4;

/// The words that surround a gene or a disease. A shared topic is what an embedding can see.
pub(super) struct Topic {
    pub(super) processes: Vec<String>,
    pub(super) cells: Vec<String>,
    pub(super) phenotype: String,
}

/// An invented gene.
pub struct Gene {
    /// Its symbol.
    pub symbol: String,
    pub(super) name: String,
    pub(super) topic: Topic,
}

/// An invented disease, and the one gene that causes it.
pub struct Disease {
    /// Its name.
    pub name: String,
    pub(super) synonym: String,
    pub(super) topic: Topic,
    /// The index of its gene.
    pub gene: usize,
    /// The year from which papers on the gene use the disease's words, without naming the disease.
    pub foreshadowed: u16,
    /// The year of the first paper to name both; none if the link is never published.
    pub published: Option<u16>,
}

/// Everything that the generated papers are about.
pub struct World {
    /// The genes, most of which cause nothing.
    pub genes: Vec<Gene>,
    /// The diseases.
    pub diseases: Vec<Disease>,
}

/// Makes up words, never the same one twice.
struct Mint<'a, R> {
    rng: &'a mut R,
    taken: BTreeSet<String>,
}

impl<R: Rng> Mint<'_, R> {
    fn stem(&mut self) -> String {
        let (consonants, vowels) = (b"bdklmnprtvz", b"aeiou");
        loop {
            let pattern: [&[u8]; 5] = [b"kvzb", vowels, consonants, vowels, consonants];
            let stem: String =
                pattern.iter().filter_map(|set| set.choose(self.rng)).map(|&b| b as char).collect();
            if self.taken.insert(stem.clone()) {
                return stem;
            }
        }
    }

    fn words(&mut self, suffix: &str) -> Vec<String> {
        (0..WORDS_A_TOPIC).map(|_| self.stem() + suffix).collect()
    }

    fn topic(&mut self) -> Topic {
        Topic {
            processes: self.words("ylation"),
            cells: self.words("ocytes"),
            phenotype: format!("{}al index", self.stem()),
        }
    }
}

impl World {
    pub(super) fn new(rng: &mut impl Rng) -> Self {
        let mut order: Vec<usize> = (0..GENES).collect();
        order.shuffle(rng);
        let mut mint = Mint { rng, taken: BTreeSet::new() };
        let genes = (0..GENES)
            .map(|_| {
                let (stem, number) = (mint.stem(), mint.rng.random_range(1..=9));
                Gene {
                    symbol: format!("{}{number}", stem.to_uppercase()),
                    name: format!("{stem}in kinase {number}"),
                    topic: mint.topic(),
                }
            })
            .collect();
        let diseases = (0..DISEASES)
            .map(|index| {
                let foreshadowed = YEARS.start() + mint.rng.random_range(2..=5);
                let (foreshadowed, published) = match index % 3 {
                    0 => (foreshadowed, Some(foreshadowed + mint.rng.random_range(3..=5))),
                    1 => (*YEARS.start(), Some(*YEARS.start())),
                    _ => (foreshadowed, None),
                };
                let stem = mint.stem();
                let kind = ["syndrome", "dystrophy", "neuropathy", "dysplasia"][index % 4];
                Disease {
                    name: format!("{stem}ian {kind}"),
                    synonym: format!("{stem}osis"),
                    topic: mint.topic(),
                    gene: order[index],
                    foreshadowed,
                    published,
                }
            })
            .collect();
        Self { genes, diseases }
    }

    /// The topic of papers on a gene in a year.
    pub(super) fn topic_of(&self, gene: usize, year: u16) -> &Topic {
        let caused = self.diseases.iter().find(|it| it.gene == gene && it.foreshadowed <= year);
        caused.map_or(&self.genes[gene].topic, |disease| &disease.topic)
    }
}
