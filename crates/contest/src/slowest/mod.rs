//! Finds the input on which a program uses the most CPU time.

mod search;

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use gridrace_core::Size;
use gridrace_core::text::ContestLimits;
use gridrace_gen::Request;
use gridrace_harness::{
    ALL, Gap, OVERTIME, ProcessTimer, Recipe, SearchPlan, Task, ValidSizes, Verdict, ensure_allowed,
};
use gridrace_system::{Context, ProcessLimits, Program, unless_stopped};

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
        let (given, began, cx) = (self.given_boards()?, Instant::now(), &plan.context(cx, self.overtime));
        let size = given.iter().map(|own| format.size(&own.board)).max_by_key(|size| size.area());
        cx.catch_interrupts();
        let Some(size) = unless_stopped(size.map_or_else(|| self.valid_size(cx, contest), Ok))? else {
            return Ok(None);
        };
        let mut timer = ProcessTimer::new(cx, "the program".to_owned(), self.program.clone());
        timer.limits = ProcessLimits { output: timer.limits.output, ..self.limits };
        let mut search = Climb {
            cx,
            plan,
            format,
            contest,
            timer,
            editor,
            began,
            copies: 1,
            record: None,
            early_end: None,
            record_input: Vec::new(),
            typical: None,
            tried: 0,
            progress: plan.progress(cx),
        };
        let finished = unless_stopped(search.run(given, size))?.or(search.early_end);
        // The typical time is of a fuller input than the record's, so it would not compare.
        let typical = search.typical.filter(|_| finished.is_some());
        let so_far =
            search.record.map(|(best, time)| (best, search.record_input, SlowestEnd::Finished(time)));
        let Some((Candidate { source, .. }, boards, end)) = finished.or(so_far) else { return Ok(None) };
        Ok(Some(Slowest { boards, source, end, typical, tried: search.tried }))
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

    fn given_boards(&self) -> Result<Vec<Candidate>> {
        let mut given = Vec::new();
        for file in self.plan.files {
            let cases = file.contest_cases(&self.plan.task.format, "--maximize time")?.into_iter();
            given.extend(cases.map(|case| Candidate { board: case.board, source: file.name().to_owned() }));
        }
        ensure!(self.plan.files.is_empty() || !given.is_empty(), "there is no board to start from");
        Ok(given)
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
