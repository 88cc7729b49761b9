//! An experiment's results: tables as TSV, and everything as one self-contained HTML page.

mod axis;
mod chart;

use std::fmt::{self, Write as _};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use axis::Axis;
pub use chart::{Chart, Mark};
use html_escape::encode_quoted_attribute as escape;

use crate::output::{Cell, Format, Table};

/// The most rows of a table that the page shows. Its TSV file has them all.
const ROWS_SHOWN: usize = 60;

/// A heading with its explanation, figures and table.
#[derive(Clone, Debug, Default)]
pub struct Section {
    heading: String,
    text: String,
    charts: Vec<Chart>,
    table: Option<(&'static str, Table)>,
}

impl Section {
    /// A section with no figure or table yet.
    pub fn new(heading: impl Into<String>, text: impl Into<String>) -> Self {
        Self { heading: heading.into(), text: text.into(), ..Self::default() }
    }

    /// Adds figures.
    pub fn charts(mut self, charts: impl IntoIterator<Item = Chart>) -> Self {
        self.charts.extend(charts);
        self
    }

    /// Sets the table, whose name is part of its file's.
    pub fn table(self, name: &'static str, table: Table) -> Self {
        Self { table: Some((name, table)), ..self }
    }
}

/// What an experiment found. It displays as an HTML page.
#[derive(Clone, Debug)]
pub struct Report {
    /// The stem of its files' names.
    pub name: String,
    /// Its title.
    pub title: String,
    /// The result, in a few sentences.
    pub findings: Vec<String>,
    /// The details. The first table is the main one.
    pub sections: Vec<Section>,
}

impl Report {
    /// The tables, with their names.
    pub fn tables(&self) -> impl Iterator<Item = (&'static str, &Table)> {
        self.sections.iter().filter_map(|it| it.table.as_ref().map(|(name, table)| (*name, table)))
    }

    /// The table of this name, or the main one.
    pub fn table(&self, name: Option<&str>) -> Result<&Table> {
        let found = self.tables().find(|(own, _)| name.is_none_or(|name| name == *own));
        found.map(|(_, table)| table).with_context(|| {
            let names: Vec<_> = self.tables().map(|(name, _)| name).collect();
            format!("no table {:?} (found: {})", name.unwrap_or_default(), names.join(", "))
        })
    }

    /// Prints the title, the main table and the findings.
    pub fn print(&self) -> Result<()> {
        println!("{}\n", self.title);
        self.table(None)?.print(Format::Table)?;
        println!("\n{}", self.findings.join("\n"));
        Ok(())
    }

    /// Writes `NAME.html`, and `NAME.TABLE.tsv` for each table, and gives the page's path.
    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        let write = |suffix: &str, bytes: &[u8]| {
            let path = folder.join(format!("{}.{suffix}", self.name));
            let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, bytes));
            written.with_context(|| format!("cannot write {}", path.display())).map(|()| path)
        };
        for (name, table) in self.tables() {
            let mut bytes = Vec::new();
            table.write(Format::Tsv, &mut bytes)?;
            write(&format!("{name}.tsv"), &bytes)?;
        }
        write("html", self.to_string().as_bytes())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (title, style) = (escape(&self.title), include_str!("style.css"));
        writeln!(f, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
        writeln!(f, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
        writeln!(f, "<title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>")?;
        for finding in &self.findings {
            writeln!(f, "<p class=\"finding\">{}</p>", escape(finding))?;
        }
        for Section { heading, text, charts, table } in &self.sections {
            writeln!(f, "<h2>{}</h2>\n<p>{}</p>", escape(heading), escape(text))?;
            if !charts.is_empty() {
                writeln!(f, "<div class=\"figures\">")?;
                charts.iter().try_for_each(|chart| write!(f, "{chart}"))?;
                writeln!(f, "</div>")?;
            }
            if let Some((name, table)) = table {
                write_table(f, table)?;
                if let rows @ 1.. = table.rows().len().saturating_sub(ROWS_SHOWN) {
                    writeln!(
                        f,
                        "<p>{rows} more rows are in {}.{name}.tsv.</p>",
                        escape(&self.name)
                    )?;
                }
            }
        }
        writeln!(f, "</html>")
    }
}

fn write_table(f: &mut fmt::Formatter<'_>, table: &Table) -> fmt::Result {
    let rows = &table.rows()[..table.rows().len().min(ROWS_SHOWN)];
    let is_text = |column: usize| rows.iter().any(|row| matches!(row[column], Cell::Text(_)));
    let classes: Vec<_> = (0..table.columns().len())
        .map(|it| if is_text(it) { " class=\"text\"" } else { "" })
        .collect();
    write!(f, "<div class=\"scroll\"><table>\n<thead><tr>")?;
    for (name, class) in table.columns().iter().zip(&classes) {
        write!(f, "<th{class}>{}</th>", escape(&name.replace('_', " ")))?;
    }
    writeln!(f, "</tr></thead>\n<tbody>")?;
    for row in rows {
        f.write_str("<tr>")?;
        for (cell, class) in row.iter().zip(&classes) {
            write!(f, "<td{class}>{}</td>", escape(&cell.rounded()))?;
        }
        f.write_str("</tr>")?;
        f.write_char('\n')?;
    }
    writeln!(f, "</tbody></table></div>")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_empty_figures_draw() {
        let name = "<script>\"x\"";
        let mut table = Table::new([name]);
        table.push([name.into()]);
        let chart = || Chart::new(name, Axis::linear(name), Axis::rank(name));
        let charts = [chart(), chart().series(name, Mark::Line, [(1.0, 1.0), (2.0, f64::NAN)])];
        let sections = vec![Section::new(name, name).charts(charts).table("rows", table)];
        let findings = vec![name.to_owned()];
        let page = Report { name: name.into(), title: name.into(), findings, sections }.to_string();
        assert!(page.contains("&lt;script&gt;&quot;x") && !page.contains("<script"));
        assert!(!page.contains("NaN") && !page.contains("inf"));
    }
}
