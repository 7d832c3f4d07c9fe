//! What a picture of a board shows, whatever it is drawn on.

mod cost_shades;
mod path_drawing;
mod trace;

use std::sync::Arc;

use anyhow::Result;
use gridrace_core::{GridFormat, Sketch, Stop, Tally};
use itertools::{Itertools, chain};

use crate::{
    AnyEngine, AnyPuzzle, Board, BoardDetails, Drawing, Gap, SearchLimits, Task, Verdict, contradict,
};

pub use self::{cost_shades::*, path_drawing::*, trace::*};

/// A board, with a panel for each engine's search of it.
pub struct Scene {
    pub title: String,
    pub format: GridFormat,
    pub sketch: Sketch,
    /// For a board of numbered tiles: the number on each cell, or 0. Its path is then listed, and its search not drawn.
    pub numbers: Option<Vec<u8>>,
    pub details: BoardDetails,
    pub costs: Option<CostShades>,
    /// A problem has no engine, and so none.
    pub traces: Vec<Trace>,
    /// Whether the panels show what was explored, or only the path.
    pub shows_search: bool,
}

impl Scene {
    /// What each of `engines` explores, and its path. With none, only the path that `auto` finds, if there is a puzzle.
    pub fn of(task: &Task, board: &Board, engines: &[AnyEngine], limits: SearchLimits) -> Result<Self> {
        let (format, shows_search) = (&task.format, !engines.is_empty());
        let Drawing { letters, sketch, numbers, details } =
            format.require(&format.drawing, "drawing", "a picture")?;
        let size = format.size(board);
        let tally = || if shows_search { Tally::tracing(size) } else { Tally::default() };
        let run = || limits.for_board(size).start(tally());
        let trace = |puzzle: &Arc<AnyPuzzle>| {
            let engines = if shows_search { engines.to_vec() } else { vec![puzzle.engines.quick_auto()] };
            engines.iter().map(|engine| Trace::of(puzzle, engine, board, run())).collect()
        };
        let title = format!("{} {size}", format.title());
        let title = chain([title], format.syntax.numbers(board)).join(", ");
        let traces = task.puzzle.as_ref().map(trace).unwrap_or_default();
        let (sketch, numbers) = (sketch(board), numbers.map(|numbers| numbers(board)));
        let details = details.as_ref().map(|details| details(board)).unwrap_or_default();
        let costs = match (&details.values, format.maps.as_deref().filter(|maps| maps.is_weighted(board))) {
            (Some(values), _) => Some(CostShades::of(size, |cell| {
                sketch.walls().is_clear(cell).then(|| values[cell.row * size.width + cell.column] as f64)
            })),
            (_, Some(maps)) => Some(CostShades::of(size, |cell| {
                Some(maps.cost(board, cell).abs()).filter(|&cost| cost > 0.0)
            })),
            _ => None,
        };
        Ok(Self { title, format: *letters, sketch, numbers, details, costs, traces, shows_search })
    }

    /// The trace of each panel. With none, there is one panel of the bare board.
    pub fn panels(&self) -> Vec<Option<&Trace>> {
        if self.traces.is_empty() { vec![None] } else { self.traces.iter().map(Some).collect() }
    }

    /// An engine may be seen to be wrong, or have declined to search. One that ran out of budget is drawn as far as it
    /// got, which is what a budget asks of a picture.
    pub fn verdict(&self) -> Verdict {
        let is_faulty = |Trace { attempt, .. }: &Trace| attempt.outcome.is_err() || attempt.has_wrong_path();
        let declines = self.traces.iter().filter_map(|Trace { attempt, .. }| match &attempt.outcome {
            Ok(Err(Stop::Declined(reason))) => {
                let remedy = format!("name another engine (it says: {reason})");
                Some(Gap::essential(format!("{} declined the board", attempt.engine), remedy))
            }
            _ => None,
        });
        Verdict::finding_if(self.has_disagreement() || self.traces.iter().any(is_faulty)).with_gaps(declines)
    }

    pub fn has_disagreement(&self) -> bool {
        let claim = |Trace { attempt, .. }: &Trace| Some((attempt.answer()?, attempt.guarantee));
        contradict(&self.traces.iter().filter_map(claim).collect_vec())
    }
}
