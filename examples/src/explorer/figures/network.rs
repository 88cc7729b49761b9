//! The top links of a ranking, with genes on one side and diseases on the other.

use askama::Template;

use super::rounded;
use crate::explorer::glossary::counted;
use crate::explorer::params::Params;
use crate::query::{Named, Network};

const ROW: f64 = 30.0;
/// Where the genes' and the diseases' dots are, in a figure that is 620 wide.
const GENES: f64 = 110.0;
const DISEASES: f64 = 350.0;
/// The most characters of a label that fit.
const GENE_LABEL: usize = 12;
const DISEASE_LABEL: usize = 36;

struct Node {
    x: f64,
    y: f64,
    label: String,
    name: String,
    url: String,
    kind: &'static str,
    is_anchor: bool,
}

struct Curve {
    path: String,
    width: f64,
    class: &'static str,
    title: String,
}

#[derive(Template)]
#[template(path = "network.html")]
pub(crate) struct Bipartite {
    height: f64,
    nodes: Vec<Node>,
    curves: Vec<Curve>,
}

impl Bipartite {
    pub(crate) fn new(network: &Network, anchor_is_gene: bool, scope: &Params) -> Self {
        let height = ROW * network.near.len().max(network.far.len()) as f64;
        let side = |concepts: &[Named], is_gene: bool| -> Vec<Node> {
            let (kind, x, room) = if is_gene {
                ("gene", GENES, GENE_LABEL)
            } else {
                ("disease", DISEASES, DISEASE_LABEL)
            };
            let node = |(row, it): (usize, &Named)| Node {
                x,
                y: rounded((row as f64 + 0.5) * height / concepts.len() as f64),
                label: match it.name.char_indices().nth(room) {
                    Some((end, _)) => format!("{}…", it.name[..end].trim_end()),
                    None => it.name.clone(),
                },
                name: it.name.clone(),
                url: scope.at(&[kind, &it.id]),
                kind,
                is_anchor: it.index == network.near[0].index,
            };
            concepts.iter().enumerate().map(node).collect()
        };
        let (near, far) =
            (side(&network.near, anchor_is_gene), side(&network.far, !anchor_is_gene));
        let mut links = network.links.clone();
        // The anchor's are drawn last, on top.
        links.sort_by_key(|link| link.near == 0);
        let curves = links.iter().map(|link| {
            let (a, b, middle) = (&near[link.near], &far[link.far], (GENES + DISEASES) / 2.0);
            Curve {
                path: format!("M{} {}C{middle} {} {middle} {} {} {}", a.x, a.y, a.y, b.y, b.x, b.y),
                width: rounded(1.0 + 0.55 * (link.documents as f64).ln_1p()),
                class: match (link.near, link.documents) {
                    (0, 0) => "own novel",
                    (0, _) => "own",
                    _ => "other",
                },
                title: format!(
                    "{} and {}: {}",
                    a.name,
                    b.name,
                    counted(link.documents, "document")
                ),
            }
        });
        Self { height, curves: curves.collect(), nodes: near.into_iter().chain(far).collect() }
    }
}
