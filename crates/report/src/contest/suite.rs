//! What `suite` says at the end: each solution against each test, and what the setter should know.

use std::path::Path;
use std::time::Duration;

use gridrace_contest::{Package, PackageTest, Role, Solution, StatementBody, TestRun, TimeLimit};
use gridrace_harness::{FaultKind, Verdict, trusted_reference};
use gridrace_system::{counted, elapsed, printable};
use itertools::{Itertools, chain};

use crate::{Document, Table};

/// The reference alone gets no matrix. The last line is `verdict`.
pub fn suite_summary(package: &Package, folder: &Path, verdict: &Verdict) -> String {
    let (view, mut document) = (SuiteView { package, limit: package.time_limit.time }, Document::default());
    if package.has_solutions_to_show() {
        let key = "CPU seconds. AC is accepted, WA a wrong answer, RTE a crash, and TLE, MLE and OLE the limits on time, \
                   memory and output. A dash means that the test was skipped, or stopped early.";
        document.table(view.matrix()).notes([key.to_owned()]).table(view.verdicts());
    }
    document.notes(package.solutions.iter().flat_map(|solution| view.remarks(solution)));
    document.notes(package.faults.iter().map(|fault| printable(fault) + "."));
    document.paragraph(view.time_limit()).notes(view.cautions(folder)).verdict(verdict).text()
}

#[derive(Clone, Copy)]
struct SuiteView<'a> {
    package: &'a Package,
    limit: Duration,
}

