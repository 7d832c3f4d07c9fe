//! What a picture shows, whatever it is drawn on.

use anyhow::Result;
use gridrace_core::{GridFormat, Sketch, Tally};

use super::attempt::Trace;
use super::palette::Palette;
use crate::model::{AnyEngine, AnyPuzzle, Board, SearchLimits};

/// A board, with a panel for each engine's attempt at it.
pub(crate) struct Scene {
    pub(super) title: String,
    pub(super) format: GridFormat,
    pub(super) sketch: Sketch,
    pub(super) attempts: Vec<Trace>,
    pub(super) palette: Palette,
    /// Whether the panels show what was explored, or only the path.
    pub(super) shows_search: bool,
}

impl Scene {
    /// The path that `racer` finds.
    pub(crate) fn of_path(
        game: &AnyPuzzle,
        board: &Board,
        racer: &AnyEngine,
        limits: &SearchLimits,
    ) -> Result<Self> {
        Self::new(game, board, &[racer], limits, false)
    }

    /// What each of `racers` explores, and its path.
    pub(crate) fn of_searches(
        game: &AnyPuzzle,
        board: &Board,
        racers: &[&AnyEngine],
        limits: &SearchLimits,
    ) -> Result<Self> {
        Self::new(game, board, racers, limits, true)
    }

    fn new(
        game: &AnyPuzzle,
        board: &Board,
        racers: &[&AnyEngine],
        limits: &SearchLimits,
        shows_search: bool,
    ) -> Result<Self> {
        let size = game.rules.size(board);
        let observer = || if shows_search { Tally::tracing(size) } else { Tally::default() };
        let drawing = game.require(&game.extras.drawing, "drawing", "a picture")?;
        Ok(Self {
            title: format!("{} {size}", game.title()),
            format: drawing.format,
            sketch: (drawing.sketch)(board),
            attempts: racers.iter().map(|racer| Trace::new(game, board, racer, limits, observer())).collect(),
            palette: Palette::new(racers.iter().map(|racer| &*racer.name)),
            shows_search,
        })
    }

    /// Whether an engine is seen to be wrong.
    pub(crate) fn has_finding(&self) -> bool {
        self.has_disagreement() || self.attempts.iter().any(|attempt| attempt.is_faulty)
    }

    fn has_disagreement(&self) -> bool {
        let answers = || self.attempts.iter().filter_map(|attempt| attempt.answer);
        answers().min() != answers().max()
    }

    /// The sentences below the panels.
    pub(super) fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for attempt in &self.attempts {
            remarks.extend(attempt.remark.iter().map(|remark| format!("{remark}.")));
            if self.shows_search && attempt.expanded > 0 && attempt.explored.is_empty() {
                remarks.push(format!("{} traced no cells, so its search is not drawn.", attempt.engine));
            }
        }
        if self.attempts.iter().any(|attempt| attempt.trail.moves > 0 && attempt.trail.covered.is_empty()) {
            remarks.push("The puzzle gives its piece no footprint, so the path is not drawn.".to_owned());
        }
        remarks.extend(
            self.has_disagreement().then(|| "The engines disagree: `check` says which is wrong.".to_owned()),
        );
        remarks
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use gridrace_core::puzzles::crate_chucking::{CrateBoard, CrateChucking};
    use gridrace_core::text::Input;
    use gridrace_core::{
        Answer, Cell, Direction, Engine, GridBoard, Observer, Outcome, Run, Sink, VectorLevel,
    };

    use super::*;
    use crate::model::{Drawing, EngineMaker, Extras, Variant};
    use crate::render::pictures::{svg, terminal};

    /// Explores one cell, then tips right `MOVES` times and claims `COST`. With no moves it panics.
    #[derive(Default)]
    struct Scripted<const MOVES: usize, const COST: u64>;

    impl<const MOVES: usize, const COST: u64> Engine<CrateChucking> for Scripted<MOVES, COST> {
        fn solve(
            &mut self,
            _: &CrateChucking,
            _: &CrateBoard,
            run: &mut Run<impl Observer>,
            moves: Option<Sink<'_, Direction>>,
        ) -> Outcome {
            run.trace(Cell::new(1, 1));
            assert!(MOVES > 0, "<lost>");
            let _ = [Direction::Right; MOVES].into_iter().try_for_each(moves.unwrap());
            Ok(Answer::Solved(COST))
        }
    }

    fn game() -> (AnyPuzzle, Board) {
        let makers = [
            EngineMaker::of::<Scripted<2, 4>>("right", ""),
            EngineMaker::of::<Scripted<2, 5>>("dear", ""),
            EngineMaker::of::<Scripted<1, 4>>("short", ""),
            EngineMaker::of::<Scripted<0, 4>>("panics", ""),
        ];
        let mut extras = Extras::new("");
        let sketch = Arc::new(|board: &Board| board.typed::<CrateBoard>().sketch().clone());
        extras.drawing = Some(Drawing { format: CrateBoard::FORMAT, sketch });
        let game = AnyPuzzle::new(
            "crate",
            CrateChucking::default().with_repeat(true),
            Variant::default(),
            &makers,
            extras,
        );
        let board = game.rules.read(Input::text("2 4\nS..E\n...B\n")).next().unwrap().unwrap().board;
        (game, board)
    }

    #[test]
    fn a_faulty_engine_is_a_finding_and_what_it_did_is_still_drawn() {
        let (game, board) = game();
        let scene = |name| {
            let racers = ["right", name].map(|name| game.engine(name).unwrap());
            Scene::of_searches(&game, &board, &racers, &SearchLimits::unbounded(VectorLevel::Portable))
                .unwrap()
        };
        assert!(!scene("right").has_finding());
        let faults = [
            ("dear", "dear has a wrong path: it costs 4"),
            ("dear", "The engines disagree"),
            ("short", "ends short of the goal"),
            ("panics", "&lt;lost&gt;"),
        ];
        for (name, remark) in faults {
            let scene = scene(name);
            assert!(scene.has_finding() && svg::picture(&scene).contains(remark), "{name}");
            assert_eq!(scene.attempts[1].explored, [Cell::new(1, 1)]);
        }
    }

    #[test]
    fn plain_text_is_the_board_alone_or_says_that_there_is_no_drawing() {
        let (mut game, board) = game();
        assert_eq!(terminal::plain(&game, &board, &game.engines[0]).unwrap(), "S → → E\n. . . B\n");
        game.extras.drawing = None;
        let error = terminal::plain(&game, &board, &game.engines[0]).unwrap_err();
        assert_eq!(error.to_string(), "the puzzle `crate` has no drawing, which a picture needs");
    }
}
