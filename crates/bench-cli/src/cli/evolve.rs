//! `evolve`: a search for the board that hurts most.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gridrace_core::Size;

use super::help::BOARDS;
use super::interface::FILES;
use super::options::{BudgetOptions, DEFAULT_SEED, PROBLEM, ProcessLimitOptions, ProgramOptions, seconds};
use crate::experiments::evolve::{BoardSearch, Evolved, OVERTIME, SlowestSearch};
use crate::experiments::stress::judge_once;
use crate::model::{AnyPuzzle, Invocation, files_in};
use crate::records::{Gap, JudgedRun, SlowestEnd, Verdict};
use crate::render::slowest_summary;
use crate::system::files;
use crate::system::output::tell;
use crate::system::process::Ending;

const TIME: &str = "time";

/// Search for the largest answer, or the hardest board for an engine or a program
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace evolve --puzzle crate --maximize answer --size 12 --seconds 5
  gridrace evolve --puzzle crate --maximize ratio:astar/bidirectional --size 30 --steps 20000
  gridrace evolve --from board.in --maximize expanded:astar > worse.in
  gridrace evolve --puzzle octile --maximize ratio:astar/jps --size 24 --out trap.map.scen
  gridrace evolve --problem maze.toml --maximize time --out slow.in --program solution.cpp

The best board is written, and its score goes to standard error, after Ctrl-C too.")]
pub(super) struct Options {
    /// The puzzle [default: what the file of --from holds]
    #[arg(long, value_name = "NAME", required_unless_present_any = [FILES, PROBLEM], help_heading = BOARDS)]
    puzzle: Option<String>,
    /// `answer`, `time` for the CPU time of --program, `expanded:ENGINE`, or `ratio:A/B` for A's expansions over B's
    #[arg(long, value_name = "GOAL", default_value = "answer")]
    maximize: String,
    /// Height x width, or one number for a square [default: the contest's largest]
    #[arg(long, value_name = "HxW", conflicts_with = FILES, help_heading = BOARDS)]
    size: Option<Size>,
    /// Start from the best board of this file; `-` is standard input [default: the best of the families]
    #[arg(id = FILES, long = "from", value_name = "FILE", help_heading = BOARDS)]
    from: Option<PathBuf>,
    /// Write the board to this file or into this folder, with an `octile` map beside it [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Search for this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10", help_heading = "Search")]
    seconds: Duration,
    /// Try this many edits instead; but for `time`, the result then follows from the seed alone
    #[arg(long, value_name = "N", conflicts_with = "seconds", help_heading = "Search")]
    steps: Option<u64>,
    /// Also accept boards with no solution, which often give the largest ratios
    #[arg(long, help_heading = BOARDS)]
    allow_unsolvable: bool,
    /// Everything random follows from this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED, help_heading = "Search")]
    seed: u64,
    #[command(flatten)]
    program: ProgramOptions,
    #[command(flatten)]
    budget: BudgetOptions,
    #[command(flatten)]
    limits: ProcessLimitOptions,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation) -> Result<Verdict> {
        let starts = files_in(self.from.as_slice())?;
        let puzzle = invocation.puzzle_of(self.puzzle.as_deref(), &starts)?;
        let is_timing = self.maximize == TIME;
        ensure!(is_timing || !self.program.is_given(), "a program is run only under --maximize time");
        if is_timing {
            self.budget.refuse("--maximize time runs a program, whose limit is --time-limit")?;
        } else {
            self.limits.refuse("a program is run only under --maximize time")?;
            self.budget.verify(invocation)?;
        }
        let program = is_timing
            .then(|| self.program.program().context("--maximize time needs a program"))
            .transpose()?;
        let mut out = self.out.unwrap_or_else(|| "-".into());
        if out.is_dir() && !files::is_standard_output(&out) {
            out.push(if puzzle.maps.is_some() { "evolved.map.scen" } else { "evolved.in" });
        }
        let has_room = puzzle.maps.is_none() || !files::is_standard_output(&out);
        ensure!(has_room, "a query and its map are two files: give --out FILE, such as best.map.scen");
        starts.iter().filter(|_| out.is_file()).for_each(|file| file.find_other_files(&puzzle));
        files::ensure_writable(&out)?;
        if let Some(program) = &program {
            let Self { size, seconds: time, steps, seed, .. } = self;
            let (puzzle, limits) = (&puzzle, self.limits.limits());
            return write_slowest(
                &SlowestSearch {
                    puzzle,
                    program,
                    limits,
                    files: &starts,
                    size,
                    time,
                    overtime: OVERTIME,
                    steps,
                    seed,
                },
                puzzle,
                invocation,
                &out,
            );
        }
        let search = BoardSearch {
            puzzle: &puzzle,
            goal: &self.maximize,
            allows_unsolvable: self.allow_unsolvable,
            files: &starts,
            size: self.size,
            time: self.seconds,
            steps: self.steps,
            seed: self.seed,
            limits: self.budget.limits(invocation),
        };
        let Some((board, evolved)) = search.run()? else { return Ok(Verdict::default()) };
        match &evolved {
            Evolved::Best { first, last, steps } => {
                tell(format!("{} {last}, from {first} in {steps} steps", self.maximize))
            }
            Evolved::Faulty(fault) => tell(format!("on this board {fault}")),
        }
        puzzle.save(&out, &[board], None)?;
        Ok(Verdict::finding_if(matches!(evolved, Evolved::Faulty(_))))
    }
}

/// Exceeding the time limit is what the search is for, so only another failure is a finding.
fn write_slowest(
    search: &SlowestSearch<'_>,
    puzzle: &Arc<AnyPuzzle>,
    invocation: &Invocation,
    out: &Path,
) -> Result<Verdict> {
    let Some(slowest) = search.run()? else {
        let gap =
            Gap::essential("the time was up before any board was timed", "raise --seconds, or lower --size");
        return Ok(Verdict::default().with_gaps([gap]));
    };
    files::write(out, &puzzle.text(&slowest.boards))?;
    tell(slowest_summary(puzzle, &slowest));
    Ok(match &slowest.end {
        SlowestEnd::Failed(run) => Verdict::finding_if(run.ending != Ending::TimeLimit),
        SlowestEnd::StillRunning(_) => Verdict::default(),
        // The time of a program that does not solve the problem says nothing.
        SlowestEnd::Finished(time) => {
            let SlowestSearch { program, limits, .. } = *search;
            let run = judge_once(
                puzzle,
                program,
                &slowest.boards,
                limits,
                invocation.vector_level,
                OVERTIME + 3 * *time,
            )?;
            let wrong = run.as_ref().and_then(JudgedRun::wrong_answer);
            wrong.iter().for_each(|why| tell(format!("on this input the program is wrong: {why}")));
            let unchecked = run.is_none().then(|| {
                Gap::essential("the time was up before the answer was checked", "give the input to `stress`")
            });
            Verdict::finding_if(wrong.is_some()).with_gaps(unchecked)
        }
    })
}
