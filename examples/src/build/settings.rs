//! The options of a build.

use std::num::NonZeroU16;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use temporal_slices::Slicing;
use textproc::DatePolicy;

use super::budget::Budget;
use crate::cli::Preset;
use crate::{annotate, library, relations};

/// How phrases are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Phrasing {
    /// Noun phrases, by the part-of-speech tagger and by association.
    #[default]
    Tagged,
    /// By association alone, which is faster.
    Statistics,
    /// No phrases; names of genes and diseases are still single tokens.
    Off,
}

/// Everything that decides a build's result, apart from the documents. It holds for all corpora.
#[derive(Clone, Debug, Default, Serialize, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Settings {
    /// The years that get an embedding of their own [default: every year with enough text]
    #[arg(long, value_name = "A-B", value_parser = years)]
    pub years: Option<RangeInclusive<u16>>,
    /// The text of a year's embedding: single, cumulative, or a number of years up to it
    #[arg(long, value_name = "SPAN", default_value = "single", value_parser = slicing)]
    pub slices: Slicing,
    /// Leave out every document published after this year, or undated
    #[arg(long, value_name = "YEAR")]
    pub until: Option<u16>,
    /// Date an article by its journal issue, not by the earlier of issue and online dates
    #[arg(long)]
    pub issue_date: bool,
    /// Count retracted articles and retraction notices as evidence
    #[arg(long)]
    pub keep_retracted: bool,
    /// How multi-word phrases are found
    #[arg(long, value_enum, default_value_t)]
    pub phrases: Phrasing,
    /// A table of further citations (citing, cited), such as the NIH Open Citation Collection
    #[arg(long, value_name = "FILE")]
    pub citations: Vec<PathBuf>,
    /// Where to train the embeddings
    #[arg(long, value_enum, default_value_t)]
    pub device: crate::device::Device,
    /// Follow the papers: surface tokens, every id of an ambiguous name, their training settings
    #[arg(long, value_enum)]
    pub preset: Option<Preset>,
    /// Give the same bytes in every run and at every thread count
    #[arg(long)]
    pub deterministic: bool,
    /// Keep the all-years embedding of the last build; the project then says how stale it is
    #[arg(long)]
    pub defer_embedding: bool,
    /// The most memory to allocate; it also caps the embeddings' vocabularies
    #[arg(long, value_name = "SIZE", default_value_t)]
    pub memory: Budget,
    /// The seed of the embeddings
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// The vocabularies.
    #[command(flatten)]
    pub library: library::Sources,
    /// How mentions are found.
    #[command(flatten)]
    pub recognition: annotate::Options,
    /// How sentences are classified.
    #[command(flatten)]
    pub relations: relations::Options,
}

impl Settings {
    pub(super) fn is_paper(&self) -> bool {
        self.preset == Some(Preset::Paper)
    }

    pub(super) fn date_policy(&self) -> DatePolicy {
        if self.issue_date { DatePolicy::Issue } else { DatePolicy::Earliest }
    }
}

/// Reads `1990-2017`, or one year.
fn years(text: &str) -> Result<RangeInclusive<u16>> {
    let year = |text: &str| {
        let year = text.trim().parse().ok().filter(|year| (1000..=9999).contains(year));
        year.context("give a year or a range with four digits each, such as 1990-2017")
    };
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let (first, last) = (year(first)?, year(last)?);
    ensure!(first <= last, "the earlier year comes first: {last}-{first}");
    Ok(first..=last)
}

fn slicing(text: &str) -> Result<Slicing> {
    Ok(match text {
        "single" => Slicing::Single,
        "cumulative" => Slicing::Cumulative,
        _ => {
            let years = text.parse::<NonZeroU16>().ok();
            Slicing::Window(years.context("give single, cumulative or a number of years")?.get())
        }
    })
}