impl SuiteView<'_> {
    fn matrix(&self) -> Table {
        let Package { tests, solutions, .. } = self.package;
        let mut table = Table::with_numbers(&["test"], solutions.iter().map(Solution::short_name));
        for (index, PackageTest { stem, .. }) in tests.iter().enumerate() {
            let cell = |own: &Solution| own.runs[index].as_ref().map_or("-".to_owned(), |run| self.cell(run));
            table.add(chain([stem.trim_start_matches("data/").to_owned()], solutions.iter().map(cell)));
        }
        let counts = solutions.iter().map(|solution| counted(solution.failures(self.limit).count(), "test"));
        table.add(["broken by".to_owned()].into_iter().chain(counts));
        table
    }

    fn cell(&self, run: &TestRun) -> String {
        let verdict = match run.verdict(self.limit) {
            None => "AC",
            Some(FaultKind::TimeLimit) => "TLE",
            Some(FaultKind::MemoryLimit) => "MLE",
            Some(FaultKind::OutputLimit) => "OLE",
            Some(FaultKind::Crash) => "RTE",
            Some(_) => "WA",
        };
        format!("{verdict} {}{:.2}", if run.was_stopped() { ">" } else { "" }, run.time.as_secs_f64())
    }

    fn verdicts(&self) -> Table {
        let mut table = Table::new(["program", "given as", "verdict", "test"]);
        for solution in &self.package.solutions {
            let (verdict, test) = self.verdict(solution);
            let test = test.map_or("", |test| &self.package.tests[test].stem);
            table.add([solution.short_name(), &solution.role.to_string(), &verdict, test]);
        }
        table
    }

    /// With the index of the test that shows it.
    fn verdict(&self, solution: &Solution) -> (String, Option<usize>) {
        let Some((slowest, time)) = solution.slowest() else {
            let verdict = if solution.does_not_compile() { "DOES NOT COMPILE" } else { "not run" };
            return (verdict.to_owned(), None);
        };
        let is_misfiled = solution.misfiled_for(self.limit, self.package.format).is_some();
        let is_finding = solution.is_finding(self.limit);
        let (verdict, test) = match (solution.role, solution.failures(self.limit).next()) {
            _ if solution.fails_every_test(self.limit) => return ("NOT RUNNING".to_owned(), None),
            (_, Some((test, kind))) if is_misfiled => (format!("MISFILED: {kind}"), test),
            (Role::Accepted, None) => (format!("passed, slowest {}", elapsed(time)), slowest),
            (Role::Accepted, Some((test, kind))) => (format!("FAILED: {kind}"), test),
            (Role::Wrong, None) => return ("SURVIVED".to_owned(), None),
            (Role::Wrong, Some((test, kind))) => (kind.to_string(), test),
            (Role::Slow, _) if is_finding => (format!("SURVIVED in {}", elapsed(time)), slowest),
            (Role::Slow, _) => (FaultKind::TimeLimit.to_string(), slowest),
        };
        (verdict, Some(test))
    }

    fn remarks(&self, solution: &Solution) -> Vec<String> {
        let (Self { package, limit }, name, mut remarks) = (*self, &solution.name, Vec::new());
        if let Err(why) = &solution.program {
            let why = why.to_string();
            // Both `error` and `SyntaxError` end so.
            let error =
                why.lines().find(|line| line.contains("rror")).or(why.lines().last()).unwrap_or_default();
            let is_rejected = solution.does_not_compile();
            let what = if is_rejected { "does not compile as it lies in the package" } else { "was not run" };
            return vec![printable(&format!("`{name}` {what}: {}.", error.trim_end_matches(':')))];
        }
        if let Some(folder) = solution.misfiled_for(limit, package.format) {
            remarks
                .push(format!("A judge will refuse `{name}` where it is: move it to submissions/{folder}."));
        }
        if solution.role == Role::Accepted && solution.is_finding(limit) && !solution.files.is_empty() {
            remarks.push(format!(
                "`{name}` was run as a judge runs it: away from your other files, without ONLINE_JUDGE, under a limit on \
                 address space, and if it is Python, by PyPy."
            ));
        }
        if let Some(run) = solution.runs.iter().flatten().next().filter(|_| solution.fails_every_test(limit))
        {
            let how = [run.verdict(limit).iter().join(""), run.end.clone()].iter().dedup().join(", with ");
            return vec![format!("`{name}` is not running: it fails every test and sample ({how}).")];
        }
        if let Ok((only, _)) = solution.failures(limit).exactly_one() {
            remarks.push(format!("Only {} breaks `{name}`.", package.tests[only].stem));
        }
        if let Some((_, time)) =
            solution.slowest().filter(|&(_, time)| time < package.time_limit.safely_slow())
            && solution.is_slow(limit)
            && !solution.is_finding(limit)
        {
            let [time, needed] = [time, package.time_limit.safely_slow()].map(elapsed);
            let evidence = format!("It takes {time}, and the format asks for {needed}.");
            remarks.push(format!("Warning: `{name}` is too close to the time limit. {evidence}"));
        }
        if solution.folder(limit, package.format).is_none() {
            let why = if solution.files.is_empty() {
                "only a source file with no arguments goes there, unless you edited its copy"
            } else {
                "its result does not match the flag that it was given with"
            };
            let earlier = if solution.earlier_copy.is_empty() { "" } else { " Its earlier copy stays." };
            remarks.push(format!("`{name}` is not in submissions/: {why}.{earlier}"));
        }
        remarks
    }

    fn time_limit(&self) -> String {
        let TimeLimit { time, is_given, slowest_accepted, margins } = self.package.time_limit;
        let (seconds, margin) = (time.as_secs_f64(), margins.accepted);
        let warning = format!("Warning: the time limit of {seconds} s is");
        let run = format!("the slowest accepted run, {}", elapsed(slowest_accepted.unwrap_or_default()));
        match slowest_accepted.map(|slowest| slowest.mul_f64(margin) > time) {
            Some(true) => format!("{warning} too close to {run}. The format asks for {margin} times that."),
            _ if is_given => format!("The time limit is {seconds} s, as given."),
            Some(false) => {
                format!("The time limit is {seconds} s: {margin} times {run}, rounded up to whole seconds.")
            }
            None => format!("{warning} a guess, as no accepted solution passed."),
        }
    }

    fn cautions(&self, folder: &Path) -> impl Iterator<Item = String> {
        let (Package { task, statement, .. }, path) =
            (self.package, std::path::absolute(folder).unwrap_or_default());
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let is_plain = name.iter().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        let is_missing = matches!(statement.body, StatementBody::Missing(_));
        chain!(
            task.answers.reference().map(|reference| trusted_reference(reference)),
            is_missing.then(|| "The problem file names no `statement`.".to_owned()),
            (!is_plain).then(|| "A judge wants the folder's name in lower-case letters and digits.".into()),
            [format!("For DOMjudge, upload {}.", folder.join(self.package.archive_name()).display())],
        )
    }
}
