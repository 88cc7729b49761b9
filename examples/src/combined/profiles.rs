//! Each concept's neighbours and context: stored for all years, and computed for any one year.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use cooccur_metrics::neighbours::{Neighbour, Node, Profiles, Space};
use ner_dict::{Kind, Library};
use rayon::prelude::*;

use super::is_used;
use crate::project::View;
use crate::project::embedding::Embedding;
use crate::project::graph::Graph;
use crate::project::manifest::Slice;
use crate::store::container::{Array, Reader};
use crate::store::{Name, Store};

/// The most dimensions of a context that is joined from several years' embeddings.
const MOST_DIMENSIONS: usize = 1024;

/// The build's stage that writes the profiles of all years.
pub(crate) fn write(
    store: &Store,
    library: &Library,
    library_name: &Name,
    graph: &Name,
    overall: &Slice,
) -> Result<Name> {
    store.stage(Name::new("profiles", &(library_name, graph, &overall.embedding))?, |out| {
        let embedding = overall
            .embedding
            .as_ref()
            .map(|name| Embedding::open(&store.open(name)?))
            .transpose()?;
        let embeddings = Vec::from_iter(embedding.iter().map(|it| (it, 1)));
        let profiles = compute(library, &Graph::open(&store.open(graph)?)?, &embeddings, None)?;
        out.array("documents", &profiles.documents)?;
        out.array("offsets", &profiles.offsets)?;
        out.array("neighbours", &profiles.neighbours)?;
        out.array("contexts", &profiles.contexts)?;
        out.array("parents", &profiles.parents)?;
        out.array("children", &profiles.children)
    })
}

/// So few children are a family even in a vocabulary that holds nothing else.
const FEW: usize = 10;
/// The years whose profiles stay in memory.
const YEARS_KEPT: usize = 4;

/// One year's profiles, once they are made. Those who ask meanwhile wait.
type Slot = Arc<Mutex<Option<Arc<Profiles<'static>>>>>;

/// The mapped profiles of all years, and those of the years last asked for.
pub(crate) struct Stored {
    documents: Array<u64>,
    offsets: Array<[u64; 2]>,
    neighbours: Array<Neighbour>,
    contexts: Array<f32>,
    parents: Array<[u32; 2]>,
    children: Array<[u32; 2]>,
    latest: Mutex<Vec<(u16, Slot)>>,
}

impl Stored {
    pub(crate) fn open(file: &Reader) -> Result<Self> {
        Ok(Self {
            documents: file.array("documents")?,
            offsets: file.array("offsets")?,
            neighbours: file.array("neighbours")?,
            contexts: file.array("contexts")?,
            parents: file.array("parents")?,
            children: file.array("children")?,
            latest: Mutex::default(),
        })
    }

    fn slot(&self, year: u16) -> Slot {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let known = latest.iter().position(|(known, _)| *known == year);
        let slot = known.map_or_else(Slot::default, |index| latest.remove(index).1);
        latest.insert(0, (year, slot.clone()));
        latest.truncate(YEARS_KEPT);
        slot
    }
}

impl View {
    /// Lends the profiles as of a year.
    pub(super) fn with_profiles<T>(
        &self,
        as_of: Option<u16>,
        read: impl FnOnce(&Profiles) -> T,
    ) -> Result<T> {
        let stored = self.profiles();
        let Some(year) = as_of else {
            return Ok(read(&Profiles {
                documents: Cow::Borrowed(stored.documents.all()?),
                offsets: Cow::Borrowed(stored.offsets.all()?),
                neighbours: Cow::Borrowed(stored.neighbours.all()?),
                contexts: Cow::Borrowed(stored.contexts.all()?),
                parents: Cow::Borrowed(stored.parents.all()?),
                children: Cow::Borrowed(stored.children.all()?),
            }));
        };
        let slot = stored.slot(year);
        let mut known = slot.lock().unwrap_or_else(PoisonError::into_inner);
        let profiles = match &*known {
            Some(profiles) => profiles.clone(),
            None => known.insert(Arc::new(self.profiles_of(year)?)).clone(),
        };
        drop(known);
        Ok(read(&profiles))
    }

