//! Ways to get the crate puzzle slightly wrong. A test is only one board, so `suite` picks boards that expose many.
//!
//! Most are an error in one entry of a program's table of moves. A board that exposes those needs every move,
//! and would be shortened by any forbidden one, so it also exposes mistakes that are not listed.

use std::collections::HashMap;
use std::hash::Hash;

use gridrace_core::puzzles::crate_chucking::{CrateBoard, Pose};
use gridrace_core::{Cell, Direction};
use gridrace_harness::Board;

/// Three poses, each tipped four ways.
const MOVES: usize = 12;
/// The ends of a lying crate.
const ENDS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mistake {
    None,
    /// The number in this and the next four is that of a move.
    MayRepeat(usize),
    Omits(usize),
    Overprices(usize),
    MayNotUndoWith(usize),
    /// The second number is the end of the crate that is not checked.
    IgnoresBox(usize, usize),
    MayNotOpenWith(Direction),
    /// The direction in this and the next is a side of the board.
    AvoidsBorder(Direction),
    OverhangsBorder(Direction),
    MayNeverUndo,
    ForgetsLastMove,
    /// Takes the board for unsolvable if it has at most two rows, or columns.
    NeedsThreeRows,
    NeedsThreeColumns,
    AvoidsStart,
    MayNotLieOnGoal,
    EndsLying,
    /// Searches only this many cells beyond the rectangle that the start and the goal span.
    StaysWithin(usize),
    /// A* with this many times the distance in cells.
    Overestimates(usize),
}

fn mistakes() -> impl Iterator<Item = Mistake> {
    use Mistake::*;
    let in_moves = (0..MOVES).flat_map(|number| {
        let own = [MayRepeat(number), Omits(number), Overprices(number), MayNotUndoWith(number)];
        own.into_iter().chain((0..ENDS).map(move |end| IgnoresBox(number, end)))
    });
    let on_sides =
        Direction::ALL.map(|side| [MayNotOpenWith(side), AvoidsBorder(side), OverhangsBorder(side)]);
    let in_search = [ForgetsLastMove, NeedsThreeRows, NeedsThreeColumns, Overestimates(2), Overestimates(3)];
    let in_rules = [MayNeverUndo, AvoidsStart, MayNotLieOnGoal, EndsLying, StaysWithin(3), StaysWithin(8)];
    // One slip in a table is rarer than any of these, which are therefore counted several times.
    in_moves.chain(on_sides.concat()).chain([in_search.as_slice(), &in_rules].concat().repeat(4))
}

/// For each of the [`mistakes`], whether it changes the answer to `board`.
pub(crate) fn crate_misreadings(board: &Board) -> Vec<bool> {
    let (board, mut answers) = (board.typed(), HashMap::new());
    let right = solve(board, Mistake::None);
    mistakes().map(|own| *answers.entry(own).or_insert_with(|| solve(board, own)) != right).collect()
}

#[derive(Clone, Copy)]
struct Crate {
    /// The top-left cell.
    corner: Cell,
    pose: Pose,
}

impl Crate {
    fn ends(self) -> [Cell; ENDS] {
        let [down, right] = [Pose::AlongColumn, Pose::AlongRow].map(|lying| isize::from(self.pose == lying));
        [self.corner, self.corner.offset(down, right)]
    }

    fn tipped(self, direction: Direction) -> Self {
        let (pose, down, right) = self.pose.tipped(direction);
        Self { corner: self.corner.offset(down, right), pose }
    }
}

