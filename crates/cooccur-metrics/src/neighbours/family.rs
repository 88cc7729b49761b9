use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::profiles::{add_scaled, dot, keep_strongest, trust};
use super::{Neighbour, Profiles};

/// How many levels of descendants count.
const DEPTH: usize = 3;
/// The weight of the mean descendant, and of the mean sibling, where the concept itself has 1.
const RELATIVES: f32 = 1.5;
/// The most neighbours kept in the mean of a parent's children.
const POOLED: usize = 256;

/// How alike a family and another concept are. No measure grows with the size of the corpus.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Likeness {
    /// The root of the cosine of their neighbours, from 0 to 1: the weight of all A-B-C paths.
    pub neighbours: f64,
    /// The cosine of their contexts; `None` if either has no neighbour with a vector.
    pub context: Option<f64>,
    /// The root of the other concept's weight among the neighbours of the relatives alone.
    pub relatives: f64,
}

/// A weighted sum of profiles.
#[derive(Clone, Debug)]
struct Sum {
    weights: Vec<f32>,
    /// The ids with a weight, in the first `count` of one more slot than there are ids.
    touched: Vec<u32>,
    count: usize,
    context: Vec<f32>,
}

impl Sum {
    fn add(&mut self, weight: f32, (neighbours, context): (&[Neighbour], &[f32])) {
        for neighbour in neighbours {
            if let Some(sum) = self.weights.get_mut(neighbour.id as usize) {
                // Always writing avoids a branch that could not be predicted.
                self.touched[self.count] = neighbour.id;
                self.count += usize::from(*sum == 0.0);
                *sum += (weight * neighbour.weight).max(f32::MIN_POSITIVE);
            }
        }
        self.context.resize(self.context.len().max(context.len()), 0.0);
        add_scaled(&mut self.context, weight, context);
    }

    fn clear(&mut self) {
        self.touched[..self.count].iter().for_each(|&id| self.weights[id as usize] = 0.0);
        self.count = 0;
        self.context.clear();
    }

    fn weight(&self, id: u32) -> f32 {
        self.weights.get(id as usize).copied().unwrap_or(0.0)
    }

    fn neighbours(&self) -> impl Iterator<Item = Neighbour> + '_ {
        self.touched[..self.count].iter().map(|&id| Neighbour { id, weight: self.weight(id) })
    }
}

/// The mean profile of a parent's children, and the weight of the parent beside it.
#[derive(Clone, Debug)]
struct Brood {
    neighbours: Vec<Neighbour>,
    context: Vec<f32>,
    parent: f32,
}

/// A concept's profile together with its descendants', siblings' and parents'.
///
/// Relatives are averaged, so a small close family counts for much and a broad class for little.
/// Keep one for many calls of [`Self::focus`]: it remembers the siblings that it has pooled.
#[derive(Clone, Debug)]
pub struct Family<'a> {
    profiles: &'a Profiles<'a>,
    broods: HashMap<u32, Brood>,
    sum: Sum,
    concept: u32,
    /// The concept's own weight in the sum, counting it among its parents' children.
    own: f32,
    /// The lengths of the sum's neighbours and of its context.
    lengths: [f32; 2],
}

impl<'a> Family<'a> {
    /// A family of nobody yet.
    pub fn new(profiles: &'a Profiles<'a>) -> Self {
        let weights = vec![0.0; profiles.documents.len()];
        let sum =
            Sum { touched: vec![0; weights.len() + 1], weights, count: 0, context: Vec::new() };
        Self { profiles, broods: HashMap::new(), sum, concept: 0, own: 0.0, lengths: [0.0; 2] }
    }

