//! What a picture shows, whatever it is drawn on.

use anyhow::Result;
use gridrace_core::{GridFormat, Sketch, Tally};

use super::{Attempt, Palette};
use crate::game::{Board, Game, Limits, Racer};

/// A board, with a panel for each engine's attempt at it.
pub(crate) struct Scene {
    pub(super) title: String,
    pub(super) format: GridFormat,
    pub(super) sketch: Sketch,
    pub(super) attempts: Vec<Attempt>,
    pub(super) palette: Palette,
    /// Whether the panels show what was explored, or only the path.
    pub(super) shows_search: bool,
}

impl Scene {
    /// The path that `racer` finds.
    pub(crate) fn of_path(game: &Game, board: &Board, racer: &Racer, limits: &Limits) -> Result<Self> {
        Self::new(game, board, &[racer], limits, false)
    }

    /// What each of `racers` explores, and its path.
    pub(crate) fn of_searches(
        game: &Game,
        board: &Board,
        racers: &[&Racer],
        limits: &Limits,
    ) -> Result<Self> {
        Self::new(game, board, racers, limits, true)
    }

    fn new(
        game: &Game,
        board: &Board,
        racers: &[&Racer],
        limits: &Limits,
        shows_search: bool,
    ) -> Result<Self> {
        let size = game.rules.size(board);
        let observer = || if shows_search { Tally::tracing(size) } else { Tally::default() };
        let drawing = game.require(&game.extras.drawing, "drawing", "a picture")?;
        Ok(Self {
            title: format!("{} {size}", game.title()),
            format: drawing.format,
            sketch: (drawing.sketch)(board),
            attempts: racers
                .iter()
                .map(|racer| Attempt::new(game, board, racer, limits, observer()))
                .collect(),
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
