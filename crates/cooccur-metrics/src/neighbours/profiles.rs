use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, ArrayViewMut1, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// The most neighbours kept, so that a profile's size does not grow with the corpus.
const STRONGEST: usize = 256;
/// A concept's weight in its own profile, where a neighbour met in every document has 1.
const OWN_WEIGHT: f32 = 0.7;
/// The further weight of its own vector in its context.
const OWN_VECTOR: f32 = 0.3;

/// A concept and its weight in a profile.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Neighbour {
    /// The concept.
    pub id: u32,
    /// Its weight.
    pub weight: f32,
}

/// Keeps the `most` heaviest, by rising id.
pub(super) fn keep_strongest(neighbours: &mut Vec<Neighbour>, most: usize) {
    if neighbours.len() > most {
        let order =
            |x: &Neighbour, y: &Neighbour| y.weight.total_cmp(&x.weight).then(x.id.cmp(&y.id));
        neighbours.select_nth_unstable_by(most, order);
        neighbours.truncate(most);
        neighbours.shrink_to_fit();
    }
    neighbours.sort_unstable_by_key(|neighbour| neighbour.id);
}

/// One concept and its strongest neighbours.
#[derive(Clone, Debug, Default)]
pub struct Node {
    kind: u8,
    documents: u64,
    neighbours: Vec<Neighbour>,
}

impl Node {
    /// Weighs `(neighbour, shared documents)`, given every concept's `documents` out of `corpus`.
    ///
    /// Only shared documents beyond chance and one standard deviation count. A weight is the root
    /// of those over the geometric mean of the two concepts' documents, which hardly changes when
    /// the corpus is scaled. `kind` tells genes from diseases, say.
    pub fn new(
        id: u32,
        kind: u8,
        documents: &[u64],
        corpus: u64,
        shared: impl IntoIterator<Item = (u32, u64)>,
    ) -> Self {
        let of = |id: u32| documents.get(id as usize).copied().unwrap_or(0);
        if of(id) == 0 {
            return Self { kind, ..Self::default() };
        }
        let weigh = |(other, shared): (u32, u64)| {
            let product = (of(id) + 1) as f32 * (of(other) + 1) as f32;
            let chance = product / corpus as f32;
            let excess = shared as f32 - chance - chance.sqrt();
            (excess > 0.0)
                .then(|| Neighbour { id: other, weight: (excess / product.sqrt()).sqrt() })
        };
        let others = shared.into_iter().filter(|&(other, _)| other != id && of(other) > 0);
        let mut neighbours: Vec<_> = others.filter_map(weigh).collect();
        neighbours.push(Neighbour { id, weight: OWN_WEIGHT });
        keep_strongest(&mut neighbours, STRONGEST);
        let length = neighbours.iter().map(|it| it.weight * it.weight).sum::<f32>().sqrt();
        neighbours.iter_mut().for_each(|it| it.weight /= length);
        Self { kind, documents: of(id), neighbours }
    }
}

/// An embedding to take contexts from. Several need not be aligned: they are set side by side.
#[derive(Clone, Debug)]
pub struct Space<'a> {
    /// The vectors.
    pub vectors: ArrayView2<'a, f32>,
    /// `(concept, row)` of the concepts that have one. A concept listed twice keeps its first.
    pub rows: Vec<(u32, u32)>,
    /// Its say in a cosine, such as the size of its text.
    pub weight: f32,
}

/// Every concept's profile, as flat arrays that can be stored and borrowed back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profiles<'a> {
    /// Each concept's documents.
    pub documents: Cow<'a, [u64]>,
    /// Where each concept's neighbours and context start, and where the last one's end.
    pub offsets: Cow<'a, [[u64; 2]]>,
    /// The neighbours, each concept's by rising id and of unit length.
    pub neighbours: Cow<'a, [Neighbour]>,
    /// The contexts, each of unit length or empty.
    pub contexts: Cow<'a, [f32]>,
    /// `[child, parent]`, sorted.
    pub parents: Cow<'a, [[u32; 2]]>,
    /// `[parent, child]`, sorted.
    pub children: Cow<'a, [[u32; 2]]>,
}

