//! Asks whether the king could reach the corner if the pawns were not there.
//!
//! If it could not, the board is unsolvable, and no walk needs measuring. Distances do not matter here, so
//! the flood runs along a whole row of a word at once.

use gridrace_core::Cell;

use super::plane::Plane;

#[derive(Clone, Debug, Default)]
pub(super) struct Room {
    /// The places where the king fits and the flood has not been.
    unvisited: Plane,
    /// Words to look at, with the places in them that the flood has come next to.
    pending: Vec<(usize, u64)>,
}

impl Room {
    /// Whether a chain of free 2x2 places joins `king` to the corner.
    #[inline(always)]
    pub(super) fn joins_corner(&mut self, floor: &Plane, king: Cell) -> bool {
        let stride = floor.stride;
        self.unvisited.clear_like(floor);
        let pairs = floor.words.windows(2).zip(floor.words[stride..].windows(2));
        for (fits, (upper, lower)) in self.unvisited.words.iter_mut().zip(pairs) {
            let (both, following) = (upper[0] & lower[0], upper[1] & lower[1]);
            *fits = both & (both >> 1 | following << 63);
        }

        let (corner, unvisited) = (floor.row_start(0), &mut self.unvisited.words);
        self.pending.clear();
        self.pending.push(floor.locate(king));
        while let Some((word, seeds)) = self.pending.pop() {
            let run = spread(seeds & unvisited[word], unvisited[word]);
            if word == corner && run & 1 == 1 {
                return true;
            }
            unvisited[word] ^= run;
            // The last to be pushed is tried first, and the corner is up and to the left.
            let around =
                [(word + stride, run), (word + 1, run >> 63), (word - stride, run), (word - 1, run << 63)];
            for (next, seeds) in around {
                if seeds & unvisited[next] != 0 {
                    self.pending.push((next, seeds));
                }
            }
        }
        false
    }

    pub(super) fn memory(&self) -> usize {
        self.unvisited.memory() + self.pending.capacity() * size_of::<(usize, u64)>()
    }
}

/// The runs of set bits in `free` that hold one of `seeds`.
#[inline(always)]
fn spread(seeds: u64, free: u64) -> u64 {
    // A carry runs upwards through a run. Downwards, the reach doubles each round.
    let (mut reached, mut passable) = (seeds | free & !free.wrapping_add(seeds), free);
    for distance in [1, 2, 4, 8, 16, 32] {
        reached |= passable & reached >> distance;
        passable &= passable >> distance;
    }
    reached
}
