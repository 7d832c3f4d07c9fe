//! Builds the [`Hierarchy`]: always takes out the corner that the graph will miss least.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridrace_core::{Observer, Run, State, Stop};

use super::hierarchy::{DIRECT, Edge, Hierarchy, Shortcut};
use super::witness::WitnessSearch;
use crate::octile::corners::Corners;
use crate::octile::grid::Grid;
use crate::octile::heading::Heading;
use crate::octile::subgoal_graph::SubgoalGraph;

/// The two terms of a corner's importance. More weight on depth makes queries faster and preparation slower.
const SHORTCUTS_WEIGHT: usize = 128;
const DEPTH_WEIGHT: usize = 16;
/// A corner whose importance has grown by no more than this keeps its turn.
const TOLERANCE: usize = 16;

/// The hierarchy of `graph` with a core of `core_size`, and all corners by rising importance. The core comes last.
pub(super) fn contract(
    grid: &Grid,
    graph: &SubgoalGraph,
    corners: &Corners,

    core_size: usize,
    run: &mut Run<impl Observer>,
) -> Result<(Hierarchy, Vec<State>), Stop> {
    let all = 0..corners.len() as State;
    let edges_of = |from: State| {
        let edge = |&to| {
            let [here, there] = [from, to].map(|corner| corners.cell(corner));
            Edge::new(to, Heading::of(here, there), grid.metric.distance(here, there), DIRECT)
        };
        graph.neighbours(from).iter().map(edge).collect()
    };
    let mut contraction = Contraction {
        hierarchy: Hierarchy { edges: all.clone().map(edges_of).collect(), shortcuts: Vec::new() },
        depths: vec![0; corners.len()],
        witnesses: WitnessSearch::new(corners.len()),
        needed: Vec::new(),
    };

    // A corner's importance changes as its neighbours go. It is found anew only when the corner comes up.
    let mut queue: BinaryHeap<_> = all.map(|corner| Reverse((0, corner))).collect();
    let mut order = Vec::with_capacity(corners.len());

    while queue.len() > core_size
        && let Some(Reverse((expected, corner))) = queue.pop()
    {
        run.poll()?;

        let legal = grid.legal_steps(corners.cell(corner));
        let importance = contraction.weigh(corner, |heading| heading.conflicts(legal, grid));
        if importance > expected + TOLERANCE {
            queue.push(Reverse((importance, corner)));
        } else {
            contraction.take_out(corner);
            order.push(corner);
        }
    }

    order.extend(std::iter::from_fn(|| queue.pop()).map(|Reverse((_, corner))| corner));
    contraction.hierarchy.edges.iter_mut().for_each(Vec::shrink_to_fit);
    Ok((contraction.hierarchy, order))
}

struct Contraction {
    hierarchy: Hierarchy,
    /// For each corner, the most edges by which a path leads up to it.
    depths: Vec<usize>,
    witnesses: WitnessSearch,
    /// The shortcuts that the corner last weighed needs.
    needed: Vec<[Edge; 2]>,
}

impl Contraction {
    /// The importance of `corner`. Its shortcuts for each edge keep the graph sparse, and its depth spreads the
    /// corners that are left evenly.
    fn weigh(&mut self, corner: State, conflicts: impl Fn(Heading) -> u8) -> usize {
        self.witnesses.find_needed(&self.hierarchy, corner, conflicts, &mut self.needed);
        let edges = self.hierarchy.edges(corner).len().max(1);
        SHORTCUTS_WEIGHT * self.needed.len() / edges + DEPTH_WEIGHT * self.depths[corner as usize]
    }

    /// Takes out the corner that was last weighed.
    fn take_out(&mut self, corner: State) {
        let Hierarchy { edges, shortcuts } = &mut self.hierarchy;

        for [lower, higher] in self.needed.drain(..) {
            let (cost, shortcut) = (lower.cost + higher.cost, shortcuts.len() as u32);
            shortcuts.push(Shortcut { middle: corner, halves: [lower.shortcut, higher.shortcut] });
            for (from, to) in [(lower.to(), higher.to()), (higher.to(), lower.to())] {
                // An edge that is there already is costlier, or it would have been a witness.
                let own = &mut edges[from as usize];
                own.retain(|edge| edge.to() != to);
                let first_half = own.iter().find(|edge| edge.to() == corner).expect("edges go both ways");
                own.push(Edge::new(to, first_half.heading(), cost, shortcut));
            }
        }
        for place in 0..edges[corner as usize].len() {
            let neighbour = edges[corner as usize][place].to() as usize;
            edges[neighbour].retain(|edge| edge.to() != corner);
            self.depths[neighbour] = self.depths[neighbour].max(self.depths[corner as usize] + 1);
        }
    }
}
