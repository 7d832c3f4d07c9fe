//! `solve`: a drop-in contest solution.

use std::io::{self, BufWriter, Write};
use std::iter::zip;
use std::path::PathBuf;
use std::sync::Once;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use gridrace_contest::Problem;
use gridrace_core::{Answer, Guarantee, Outcome, Stop};
use gridrace_harness::{
    AUTO, Case, Gap, LazyInstance, RAISE_BUDGET, STANDARD_INPUT, Task, TaskSelection, Test, Verdict, files_in,
};
use gridrace_race::Solving;
use gridrace_system::{Caught, Context, counted, print, tell};
use itertools::Itertools;

use crate::cli::{BudgetOptions, QueryOptions};

/// Answers show this soon, and a fast run still writes in few calls.
const LONGEST_DELAY: Duration = Duration::from_millis(50);

/// Print each board's answer, as a judge expects it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridrace solve < boards.in\n  gridrace solve boards.in --engine astar --moves\n  gridrace solve arena.map --from 3,5 --to 40,12"
)]
pub(crate) struct Options {
    /// Files of boards or maps, or folders of them [default: standard input]
    #[arg(value_name = "FILE", default_value = STANDARD_INPUT, hide_default_value = true)]
    files: Vec<PathBuf>,
    /// The puzzle [default: what a file holds]
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    /// The engine, as NAME[:HEURISTIC][:KEY=VALUE]...; `auto` is the fastest that accepts the board
    #[arg(long, value_name = "NAME", default_value = AUTO)]
    engine: String,
    /// Follow each answer with the moves of a best path, on the same line
    #[arg(long)]
    moves: bool,
    #[command(flatten)]
    budget: BudgetOptions,
    #[command(flatten)]
    queries: QueryOptions,
}

impl Options {
    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        let (all, limits) = (tasks.all(self.puzzle.as_deref())?, self.budget.limits(tasks)?);
        if let Some(problem) = Problem::of(&all[0]) {
            return self.ask_reference(cx, problem, &all[0].with_reference_time(limits.budget.timeout));
        }
        let (out, moves, path_finder) = (BufWriter::new(io::stdout()), self.moves, LazyInstance::default());
        let mut printer = Printer { out, moves, path_finder, has_panicked: false, out_of_budget: 0 };
        let note = Once::new();
        let solved = files_in(cx, &self.files)?.into_iter().try_for_each(|file| {
            let puzzle = tasks.recognize(&file, &all)?.require_puzzle("`solve`")?;
            let file = &self.queries.apply(file, &puzzle.format)?;
            let engine = &puzzle.engine(&self.engine)?;
            if engine.guarantee != Guarantee::Optimal {
                let (name, guarantee) = (&engine.name, engine.guarantee);
                note.call_once(|| {
                    tell(format!("note: {name} may not find the least cost; its guarantee is {guarantee}"))
                });
            }
            let solving = Solving { file, puzzle, engine, limits };
            let mut flushed = Instant::now();
            printer.path_finder = LazyInstance::default();
            solving.run(|cases, outcomes| {
                zip(cases, outcomes)
                    .try_for_each(|(case, outcome)| printer.print(&solving, case, outcome))?;
                if flushed.elapsed() > LONGEST_DELAY {
                    printer.out.flush()?;
                    flushed = Instant::now();
                }
                Ok(())
            })
        });
        printer.out.flush()?;
        let unanswered =
            format!("{} ran out of budget on {}", self.engine, counted(printer.out_of_budget, "board"));
        let gap = (printer.out_of_budget > 0).then(|| Gap::essential(unanswered, RAISE_BUDGET));
        solved.map(|()| Verdict::finding_if(printer.has_panicked).with_gaps(gap))
    }

    fn ask_reference(&self, cx: &Context, problem: &Problem, task: &Task) -> Result<Verdict> {
        if self.engine != AUTO || self.moves {
            task.require_puzzle(if self.engine != AUTO { "--engine" } else { "--moves" })?;
        }
        for file in files_in(cx, &self.files)? {
            let file = self.queries.apply(file, &task.format)?;
            let cases: Vec<_> = file.cases(&task.format)?.try_collect()?;
            for input in task.format.inputs_of_file(cx, file.name(), &cases)? {
                let test = Test::new(&task.format, input.to_vec());
                let run = problem.run_reference(cx, &test, task.reference_time)?;
                if run.rejection.is_some() {
                    tell(format!("{}: the reference {}", file.name(), run.describe_failure()));
                    return Ok(Verdict::finding_if(true));
                }
                print(&run.test.answers)?;
            }
        }
        Ok(Verdict::default())
    }
}

struct Printer {
    out: BufWriter<io::Stdout>,
    moves: bool,
    path_finder: LazyInstance,
    has_panicked: bool,
    out_of_budget: u64,
}

impl Printer {
    /// A board with no answer still gets its line, so that the later answers stay in their places.
    fn print(&mut self, solving: &Solving, case: &Case, outcome: Caught<Outcome>) -> Result<()> {
        self.has_panicked |= outcome.is_err();
        self.out_of_budget += u64::from(matches!(outcome, Ok(Err(_))));
        let (line, what) = match outcome {
            Ok(Ok(answer)) => {
                self.out.write_all(solving.puzzle.format_answer(answer).as_bytes())?;
                if self.moves && answer != Answer::Unsolvable {
                    solving.write_moves(case, &mut self.path_finder, &mut self.out)?;
                }
                return Ok(self.out.write_all(b"\n")?);
            }
            Ok(Err(stop @ Stop::Declined(_))) => bail!(solving.describe(case, stop)),
            Ok(Err(stop)) => (stop.to_string(), format!("ran {stop}")),
            Err(panic) => ("panicked".to_owned(), panic.to_string()),
        };
        tell(solving.describe(case, what));
        Ok(writeln!(self.out, "{line}")?)
    }
}
