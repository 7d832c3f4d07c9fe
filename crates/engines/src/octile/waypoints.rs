//! A path as the cells between which it crosses open ground.

use std::ops::ControlFlow;

use gridrace_core::puzzles::octile::{Query, Step, Terrain};
use gridrace_core::{Answer, Cell, Outcome, Sink};

use super::grid::Grid;
use super::steps::{DIAGONAL, allows, diagonal_first, sides};

#[derive(Debug, Default)]
pub(super) struct Waypoints(Vec<Cell>);

impl Waypoints {
    /// Answers `query`, by `search` unless its two ends settle it.
    ///
    /// If `moves` are wanted, `search` gets a list that holds the start. It adds the cells on the way to the goal, so
    /// that it is legal to go [diagonally first](diagonal_first) from each to the next.
    #[inline(always)]
    pub(super) fn solve(
        &mut self,
        query: &Query,
        grid: &Grid,
        moves: Option<Sink<'_, Step>>,
        search: impl FnOnce(Option<&mut Vec<Cell>>) -> Outcome,
    ) -> Outcome {
        let [start, goal] = [query.start(), query.goal()].map(|end| query.map().terrain(end));
        if start == Terrain::Blocked || start != goal {
            return Ok(Answer::Unsolvable);
        }
        if query.start() == query.goal() {
            return Ok(Answer::Solved(0));
        }
        let cells = moves.is_some().then(|| {
            self.0.clear();
            self.0.push(query.start());
            &mut self.0
        });
        let answer = search(cells)?;
        if let (Answer::Solved(_), Some(moves)) = (answer, moves) {
            self.0.push(query.goal());
            // The answer stands even if the sink stops the path early.
            let _ = self.spell(grid, moves);
        }
        Ok(answer)
    }

    fn spell(&self, grid: &Grid, moves: Sink<'_, Step>) -> ControlFlow<()> {
        let mut runs = self.0.windows(2).flat_map(|leg| diagonal_first(leg[0], leg[1]));
        runs.try_for_each(|(step, count)| match grid.is_four_connected && allows(DIAGONAL, step) {
            true => (0..2 * count).try_for_each(|half| moves(Step::ALL[sides(step)[half % 2]])),
            false => (0..count).try_for_each(|_| moves(Step::ALL[step])),
        })
    }

    pub(super) fn memory(&self) -> usize {
        self.0.capacity() * size_of::<Cell>()
    }
}
