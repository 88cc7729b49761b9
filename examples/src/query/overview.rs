//! What a corpus holds.

use std::cmp::Reverse;

use anyhow::Result;
use ner_dict::Kind;
use serde::Serialize;

use super::{Named, label};
use crate::project::View;

/// How many of the commonest genes and diseases are listed.
const COMMONEST: usize = 10;

/// A corpus in one year.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct CorpusYear {
    /// The year.
    pub year: u16,
    /// Its documents.
    pub documents: u64,
    /// Whether it has an embedding, and so Global Scores of its own.
    pub embedding: bool,
}

/// A gene or disease, and how much is written about it.
#[derive(Clone, Debug, Serialize)]
pub struct Mentioned {
    /// Its id and name.
    #[serde(flatten)]
    pub concept: Named,
    /// The documents that mention it.
    pub documents: u64,
}

/// The genes, or the diseases, of a corpus.
#[derive(Clone, Debug, Serialize)]
pub struct Census {
    /// How many are mentioned.
    pub mentioned: usize,
    /// Those in the most documents.
    pub commonest: Vec<Mentioned>,
}

/// The size and the subjects of a corpus.
#[derive(Clone, Debug, Serialize)]
pub struct Overview {
    /// The documents that count.
    pub documents: u64,
    /// The years that have any.
    pub years: Vec<CorpusYear>,
    /// Its genes.
    pub genes: Census,
    /// Its diseases.
    pub diseases: Census,
}

impl View {
    /// The size and the subjects of the corpus.
    pub fn overview(&self) -> Result<Overview> {
        let year = |(year, documents)| CorpusYear {
            year,
            documents,
            embedding: self.yearly().iter().any(|it| it.0 == year),
        };
        Ok(Overview {
            documents: self.graph().documents(None),
            years: self.graph().totals().documents.years().map(year).collect(),
            genes: self.census(Kind::Gene)?,
            diseases: self.census(Kind::Disease)?,
        })
    }

    fn census(&self, kind: Kind) -> Result<Census> {
        let count =
            |concept| Ok((Reverse(self.graph().frequency(concept, None)?.documents), concept));
        let counts = self.mentioned(kind, None)?.into_iter().map(count);
        let mut counts = counts.collect::<Result<Vec<_>>>()?;
        counts.sort_unstable();
        let commonest = counts.iter().take(COMMONEST).map(|&(Reverse(documents), concept)| {
            Mentioned { concept: label(self.library(), concept), documents }
        });
        Ok(Census { mentioned: counts.len(), commonest: commonest.collect() })
    }
}
