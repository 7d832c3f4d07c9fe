//! The crate puzzle as a breadth-first search on 8x8 tiles of bits.
//!
//! # The idea
//!
//! The search keeps no distances, only layers. Under the contest's rules each tip takes one layer
//! ([`costs`]). Under other small costs an expensive tip waits a few layers between being made and landing
//! ([`tile::delays`]).
//!
//! Where no direction may be used twice in a row, a crate that has toppled has three ways to stand up again:
//!
//! 1. At once, which takes it back to its cell and only changes its last direction.
//! 2. After one roll, at either of its ends.
//! 3. After a roll there and back, at either of its ends.
//!
//! So a lying crate needs no last direction, and the whole search is eight bits a cell. Four say which topples from the
//! cell have been made. For each axis, two say whether the crate has lain there after a topple, and after
//! rolls. With repeats allowed those two are the same, and rolls may go on.
//!
//! Eight words hold those bits for a [`tile`] of 8x8 cells, and a few shifts move them all at once. The kernel ([`bfs`])
//! does that layer by layer, in just the tiles where something moves ([`awake_tiles`]).
//!
//! Most of an open board is too far out of the way to matter, and a [`move_limit`] prunes it:
//!
//! 1. A *beam search* runs from the goal towards the start, and drops the tiles that fall behind its best
//!    progress.
//! 2. Unless that settles the board, a second search runs from the start. It drops only the tiles that a path
//!    as cheap as the beam search's cannot use, or none if that found no path.
//!
//! With expensive tips, a nearly empty board is first offered to a [`descent`], which may make both needless.
//!
//! # Why it is exact
//!
//! A third roll would only lead back to where the first did, so the three cases are all there are. A search that drops
//! nothing is then Dial's algorithm: each edge is taken on the first layer that allows it, and lands as many layers later
//! as it costs. A tile sleeps only while no tip can reach anything new in it. A search with a limit of *n*
//! layers drops a tile only once, for every tip that it has yet to land, the layer of its making plus a
//! [`lower_bound`] on the rest is past *n*. So it loses no path of *n* layers or fewer. It makes only legal
//! tips, and none lands early, so it never arrives too early. Hence an arrival within *n* layers is the
//! optimum, and any later one is an upper bound, which is a safe limit for the second search. A search that
//! dies out having dropped nothing has tried everything.
//!
//! The beam search may run backwards because every tip can be undone: a path read from its end, with each
//! direction turned round, has as many tips of each kind and has a repeat only if the path has. That way
//! round, a goal that is boxed in ends the search at once. Before the beam search, a search of a few moves
//! does the same for the start.
//!
//! Time: a visit to a tile for each layer on which it has a part of the frontier. Memory: under 9 bytes a
//! cell, and 4 more for a path ([`parents`]).

mod awake_tiles;
mod bfs;
mod costs;
mod descent;
mod lower_bound;
mod move_limit;
mod parents;
mod problem;
mod tile;
mod tile_list;
mod tiling;
mod zeroed_table;

use fearless_simd::dispatch;
use gridrace_core::puzzles::crate_chucking::{CrateBoard, CrateChucking};
use gridrace_core::{Answer, BitGrid, Direction, Engine, Observer, Outcome, Run, Sink, Stop};

use crate::vector_level::best_up_to;
use awake_tiles::AwakeTilesMemory;
use bfs::Options;
use costs::LayerCosts;
use descent::Descent;
use move_limit::MoveLimit;
use parents::Parents;
use problem::{Arrival, SearchProblem};
use tiling::TilingMemory;

/// A smaller board is searched to its end in less time than it takes to look at both ends first.
const LEAST_SIDE_FOR_TWO_ENDS: usize = 16;
/// On a smaller one the beam drops too little to pay for a second search.
const LEAST_SIDE_FOR_BEAM: usize = 64;

/// The tuned engine for [`CrateChucking`]: a breadth-first search that moves 8x8 cells at a time.
///
/// It takes the costs with (TOPPLE + STAND) / ROLL = A / B, for whole A from 1 to 10 and B from 1 to 5, and
/// declines the others. So it takes all costs of up to 5, unless just one of TOPPLE + STAND and ROLL is 0.
/// It counts as states the topples that it makes, and each lying placement once after a topple and once after rolls.
///
/// ```
/// use gridrace_core::puzzles::crate_chucking::CrateChucking;
/// use gridrace_core::{Answer, Engine, Puzzle, Run, text::Input};
/// use gridrace_engines::CrateBitboard;
///
/// let puzzle = CrateChucking::default();
/// let board = puzzle.read(Input::text("2 3\nS..\nE..\n")).next().unwrap()?.board;
/// let outcome = CrateBitboard::default().solve(&puzzle, &board, &mut Run::default(), None);
/// assert_eq!(outcome, Ok(Answer::Solved(6)));
/// # Ok::<(), gridrace_core::text::ReadError>(())
/// ```
#[derive(Debug, Default)]
pub struct CrateBitboard {
    descent: Descent,
    tiling: TilingMemory,
    tiles: AwakeTilesMemory,
    parents: Parents,
}

