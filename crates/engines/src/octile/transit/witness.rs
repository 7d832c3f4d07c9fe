//! Finds the shortcuts that must stand in for a corner.
//!
//! Two of its neighbours need none if the path through it [turns too sharply](crate::octile::heading) to be shortest.
//! Nor do they if there is a *witness*: a path between them that avoids the corner and costs no more. Only paths of
//! up to three edges are tried. To miss a witness costs a needless edge, never a wrong distance.

use gridrace_core::{Cost, State};

use super::hierarchy::{Edge, Hierarchy};
use crate::octile::heading::Heading;

/// Above any label, with room to add the cost of an edge.
const FAR: Cost = Cost::MAX / 2;

pub(super) struct WitnessSearch {
    /// For each corner, `zero` plus the cost of some path to it from the neighbour in hand.
    labels: Vec<Cost>,
    /// It falls before each search, so far that the old labels are too high to matter, and need no clearing.
    zero: Cost,
}

impl WitnessSearch {
    pub(super) fn new(corners: usize) -> Self {
        Self { labels: vec![FAR; corners], zero: FAR }
    }

    /// Fills `pairs` with the edges of `corner` whose ends have no witness, the lower end first.
    /// `conflicts` gives the [`Heading::conflicts`] at the corner.
    pub(super) fn find_needed(
        &mut self,
        graph: &Hierarchy,
        corner: State,
        conflicts: impl Fn(Heading) -> u8,
        pairs: &mut Vec<[Edge; 2]>,
    ) {
        pairs.clear();
        let mut rest = graph.edges(corner);
        let costliest = rest.iter().map(|edge| edge.cost).fold(0, Cost::max);
        while let Some(first) = rest.split_off_first() {
            let conflicts = conflicts(first.heading());
            let mut seconds =
                rest.iter().filter(|second| second.heading().steps() & conflicts == 0).peekable();
            if seconds.peek().is_none() {
                continue;
            }
            self.forget_up_to(2 * costliest);
            self.relax(graph.edges(first.to()), self.zero, corner);
            let mut has_second_edges = false;
            for second in seconds {
                let limit = self.zero + first.cost + second.cost;
                if self.reaches(graph, second.to(), limit) {
                    continue;
                }
                // Most pairs have a witness of two edges, so the labels go a second edge deep only on demand.
                if !std::mem::replace(&mut has_second_edges, true) {
                    for edge in graph.edges(first.to()).iter().filter(|edge| edge.to() != corner) {
                        self.relax(graph.edges(edge.to()), self.zero + edge.cost, corner);
                    }
                    if self.reaches(graph, second.to(), limit) {
                        continue;
                    }
                }
                pairs.push(if first.to() < second.to() { [*first, *second] } else { [*second, *first] });
            }
        }
    }

    /// Makes every label stand for more than `cost`.
    fn forget_up_to(&mut self, cost: Cost) {
        if self.zero <= cost {
            *self = Self::new(self.labels.len());
        }
        self.zero -= cost + 1;
    }

    /// Labels the ends of `edges`, which begin at the label `from`, apart from the corner to `avoid`.
    #[inline(always)]
    fn relax(&mut self, edges: &[Edge], from: Cost, avoid: State) {
        for edge in edges {
            let label = &mut self.labels[edge.to() as usize];
            *label = (from + edge.cost).min(*label);
        }
        self.labels[avoid as usize] = FAR;
    }

    /// Whether a known path, with at most one more edge, gets to `target` with a label within `limit`.
    #[inline(always)]
    fn reaches(&self, graph: &Hierarchy, target: State, limit: Cost) -> bool {
        let label = |corner: State| self.labels[corner as usize];
        label(target) <= limit || graph.edges(target).iter().any(|edge| label(edge.to()) + edge.cost <= limit)
    }
}