/// The answer of a program that makes `mistake`.
fn solve(board: &CrateBoard, mistake: Mistake) -> Option<usize> {
    let (size, goal) = (board.walls().size(), board.goal());
    // With a margin, for the crates that overhang.
    let (pitch, with_margin) = (size.width + 4, |cell: Cell| cell.offset(2, 2));
    let state = |at: Crate, last: Option<Direction>| {
        let (cell, last) = (with_margin(at.corner), last.filter(|_| mistake != Mistake::ForgetsLastMove));
        ((cell.row * pitch + cell.column) * 3 + at.pose as usize) * 5 + last.map_or(4, |last| last as usize)
    };
    let mut best = vec![u32::MAX; (size.height + 4) * pitch * 15];
    let mut buckets = vec![vec![(Crate { corner: board.start(), pose: Pose::Standing }, None, 0)]];
    let weight = if let Mistake::Overestimates(times) = mistake { times } else { 0 };
    let mut rank = 0;
    while rank < buckets.len() {
        let Some((at, last, energy)) = buckets[rank].pop() else {
            rank += 1;
            continue;
        };
        if at.ends().contains(&goal) && (at.pose == Pose::Standing || mistake == Mistake::EndsLying) {
            return Some(energy);
        }
        for direction in Direction::ALL {
            let (next, number) = (at.tipped(direction), 4 * at.pose as usize + direction as usize);
            if !mistake.allows_turn(last, direction, number) || !mistake.allows_place(board, next, number) {
                continue;
            }
            let cost =
                if at.pose == Pose::Standing { 1 } else { 2 + usize::from(next.pose == Pose::Standing) };
            let energy = energy + cost + usize::from(mistake == Mistake::Overprices(number));
            let label = &mut best[state(next, Some(direction))];

            if *label == u32::MAX || (weight == 0 && (energy as u32) < *label) {
                *label = energy as u32;
                let [here, there] = [next.corner, goal].map(with_margin);
                let distance = here.manhattan_distance(there);
                let next_rank = energy + weight * distance;
                buckets.resize_with(buckets.len().max(next_rank + 1), Vec::new);
                buckets[next_rank].push((next, Some(direction), energy));
                rank = rank.min(next_rank);
            }
        }
    }
    None
}

impl Mistake {
    fn allows_turn(self, last: Option<Direction>, direction: Direction, number: usize) -> bool {
        self != Self::Omits(number)
            && match last {
                None => self != Self::MayNotOpenWith(direction),
                Some(last) if last == direction => self == Self::MayRepeat(number),
                Some(last) if last == direction.opposite() => {
                    ![Self::MayNeverUndo, Self::MayNotUndoWith(number)].contains(&self)
                }
                Some(_) => true,
            }
    }

    fn allows_place(self, board: &CrateBoard, at: Crate, number: usize) -> bool {
        let (walls, start, goal) = (board.walls(), board.start(), board.goal());
        let is_on_board = |cell| walls.size().contains(cell);
        at.ends().into_iter().enumerate().all(|(end, cell)| match self {
            Self::IgnoresBox(slip, ignored) if (slip, ignored) == (number, end) => is_on_board(cell),
            Self::OverhangsBorder(side) if !is_on_board(cell) => is_on_board(cell.step(side.opposite())),
            _ if !walls.is_clear(cell) => false,
            Self::AvoidsBorder(side) => is_on_board(cell.step(side)) || cell == goal,
            Self::NeedsThreeRows => walls.size().height >= 3,
            Self::NeedsThreeColumns => walls.size().width >= 3,
            Self::AvoidsStart => cell != start,
            Self::MayNotLieOnGoal => cell != goal || at.pose == Pose::Standing,
            Self::StaysWithin(margin) => {
                let is_near = |x: usize, a: usize, b: usize| x + margin >= a.min(b) && x <= a.max(b) + margin;
                is_near(cell.row, start.row, goal.row) && is_near(cell.column, start.column, goal.column)
            }
            _ => true,
        })
    }
}

#[cfg(test)]
mod tests {
    use gridrace_core::Puzzle;
    use gridrace_core::puzzles::crate_chucking::CrateChucking;
    use gridrace_core::text::Input;

    use super::*;

    #[test]
    fn with_no_mistake_the_model_is_right() {
        let boards =
            CrateChucking::default().read(Input::text(include_str!("../../tests/cases/crate-small.in")));
        let answers: Vec<_> = boards.map(|entry| solve(&entry.unwrap().board, Mistake::None)).collect();
        let expected =
            include_str!("../../tests/cases/crate-small.ans").lines().map(|line| line.parse().ok());
        assert_eq!(answers, expected.collect::<Vec<_>>());
    }

    #[test]
    fn a_crate_may_overhang_the_top() {
        let board =
            CrateChucking::default().read(Input::text("3 3\n...\n.S.\n..E\n")).next().unwrap().unwrap().board;
        assert_ne!(solve(&board, Mistake::OverhangsBorder(Direction::Up)), solve(&board, Mistake::None));
    }
}
