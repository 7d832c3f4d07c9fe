//! Checks a path against the literal rules.

use crate::{Cost, Puzzle};

/// Plays a path by the literal rules, one move at a time, to show that its cost can be reached.
pub struct Replay<'a, P: Puzzle> {
    puzzle: &'a P,
    board: &'a P::Board,
    position: P::Position,
    moves: u64,
    cost: Cost,
}

/// Why a path is no solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PathFault {
    /// A move breaks a rule.
    #[error("move {number} ({step}) is illegal: {rule}")]
    Illegal {
        /// Which move, from 1.
        number: u64,
        /// The move as it prints.
        step: String,
        /// The rule that it breaks.
        rule: &'static str,
    },
    /// Every move is legal, but the game is not won.
    #[error("the path ends short of the goal after {moves} moves")]
    Unfinished {
        /// The length of the path.
        moves: u64,
    },
}

impl<'a, P: Puzzle> Replay<'a, P> {
    /// Sets up `board`.
    pub fn new(puzzle: &'a P, board: &'a P::Board) -> Self {
        Self { puzzle, board, position: puzzle.start(board), moves: 0, cost: 0 }
    }

    /// Makes the next move.
    #[inline]
    pub fn play(&mut self, step: P::Move) -> Result<(), PathFault> {
        self.moves += 1;
        let illegal = |rule| PathFault::Illegal { number: self.moves, step: step.to_string(), rule };
        self.cost += self.puzzle.apply(self.board, &mut self.position, step).map_err(illegal)?;
        Ok(())
    }

    /// The position after the moves so far.
    pub fn position(&self) -> &P::Position {
        &self.position
    }

    /// The number of moves so far.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// The cost of the path, if it ends at the goal.
    pub fn finish(&self) -> Result<Cost, PathFault> {
        if self.puzzle.is_solved(self.board, &self.position) {
            Ok(self.cost)
        } else {
            Err(PathFault::Unfinished { moves: self.moves })
        }
    }
}
