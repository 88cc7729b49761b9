//! A-B-C paths: two concepts that may never meet, linked through those that both meet.
//!
//! A concept's profile is its strongest neighbours, and the weighted mean of their vectors, which is
//! far steadier than a rare concept's own vector. A [`Family`] adds the profiles of a concept's
//! relatives in a hierarchy, and compares the sum with any other concept's.
//!
//! ```
//! use cooccur_metrics::neighbours::{Family, Node, Profiles};
//!
//! // Concepts 0 and 2 never meet, but each shares four documents with concept 1.
//! let documents = [10, 10, 10, 10];
//! let shared = [vec![(1, 4)], vec![(0, 4), (2, 4)], vec![(1, 4)], vec![]];
//! let node = |(shared, id)| Node::new(id, 0, &documents, 1000, shared);
//! let nodes: Vec<Node> = shared.into_iter().zip(0..).map(node).collect();
//! let profiles = Profiles::new(&nodes, &[], []);
//! let mut family = Family::new(&profiles);
//! family.focus(0);
//! assert!(family.compare(2).unwrap().neighbours > 0.4);
//! assert_eq!(family.compare(3).unwrap().neighbours, 0.0);
//! assert_eq!(family.bridges(2)[0].id, 1);
//! ```

mod family;
mod profiles;

pub use family::{Family, Likeness};
pub use profiles::{Neighbour, Node, Profiles, Space};
