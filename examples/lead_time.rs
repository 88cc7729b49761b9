//! `cargo run --release --example lead_time [-- SERIES YEAR]`
//!
//! temporal-slices alone: from a yearly score and the year of the first shared document, the lead
//! time and consistency of Park et al. Without arguments, a series shaped like their Figure 2a gives
//! their 8 years and 80%. SERIES is a table with `year` and `gs`, as `litmine pair --format tsv` prints.

use litmine::input;
use temporal_slices::Series;

const SIGNIFICANT: f64 = 1.3;

fn main() -> anyhow::Result<()> {
    let (scores, first_document) = match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => (
            Vec::from_iter(
                (1992..=2017).map(|year| (year, Some(0.75 * f64::from(year - 1991).sqrt() + 0.1))),
            ),
            2002,
        ),
        [path, year] => {
            let mut table = input::table(path.as_ref(), &[&["year"], &["gs"]])?;
            let (years, values, mut scores) =
                (table.require(&["year"])?, table.require(&["gs"])?, Vec::new());
            while let Some(row) = table.next_row()? {
                let score = Some(row.get(values)).filter(|text| !text.is_empty());
                scores.push((row.get(years).parse()?, score.map(str::parse).transpose()?));
            }
            (scores, year.parse()?)
        }
        _ => anyhow::bail!("usage: lead_time [SERIES YEAR]"),
    };
    let series = Series::new(scores)?.carried_forward();
    let consistency = series.consistency(SIGNIFICANT, Some(first_document));
    for (item, value) in [
        ("first signal", series.first_signal().map(f64::from)),
        ("first significant", series.first_significant(SIGNIFICANT).map(f64::from)),
        ("lead time", series.lead_time(SIGNIFICANT, first_document).map(f64::from)),
        ("consistency (%)", consistency.map(|it| it.percent().round())),
    ] {
        println!("{item:18} {}", value.map_or("none".to_owned(), |value| value.to_string()));
    }
    Ok(())
}
