//! Finds the input on which a program uses the most CPU time.

use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use gridrace_core::Size;
use gridrace_core::text::ContestLimits;
use gridrace_gen::Request;
use gridrace_harness::{
    ALL, BoardFile, Case, Gap, OVERTIME, Recipe, SearchPlan, Task, ValidSizes, Verdict, ensure_allowed,
};
use gridrace_system::{Context, ProcessLimits, Program, unless_stopped};
use itertools::Itertools;

use crate::{Climb, Purpose, Slowest, SlowestEnd, StressRun};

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
        format.require(&format.editor, "edits", "evolve")?;
        let contest = format.require_contest("--maximize time")?.limits;
        self.program.build(cx)?;
        plan.task.answers.build(cx)?;
        let read = |file: &BoardFile| file.contest_cases(format, "--maximize time");
        let given: Vec<Case> = plan.files.iter().map(read).flatten_ok().try_collect()?;
        ensure!(plan.files.is_empty() || !given.is_empty(), "there is no board to start from");
        let cx = &plan.context(cx, self.overtime);
        let mut climb = Climb::new(cx, plan, self.program, self.limits)?;
        cx.catch_interrupts();
        let shapes = if given.is_empty() { self.shapes(cx, contest) } else { Ok(Vec::new()) };
        let Some(shapes) = unless_stopped(shapes)? else { return Ok(None) };
        let size = shapes.first().copied().unwrap_or_else(|| format.largest(&given));
        let is_cut_short = unless_stopped(climb.search_and_compare(given, &shapes, size))?.is_none();
        let mut slowest = climb.finish();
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
        let stress =
            StressRun { cx, task: plan.task, program, limits, purpose: Purpose::AnyFaultOrTimeLimit };
        let Some(run) = unless_stopped(stress.try_boards(&slowest.boards))? else {
            let what = "the time was up before the answer was checked";
            return Ok((Gap::essential(what, "give the input to `stress`").into(), None));
        };
        ensure!(run.other_culprit().is_none(), run.fatal());
        Ok((Verdict::finding_if(run.cause().is_some()), run.cause().map(str::to_owned)))
    }

    /// The size that was asked for, or else the largest that are valid.
    fn shapes(&self, cx: &Context, contest: ContestLimits) -> Result<Vec<Size>> {
        let SearchPlan { task: Task { format, .. }, size, seed, .. } = self.plan;
        size.iter().try_for_each(|&size| ensure_allowed(contest, size))?;
        let shapes = size.map_or_else(
            || ValidSizes::find(cx, format, contest.largest(), seed).map(|own| own.shapes()),
            |size| Ok(vec![size]),
        )?;
        Recipe::new(format, ALL, Request::new(shapes[0]), seed, 1)
            .context("there is no board to start from")?;
        Ok(shapes)
    }
}
