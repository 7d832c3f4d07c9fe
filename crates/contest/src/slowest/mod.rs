//! Finds the input on which a program uses the most CPU time.

mod search;

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use gridrace_core::Size;
use gridrace_core::text::ContestLimits;
use gridrace_gen::Request;
use gridrace_harness::{
    ALL, BoardFile, Case, Gap, OVERTIME, ProcessTimer, Recipe, SearchPlan, Task, ValidSizes, Verdict,
    ensure_allowed,
};
use gridrace_system::{Context, ProcessLimits, Program, unless_stopped};
use itertools::Itertools;

use crate::StressRun;

pub use self::search::*;

#[derive(Clone, Copy)]
pub struct SlowestSearch<'a> {
    pub plan: SearchPlan<'a>,
    pub program: &'a Program,
    pub limits: ProcessLimits,
    /// What is under way when the plan's time is up may take this much longer.
    pub overtime: Duration,
}

impl SlowestSearch<'_> {
    /// `None` means that it had to stop before any board had a time.
    pub fn run(&self, cx: &Context) -> Result<Option<Slowest>> {
        let (plan, format) = (self.plan, &self.plan.task.format);
        let editor = format.require(&format.editor, "edits", "evolve")?.as_ref();
        let contest = format.require_contest("--maximize time")?.limits;
        self.program.build(cx)?;
        plan.task.answers.build(cx)?;
        let read = |file: &BoardFile| file.contest_cases(format, "--maximize time");
        let given: Vec<Case> = plan.files.iter().map(read).flatten_ok().try_collect()?;
        ensure!(plan.files.is_empty() || !given.is_empty(), "there is no board to start from");
        let (began, cx) = (Instant::now(), &plan.context(cx, self.overtime));
        let size = given.iter().map(|own| format.size(&own.board)).max_by_key(|size| size.area());
        cx.catch_interrupts();
        let Some(size) = unless_stopped(size.map_or_else(|| self.valid_size(cx, contest), Ok))? else {
            return Ok(None);
        };
        let mut timer = ProcessTimer::new(cx, "the program".to_owned(), self.program.clone());
        timer.limits = ProcessLimits { output: timer.limits.output, ..self.limits };
        let end = SlowestEnd::Finished(Duration::ZERO);
        let slowest = Slowest { boards: Vec::new(), source: String::new(), end, typical: None, tried: 0 };
        let (copies, record, progress) = (1, None, plan.progress(cx));
        let mut search =
            Climb { cx, plan, format, contest, timer, editor, began, copies, record, slowest, progress };
        let (is_cut_short, mut slowest) =
            (unless_stopped(search.run(given, size))?.is_none(), search.slowest);
        // The typical time is of a fuller input than the record's, so it would not compare.
        slowest.typical.take_if(|_| is_cut_short && matches!(slowest.end, SlowestEnd::Finished(_)));
        Ok(Some(slowest).filter(|slowest| !slowest.boards.is_empty()))
    }

    /// Exceeding the time limit is what the search is for, so only another failure is a finding. The time of a program
    /// that does not solve the problem says nothing, so its answer is checked. With it comes how that is wrong.
    pub fn verdict(&self, cx: &Context, slowest: &Slowest) -> Result<(Verdict, Option<String>)> {
        let SlowestEnd::Finished(time) = slowest.end else {
            return Ok((Verdict::finding_if(matches!(slowest.end, SlowestEnd::Failed(_))), None));
        };
        let (cx, Self { plan, program, limits, .. }) = (&cx.within(OVERTIME + 3 * time), *self);
        let stress = StressRun { cx, task: plan.task, program, limits, stops_at_time_limit: true };
        let Some(run) = unless_stopped(stress.try_boards(&slowest.boards))? else {
            let what = "the time was up before the answer was checked";
            return Ok((Gap::essential(what, "give the input to `stress`").into(), None));
        };
        ensure!(run.other_culprit().is_none(), run.fatal());
        Ok((Verdict::finding_if(run.cause().is_some()), run.cause().map(str::to_owned)))
    }

    /// The size that was asked for, or else the largest that a problem's validator lets through.
    fn valid_size(&self, cx: &Context, contest: ContestLimits) -> Result<Size> {
        let SearchPlan { task: Task { format, .. }, size: asked, seed, .. } = self.plan;
        let size = asked.unwrap_or(contest.largest());
        ensure_allowed(contest, size)?;
        Recipe::new(format, ALL, Request::new(size), seed, 1).context("there is no board to start from")?;
        let may_be_invalid = asked.is_none() && format.validator().is_some();
        if may_be_invalid { ValidSizes::usual(cx, format, seed) } else { Ok(size) }
    }
}