impl Profiles<'_> {
    /// The profiles of concepts `0..nodes.len()`, under a hierarchy of `[child, parent]` links.
    ///
    /// The cost is the kept neighbours times the spaces' dimensions, in parallel.
    pub fn new(
        nodes: &[Node],
        spaces: &[Space],
        parents: impl IntoIterator<Item = [u32; 2]>,
    ) -> Self {
        let width = spaces.iter().map(|space| space.vectors.ncols()).sum();
        let mut contexts: Vec<Array1<f32>> = nodes
            .iter()
            .map(|node| Array1::zeros(if node.documents > 0 { width } else { 0 }))
            .collect();
        let mut first = 0;
        for space in spaces {
            let columns = first..first + space.vectors.ncols();
            first = columns.end;
            let present =
                contexts.iter_mut().zip(nodes).zip(0..).filter(|((_, node), _)| node.documents > 0);
            let parts = present
                .map(|((context, node), id)| (id, node, context.slice_mut(s![columns.clone()])));
            smooth(space, nodes.len(), parts.collect());
        }
        let (mut offsets, mut neighbours, mut flat) = (vec![[0, 0]], Vec::new(), Vec::new());
        for (node, mut context) in nodes.iter().zip(contexts) {
            neighbours.extend_from_slice(&node.neighbours);
            if normalise(context.view_mut(), 1.0) {
                flat.extend_from_slice(context.as_slice().expect("an owned vector is contiguous"));
            }
            offsets.push([neighbours.len() as u64, flat.len() as u64]);
        }
        let mut parents: Vec<_> = parents.into_iter().collect();
        parents.sort_unstable();
        parents.dedup();
        let mut children: Vec<_> = parents.iter().map(|&[child, parent]| [parent, child]).collect();
        children.sort_unstable();
        Self {
            documents: nodes.iter().map(|node| node.documents).collect(),
            offsets: offsets.into(),
            neighbours: neighbours.into(),
            contexts: flat.into(),
            parents: parents.into(),
            children: children.into(),
        }
    }

    /// A concept's neighbours and context; both are empty if it never occurs.
    pub fn get(&self, concept: u32) -> (&[Neighbour], &[f32]) {
        let found = self.offsets.get(concept as usize..).and_then(|rest| {
            let [start, end] = rest.first_chunk()?.map(|ends| ends.map(|at| at as usize));
            self.neighbours.get(start[0]..end[0]).zip(self.contexts.get(start[1]..end[1]))
        });
        found.unwrap_or_default()
    }
}

/// Fills each concept's part of its context from one space.
fn smooth(space: &Space, concepts: usize, mut parts: Vec<(u32, &Node, ArrayViewMut1<f32>)>) {
    let width = space.vectors.ncols();
    let (mut slots, mut units) = (vec![None; concepts], Array2::zeros((space.rows.len(), width)));
    for (slot, &(concept, row)) in space.rows.iter().enumerate() {
        if let Some(free @ None) = slots.get_mut(concept as usize)
            && (row as usize) < space.vectors.nrows()
        {
            units.row_mut(slot).assign(&space.vectors.row(row as usize));
            *free = normalise(units.row_mut(slot), 1.0).then_some(slot);
        }
    }
    let units = units.as_slice().expect("an owned matrix is contiguous");
    parts.par_iter_mut().for_each(|(id, node, part)| {
        let sum = part.as_slice_mut().expect("a part of a vector is contiguous");
        for &Neighbour { id, weight } in
            node.neighbours.iter().chain([&Neighbour { id: *id, weight: OWN_VECTOR }])
        {
            if let Some(&Some(slot)) = slots.get(id as usize) {
                add_scaled(sum, weight, &units[slot * width..][..width]);
            }
        }
    });
    parts.retain_mut(|(_, _, part)| normalise(part.view_mut(), 1.0));
    // What all genes share, or all diseases, says nothing about any pair.
    let (mut sums, mut counts) = (Array2::<f32>::zeros((256, width)), [0.0; 256]);
    for (_, node, part) in &parts {
        let trust = trust(node.documents);
        sums.row_mut(node.kind.into()).scaled_add(trust, part);
        counts[usize::from(node.kind)] += trust;
    }
    parts.par_iter_mut().for_each(|(_, node, part)| {
        // One imagined member keeps a kind with few members from vanishing.
        part.scaled_add(-1.0 / (counts[usize::from(node.kind)] + 1.0), &sums.row(node.kind.into()));
        normalise(part.view_mut(), space.weight.sqrt());
    });
}

/// How far a profile from so many documents can be believed, from 0 to 1.
pub(super) fn trust(documents: u64) -> f32 {
    documents as f32 / (documents as f32 + 3.0)
}

pub(super) fn add_scaled(sum: &mut [f32], weight: f32, vector: &[f32]) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += weight * value);
}

pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let width = a.len().min(b.len());
    ArrayView1::from(&a[..width]).dot(&ArrayView1::from(&b[..width]))
}

/// Scales a vector to `length`, unless it has no direction.
fn normalise(mut vector: ArrayViewMut1<f32>, length: f32) -> bool {
    let scale = length / vector.dot(&vector).sqrt();
    if scale.is_normal() {
        vector *= scale;
    } else {
        vector.fill(0.0);
    }
    scale.is_normal()
}
