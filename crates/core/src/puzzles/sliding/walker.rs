//! Measures how far the open squares must walk to reach a side of the king.
//!
//! Open squares are interchangeable, so their walks never block each other. When both start on one side of
//! the king they have opposite parity, as do their two targets. Then one flood from both is enough, and the
//! two walks together cost twice the distance of the farther target.
//!
//! The cheapest means that can answer is used: the [window](super::window) for a short walk, the
//! [`Islands`] for an impossible one, and a [`Survey`] for the rest.

use super::SlidingBoard;
use super::floor::Floor;
use super::islands::Islands;
use super::survey::Survey;
use super::window::{Glance, glance};
use crate::{Cell, Direction};

/// Measures the pawn slides that come between the king's steps, for an engine that searches in its own way.
///
/// ```
/// use gridrace_core::puzzles::sliding::{Sliding, Walker};
/// use gridrace_core::{Direction, Puzzle, text::Input};
///
/// let board = Sliding::default().read(Input::text("3 3\no..\noXX\noXX\n")).next().unwrap()?.board;
/// let mut walker = Walker::default();
/// walker.load(&board);
/// assert_eq!(walker.opening(), [Some(0), None, Some(6), None]);
/// assert_eq!(walker.between(board.king(), Direction::Left, Direction::Up), Some(6));
/// # Ok::<(), gridrace_core::text::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Walker {
    pub(super) floor: Floor,
    pub(super) survey: Survey,
    islands: Islands,
    /// Where the king starts.
    pub(super) king: usize,
    /// Where the open squares start.
    pub(super) open: [usize; 2],
}

impl Walker {
    /// Prepares for `board`. Call it before anything else.
    pub fn load(&mut self, board: &SlidingBoard) {
        self.floor.load(board.walls());
        self.survey.load(&self.floor);
        self.islands.forget();
        self.king = self.floor.square(board.king());
        self.open = board.open().map(|cell| self.floor.square(cell));
    }

    /// For each of [`Direction::ALL`], the fewest slides that let the king take that step first, if any do.
    pub fn opening(&mut self) -> [Option<u32>; 4] {
        let sides = Direction::ALL.map(|side| self.floor.side(self.king, side));
        let targets = Targets::of(sides.into_iter().filter(|&side| self.floor.are_free(side)));
        let [first, second] = self.open.map(|square| {
            self.survey.measure_once(&self.floor, self.king, square, targets.squares());
            sides.map(|[one, other]| self.survey.distance(one).zip(self.survey.distance(other)))
        });
        std::array::from_fn(|side| {
            let (first, second) = first[side].zip(second[side])?;
            Some((first.0 + second.1).min(first.1 + second.0))
        })
    }

    /// Whether the open squares can get from side `from` of a king to side `to`. It needs no flood.
    /// `king` is the top-left cell. They cannot if the king or either side is not on free squares.
    pub fn joins(&mut self, king: Cell, from: Direction, to: Direction) -> bool {
        let floor = &self.floor;
        floor.checked_square(king).is_some_and(|king| {
            floor.are_free(floor.under(king))
                && floor.are_free(floor.side(king, from))
                && floor.are_free(floor.side(king, to))
                && !self.islands.separate(floor, king, from, to)
        })
    }

    /// The fewest slides that take both open squares from side `from` of a king to side `to`, if a walk
    /// [joins](Self::joins) them.
    pub fn between(&mut self, king: Cell, from: Direction, to: Direction) -> Option<u32> {
        let king = self.joins(king, from, to).then(|| self.floor.square(king))?;
        let end = self.floor.side(king, to);
        self.survey.measure(&self.floor, king, self.floor.side(king, from), &end);
        self.surveyed_walk(end)
    }

    /// The bytes that it holds.
    pub fn memory(&self) -> usize {
        self.floor.memory() + self.survey.memory() + self.islands.memory()
    }

    /// The walk from side `from` of the king, which must be free, to each of the other sides.
    #[inline]
    pub(super) fn around(&mut self, king: usize, from: Direction) -> [Option<u32>; 4] {
        let glances = glance(&self.floor, king, from);
        let mut walks = glances.map(|glance| match glance {
            Glance::Near(distance) => Some(2 * distance),
            Glance::Blocked | Glance::Unknown => None,
        });
        if glances.contains(&Glance::Unknown) {
            self.fill_in(king, from, glances.map(|glance| glance == Glance::Unknown), &mut walks);
        }
        walks
    }

    /// Measures the `unknown` ones of `walks`, in one flood.
    fn fill_in(&mut self, king: usize, from: Direction, unknown: [bool; 4], walks: &mut [Option<u32>; 4]) {
        let far = Direction::ALL.map(|to| {
            let is_far = unknown[to as usize] && !self.islands.separate(&self.floor, king, from, to);
            is_far.then(|| self.floor.side(king, to))
        });
        let targets = Targets::of(far.into_iter().flatten());
        if !targets.squares().is_empty() {
            self.survey.measure(&self.floor, king, self.floor.side(king, from), targets.squares());
            for (walk, side) in walks.iter_mut().zip(far) {
                *walk = walk.or_else(|| self.surveyed_walk(side?));
            }
        }
    }

    fn surveyed_walk(&self, [one, other]: [usize; 2]) -> Option<u32> {
        Some(2 * self.survey.distance(one)?.max(self.survey.distance(other)?))
    }
}

/// Some of the king's sides.
#[derive(Default)]
struct Targets {
    sides: [[usize; 2]; 4],
    count: usize,
}

impl Targets {
    fn of(sides: impl Iterator<Item = [usize; 2]>) -> Self {
        let mut targets = Self::default();
        for side in sides {
            targets.sides[targets.count] = side;
            targets.count += 1;
        }
        targets
    }

    fn squares(&self) -> &[usize] {
        self.sides[..self.count].as_flattened()
    }
}
