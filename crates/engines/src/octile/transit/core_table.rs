//! The distance between each two corners of the core, which are the *transit nodes*.

use gridrace_core::{Cost, Observer, Run, State, Stop};
use rayon::prelude::*;

use super::hierarchy::{Edge, Hierarchy};
use crate::octile::corners::Corners;
use crate::storage::Layers;

/// The number of a transit node.
pub(super) type Node = u32;

/// The distance where there is no path. A few costs can be added to it.
pub(super) const UNREACHABLE: Cost = Cost::MAX / 2;

/// The rows that are found side by side. It does not depend on the threads, so neither does the work.
const ROWS_AT_ONCE: usize = 16;

#[derive(Debug)]
pub(super) struct CoreTable {
    /// The corner of each transit node.
    corners: Vec<State>,
    /// The edges of each transit node, in the hierarchy's order, as the node that they lead to and their cost.
    edges: Vec<Vec<(Node, Cost)>>,
    rows: Vec<Vec<Cost>>,
}

impl CoreTable {
    pub(super) fn memory_for(nodes: usize) -> usize {
        nodes * nodes * size_of::<Cost>()
    }

    /// `by_importance` is the core, with its most important corner last.
    pub(super) fn of(
        hierarchy: &Hierarchy,
        by_importance: &[State],
        corners: &Corners,
        run: &mut Run<impl Observer>,
    ) -> Result<Self, Stop> {
        // A query reads the entries of nodes that lie near each other. In Z-order those share cache lines.
        let mut core = by_importance.to_vec();
        core.sort_by_cached_key(|&corner| {
            let cell = corners.cell(corner);
            (0..16)
                .map(|bit| (cell.row & 1 << bit) << (bit + 1) | (cell.column & 1 << bit) << bit)
                .sum::<usize>()
        });
        let mut nodes = vec![0; corners.len()];
        (0..).zip(&core).for_each(|(node, &corner)| nodes[corner as usize] = node);
        let edges_of = |&corner| {
            hierarchy.edges(corner).iter().map(|edge| (nodes[edge.to() as usize], edge.cost)).collect()
        };
        let edges: Vec<Vec<_>> = core.iter().map(edges_of).collect();

        let mut rows = vec![Vec::new(); core.len()];
        for batch in by_importance.rchunks(ROWS_AT_ONCE) {
            batch.iter().try_for_each(|_| run.poll())?;
            let sources = batch.par_iter().map(|&corner| nodes[corner as usize]);
            let found: Vec<_> =
                sources.map(|source| (source, distances_from(source, &edges, &rows))).collect();
            found.into_iter().for_each(|(source, row)| rows[source as usize] = row);
        }
        Ok(Self { corners: core, edges, rows })
    }

    /// The corner of each transit node.
    pub(super) fn corners(&self) -> &[State] {
        &self.corners
    }

    /// The distance between `node` and each transit node.
    #[inline(always)]
    pub(super) fn row(&self, node: Node) -> &[Cost] {
        &self.rows[node as usize]
    }

    /// The edges of a shortest path between two nodes that have one, each with the corner that it leaves.
    pub(super) fn path<'a>(
        &'a self,
        hierarchy: &'a Hierarchy,
        mut from: Node,
        to: Node,
    ) -> impl Iterator<Item = (State, &'a Edge)> {
        let rest = self.row(to);
        std::iter::from_fn(move || {
            let (corner, edges) = (self.corners[from as usize], &self.edges[from as usize]);
            // At `to` no edge fits, as each costs more than nothing.
            let place =
                edges.iter().position(|&(next, cost)| cost + rest[next as usize] == rest[from as usize])?;
            from = edges[place].0;
            Some((corner, &hierarchy.edges(corner)[place]))
        })
    }

    pub(super) fn memory(&self) -> usize {
        let edges: usize = self.edges.iter().map(|edges| size_of_val(edges) + size_of_val(&edges[..])).sum();
        size_of_val(&self.corners[..]) + edges + Self::memory_for(self.rows.len())
    }
}

/// Dijkstra's search, which stops at each node whose row is known and takes all paths through it from that row.
/// The important nodes have their rows first, so little is left to search.
fn distances_from(source: Node, edges: &[Vec<(Node, Cost)>], known: &[Vec<Cost>]) -> Vec<Cost> {
    let (mut row, mut open) = (vec![UNREACHABLE; edges.len()], Layers::default());
    row[source as usize] = 0;
    open.push(0, source as usize);
    while let Some((cost, node)) = open.pop() {
        if cost > row[node] {
            continue;
        }
        if !known[node].is_empty() {
            row.iter_mut().zip(&known[node]).for_each(|(own, rest)| *own = (cost + rest).min(*own));
            continue;
        }
        for &(next, edge) in &edges[node] {
            if cost + edge < row[next as usize] {
                row[next as usize] = cost + edge;
                open.push(cost + edge, next as usize);
            }
        }
    }
    row
}