    fn profiles_of(&self, year: u16) -> Result<Profiles<'static>> {
        // On threads of its own: a worker of the caller's pool would take up other tasks while it
        // waited, and one of them could ask for the lock that it holds.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?;
        let (library, graph, embeddings) =
            (self.library(), self.graph(), self.disjoint_embeddings(year));
        let work = || pool.install(|| compute(library, graph, &embeddings, Some(year)));
        let done = std::thread::scope(|scope| scope.spawn(work).join());
        done.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// The newest embeddings up to a year that share no text, each with its tokens. One year's alone
    /// would miss most concepts.
    fn disjoint_embeddings(&self, year: u16) -> Vec<(&Embedding, u64)> {
        let (mut found, mut before, mut width) = (Vec::new(), u32::from(year) + 1, 0);
        for (last, embedding) in self.yearly().iter().rev() {
            let slice = self.slicing().slice(*last);
            if u32::from(*last) < before && width < MOST_DIMENSIONS {
                found.push((embedding, self.graph().totals().tokens.size(slice)));
                (before, width) = (slice.first.into(), width + embedding.settings().dimensions);
            }
        }
        found
    }
}

fn compute(
    library: &Library,
    graph: &Graph,
    embeddings: &[(&Embedding, u64)],
    as_of: Option<u16>,
) -> Result<Profiles<'static>> {
    let concepts = || (0..library.len() as u32).into_par_iter();
    let kind = |concept| library.concept(concept).kind();
    let count = |it| Ok(if is_used(kind(it)) { graph.frequency(it, as_of)?.documents } else { 0 });
    let documents: Vec<u64> = concepts().map(count).collect::<Result<_>>()?;
    let corpus = graph.documents(as_of);
    let node = |concept| {
        let shared = graph.neighbours(concept, as_of)?.map(|(other, it)| (other, it.documents));
        Ok(Node::new(concept, (kind(concept) == Kind::Gene).into(), &documents, corpus, shared))
    };
    let nodes: Vec<Node> = concepts().map(node).collect::<Result<_>>()?;
    let mut spaces = Vec::new();
    for &(embedding, tokens) in embeddings {
        let rows = embedding.owners()?.iter().map(|owner| (owner.concept, owner.row)).collect();
        spaces.push(Space { vectors: embedding.vectors()?, rows, weight: tokens as f32 });
    }
    Ok(Profiles::new(&nodes, &spaces, hierarchy(library)))
}

/// The diseases' `[child, parent]` links.
///
/// A class such as "COL2A1-related disorder" groups diseases by their known gene, which is the very
/// thing to be found, so a parent whose name holds a gene's symbol is left out. So is a parent of
/// most of the diseases, which is the root of a flat list and no family.
fn hierarchy(library: &Library) -> Vec<[u32; 2]> {
    let genes = library.concepts().filter(|concept| concept.kind() == Kind::Gene);
    let symbols: rustc_hash::FxHashSet<&str> = genes.map(|gene| gene.name()).collect();
    let names_a_gene = |parent: u32| {
        let name = library.concept(parent).name();
        let parts = name.split(|letter: char| !letter.is_alphanumeric());
        parts.chain(name.split([' ', ','])).any(|word| symbols.contains(word))
    };
    let diseases = || library.concepts().filter(|concept| concept.kind() == Kind::Disease);
    let links =
        diseases().flat_map(|it| it.parents().iter().map(move |&parent| [it.index(), parent]));
    let mut links: Vec<_> = links.collect();
    links.sort_unstable_by_key(|link| link[1]);
    let most = (diseases().count() / 2).max(FEW);
    let families = links.chunk_by(|a, b| a[1] == b[1]);
    families.filter(|it| it.len() <= most && !names_a_gene(it[0][1])).flatten().copied().collect()
}
