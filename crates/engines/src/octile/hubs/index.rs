//! The finished labels, in the order that lets a query read only a part of each.
//!
//! A hub can serve two cells only if both lie in the box round all the cells that have it. Most hubs have a small box,
//! and most queries have ends that are far apart. So each label begins with the hubs whose boxes *reach* farthest from its
//! cell, and a query reads only those that reach as far as its ends are apart.

use gridrace_core::{Cell, State, Stop};
use rayon::prelude::*;

use super::graph::{Direction, Graph};
use super::labels::{Entry, GrowingLabels, Packing};
use super::paths::BLOCK;
use crate::storage::reserve_in_huge_pages;

/// Reaches are rounded down to this many levels, which are a power of two apart and span most of the map.
const LEVELS: usize = 6;

/// The least and the greatest row and column of some cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoundingBox([u32; 2], [u32; 2]);

impl BoundingBox {
    pub(super) fn of(position: [u32; 2]) -> Self {
        Self(position, position)
    }

    #[inline]
    pub(super) fn union(self, other: Self) -> Self {
        Self(
            [0, 1].map(|axis| self.0[axis].min(other.0[axis])),
            [0, 1].map(|axis| self.1[axis].max(other.1[axis])),
        )
    }

    /// How many rows or columns its farthest edge is from `position`, which is inside.
    #[inline]
    fn reach_from(self, [row, column]: [u32; 2]) -> usize {
        (row - self.0[0]).max(self.1[0] - row).max(column - self.0[1]).max(self.1[1] - column) as usize
    }
}

/// Where a label is.
#[derive(Clone, Copy, Debug, Default)]
struct Head {
    start: u32,
    /// For each level, how many of its hubs reach at least that far.
    counts: [u16; LEVELS],
}

#[derive(Debug)]
struct LabelTable {
    heads: Vec<Head>,
    entries: Vec<Entry>,
}

/// All that is prepared for a map.
#[derive(Debug)]
pub(super) struct Index {
    pub(super) graph: Graph,
    pub(super) packing: Packing,
    pub(super) chains: Vec<u8>,
    /// Only the rows and columns that are multiples of this have labels.
    spacing: usize,
    /// A reach is shifted by this to give its level.
    level_bits: u32,
    /// The labels that floods in each direction made, or in the only one.
    tables: Vec<LabelTable>,
}

impl Index {
    pub(super) fn new(
        graph: Graph,
        packing: Packing,
        spacing: u32,
        labels: Vec<GrowingLabels>,
        mut chains: Vec<u8>,
        bounds: &[BoundingBox],
    ) -> Result<Self, Stop> {
        if labels.iter().flat_map(|own| own.starts.windows(2)).any(|ends| ends[1] - ends[0] > u16::MAX.into())
        {
            return Err(Stop::declined("a cell has too many hubs"));
        }
        let level_bits = (graph.size.height.max(graph.size.width) / LEVELS).max(1).ilog2();
        let table = |mut labels: GrowingLabels| {
            let mut heads = reserve_in_huge_pages(graph.size.area());
            heads.extend(
                labels.starts[..graph.size.area()].iter().map(|&start| Head { start, ..Head::default() }),
            );
            labels.each_mut().zip(&mut heads).enumerate().for_each_init(
                Vec::new,
                |levelled, (cell, (label, head))| {
                    let position = graph.position(cell as State);
                    let level = |entry: &Entry| {
                        level_of(bounds[packing.hub(entry.key)].reach_from(position), level_bits)
                    };
                    levelled.clear();
                    levelled.extend(label.iter().map(|entry| (level(entry), *entry)));
                    levelled.iter().for_each(|&(level, _)| head.counts[level] += 1);
                    (1..LEVELS).rev().for_each(|level| head.counts[level - 1] += head.counts[level]);
                    let mut ends = head.counts;
                    for &(level, entry) in &*levelled {
                        ends[level] -= 1;
                        label[usize::from(ends[level])] = entry;
                    }
                },
            );
            labels.entries.shrink_to_fit();
            LabelTable { heads, entries: labels.entries }
        };
        let tables = labels.into_iter().map(table).collect();
        chains.extend([0; BLOCK]);
        chains.shrink_to_fit();
        Ok(Self { graph, packing, chains, spacing: spacing as usize, level_bits, tables })
    }

    /// The level of the hubs that can serve a query between two cells.
    #[inline(always)]
    pub(super) fn level_between(&self, one: Cell, other: Cell) -> usize {
        let apart = one.row.abs_diff(other.row).max(one.column.abs_diff(other.column));
        // The labels that each end uses are those round its square.
        level_of(apart.saturating_sub(2 * (self.spacing - 1)), self.level_bits)
    }

    /// The hubs of `cell` from `level` up, for a path that goes on from it in `direction`. At level 0 there are none
    /// only if the cell has no label.
    #[inline(always)]
    pub(super) fn label(&self, cell: State, direction: Direction, level: usize) -> &[Entry] {
        // A flood from a hub comes the other way.
        let LabelTable { heads, entries } =
            &self.tables[(self.tables.len() - 1).saturating_sub(direction as usize)];
        let Head { start, counts } = &heads[cell as usize];
        &entries[*start as usize..][..counts[level].into()]
    }

    pub(super) fn memory(&self) -> usize {
        let table = |own: &LabelTable| size_of_val(&own.heads[..]) + size_of_val(&own.entries[..]);
        self.graph.memory() + self.chains.len() + self.tables.iter().map(table).sum::<usize>()
    }
}

#[inline(always)]
fn level_of(reach: usize, level_bits: u32) -> usize {
    (reach >> level_bits).min(LEVELS - 1)
}
