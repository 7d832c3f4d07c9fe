//! `evolve`: a search for the board that hurts most.

use std::io::{self, Write};
use std::path::PathBuf;
use std::slice;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use gridrace_core::Size;
use gridrace_gen::{Evolution, Request, Scored};
use rayon::prelude::*;

use super::Status;
use super::options::{BudgetOptions, DEFAULT_SEED, Invocation, seconds};
use crate::experiments::evolve::Objective;
use crate::model::{AnyPuzzle, Board, MIXED, Recipe, files_in};
use crate::system::{interrupt, progress};

/// The most boards of each family to start from.
const MOST_STARTS: usize = 8;
/// The cells that each family may add to the starts, if it has more than one.
const CELLS_PER_FAMILY: usize = 100_000;

/// Search for the board with the largest answer, or the most work for an engine
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace evolve --puzzle crate --maximize answer --size 12 --seconds 5
  gridrace evolve --puzzle crate --maximize ratio:astar/bidirectional --size 30 --steps 20000
  gridrace evolve --from board.in --maximize expanded:astar > worse.in

The best board goes to standard output and its score to standard error, after Ctrl-C too.")]
pub(super) struct Options {
    /// The puzzle [default: what the file of --from holds]
    #[arg(long, value_name = "NAME", required_unless_present = "from")]
    puzzle: Option<String>,
    /// `answer`, `expanded:ENGINE`, or `ratio:A/B` for A's expansions over B's
    #[arg(long, value_name = "GOAL", default_value = "answer")]
    maximize: String,
    /// Height x width, or one number for a square [default: the contest's largest]
    #[arg(long, value_name = "HxW", conflicts_with = "from")]
    size: Option<Size>,
    /// Start from the best board of this file; `-` is standard input [default: the best of the families]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Search for this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    seconds: Duration,
    /// Try this many edits instead; the result then follows from the seed, on any number of threads
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    steps: Option<u64>,
    /// Keep boards that cannot be solved, which win most ratios
    #[arg(long)]
    allow_unsolvable: bool,
    /// Everything random follows from this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    budget: BudgetOptions,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation<'_>) -> Result<Status> {
        let began = Instant::now();
        let games = invocation.games(self.puzzle.as_deref())?;
        let files = self.from.as_ref().map(|path| files_in(slice::from_ref(path))).transpose()?;
        let game = match &files {
            Some(files) => files[0].recognize(&games)?,
            None => games[0].clone(),
        };
        let editor = game.require(&game.extras.editor, "edits", "evolve")?;
        let limits = self.budget.limits(invocation);
        let objective =
            Objective::new(&game, &self.maximize, self.allow_unsolvable, limits, &interrupt::REQUESTED)?;
        let mut starts = if files.is_none() { self.family_boards(&game)? } else { Vec::new() };
        for file in files.iter().flatten() {
            file.cases(&game)?.try_for_each(|case| case.map(|case| starts.push(case.board)))?;
        }

        interrupt::catch();
        let cells = starts.iter().map(|board| game.rules.size(board).area()).max().unwrap_or(0);
        let evolution = Evolution::new(self.seed, cells).with_interrupt(&interrupt::REQUESTED);
        let evolution = match self.steps {
            Some(steps) => evolution.with_steps(steps),
            None => evolution.with_deadline(began + self.seconds),
        };
        let bar = progress::bar("evolving", Some(self.steps.unwrap_or(self.seconds.as_millis() as u64)));
        let (mut first_score, mut steps_taken) = (None, 0);
        let report = |steps, best: &Scored<Board>| {
            first_score.get_or_insert(best.score);
            steps_taken = steps;
            bar.set_position(if self.steps.is_some() { steps } else { began.elapsed().as_millis() as u64 });
            bar.set_message(format!("best {}", objective.format(best.score)));
        };
        let score = |workers: &mut _, board: &Board| objective.score(workers, board);
        let best = evolution.run(editor.as_ref(), starts, Default::default, score, report);
        drop(bar);

        if let Some((board, fault)) = objective.fault() {
            eprintln!("on this board {fault}");
            return print(&game, board).map(|()| Status::Finding);
        }
        let Some(best) = best else {
            if interrupt::is_requested() {
                return Ok(Status::AllIsWell);
            }
            bail!("no board to start from has a score: {}", objective.refusal());
        };
        let [first, last] =
            [first_score.unwrap_or(best.score), best.score].map(|score| objective.format(score));
        eprintln!("{} {last}, from {first} in {steps_taken} steps", self.maximize);
        print(&game, &best.board).map(|()| Status::AllIsWell)
    }

    /// Some boards of each family that have exactly the size.
    fn family_boards(&self, game: &AnyPuzzle) -> Result<Vec<Board>> {
        let size = self.size.unwrap_or(game.extras.usual_size);
        let request = Request::new(size);
        Recipe::new(game, MIXED, request, self.seed, 1).context("there is no board to start from")?;
        let each = (CELLS_PER_FAMILY / size.area()).clamp(1, MOST_STARTS) as u64;
        let boards = game.extras.families.par_iter().flat_map_iter(|family| {
            (0..each).filter_map(|index| family.generate(&request, self.seed, index).ok())
        });
        Ok(boards.filter(|board| game.rules.size(board) == size).collect())
    }
}

fn print(game: &AnyPuzzle, board: &Board) -> Result<()> {
    Ok(io::stdout().write_all(game.text([board]).as_bytes())?)
}
