//! Where the king could go if the pawns were not there.
//!
//! If that does not include the corner, the board is unsolvable, and no walk needs measuring. Distances do not
//! matter here, so the flood runs along a whole row of a word at once.
//!
//! A place with only one neighbour can be left only by stepping straight back, so no best path passes through
//! it. Such places are removed until none is left, which strips a narrow maze down to its solution.

use gridrace_core::Cell;

use super::CORNER;
use super::padded_grid::PaddedGrid;

#[derive(Clone, Debug, Default)]
pub(super) struct KingPlaces {
    /// Where the king fits, by its top-left square.
    pub(super) places: PaddedGrid,
    /// The places that the flood has not been to.
    unvisited: PaddedGrid,
    /// Words to look at, with the places in them that are next to a change.
    pending: Vec<(usize, u64)>,
}

impl KingPlaces {
    #[inline(always)]
    pub(super) fn load(&mut self, floor: &PaddedGrid) {
        self.places.clear_like(floor);
        let pairs = floor.words.windows(2).zip(floor.words[floor.stride..].windows(2));
        for (fits, (upper, lower)) in self.places.words.iter_mut().zip(pairs) {
            let (both, following) = (upper[0] & lower[0], upper[1] & lower[1]);
            *fits = both & (both >> 1 | following << 63);
        }
    }

    /// Whether a chain of places joins `king` to the corner.
    #[inline(always)]
    pub(super) fn reaches_corner(&mut self, king: Cell) -> bool {
        self.unvisited.copy(&self.places);
        let (corner, unvisited) = (self.places.row_start(0), &mut self.unvisited);
        self.pending.clear();
        self.pending.push(self.places.locate(king));
        while let Some((word, seeds)) = self.pending.pop() {
            let run = fill_runs(seeds & unvisited.words[word], unvisited.words[word]);
            if word == corner && run & 1 == 1 {
                return true;
            }
            clear_and_queue(unvisited, word, run, &mut self.pending);
        }
        false
    }

    /// Removes every dead end but those of `king` and the corner.
    #[inline(always)]
    pub(super) fn prune(&mut self, king: Cell) {
        let (stride, places) = (self.places.stride, &mut self.places);
        let ends = [places.locate(king), places.locate(CORNER)];
        self.pending.clear();
        self.pending.extend(places.words.iter().copied().enumerate().filter(|&(_, places)| places != 0));
        while let Some((word, _)) = self.pending.pop() {
            let kept = ends.iter().filter(|end| end.0 == word).fold(0, |kept, end| kept | end.1);
            let words = &places.words;
            let (up, down, mut row) = (words[word - stride], words[word + stride], words[word]);
            loop {
                let (left, right) = (row << 1 | words[word - 1] >> 63, row >> 1 | words[word + 1] << 63);
                let has_two_neighbours = up & down | left & right | (up | down) & (left | right);
                if row & !(has_two_neighbours | kept) == 0 {
                    break;
                }
                row &= has_two_neighbours | kept;
            }
            clear_and_queue(places, word, words[word] ^ row, &mut self.pending);
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.places.memory() + self.unvisited.memory() + self.pending.capacity() * size_of::<(usize, u64)>()
    }
}

/// Clears `bits` in one word of `grid`, and queues the words that have a neighbour of theirs.
#[inline(always)]
fn clear_and_queue(grid: &mut PaddedGrid, word: usize, bits: u64, pending: &mut Vec<(usize, u64)>) {
    grid.words[word] ^= bits;
    // The last to be pushed is tried first, and the corner is up and to the left.
    let stride = grid.stride;
    for (next, seeds) in
        [(word + stride, bits), (word + 1, bits >> 63), (word - stride, bits), (word - 1, bits << 63)]
    {
        if seeds & grid.words[next] != 0 {
            pending.push((next, seeds));
        }
    }
}

/// The runs of set bits in `free` that hold one of `seeds`.
#[inline(always)]
fn fill_runs(seeds: u64, free: u64) -> u64 {
    // A carry runs upwards through a run. Downwards, the reach doubles each round.
    let (mut reached, mut passable) = (seeds | free & !free.wrapping_add(seeds), free);
    for distance in [1, 2, 4, 8, 16, 32] {
        reached |= passable & reached >> distance;
        passable &= passable >> distance;
    }
    reached
}
