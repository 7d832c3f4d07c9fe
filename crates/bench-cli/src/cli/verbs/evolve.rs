//! `evolve`: a search for the board that hurts most.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use gridrace_contest::{PrintedAnswer, Problem, SlowestSearch};
use gridrace_core::Size;
use gridrace_harness::{
    BoardFile, BoardFormat, DEFAULT_SEED, Evolved, Gap, OVERTIME, SearchPlan, TaskSelection, Verdict,
    files_in,
};
use gridrace_race::EngineGoal;
use gridrace_report::slowest_summary;
use gridrace_system::{Context, tell};

use crate::cli::{BOARDS, BudgetOptions, PROBLEM, ProcessLimitOptions, ProgramOptions, seconds};

const ANSWER: &str = "answer";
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
pub(crate) struct Options {
    /// The puzzle [default: what the file of --from holds]
    #[arg(long, value_name = "NAME", required_unless_present_any = ["from", PROBLEM], help_heading = BOARDS)]
    puzzle: Option<String>,
    /// `answer`, `time` for the CPU time of --program, `expanded:ENGINE`, or `ratio:A/B` for A's expansions over B's
    #[arg(long, value_name = "GOAL", default_value = ANSWER)]
    maximize: String,
    /// Height x width, or one number for a square [default: the puzzle's usual size]
    #[arg(long, value_name = "HxW", conflicts_with = "from", help_heading = BOARDS)]
    size: Option<Size>,
    /// Start from the best board of this file; `-` is standard input [default: the best of the families]
    #[arg(long, value_name = "FILE", help_heading = BOARDS)]
    from: Option<PathBuf>,
    /// Write the board to this file or into this folder, with an `octile` map beside it [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Search for this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10", help_heading = "Search")]
    seconds: Duration,
    /// Try this many edits instead. The same seed then gives the same board, unless the goal is `time`
    #[arg(long, value_name = "N", conflicts_with = "seconds", help_heading = "Search")]
    steps: Option<u64>,
    /// Also accept boards with no solution, which often give the largest ratios
    #[arg(long, help_heading = BOARDS)]
    allow_unsolvable: bool,
    /// The seed of all random choices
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
    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        let (files, is_timing) = (&files_in(cx, self.from.as_slice())?, self.maximize == TIME);
        let task = tasks.one(self.puzzle.as_deref(), files)?;
        ensure!(is_timing || !self.program.is_given(), "a program is run only under --maximize time");
        if is_timing {
            self.budget.refuse("--maximize time runs a program, whose limit is --time-limit")?;
        } else {
            self.limits.refuse("a program is run only under --maximize time")?;
        }
        let program = is_timing.then(|| self.program.program(cx)).transpose();
        let program = program.context("--maximize time needs a program")?;
        let limits = self.budget.limits(tasks)?;
        let (task, out) =
            (&task.with_reference_time(limits.budget.timeout), &self.out_file(cx, &task.format, files)?);
        let Self { size, seconds: time, steps, seed, .. } = self;
        let plan = SearchPlan { task, files, size, time, steps, seed };
        if let Some(program) = &program {
            let limits = self.limits.limits(task, None);
            return write_slowest(cx, SlowestSearch { plan, program, limits, overtime: OVERTIME }, out);
        }
        let (goal, is_answer) = (&self.maximize, self.maximize == ANSWER);
        let conflict = "an unsolvable board has no answer to maximize: drop --allow-unsolvable";
        ensure!(!is_answer || !self.allow_unsolvable, conflict);
        task.answers.build(cx)?;
        let evolved = match Problem::of(task).filter(|_| is_answer) {
            Some(problem) => plan.evolve(cx, &PrintedAnswer(problem, task))?,
            None => plan.evolve(cx, &EngineGoal::new(task, goal, self.allow_unsolvable, limits)?)?,
        };
        let Some((board, evolved)) = evolved else { return Ok(Verdict::default()) };
        tell(match &evolved {
            Evolved::Best { first, last, steps } => format!("{goal} {last}, from {first} in {steps} steps"),
            Evolved::Faulty(fault) => format!("on this board {fault}"),
        });
        task.format.save(cx, out, &[board])?;
        Ok(Verdict::finding_if(matches!(evolved, Evolved::Faulty(_))))
    }

    /// Where the board goes. A file that cannot be written is refused before the search.
    fn out_file(&self, cx: &Context, format: &BoardFormat, starts: &[BoardFile]) -> Result<PathBuf> {
        let mut out = self.out.clone().unwrap_or_else(|| "-".into());
        if out.is_dir() && !cx.is_standard_output(&out) {
            out.push(format!("evolved.{}", format.extension()));
        }
        let has_room = format.maps.is_none() || !cx.is_standard_output(&out);
        ensure!(has_room, "a query and its map are two files: give --out FILE, such as best.map.scen");
        starts.iter().for_each(|file| file.protect_from(&out, format));
        cx.ensure_writable(&out).map(|()| out)
    }
}

fn write_slowest(cx: &Context, search: SlowestSearch<'_>, out: &Path) -> Result<Verdict> {
    let Some(slowest) = search.run(cx)? else {
        let remedy = "raise --seconds, or lower --size";
        return Ok(Gap::essential("the time was up before any board was timed", remedy).into());
    };
    let format = &search.plan.task.format;
    cx.write(out, &format.text(&slowest.boards))?;
    tell(slowest_summary(format, &slowest));
    let (verdict, wrong) = search.verdict(cx, &slowest)?;
    wrong.inspect(|why| tell(format!("on this input the program is wrong: {why}")));
    Ok(verdict)
}
