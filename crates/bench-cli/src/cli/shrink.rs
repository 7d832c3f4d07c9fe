//! `shrink`: makes a failing input that the user already has small.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use itertools::{Itertools, chain};

use super::interface::FILES;
use super::options::{
    BudgetOptions, DEFAULT_SEED, OutsideOptions, ProcessLimitOptions, ProgramOptions, refuse_unused_seed,
    seconds,
};
use super::stress::{out_of_time, shrink_command};
use crate::experiments::check::{CheckPlan, CheckRun};
use crate::experiments::stress::StressTest;
use crate::model::{Board, BoardFile, EngineSelection, Excerpt, Invocation, Source, Workload};
use crate::records::{Gap, Verdict};
use crate::render::{Document, StressView};
use crate::system::{files, interrupt, shell};

/// Shrink an input on which your program or engine fails
#[derive(clap::Args)]
#[command(
    override_usage = "gridrace shrink [OPTIONS] <FILE> --program <CMD>
       gridrace shrink [OPTIONS] <FILE> --external <NAME=CMD>
       gridrace shrink [OPTIONS] <FILE> --engine <NAME>",
    after_help = "Examples:
  gridrace shrink judge.in --out small.in --program solution.cpp
  gridrace shrink judge.in --problem gems.toml --out small.in --program 'python3 solution.py'
  gridrace shrink arena.map.scen --out small.map.scen --external mine=./engine

It exits 2 if nothing fails on the input. A program runs with your rights."
)]
pub(super) struct Options {
    /// The input; `-` is standard input
    #[arg(id = FILES, value_name = "FILE")]
    file: PathBuf,
    /// The puzzle [default: what the file holds]
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    /// The engine that is wrong on it, if that is one of gridrace's or a plug-in
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// Write the shrunk input here, with an `octile` map beside it [default: standard output, where a map and its
    /// queries are only drawn]
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    out: PathBuf,
    /// How long the whole run may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "60")]
    seconds: Duration,
    /// Everything random follows from this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    program: ProgramOptions,
    #[command(flatten)]
    limits: ProcessLimitOptions,
    #[command(flatten)]
    outside: OutsideOptions,
    #[command(flatten)]
    budget: BudgetOptions,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation) -> Result<Verdict> {
        ensure!(!self.file.is_dir(), "{} is a folder: `stress` takes those", self.file.display());
        let has_engine = self.engine.is_some() || self.outside.is_given();
        ensure!(!has_engine || !self.program.is_given(), "give a program or an engine, and not both");
        if has_engine { self.shrink_for_engine(invocation) } else { self.shrink_for_program(invocation) }
    }

    fn shrink_for_engine(self, invocation: &Invocation) -> Result<Verdict> {
        self.limits.refuse("it is for programs, and an engine's limit is --timeout")?;
        refuse_unused_seed(self.seed, true)?;
        let (file, outside) = (BoardFile::new(self.file), self.outside.engines(invocation)?);
        let puzzle = invocation.puzzle_of(self.puzzle.as_deref(), std::slice::from_ref(&file))?;
        let name = file.name().to_owned();
        if self.out.is_file() {
            file.find_other_files(&puzzle);
        }
        files::ensure_writable(&self.out)?;
        let named = chain(self.engine, outside.iter().map(|engine| engine.name.to_string())).collect_vec();
        let workloads = [Workload::new(puzzle.clone(), Source::File(file), Excerpt::default(), None)];
        let plan = CheckPlan { prove: true, ..CheckPlan::new(self.budget.limits(invocation)) };
        let run =
            CheckRun::new(invocation, &workloads, EngineSelection::new(&named).with_outside(&outside), plan)?;
        let deadline = Instant::now() + self.seconds;
        let fault = match run.first_fault(&workloads[0], deadline)? {
            Ok(fault) => fault,
            Err(_) if Instant::now() > deadline => {
                return Ok(Verdict::default().with_gaps([Gap::essential(
                    "the time was up before a fault showed",
                    "raise --seconds",
                )]));
            }
            Err(summary) if interrupt::is_requested() || summary.verdict().advice().is_some() => {
                return Ok(summary.verdict());
            }
            Err(_) => bail!("{} does not fail on {name}", named.join(", ")),
        };
        let save = |boards: &[Board]| {
            if files::is_standard_output(&self.out) {
                return files::write(&self.out, &puzzle.readable_in_order(boards)).map(|()| None);
            }
            puzzle.save(&self.out, boards, None).map(|()| Some(shell::path_argument(&self.out)))
        };
        let finding =
            fault.shrink_to_finding(deadline.saturating_duration_since(Instant::now()), invocation, save)?;
        let verdict = Verdict::new(
            format!("Shrunk {name}"),
            &format!("{} of {}", finding.kind, finding.culprit),
            false,
        )
        .with_gaps(finding.shrinking.clone().map(Gap::incidental));
        files::print_beside(&self.out, &Document::default().findings(&[finding]).verdict(&verdict).text())?;
        Ok(verdict)
    }

    fn shrink_for_program(self, invocation: &Invocation) -> Result<Verdict> {
        self.budget.refuse("it is for engines, and a program's limit is --time-limit")?;
        let files = &[BoardFile::new(self.file)];
        let puzzle = &invocation.puzzle_of(self.puzzle.as_deref(), files)?;
        let (program, limits) = (&self.program.program()?, self.limits.limits());
        files::ensure_writable(&self.out)?;
        let (seed, time, vector_level) = (self.seed, self.seconds, invocation.vector_level);
        let (families, size, shard) = (&[], None, None);
        let stress =
            StressTest { puzzle, program, limits, files, families, size, seed, shard, time, vector_level };
        let mut report = stress.shrink()?;
        let Some(failure) = &mut report.failure else {
            if interrupt::is_requested() || report.not_run > 0 {
                return Ok(Verdict::default().with_gaps([out_of_time()]));
            }
            bail!(
                "`{program}` does not fail on {}, once that is rewritten in the contest's exact format",
                files[0].name()
            );
        };
        files::write(&self.out, &failure.test.input)?;
        failure.path = (!files::is_standard_output(&self.out)).then(|| shell::path_argument(&self.out));
        let verdict = Verdict::finding_if(failure.other_culprit().is_some());
        let arguments =
            puzzle.arguments(self.limits.arguments().chain(["--program".to_owned(), program.to_string()]));
        let rerun = &|path: &str| invocation.command(&["stress", path], arguments.clone());
        let shrink = &|path: &str| shrink_command(invocation, &stress, &self.limits, path);
        files::print_beside(
            &self.out,
            &StressView { report: &report, puzzle, limits, rerun, shrink }.shrunk_text(),
        )?;
        Ok(verdict)
    }
}
