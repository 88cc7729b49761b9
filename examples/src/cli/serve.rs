//! `litmine serve`.

use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::combined::Weights;
use crate::explorer::{Extras, Site};
use crate::truth;

/// Explore a project in the browser, and over a JSON API
#[derive(clap::Args)]
#[command(after_help = "Example:\n  litmine serve project --port 8080")]
pub(super) struct Args {
    /// The project folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The port; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,
    /// The address to listen on. Anyone who can reach it can read the project
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into(), value_parser = address)]
    host: IpAddr,
    /// A table of genetic evidence, such as the GWAS Catalog, to filter rankings by
    #[arg(long, value_name = "FILE")]
    genetics: Option<PathBuf>,
    /// Weights for the combined score, from `litmine train combined` [default: the shipped ones]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    #[command(flatten)]
    table: truth::Options,
}

fn address(text: &str) -> Result<IpAddr, std::net::AddrParseError> {
    if text == "localhost" { Ok(Ipv4Addr::LOCALHOST.into()) } else { text.parse() }
}

pub(super) fn run(Args { folder, port, host, genetics, weights, table }: Args) -> Result<()> {
    let genetics = genetics.map(|path| truth::read(&path, &table)).transpose()?;
    let weights = weights.map(|path| Weights::read(&path)).transpose()?;
    let site = Site::open(&folder, Extras { genetics, weights })?;
    let wanted = SocketAddr::new(host, port);
    let listener = TcpListener::bind(wanted)
        .with_context(|| format!("cannot listen on {wanted}; choose another --port or --host"))?;
    if !host.is_loopback() {
        eprintln!("warning: there is no login; anyone who can reach {host} can read the project");
    }
    let address = listener.local_addr()?;
    writeln!(io::stdout(), "Serving {} at http://{address}/ (Ctrl-C stops)", folder.display())?;
    site.serve(listener)
}
