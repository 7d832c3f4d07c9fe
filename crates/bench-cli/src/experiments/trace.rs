//! Records engines' real searches of one board, for drawing.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::Result;
use gridrace_core::Tally;

use crate::model::{AnyEngine, AnyPuzzle, Board, LONGEST_REPLAY, SearchLimits, Solver, Worker};
use crate::records::{Attempt, PathDrawing, Scene, Trace};

/// What each of `engines` explores, and its path. With none, only the path that `auto` finds.
pub(crate) fn trace_board(
    puzzle: &Arc<AnyPuzzle>,
    board: &Board,
    engines: &[&AnyEngine],
    limits: &SearchLimits,
) -> Result<Scene> {
    let drawing = puzzle.require(&puzzle.extras.drawing, "drawing", "a picture")?;
    let (size, shows_search) = (puzzle.size(board), !engines.is_empty());
    let trace = |engine: &&AnyEngine| {
        let mut run = limits.start(if shows_search { Tally::tracing(size) } else { Tally::default() });
        let mut path = PathDrawing::starting_on(puzzle.rules.first_footprint(board));
        let walked = Worker::<dyn Solver>::default().run(engine, |solver| {
            solver.walk(board, &mut run, &mut |_, footprint| {
                path.follow(footprint);
                if path.moves < LONGEST_REPLAY { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        Trace { attempt: Attempt::new(engine, walked, &run), explored: run.into_trace(), path }
    };
    Ok(Scene {
        puzzle: Arc::clone(puzzle),
        title: format!("{} {size}", puzzle.title()),
        format: drawing.format,
        sketch: (drawing.sketch)(board),
        traces: if shows_search { engines.iter().map(trace).collect() } else { vec![trace(&&puzzle.auto)] },
        shows_search,
    })
}
