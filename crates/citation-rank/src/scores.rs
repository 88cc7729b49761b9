use serde::{Deserialize, Serialize};

use crate::author_weights;

/// One article that supports a pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Article<'a> {
    /// Its PageRank.
    pub pagerank: f64,
    /// Its time-weighted PageRank.
    pub time_weighted: f64,
    /// Its authors, by any numbering; empty if unknown.
    pub authors: &'a [u32],
}

/// The four rankings of Xu et al. (2016).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// The number of articles.
    Frequency,
    /// The sum of their PageRank (equation 1).
    PageRank,
    /// The same, with each article weighted by [`author_weights`] (equation 3).
    Suppressed,
    /// The same again, with time-weighted PageRank (equation 4).
    TimeWeighted,
}

impl Method {
    /// All four, in the paper's order.
    pub const ALL: [Self; 4] =
        [Self::Frequency, Self::PageRank, Self::Suppressed, Self::TimeWeighted];
}

/// A pair's score by each [`Method`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// [`Method::Frequency`].
    pub frequency: usize,
    /// [`Method::PageRank`].
    pub pagerank: f64,
    /// [`Method::Suppressed`].
    pub suppressed: f64,
    /// [`Method::TimeWeighted`].
    pub time_weighted: f64,
}

impl Scores {
    /// Scores a pair from its distinct articles, in time linear in their authors.
    ///
    /// ```
    /// use citation_rank::{Article, Scores};
    /// let article = Article { pagerank: 0.5, time_weighted: 0.25, authors: &[7, 8] };
    /// let scores = Scores::of(&[article; 12]); // Twelve articles by one team weigh as one.
    /// assert_eq!((scores.frequency, scores.pagerank), (12, 6.0));
    /// assert!((scores.suppressed - 0.5).abs() < 1e-12);
    /// ```
    pub fn of(articles: &[Article<'_>]) -> Self {
        let weights = author_weights(articles.iter().map(|article| article.authors));
        let mut scores = Self { frequency: articles.len(), ..Self::default() };
        for (article, weight) in articles.iter().zip(weights) {
            scores.pagerank += article.pagerank;
            scores.suppressed += weight * article.pagerank;
            scores.time_weighted += weight * article.time_weighted;
        }
        scores
    }

    /// The score by one method.
    pub fn by(&self, method: Method) -> f64 {
        match method {
            Method::Frequency => self.frequency as f64,
            Method::PageRank => self.pagerank,
            Method::Suppressed => self.suppressed,
            Method::TimeWeighted => self.time_weighted,
        }
    }
}
