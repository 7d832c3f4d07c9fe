//! Measures the first walks, which bring the open squares from anywhere to each side of the king.
//!
//! Each open square is flooded by itself, each layer by one sweep over the rows that it can have reached, and
//! both ways of pairing the open squares with a side's squares are tried.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;
use gridrace_core::puzzles::sliding::SlidingBoard;
use gridrace_core::{Cell, Direction};

use super::neighbourhood::Neighbourhood;
use super::padded_grid::PaddedGrid;

/// Sweeps cost the same however thin the frontier is. This many cost about as much as a flood square by
/// square.
const MOST_LAYERS: usize = 400;

/// The distance to each of the 16 squares of a [`Neighbourhood`].
type NeighbourhoodDistances = [Option<u32>; 16];

#[derive(Clone, Debug, Default)]
pub(super) struct FirstWalks {
    free: PaddedGrid,
    reached: PaddedGrid,
    next: PaddedGrid,
}

impl FirstWalks {
    /// The walk before each step to one of the king's `places`, where there is one, or `None` if sweeping is too
    /// slow a way to find them.
    #[inline(always)]
    pub(super) fn walks<S: Simd>(
        &mut self,
        simd: S,
        floor: &PaddedGrid,
        places: &PaddedGrid,
        board: &SlidingBoard,
    ) -> Option<[Option<u32>; 4]> {
        let (neighbourhood, mut sides) = (Neighbourhood::of(floor, board.king()), [0; 4]);
        for step in Direction::ALL {
            if neighbourhood.allows(step) && places.has(board.king().step(step)) {
                sides[step as usize] = Neighbourhood::SIDES[step as usize];
            }
        }
        let wanted = sides.into_iter().sum();
        self.free.copy(floor);
        for (down, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            self.free.flip(board.king().offset(down, right));
        }
        let first = self.flood(simd, board, board.open()[0], wanted)?;
        let second = self.flood(simd, board, board.open()[1], wanted)?;
        let mut walks = [None; 4];
        for (walk, side) in walks.iter_mut().zip(sides).filter(|&(_, side)| side != 0) {
            let (one, other) = (side.ilog2() as usize, side.trailing_zeros() as usize);
            let pairing = |one: usize, other: usize| Some(first[one]? + second[other]?);
            // The squares of a side are neighbours, so either both pairings work or neither does.
            *walk = pairing(one, other).min(pairing(other, one));
        }
        Some(walks)
    }

    /// The distances from `source` to the `wanted` squares of the neighbourhood.
    #[inline(always)]
    fn flood<S: Simd>(
        &mut self,
        simd: S,
        board: &SlidingBoard,
        source: Cell,
        mut wanted: u32,
    ) -> Option<NeighbourhoodDistances> {
        self.reached.clear_like(&self.free);
        self.next.clear_like(&self.free);
        self.reached.flip(source);
        let mut distances = [None; 16];
        for layer in 0..MOST_LAYERS {
            let mut found = Neighbourhood::of(&self.reached, board.king()).0 & wanted;
            wanted ^= found;
            while found != 0 {
                distances[found.trailing_zeros() as usize] = Some(layer as u32);
                found &= found - 1;
            }
            let top = source.row.saturating_sub(layer + 1);
            let bottom = board.walls().size().height.min(source.row + layer + 2);
            if wanted == 0 || !self.sweep(simd, top, bottom) {
                return Some(distances);
            }
        }
        None
    }

    /// Advances the rows from `top` to before `bottom` by one layer, and says whether any changed.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, top: usize, bottom: usize) -> bool {
        let (start, stride) = (self.free.row_start(top), self.free.stride);
        let vectors = ((bottom - top) * stride).div_ceil(4);
        let chunks = |start: usize| &self.reached.words[start..].as_chunks::<4>().0[..vectors];
        let (above, below) = (chunks(start - stride), chunks(start + stride));
        let (before, here, after) = (chunks(start - 1), chunks(start), chunks(start + 1));
        let free = &self.free.words[start..].as_chunks::<4>().0[..vectors];
        let next = &mut self.next.words[start..].as_chunks_mut::<4>().0[..vectors];
        let mut changed = u64x4::splat(simd, 0);
        for index in 0..vectors {
            let old = u64x4::from_slice(simd, &here[index]);
            let across = old << 1
                | old >> 1
                | u64x4::from_slice(simd, &before[index]) >> 63
                | u64x4::from_slice(simd, &after[index]) << 63;
            let along = u64x4::from_slice(simd, &above[index]) | u64x4::from_slice(simd, &below[index]);
            let new = (old | across | along) & u64x4::from_slice(simd, &free[index]);
            new.store_slice(&mut next[index]);
            changed |= new ^ old;
        }
        std::mem::swap(&mut self.reached, &mut self.next);
        changed.simd_eq(0).any_false()
    }

    pub(super) fn memory(&self) -> usize {
        self.free.memory() + self.reached.memory() + self.next.memory()
    }
}