    /// Becomes the family of `concept`, which need not occur if a relative does.
    pub fn focus(&mut self, concept: u32) {
        let profiles = self.profiles;
        let parents = linked(&profiles.parents, concept);
        for &[_, parent] in parents {
            if !self.broods.contains_key(&parent) {
                let brood = self.brood(parent);
                self.broods.insert(parent, brood);
            }
        }
        self.sum.clear();
        self.sum.add(1.0, profiles.get(concept));
        self.add_mean(RELATIVES, &self.descendants(concept));
        (self.concept, self.own) = (concept, 1.0);
        let share = (parents.len() as f32).sqrt().recip();
        for &[_, parent] in parents {
            let brood = &self.broods[&parent];
            self.sum.add(share * RELATIVES, (&brood.neighbours, &brood.context));
            self.sum.add(share * brood.parent * self.trust(parent), profiles.get(parent));
            self.own += share * RELATIVES * brood.parent.powi(2) * self.trust(concept);
        }
        let squares: f32 = self.sum.neighbours().map(|it| it.weight * it.weight).sum();
        self.lengths = [squares, dot(&self.sum.context, &self.sum.context)].map(f32::sqrt);
    }

    /// The family's likeness to another concept; `None` if either never occurs.
    pub fn compare(&self, other: u32) -> Option<Likeness> {
        let (neighbours, context) = self.profiles.get(other);
        if neighbours.is_empty() || self.sum.count == 0 {
            return None;
        }
        let paths: f32 = neighbours.iter().map(|it| it.weight * self.sum.weight(it.id)).sum();
        let cosine = dot(context, &self.sum.context) / self.lengths[1];
        let (own, _) = self.profiles.get(self.concept);
        let direct = own.binary_search_by_key(&other, |it| it.id).map_or(0.0, |at| own[at].weight);
        // The margin hides the rounding that is left when no relative has the other concept.
        let inherited = (self.sum.weight(other) - 1.00001 * self.own * direct).max(0.0);
        Some(Likeness {
            neighbours: (paths / self.lengths[0]).sqrt().into(),
            context: (!context.is_empty() && cosine.is_finite()).then_some(cosine.into()),
            relatives: inherited.sqrt().into(),
        })
    }

    /// The neighbours through which the family reaches another concept, heaviest first.
    pub fn bridges(&self, other: u32) -> Vec<Neighbour> {
        let path = |it: &Neighbour| Neighbour {
            id: it.id,
            weight: it.weight * self.sum.weight(it.id) / self.lengths[0],
        };
        let mut bridges: Vec<_> = self.profiles.get(other).0.iter().map(path).collect();
        bridges.retain(|it| it.weight > 0.0 && it.id != other && it.id != self.concept);
        bridges.sort_by(|x, y| y.weight.total_cmp(&x.weight));
        bridges
    }

    fn trust(&self, concept: u32) -> f32 {
        self.profiles.documents.get(concept as usize).map_or(0.0, |&documents| trust(documents))
    }

    /// Adds the mean of some profiles, each weighed by trust, and gives what it divided by.
    fn add_mean(&mut self, weight: f32, concepts: &[u32]) -> f32 {
        let mass = concepts.iter().map(|&concept| self.trust(concept)).sum::<f32>().max(1.0);
        for &concept in concepts {
            self.sum.add(weight * self.trust(concept) / mass, self.profiles.get(concept));
        }
        mass
    }

    fn brood(&mut self, parent: u32) -> Brood {
        self.sum.clear();
        let children: Vec<u32> =
            linked(&self.profiles.children, parent).iter().map(|it| it[1]).collect();
        let mass = self.add_mean(1.0, &children);
        let mut neighbours = self.sum.neighbours().collect();
        keep_strongest(&mut neighbours, POOLED);
        Brood { neighbours, context: self.sum.context.clone(), parent: mass.sqrt().recip() }
    }

    fn descendants(&self, concept: u32) -> Vec<u32> {
        let (mut found, mut level) = (Vec::new(), vec![concept]);
        for _ in 0..DEPTH {
            let links = level.iter().flat_map(|&parent| linked(&self.profiles.children, parent));
            level = links.map(|link| link[1]).collect();
            level.sort_unstable();
            level.dedup();
            found.extend(level.iter().filter(|&&it| it != concept && self.trust(it) > 0.0));
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// The links that start at `from`.
fn linked(links: &[[u32; 2]], from: u32) -> &[[u32; 2]] {
    let rest = &links[links.partition_point(|link| link[0] < from)..];
    &rest[..rest.iter().take_while(|link| link[0] == from).count()]
}
