//! `solve`: a drop-in contest solution.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Once;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use gridrace_core::{Answer, Guarantee, Outcome, Stop};

use super::options::BudgetOptions;
use crate::experiments::reference::Reference;
use crate::experiments::solve::Solving;
use crate::model::{AUTO, AnyPuzzle, Case, Invocation, LazyInstance, STANDARD_INPUT, files_in};
use crate::records::{Gap, RAISE_BUDGET, Verdict};
use crate::system::output::{print, tell};
use crate::system::panics::Caught;
use crate::system::units::counted;

/// Answers show this soon, and a fast run still writes in few calls.
const LONGEST_DELAY: Duration = Duration::from_millis(50);

/// Print each board's answer, as a judge expects it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gridrace solve < boards.in\n  gridrace solve boards.in --engine astar --moves"
)]
pub(super) struct Options {
    /// Files of boards, or folders of them [default: standard input]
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
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation) -> Result<Verdict> {
        self.budget.verify(invocation)?;
        if let Some(puzzle) = &invocation.problem {
            return self.ask_reference(puzzle, invocation);
        }
        let puzzles = invocation.puzzles(self.puzzle.as_deref())?;
        let limits = self.budget.limits(invocation);
        let mut printer = Printer {
            out: BufWriter::new(io::stdout()),
            moves: self.moves,
            has_panicked: false,
            out_of_budget: 0,
        };
        let note = Once::new();
        let solved = files_in(&self.files)?.iter().try_for_each(|file| {
            let puzzle = invocation.recognize(file, &puzzles)?;
            let engine = &puzzle.engine(&self.engine)?;
            if engine.guarantee != Guarantee::Optimal {
                let (name, guarantee) = (&engine.name, engine.guarantee);
                note.call_once(|| {
                    tell(format!("note: {name} may not find the least cost; its guarantee is {guarantee}"))
                });
            }
            let solving = Solving { file, puzzle: &puzzle, engine, limits };
            let (mut path_finder, mut flushed) = (LazyInstance::default(), Instant::now());
            solving.run(|cases, outcomes| {
                for (case, outcome) in cases.iter().zip(outcomes) {
                    printer.print(&solving, case, outcome, &mut path_finder)?;
                }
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

    fn ask_reference(&self, puzzle: &AnyPuzzle, invocation: &Invocation) -> Result<Verdict> {
        for (flag, _) in
            [("--engine", self.engine != AUTO), ("--moves", self.moves)].iter().filter(|flag| flag.1)
        {
            puzzle.judges(flag)?;
        }
        let reference =
            Reference::of(puzzle, self.budget.limits(invocation).budget.timeout).expect("it is a problem");
        for file in files_in(&self.files)? {
            let cases = file.cases(puzzle)?.collect::<Result<Vec<_>>>()?;
            for input in puzzle.inputs_of_file(file.name(), &cases)? {
                let Some(run) = reference.run(input, &|| false)? else { break };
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
    has_panicked: bool,
    out_of_budget: u64,
}

impl Printer {
    /// A board with no answer still gets its line, so that the later answers stay in their places.
    fn print(
        &mut self,
        solving: &Solving,
        case: &Case,
        outcome: Caught<Outcome>,
        finder: &mut LazyInstance,
    ) -> Result<()> {
        self.has_panicked |= outcome.is_err();
        self.out_of_budget += u64::from(matches!(outcome, Ok(Err(_))));
        let (line, what) = match outcome {
            Ok(Ok(answer)) => {
                self.out.write_all(solving.puzzle.format_answer(answer).as_bytes())?;
                if self.moves && answer != Answer::Unsolvable {
                    solving.visit_moves(case, finder, |step| write!(self.out, " {step}"))?;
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
