//! Turns the faults of one culprit and kind into a finding: a small board, a file and a command.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use gridrace_harness::{
    Board, BoardCheck, BoardFile, BoardFormat, Case, CrossCheck, ExternalEngine, Fault, FaultKind, Finding,
    FindingLog, Usage, Workload,
};
use gridrace_system::{Context, counted, shell};
use itertools::chain;

use crate::{Evidence, Progress, Witnesses, shrink};

/// For each finding of `check` and `bench`.
const SHRINKING_TIME: Duration = Duration::from_secs(20);
/// For finding another rule that fits.
const HINT_TIME: Duration = Duration::from_secs(20);
/// The command that continues the shrinking gives it this many times as long.
const MORE_TIME: u32 = 30;
/// A board with more text than this is saved and not printed.
const LONGEST_PRINTED: usize = 2000;

/// Writes the boards that are left, and gives the file if there is one.
type Save<'a> = dyn Fn(&[Board]) -> Result<Option<String>> + 'a;

/// All faults of one culprit and kind, on one puzzle and variant.
pub struct FaultGroup<'a> {
    workload: &'a Workload,
    checker: CrossCheck,
    first: Evidence,
    witnesses: Witnesses,
    pub boards: u64,
}

impl<'a> FaultGroup<'a> {
    pub fn new(workload: &'a Workload, checker: &CrossCheck, first: Evidence) -> Self {
        Self { workload, checker: checker.fresh(|_| true), first, witnesses: Witnesses::default(), boards: 1 }
    }

    pub fn includes(&self, format: &BoardFormat, fault: &Fault) -> bool {
        self.first.fault.is_like(fault) && self.is_under(format)
    }

    /// Takes note of what the culprit said of `case`, whether that was right or wrong.
    pub(crate) fn observe(&mut self, format: &BoardFormat, case: &Case, check: &BoardCheck) {
        let Fault { culprit, kind, .. } = &self.first.fault;
        if [FaultKind::WrongAnswer, FaultKind::WrongPath].contains(kind) {
            self.witnesses.add(format, culprit, case, check);
        }
    }

    pub(crate) fn is_under(&self, format: &BoardFormat) -> bool {
        self.workload.format().title() == format.title()
    }

    /// The engine that is at fault, if it is one.
    pub fn engine(&self) -> Option<&str> {
        self.first.fault.culprit.engine()
    }

    pub(crate) fn shrink_and_report(self, log: &mut FindingLog<'_>) {
        let save = |boards: &[Board]| log.save(self.workload.format(), boards, Usage::File);
        let Ok(mut finding) = self.shrink(log.cx, SHRINKING_TIME, &|all| Ok(save(all))) else { return };
        let original = save(std::slice::from_ref(&self.first.case.board));
        finding.original_file = original.filter(|file| Some(file) != finding.file.as_ref());
        log.findings.push(finding);
    }

    /// What is saved while the run goes on, in case it never gets to the shrinking.
    pub(crate) fn unshrunk(&self, cx: &Context) -> Finding {
        let command =
            cx.command(&["check"], chain(self.workload.arguments(), self.flags(false, Vec::new())).collect());
        Finding {
            boards: self.boards,
            answers: self.first.answers.clone(),
            shrinking: Some("the run was cut short first; the command above shrinks it".to_owned()),
            ..Finding::in_workload(self.workload, &self.first.fault, command)
        }
    }

    /// Shrinks for up to `time`.
    pub fn shrink(&self, cx: &Context, time: Duration, save: &Save<'_>) -> Result<Finding> {
        let (evidence, progress) = shrink(cx, &self.checker, &self.first, time);
        let (boards, needs_earlier) = (evidence.boards(), !evidence.earlier.is_empty());
        let (text, file) = (self.workload.format().readable(&boards), save(&boards)?);
        let is_piped = self.workload.file().is_some_and(BoardFile::is_pipe);
        let is_in_file = matches!(progress, Progress::Finished | Progress::CutShort(_));
        let command = match file.as_ref().filter(|_| is_in_file || is_piped) {
            Some(file) => {
                let flag = if self.checker.plan.audit { "--audit" } else { "--prove" }.to_owned();
                let flag =
                    self.checker.puzzle.engines.rules.is_provable(&evidence.case.board).then_some(flag);
                cx.command(&["check", file], self.arguments(needs_earlier, flag.into_iter().collect()))
            }
            None => cx.own_command(),
        };
        let mut finding = Finding::in_workload(self.workload, &evidence.fault, command);
        if needs_earlier {
            let earlier = counted(evidence.earlier.len(), "earlier board");
            finding.message +=
                &format!(" (only after {earlier}, so it keeps something from one to the next)");
        }
        let unfinished =
            file.as_ref().filter(|_| matches!(progress, Progress::CutShort(_) | Progress::TooSlow));
        let shrink_command = unfinished.map(|file| self.shrink_command(cx, file, time, needs_earlier));
        let (boards, board) = (self.boards, (text.len() <= LONGEST_PRINTED).then_some(text));
        let why = if cx.is_interrupted() { "it was interrupted".to_owned() } else { progress.to_string() };
        let (answers, shrinking) =
            (evidence.answers, (!matches!(progress, Progress::Finished | Progress::Needless)).then_some(why));
        let (culprit, format) = (&self.first.fault.culprit, self.workload.format());
        let hint = self.witnesses.rule_that_fits(&cx.within(time.min(HINT_TIME)), format, culprit);
        Ok(Finding { boards, board, hint, answers, shrinking, shrink_command, file, ..finding })
    }

    /// The command that goes on from `file`. `check` shrinks what it finds too, and serves where `shrink` cannot.
    fn shrink_command(&self, cx: &Context, file: &str, time: Duration, needs_earlier: bool) -> String {
        if self.engine().is_none() || self.first.fault.kind == FaultKind::FailedAudit {
            return cx.command(&["check", file], self.arguments(needs_earlier, vec!["--audit".to_owned()]));
        }
        let name = Path::new(file).file_name().unwrap_or_default().display();
        let out = shell::path_argument(Path::new(file).with_file_name(format!("shrunk-{name}")));
        let seconds = (time.max(SHRINKING_TIME) * MORE_TIME).as_secs().to_string();
        let flags = ["--seconds".to_owned(), seconds, "--out".to_owned(), out];
        cx.command(&["shrink", file], self.arguments(needs_earlier, flags.into()))
    }

    /// The flags with which the saved boards show the fault again, with `more` among them.
    fn arguments(&self, needs_earlier: bool, more: Vec<String>) -> Vec<String> {
        self.checker.puzzle.format.arguments_for_saved_file(self.flags(needs_earlier, more))
    }

    /// Those of them that do not choose the puzzle.
    fn flags(&self, needs_earlier: bool, more: Vec<String>) -> Vec<String> {
        let CrossCheck { external, plan, .. } = &self.checker;
        let timeout = plan.limits.budget.timeout.filter(|_| self.first.fault.kind == FaultKind::TimeLimit);
        let flags = [
            ("--engine", self.engine().map(str::to_owned)),
            ("--simd", Some(plan.limits.vector_level.to_string())),
            ("--timeout", timeout.map(|timeout| timeout.as_secs_f64().to_string())),
            // Each thread has its own instance, and only one must see all the boards.
            ("--threads", needs_earlier.then(|| "1".to_owned())),
        ];
        let flags = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten();
        let external = external.iter().filter(|own| self.engine().is_none_or(|name| name == &*own.name));
        let external = external.flat_map(ExternalEngine::arguments);
        chain!(flags, more, external).collect()
    }
}
