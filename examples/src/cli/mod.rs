//! The command line: one module a command, each with its `Args` and its `run`.

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Parser;

/// Declares each command's variant and dispatch from one line.
macro_rules! commands {
    ($($variant:ident => $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        enum Command {
            $($variant(Box<$module::Args>),)*
        }

        impl Command {
            fn run(self) -> Result<()> {
                match self {
                    $(Self::$variant(args) => $module::run(*args),)*
                }
            }
        }
    };
}

mod annotate;
mod build;
mod compare;
mod completions;
mod demo;
mod embed;
mod evaluate;
mod export;
mod fetch;
mod pagerank;
mod pair;
mod parse;
mod rank;
mod read;
mod score;
mod serve;
mod shared;
mod similar;
mod stage;
mod train;
mod truth;
mod verify;

commands! {
    Parse => parse,
    Demo => demo,
    Build => build,
    Rank => rank,
    Score => score,
    Pair => pair,
    Similar => similar,
    Compare => compare,
    Evaluate => evaluate,
    Serve => serve,
    Export => export,
    Verify => verify,
    Stage => stage,
    Fetch => fetch,
    Read => read,
    Annotate => annotate,
    Embed => embed,
    Pagerank => pagerank,
    Train => train,
    Completions => completions,
    Truth => truth,
}

/// Find gene-disease links in the biomedical literature.
#[derive(Parser)]
#[command(name = "litmine", version)]
pub struct Cli {
    /// Threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(subcommand)]
    command: Command,
}

impl Cli {
    /// Sizes the global thread pool and runs the command.
    pub fn run(self) -> Result<()> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, NonZeroUsize::get))
            .build_global()?;
        self.command.run()
    }
}

/// The values of `--preset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// The published method and settings.
    Paper,
}
