//! `shrink`: makes a failing input that the user already has small.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use gridrace_contest::{StressTest, out_of_time};
use gridrace_harness::{
    Board, BoardFile, CheckPlan, DEFAULT_SEED, EngineSelection, Excerpt, Gap, Source, TaskSelection, Verdict,
    Workload,
};
use gridrace_race::CheckRun;
use gridrace_report::Document;
use gridrace_system::{Context, shell};
use itertools::{Itertools, chain};

use crate::cli::{
    BudgetOptions, ExternalOptions, ProcessLimitOptions, ProgramOptions, refuse_unused_seed, seconds,
    stress_view,
};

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
pub(crate) struct Options {
    /// The input; `-` is standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The puzzle [default: what the file holds]
    #[arg(long, value_name = "NAME")]
    puzzle: Option<String>,
    /// The engine that is wrong on it, if that is one of gridrace's or a plug-in
    #[arg(long, value_name = "NAME")]
    engine: Option<String>,
    /// Write the shrunk input here, with an `octile` map beside it [default: standard output, which shows a map only
    /// as a picture]
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    out: PathBuf,
    /// How long the whole run may take
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "60")]
    seconds: Duration,
    /// The seed of all random choices
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    program: ProgramOptions,
    #[command(flatten)]
    limits: ProcessLimitOptions,
    #[command(flatten)]
    external: ExternalOptions,
    #[command(flatten)]
    budget: BudgetOptions,
}

impl Options {
    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        ensure!(!self.file.is_dir(), "{} is a folder: `stress` takes those", self.file.display());
        let has_engine = self.engine.is_some() || self.external.is_given();
        ensure!(!has_engine || !self.program.is_given(), "give a program or an engine, and not both");
        if has_engine { self.shrink_for_engine(cx, tasks) } else { self.shrink_for_program(cx, tasks) }
    }

    fn shrink_for_engine(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        self.limits.refuse("it is for programs, and an engine's limit is --timeout")?;
        refuse_unused_seed(self.seed, true)?;
        let (file, external) = (BoardFile::new(cx, self.file), self.external.engines(cx, tasks)?);
        let task = tasks.one(self.puzzle.as_deref(), std::slice::from_ref(&file))?;
        let name = file.name().to_owned();
        file.protect_from(&self.out, &task.format);
        cx.ensure_writable(&self.out)?;
        let named = chain(self.engine, external.iter().map(|engine| engine.name.to_string())).collect_vec();
        let workloads = [Workload::new(&task, Source::File(file), Excerpt::default(), None)];
        let plan = CheckPlan { prove: true, ..CheckPlan::new(self.budget.limits(tasks)?) };
        let engines = EngineSelection { named: &named, external: &external, defaults_to_usual: false };
        let in_time = &cx.within(self.seconds);
        let fault = match CheckRun::new(in_time, &workloads, engines, plan)?.first_fault(&workloads[0])? {
            Ok(fault) => fault,
            Err(_) if in_time.time_left().is_zero() => {
                return Ok(Gap::essential("the time was up before a fault showed", "raise --seconds").into());
            }
            Err(summary) if cx.is_interrupted() || summary.verdict().advice().is_some() => {
                return Ok(summary.verdict());
            }
            Err(_) => bail!("{} does not fail on {name}", named.join(", ")),
        };
        let save = |boards: &[Board]| {
            if cx.is_standard_output(&self.out) {
                return cx.write(&self.out, &task.format.readable(boards)).map(|()| None);
            }
            task.format.save(cx, &self.out, boards).map(|()| Some(shell::path_argument(&self.out)))
        };
        let finding = fault.shrink(cx, in_time.time_left(), &save)?;
        let outcome = format!("{} of {}", finding.kind, finding.culprit);
        let unfinished = finding.shrinking.clone().map(Gap::incidental);
        let verdict = Verdict::new(format!("Shrunk {name}"), &outcome, false).with_gaps(unfinished);
        cx.print_beside(&self.out, &Document::default().findings(&[finding]).verdict(&verdict).text())?;
        Ok(verdict)
    }

    fn shrink_for_program(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        self.budget.refuse("it is for engines, and a program's limit is --time-limit")?;
        let files = &[BoardFile::new(cx, self.file)];
        let task = &tasks.one(self.puzzle.as_deref(), files)?;
        let (program, limits) = (&self.program.program(cx)?, self.limits.limits(task, None));
        cx.ensure_writable(&self.out)?;
        let stress = StressTest::new(task, program, limits, files, self.seed, self.seconds);
        let mut report = stress.shrink(cx)?;
        let Some(failure) = &mut report.failure else {
            if cx.is_interrupted() || report.not_run > 0 {
                return Ok(out_of_time().into());
            }
            let name = files[0].name();
            bail!(
                "`{program}` does not fail on {name}, once that is rewritten in the contest's exact format"
            );
        };
        cx.write(&self.out, failure.test.input())?;
        failure.path = (!cx.is_standard_output(&self.out)).then(|| shell::path_argument(&self.out));
        let verdict = Verdict::finding_if(failure.other_culprit().is_some());
        let view = stress_view(cx, &stress, &report, &self.limits, self.limits.arguments().collect());
        cx.print_beside(&self.out, &view.shrunk_text()).map(|()| verdict)
    }
}