impl Engine<CrateChucking> for CrateBitboard {
    fn solve(
        &mut self,
        puzzle: &CrateChucking,
        board: &CrateBoard,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Direction>>,
    ) -> Outcome {
        let Some(costs) = LayerCosts::new(puzzle) else {
            return Err(Stop::declined(
                "it needs (TOPPLE + STAND) / ROLL = A / B, for whole A from 1 to 10 and B from 1 to 5",
            ));
        };
        let Self { descent, tiling, tiles, parents } = self;
        let forwards =
            SearchProblem { from: board.start(), to: board.goal(), costs, repeats: puzzle.allows_repeat() };
        if Descent::is_promising(board.walls(), forwards)
            && let Some(layers) = descent.search(board.walls(), forwards, run)?
        {
            if let Some(moves) = moves {
                let _ = descent.tips().try_for_each(moves);
            }
            return Ok(Answer::Solved(costs.energy(puzzle, layers)));
        }

        let (_, vectors) = best_up_to(run.vector_level());
        let tiling = dispatch!(vectors, simd => tiling.cut(simd, board.walls()));
        let search = |problem: SearchProblem, limit: &mut MoveLimit| {
            let parent_writer = moves.is_some().then(|| parents.writer(tiling.len()));
            // Each use is a copy of the kernel, in which the options that it is given are constants.
            macro_rules! kernel {
                ($has_delays:expr, $repeats:expr, $parent_writer:expr) => {
                    dispatch!(vectors, simd => {
                        let options = Options { has_delays: $has_delays, repeats: $repeats, parent_writer: $parent_writer };
                        bfs::search(simd, tiles, tiling, problem, limit, options, run)
                    })
                };
            }
            match (costs != LayerCosts::UNIT, problem.repeats, parent_writer) {
                (has_delays, repeats, writer) if run.is_counting() => kernel!(has_delays, repeats, writer),
                (false, false, None) => kernel!(false, false, None),
                (false, true, None) => kernel!(false, true, None),
                (false, repeats, Some(writer)) => kernel!(false, repeats, Some(writer)),
                (true, repeats, writer) => kernel!(true, repeats, writer),
            }
        };

        let Some((problem, arrival)) = search_in_stages(forwards, board.walls(), search)? else {
            return Ok(Answer::Unsolvable);
        };
        if let Some(moves) = moves {
            let tips = parents.walk_back(tiling, problem, arrival).into_iter();
            let _ = match problem.from == forwards.from {
                true => tips.rev().try_for_each(moves),
                false => tips.map(Direction::opposite).try_for_each(moves),
            };
        }
        Ok(Answer::Solved(costs.energy(puzzle, arrival.layer)))
    }

    fn memory(&self) -> usize {
        self.descent.memory() + self.tiling.memory() + self.tiles.memory() + self.parents.memory()
    }
}

/// Runs `search` under one limit after another, until it is exact. If there is a path, the last search found it, and this
/// returns what that one was asked.
#[inline(always)]
fn search_in_stages(
    forwards: SearchProblem,
    walls: &BitGrid,
    mut search: impl FnMut(SearchProblem, &mut MoveLimit) -> Result<Option<Arrival>, Stop>,
) -> Result<Option<(SearchProblem, Arrival)>, Stop> {
    let (longer_side, mut upper_bound) = (walls.size().height.max(walls.size().width), None);
    if longer_side >= LEAST_SIDE_FOR_TWO_ENDS {
        let mut limit = MoveLimit::short(forwards);
        if search(forwards, &mut limit)?.is_none() && limit.is_exact(None) {
            return Ok(None);
        }
        let backwards = SearchProblem { from: forwards.to, to: forwards.from, ..forwards };
        let mut limit = match longer_side >= LEAST_SIDE_FOR_BEAM {
            true => MoveLimit::beam(backwards, walls),
            false => MoveLimit::fixed(backwards, None),
        };
        let arrival = search(backwards, &mut limit)?;
        upper_bound = arrival.map(|arrival| arrival.layer);
        if limit.is_exact(upper_bound) {
            return Ok(arrival.map(|arrival| (backwards, arrival)));
        }
    }
    Ok(search(forwards, &mut MoveLimit::fixed(forwards, upper_bound))?.map(|arrival| (forwards, arrival)))
}
