//! `solve`: a drop-in contest solution.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use gridrace_core::{Answer, Outcome, Stop, Tally};

use super::Status;
use super::options::{BudgetOptions, Invocation};
use crate::model::{
    AnyEngine, AnyPuzzle, Batch, BoardFile, Case, Panic, Replayed, SearchLimits, Solver, Worker, batches,
    files_in,
};
use crate::system::pipeline;

/// Enough to make handing a batch over cheap, and few enough that it is still in the cache when solved.
const BATCH_CELLS: usize = 128 << 10;
/// Answers show this soon, and a fast run still writes in few calls.
const LONGEST_DELAY: Duration = Duration::from_millis(50);

/// Print each board's answer, as a judge expects it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridrace solve < boards.in\n  gridrace solve boards.in --engine astar --moves"
)]
pub(super) struct Options {
    /// Files of boards, or folders of them [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The puzzle [default: what a file holds]
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    /// The engine; `auto` is the fastest that accepts the board
    #[arg(long, value_name = "NAME", default_value = AnyPuzzle::AUTO)]
    engine: String,
    /// Follow each answer with the moves of a best path, on the same line
    #[arg(long)]
    moves: bool,
    #[command(flatten)]
    budget: BudgetOptions,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation<'_>) -> Result<Status> {
        let games = invocation.games(self.puzzle.as_deref())?;
        let limits = self.budget.limits(invocation);
        let mut printer =
            Printer { out: BufWriter::new(io::stdout()), moves: self.moves, limits, failures: 0 };
        let solved = files_in(&self.files)?.iter().try_for_each(|file| {
            let game = file.recognize(&games)?;
            solve_file(file, &game, game.engine(&self.engine)?, &mut printer)
        });
        printer.out.flush()?;
        solved.map(|()| Status::finding_if(printer.failures > 0))
    }
}

fn solve_file(file: &BoardFile, game: &AnyPuzzle, racer: &AnyEngine, printer: &mut Printer) -> Result<()> {
    let limits = printer.limits;
    let solve_batch = |worker: &mut Worker<dyn Solver>, batch: Batch| {
        let solve = |case: &Case| worker.run(racer, |solver| solver.answer(&case.board, &limits));
        (batch.cases.iter().map(solve).collect::<Vec<_>>(), batch)
    };
    let (mut speller, mut flushed) = (Worker::default(), Instant::now());
    pipeline::in_order(batches(game, file.cases(game)?, BATCH_CELLS), solve_batch, |(outcomes, batch)| {
        for (outcome, case) in outcomes.into_iter().zip(&batch.cases) {
            printer.print(&Solved { file, game, racer, case }, outcome, &mut speller)?;
        }
        if flushed.elapsed() > LONGEST_DELAY {
            printer.out.flush()?;
            flushed = Instant::now();
        }
        batch.error.map_or(Ok(()), Err)
    })
}

struct Solved<'a> {
    file: &'a BoardFile,
    game: &'a AnyPuzzle,
    racer: &'a AnyEngine,
    case: &'a Case,
}

impl Solved<'_> {
    fn describe(&self, what: impl std::fmt::Display) -> String {
        format!("{}, board {}: {} {what}", self.file.name(), self.case.number, self.racer.name)
    }
}

struct Printer {
    out: BufWriter<io::Stdout>,
    moves: bool,
    limits: SearchLimits,
    failures: u64,
}

impl Printer {
    /// A board with no answer still gets its line, so that the later answers stay in their places.
    fn print(
        &mut self,
        solved: &Solved<'_>,
        outcome: Result<Outcome, Panic>,
        speller: &mut Worker<dyn Solver>,
    ) -> Result<()> {
        let (line, what) = match outcome {
            Ok(Ok(answer)) => {
                self.out.write_all(solved.game.rules.format_answer(answer).as_bytes())?;
                if self.moves && answer != Answer::Unsolvable {
                    self.print_moves(solved, speller)?;
                }
                return Ok(self.out.write_all(b"\n")?);
            }
            Ok(Err(stop @ Stop::Declined(_))) => bail!(solved.describe(stop)),
            Ok(Err(stop)) => (stop.to_string(), format!("ran {stop}")),
            Err(panic) => ("panicked".to_owned(), panic.to_string()),
        };
        eprintln!("{}", solved.describe(what));
        self.failures += 1;
        Ok(writeln!(self.out, "{line}")?)
    }

    /// Solves once more, as the answer comes first on the line and a path may be too long to keep.
    fn print_moves(&mut self, solved: &Solved<'_>, speller: &mut Worker<dyn Solver>) -> Result<()> {
        let mut written = Ok(());
        let mut run = SearchLimits::unbounded(self.limits.vector_level).start(Tally::default());
        let walked = speller.run(solved.racer, |solver| {
            solver.walk(&solved.case.board, &mut run, &mut |step, _| {
                written = write!(self.out, " {step}");
                if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        written?;
        match walked.map_err(|panic| anyhow!(solved.describe(panic)))? {
            (_, Replayed::Faulty(fault)) => bail!(solved.describe(format!("has a wrong path: {fault}"))),
            _ => Ok(()),
        }
    }
}
