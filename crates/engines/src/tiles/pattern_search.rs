//! Finds the distances of one pattern by a breadth-first search on bit vectors.
//!
//! A state is a placement and an order of the tiles, and each placement has a vector with a bit for each order. All
//! the orders of a placement have the same moves. A move along a row changes no order, so it is one OR of two vectors.
//! A move along a column takes a tile past a few others, and sends each bit through a table that fits the cache.
//!
//! Each placement gathers from its neighbours, so threads share nothing that they write. A move changes the parity of
//! the tiles' cells, so only every second placement has work at any one distance.

use gridrace_core::{Observer, Run, Size, Stop};
use rayon::prelude::*;

use super::orders::Orders;
use super::placements::{CellSet, Placements, cells_of};

/// The budget is polled this many times at each distance.
const SLABS: usize = 64;
/// The largest entry. It stands for any distance from there on, which keeps the bound admissible and consistent.
const MOST_ENTRY: u8 = 15;

/// What the search knows of one placement, apart from its vectors.
#[derive(Clone, Copy)]
struct Progress {
    /// The least distance of any of its orders.
    least: u8,
    /// How many of its orders have been reached.
    reached: usize,
}

/// The states at one distance.
struct Layer {
    vectors: Vec<u64>,
    /// The vector of a placement that has no such state holds anything.
    has_states: Vec<bool>,
}

/// The bytes that [`search`] takes besides its table, for so many placements.
pub(super) fn scratch_bytes(placements: usize, orders: usize) -> usize {
    3 * placements * orders.div_ceil(64) * size_of::<u64>()
}

/// Fills `entries` with half a byte for each placement and order: half of what its distance from the `goal` cells is
/// above the placement's least. That goes in `least`. Both arrive with all their bits set.
pub(super) fn search(
    (size, goal): (Size, CellSet),
    (placements, orders): (&Placements, &Orders),
    (entries, least): (&mut [u8], &mut [u8]),
    run: &mut Run<impl Observer>,
) -> Result<(), Stop> {
    let (count, words, bytes) =
        (placements.all.len(), orders.count().div_ceil(64), orders.count().div_ceil(2));
    let layer = || Layer { vectors: vec![0; count * words], has_states: vec![false; count] };
    let (mut last, mut next, mut seen) = (layer(), layer(), vec![0; count * words]);
    let mut progress = vec![Progress { least: 0, reached: 0 }; count];
    let (shifts, slab) = (orders.shifts(size.width - 1), count.div_ceil(SLABS));

    let first = placements.number(goal, 0);
    (last.vectors[first * words], last.has_states[first]) = (1, true);
    record(&mut [1], &mut seen[first * words..], &mut entries[first * bytes..], &mut progress[first], 0);

    for distance in 1..=u8::MAX {
        for start in (0..count).step_by(slab) {
            run.poll()?;
            let vectors = next.vectors[start * words..]
                .par_chunks_mut(words)
                .zip(seen[start * words..].par_chunks_mut(words));
            let results = (&mut next.has_states[start..], &mut progress[start..]).into_par_iter();
            let work =
                (&placements.all[start..], vectors, entries[start * bytes..].par_chunks_mut(bytes), results);
            work.into_par_iter().take(slab).for_each(
                |(&placement, (vector, seen), entries, (has_states, progress))| {
                    let is_due = progress.reached == 0 || (distance - progress.least) % 2 == 0;
                    *has_states = is_due
                        && progress.reached < orders.count()
                        && gather(placement, placements, &shifts, &last, vector)
                        && record(vector, seen, entries, progress, distance);
                },
            );
        }
        if !next.has_states.contains(&true) {
            break;
        }
        std::mem::swap(&mut last, &mut next);
    }
    least.iter_mut().zip(progress).for_each(|(least, progress)| *least = progress.least);
    Ok(())
}

/// Makes `vector` the orders in which one move from `last` leads to the placement, unless none does.
fn gather(
    (set, region): (CellSet, CellSet),
    placements: &Placements,
    shifts: &[Vec<Vec<u16>>],
    last: &Layer,
    vector: &mut [u64],
) -> bool {
    let (words, mut has_any) = (vector.len(), false);
    let place = |set: CellSet, cell: usize| (set & ((1 << cell) - 1)).count_ones() as usize;
    for to in cells_of(set) {
        for from in cells_of(placements.beside(1 << to) & region) {
            let before = set ^ 1 << to ^ 1 << from;
            let source = placements.number(before, to);
            if !last.has_states[source] {
                continue;
            }
            if !std::mem::replace(&mut has_any, true) {
                vector.fill(0);
            }
            let (source, from, to) =
                (&last.vectors[source * words..][..words], place(before, from), place(set, to));
            if from == to {
                vector.iter_mut().zip(source).for_each(|(own, other)| *own |= other);
            } else {
                let shift = &shifts[from][to];
                for_each_bit(source, |rank| vector[usize::from(shift[rank] / 64)] |= 1 << (shift[rank] % 64));
            }
        }
    }
    has_any
}

/// Leaves in `vector` the orders that are new, enters them at `distance`, and says whether there are any.
fn record(
    vector: &mut [u64],
    seen: &mut [u64],
    entries: &mut [u8],
    progress: &mut Progress,
    distance: u8,
) -> bool {
    for (new, seen) in vector.iter_mut().zip(seen) {
        *new &= !*seen;
        *seen |= *new;
    }
    if progress.reached == 0 {
        progress.least = distance;
    }
    let (before, flipped) = (progress.reached, MOST_ENTRY - MOST_ENTRY.min((distance - progress.least) / 2));
    let mut reached = before;
    for_each_bit(vector, |rank| {
        entries[rank / 2] ^= flipped << (rank % 2 * 4);
        reached += 1;
    });
    progress.reached = reached;
    reached > before
}

#[inline]
fn for_each_bit(vector: &[u64], mut visit: impl FnMut(usize)) {
    for (index, mut word) in vector.iter().copied().enumerate() {
        while word != 0 {
            visit(index * 64 + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}
