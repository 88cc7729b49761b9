//! A ranking's rows in the order of any one column.

use std::cmp::Ordering;

use anyhow::{Result, bail};

use super::{BadQuery, Ranked, Signals};
use crate::output::Cell;
use crate::project::View;

impl View {
    /// Sorts the partners of `anchor` by `rank`, `name`, `score` or one of [`Signals::COLUMNS`].
    /// Each row keeps its rank, equal values keep their order, and missing values come last.
    pub fn sort(&self, anchor: u32, rows: &mut Vec<Ranked>, by: &str, rising: bool) -> Result<()> {
        let column = Signals::COLUMNS.iter().position(|&it| it == by);
        if column.is_none() && !["rank", "name", "score"].contains(&by) {
            let columns = Signals::COLUMNS.join(", ");
            bail!(BadQuery(format!("cannot sort by {by:?}; use rank, name, score, {columns}")));
        }
        let key = |row: &Ranked| match (column, by) {
            (Some(column), _) => row.signals.cells()[column].clone(),
            (None, "rank") => row.rank.into(),
            (None, "score") => row.score.into(),
            (None, _) => self.library().concept(row.partner(anchor)).name().to_lowercase().into(),
        };
        let mut keys: Vec<_> = rows.iter().map(key).zip(0..).collect();
        keys.sort_by(|(a, _), (b, _)| {
            let order = match (a, b) {
                (Cell::Integer(a), Cell::Integer(b)) => a.cmp(b),
                (Cell::Number(a), Cell::Number(b)) => a.total_cmp(b),
                (Cell::Text(a), Cell::Text(b)) => a.cmp(b),
                _ => Ordering::Equal,
            };
            let missing = (*a == Cell::Missing).cmp(&(*b == Cell::Missing));
            missing.then(if rising { order } else { order.reverse() })
        });
        *rows = keys.into_iter().map(|(_, place): (_, usize)| rows[place].clone()).collect();
        Ok(())
    }
}

impl Ranked {
    /// The gene, if `anchor` is the disease; otherwise the disease.
    pub fn partner(&self, anchor: u32) -> u32 {
        if self.signals.gene == anchor { self.signals.disease } else { self.signals.gene }
    }
}
