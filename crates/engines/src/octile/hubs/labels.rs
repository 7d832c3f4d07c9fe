//! For each cell, its *label*: a list of hubs, each with its distance.

use std::hint::black_box;

use bytemuck::{Pod, Zeroable};
use gridrace_core::{Cost, State};
use rayon::prelude::*;

use crate::storage::{release_spare_room, reserve_in_huge_pages};

/// One hub of a label.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed(4))]
pub(super) struct Entry {
    /// The distance and the hub, by a [`Packing`].
    pub(super) key: u64,
    /// Where the steps to the hub begin, in the [paths](super::paths).
    pub(super) path: u32,
}

/// Reads a word from each cache line of some `entries`, so that all are on their way from memory at once.
#[inline(always)]
pub(super) fn fetch(entries: &[Entry]) {
    const CACHE_LINE: usize = 64;
    black_box(entries.iter().step_by(CACHE_LINE / size_of::<Entry>()).fold(0, |all, entry| all ^ entry.path));
}

/// A key has a distance in its high bits, and a hub's number in its low ones. So the least of some sums of keys and
/// bare distances tells its hub too.
#[derive(Clone, Copy, Debug)]
pub(super) struct Packing {
    hub_bits: u32,
}

impl Packing {
    /// The distance of a hub that is not in a label. It is above every real sum, and a key can be added to it.
    pub(super) const FAR: u64 = 1 << 63;

    /// A cost always leaves a byte free, which a [flood](super::flood) needs.
    pub(super) fn for_hubs(count: usize) -> Self {
        Self { hub_bits: count.next_power_of_two().ilog2().max(8) }
    }

    /// A query adds up four costs.
    pub(super) fn highest_cost(self) -> Cost {
        (Self::FAR / 4 - 1) >> self.hub_bits
    }

    /// How many numbers there are for hubs.
    #[inline(always)]
    pub(super) fn hubs(self) -> usize {
        1 << self.hub_bits
    }

    #[inline(always)]
    pub(super) fn key(self, cost: Cost, hub: usize) -> u64 {
        cost << self.hub_bits | hub as u64
    }

    #[inline(always)]
    pub(super) fn cost(self, key: u64) -> Cost {
        key >> self.hub_bits
    }

    #[inline(always)]
    pub(super) fn hub(self, key: u64) -> usize {
        key as usize & (self.hubs() - 1)
    }
}

/// A label, or the best of several, spread out by hub. Another label then meets it in one pass, with no branch.
#[derive(Debug, Default)]
pub(super) struct Spread(Vec<u64>);

impl Spread {
    #[inline(always)]
    fn distances(&mut self, packing: Packing) -> &mut [u64] {
        if self.0.len() < packing.hubs() {
            self.0.resize(packing.hubs(), Packing::FAR);
        }
        &mut self.0[..packing.hubs()]
    }

    /// Adds the hubs of `label`, each at `extra` more than its distance.
    #[inline(always)]
    pub(super) fn add(&mut self, packing: Packing, label: &[Entry], extra: Cost) {
        let (distances, extra) = (self.distances(packing), packing.key(extra, 0));
        for &Entry { key, .. } in label {
            let hub = packing.hub(key);
            distances[hub] = distances[hub].min(key - hub as u64 + extra);
        }
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, packing: Packing, label: &[Entry]) {
        let distances = self.distances(packing);
        label.iter().for_each(|entry| distances[packing.hub(entry.key)] = Packing::FAR);
    }

    /// The key of the way through each hub of `label`. It is at least [`Packing::FAR`] unless this has the hub too.
    #[inline(always)]
    pub(super) fn meet(&mut self, packing: Packing, label: &[Entry]) -> impl Iterator<Item = u64> {
        let distances = &*self.distances(packing);
        label.iter().map(move |entry| distances[packing.hub(entry.key)] + entry.key)
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

/// The labels of all cells, end to end in one table, while they grow. Each has its farthest hub first.
#[derive(Debug)]
pub(super) struct GrowingLabels {
    /// Where each label begins, and where the last one ends.
    pub(super) starts: Vec<u32>,
    pub(super) entries: Vec<Entry>,
}

impl GrowingLabels {
    pub(super) fn new(cells: usize, most_entries: usize) -> Self {
        Self { starts: vec![0; cells + 1], entries: reserve_in_huge_pages(most_entries) }
    }

    #[inline(always)]
    pub(super) fn label(&self, cell: State) -> &[Entry] {
        &self.entries[self.starts[cell as usize] as usize..self.starts[cell as usize + 1] as usize]
    }

    /// Puts each entry into the label of its cell. The labels move apart in place, so there is never a second table.
    pub(super) fn insert(&mut self, new: impl Iterator<Item = (State, Entry)> + Clone) {
        let mut counts = vec![0; self.starts.len() - 1];
        new.clone().for_each(|(cell, _)| counts[cell as usize] += 1);
        let (mut old_end, mut shift) = (self.entries.len(), counts.iter().sum::<u32>());
        self.entries.resize(old_end + shift as usize, Entry::zeroed());
        let mut gaps = vec![0; counts.len()];
        for cell in (0..counts.len()).rev() {
            self.starts[cell + 1] = old_end as u32 + shift;
            shift -= counts[cell];
            let old_start = self.starts[cell] as usize;
            self.entries.copy_within(old_start..old_end, old_start + shift as usize);
            (gaps[cell], old_end) = (old_end + shift as usize, old_start);
        }
        for (cell, entry) in new {
            self.entries[gaps[cell as usize]] = entry;
            gaps[cell as usize] += 1;
        }
        // Later hubs are mostly nearer, so they have only a short way to sink.
        self.each_mut().zip(counts).for_each(|(label, count)| {
            for mut index in label.len() - count as usize..label.len() {
                let entry = label[index];
                while index > 0 && label[index - 1].key < entry.key {
                    label[index] = label[index - 1];
                    index -= 1;
                }
                label[index] = entry;
            }
        });
    }

    /// Empties the label of each cell that fails `keeps`.
    pub(super) fn retain(&mut self, keeps: impl Fn(State) -> bool) {
        let (mut start, mut kept) = (0, 0);
        for (cell, end) in (0..).zip(&mut self.starts[1..]) {
            let label = std::mem::replace(&mut start, *end as usize)..*end as usize;
            if keeps(cell) {
                self.entries.copy_within(label.clone(), kept);
                kept += label.len();
            }
            *end = kept as u32;
        }
        self.entries.truncate(kept);
        release_spare_room(&mut self.entries);
    }

    /// The label of each cell in turn.
    pub(super) fn each_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [Entry]> {
        let mut rest = &mut self.entries[..];
        let lengths = self.starts.windows(2).map(|ends| (ends[1] - ends[0]) as usize);
        let labels: Vec<_> =
            lengths.map(|length| rest.split_off_mut(..length).expect("it is in the table")).collect();
        labels.into_par_iter().with_min_len(1024)
    }
}
