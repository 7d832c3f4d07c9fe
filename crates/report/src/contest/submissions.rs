//! What `stress --submissions` says at the end.

use gridrace_contest::{Problem, Role, Submission, SubmissionsReport, Trial, boards_in, fault_name};
use gridrace_harness::{FaultKind, JudgedRun, Task, Verdict, trusted_reference};
use gridrace_system::{counted, elapsed, printable};
use itertools::{Itertools, chain};
use serde_json::json;

use crate::{Table, paint};

pub struct SubmissionsView<'a> {
    pub report: &'a SubmissionsReport,
    pub task: &'a Task,
    /// The command that runs a submission on one file again, under the time limit that it had.
    pub rerun: &'a dyn Fn(&Submission, &Trial, &str) -> String,
}

impl SubmissionsView<'_> {
    /// The last line is `verdict`.
    pub fn text(&self, verdict: &Verdict) -> String {
        let SubmissionsReport { rows, derived_limit, .. } = self.report;
        let mut table = Table::new(["submission", "result", "how"]);
        for row @ (submission, trial) in rows {
            table.add([submission.name.clone(), self.result(row).to_owned(), how(trial)]);
        }
        let limit = derived_limit.map(|(slowest, limit)| {
            let (slowest, limit) = (elapsed(slowest), elapsed(limit));
            format!("The problem has no `time-limit`. The slowest accepted run took {slowest}, so the others had {limit}.")
        });
        let reference =
            self.task.answers.reference().map(|reference| printable(&trusted_reference(reference)));
        let failures = rows.iter().filter_map(|(submission, trial)| {
            Some(self.failure(&submission.name, submission, trial, trial.failure()?))
        });
        let others =
            rows.iter().filter_map(|(submission, trial)| Some((trial.other_failure()?, submission, trial)));
        let others = others
            .unique_by(|own| fault_name(own.0))
            .map(|(run, submission, trial)| self.failure(&fault_name(run), submission, trial, run));
        let doubt = "A trusted program fails on an input that the problem file allows. If the statement \
            rules that input out, the fault is in the file or the validator. Mend that first, as the other \
            failures may be on such inputs too.";
        let has_trusted_failed = |row: &(Submission, Trial)| {
            row.1.other_failure().is_some() || row.0.role == Role::Accepted && row.1.failure().is_some()
        };
        let doubt = rows.iter().any(has_trusted_failed).then(|| doubt.to_owned());
        let last = verdict.last_line().map(|line| paint(verdict.ruling(), &printable(&line)));
        super::stress::paragraphs(
            chain!(failures, others, doubt, reference, limit, [table.text()], last).collect(),
        )
    }

    pub fn json(&self, verdict: &Verdict) -> String {
        let row = |row @ (submission, trial): &(Submission, Trial)| {
            let run = |run: &JudgedRun| {
                let command = run.path.as_ref().map(|path| (self.rerun)(submission, trial, path));
                let culprit = run.rejection.as_ref().map(|rejection| rejection.culprit.to_string());
                let kind = run.fault().map(|kind| kind.to_string());
                let (message, file) = (run.describe_failure(), &run.path);
                json!({ "culprit": culprit, "kind": kind, "message": message, "file": file, "command": command })
            };
            json!({
                "name": submission.name,
                "result": self.result(row),
                "how": how(trial),
                "passed": trial.report().map_or(0, |report| report.passed.inputs),
                "failure": trial.failure().map(run),
                "other_failure": trial.other_failure().map(run),
            })
        };
        gridrace_system::json(&json!({
            "verdict": verdict.ruling(),
            "puzzle": self.task.format.title(),
            "reference": self.task.answers.reference().map(ToString::to_string),
            "submissions": self.report.rows.iter().map(row).collect_vec(),
        }))
    }

    /// What went wrong in `run`, and how to see it again.
    fn failure(&self, title: &str, submission: &Submission, trial: &Trial, run: &JudgedRun) -> String {
        let what = run.cause().map_or_else(|| run.execution.describe_end(), str::to_owned);
        let guesses = Problem::of(self.task).and_then(|problem| problem.guesses_behind(&run.test.boards()));
        let replay = run.path.as_ref().map(|path| (self.rerun)(submission, trial, path));
        let lines = chain!(replay, guesses.iter().flat_map(|text| text.lines().map(str::to_owned)));
        chain([printable(&format!("{title}: {what}"))], lines.map(|line| format!("  {line}"))).join("\n")
    }

    fn result(&self, row @ (submission, trial): &(Submission, Trial)) -> &'static str {
        match (submission.role == Role::Accepted, trial.failure().map(JudgedRun::fault)) {
            _ if trial.report().is_none() => "not tested",
            (_, None) if trial.report().is_some_and(|report| report.failure.is_some()) => "no verdict",
            (true, None) => "passed",
            (true, Some(_)) if self.report.is_in_doubt(row) => "no verdict",
            (true, Some(Some(FaultKind::WrongAnswer))) => "DISAGREES",
            (true, Some(_)) => "FAILED",
            (false, None) => "not broken",
            (false, Some(_)) => "broken",
        }
    }
}

fn how(trial: &Trial) -> String {
    match trial {
        Trial::NotRun(why) => why.clone(),
        Trial::Tested(report, _) => match (&report.failure, &report.slowest) {
            (Some(run), _) => format!("{} on {}", fault_name(run), boards_in(run)),
            (_, Some(slowest)) => format!(
                "{}, in at most {}",
                counted(report.passed.inputs, "input"),
                elapsed(slowest.execution.cpu_time)
            ),
            _ => "no input had a verdict".to_owned(),
        },
    }
}
