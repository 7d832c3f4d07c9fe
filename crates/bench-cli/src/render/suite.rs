//! What `suite` says at the end: each solution against each test, and what the setter should know.

use std::path::Path;
use std::time::Duration;

use itertools::{Itertools, chain};

use super::document::Document;
use super::package::archive_name;
use super::table::Table;
use crate::records::package::{Package, PackageTest, Role, Solution, StatementBody, TestRun, TimeLimit};
use crate::records::{FaultKind, Gap, Verdict, count_findings, trusted_reference};
use crate::system::output::printable;
use crate::system::units::{counted, elapsed};

/// The text, and the verdict that is its last line. The reference alone gets no matrix.
pub(crate) fn suite_summary(package: &Package, folder: &Path, allows_partial: bool) -> (String, Verdict) {
    let (view, mut document) = (SuiteView { package, limit: package.time_limit.time }, Document::default());
    let is_finding = |solution: &&Solution| {
        solution.is_finding(view.limit) || solution.misfiled_for(view.limit, package.format).is_some()
    };
    let faulty_solutions = package.solutions.iter().filter(is_finding).count();
    let (findings, has_matrix) =
        (faulty_solutions + package.faults.len(), package.solutions.len() > 1 || faulty_solutions > 0);
    if has_matrix {
        let key = "CPU seconds. AC is accepted, WA a wrong answer, RTE a crash, and TLE, MLE and OLE the limits on time, \
                   memory and output. A dash means that the test was skipped, or stopped early.";
        document.table(view.matrix()).notes([key.to_owned()]).table(view.verdicts());
    }
    document.notes(package.solutions.iter().flat_map(|solution| view.remarks(solution)));
    document.notes(package.faults.iter().map(|fault| printable(fault) + "."));
    document.paragraph(view.time_limit()).notes(view.cautions(folder));
    let tests = counted(package.tests.iter().filter(|own| !own.is_sample()).count() as u64, "secret test");
    let written = format!("Wrote {}, with {tests}", folder.display());
    let verdict = Verdict::new(written.clone(), &count_findings(findings), findings > 0);
    let verdict = if has_matrix || findings > 0 { verdict } else { verdict.concluding(written) };
    let verdict =
        verdict.with_gaps(chain(view.gaps(), package.gaps.clone())).allowing_partial(allows_partial);
    (document.verdict(&verdict).text(), verdict)
}

/// For a table, as judges' tools name a submission.
fn short_name(solution: &Solution) -> &str {
    solution.name.trim_start_matches("submissions/")
}

#[derive(Clone, Copy)]
struct SuiteView<'a> {
    package: &'a Package,
    limit: Duration,
}

impl SuiteView<'_> {
    fn gaps(&self) -> impl Iterator<Item = Gap> {
        let Package { solutions, format, .. } = self.package;
        let not_run =
            solutions.iter().filter(|solution| solution.program.is_err() && !solution.does_not_compile());
        let not_run = not_run.map(|solution| match format!("`{}` was not run", short_name(solution)) {
            what if solution.is_built_in() => Gap::incidental(what),
            what => Gap::partial(what, "see the note above, or take it out of the package"),
        });
        let has_accepted =
            solutions.iter().any(|solution| solution.folder(self.limit, *format) == Some("accepted"));
        not_run.chain(
            (!has_accepted).then(|| Gap::partial("a judge needs an accepted source file", "give --accepted")),
        )
    }

    fn matrix(&self) -> Table {
        let Package { tests, solutions, .. } = self.package;
        let mut table = Table::new(chain(["test"], solutions.iter().map(short_name))).numbers_from(1);
        for (place, PackageTest { stem, .. }) in tests.iter().enumerate() {
            let cells = solutions
                .iter()
                .map(|solution| solution.runs[place].as_ref().map_or("-".to_owned(), |run| self.cell(run)));
            table.add([stem.trim_start_matches("data/").to_owned()].into_iter().chain(cells));
        }
        let counts =
            solutions.iter().map(|solution| counted(solution.failures(self.limit).count() as u64, "test"));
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
            table.add([short_name(solution), &solution.role.to_string(), &verdict, test]);
        }
        table
    }

    /// With the place of the test that shows it.
    fn verdict(&self, solution: &Solution) -> (String, Option<usize>) {
        let Some((slowest, time)) = solution.slowest() else {
            return (
                if solution.does_not_compile() { "DOES NOT COMPILE" } else { "not run" }.to_owned(),
                None,
            );
        };
        let (verdict, test) = match (solution.role, solution.failures(self.limit).next()) {
            _ if solution.fails_every_test(self.limit) => return ("NOT RUNNING".to_owned(), None),
            (_, Some((test, kind))) if solution.misfiled_for(self.limit, self.package.format).is_some() => {
                (format!("MISFILED: {kind}"), test)
            }
            (Role::Accepted, None) => (format!("passed, slowest {}", elapsed(time)), slowest),
            (Role::Accepted, Some((test, kind))) => (format!("FAILED: {kind}"), test),
            (Role::Wrong, None) => return ("SURVIVED".to_owned(), None),
            (Role::Wrong, Some((test, kind))) => (kind.to_string(), test),
            (Role::Slow, _) if solution.is_finding(self.limit) => {
                (format!("SURVIVED in {}", elapsed(time)), slowest)
            }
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
            let what = if solution.does_not_compile() {
                "does not compile as it lies in the package"
            } else {
                "was not run"
            };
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
        if let Some((_, time)) = solution.slowest().filter(|&(_, time)| time < package.safely_slow())
            && solution.is_slow(limit)
            && !solution.is_finding(limit)
        {
            remarks.push(format!(
                "Warning: `{name}` is too close to the time limit. It takes {}, and the format asks for {}.",
                elapsed(time),
                elapsed(package.safely_slow())
            ));
        }
        if solution.folder(limit, package.format).is_none() {
            let why = if solution.files.is_empty() {
                "only a source file with no arguments goes there, unless you edited its copy"
            } else {
                "it is not what it was given as"
            };
            let earlier = if solution.earlier_copy.is_empty() { "" } else { " Its earlier copy stays." };
            remarks.push(format!("`{name}` is not in submissions/: {why}.{earlier}"));
        }
        remarks
    }

    fn time_limit(&self) -> String {
        let Package { time_limit: TimeLimit { time, is_given, slowest_accepted }, margins, .. } =
            *self.package;
        let (seconds, margin) = (time.as_secs_f64(), margins.accepted);
        match (slowest_accepted.map(|slowest| (elapsed(slowest), slowest.mul_f64(margin) > time)), is_given) {
            (Some((slowest, true)), _) => format!(
                "Warning: the time limit of {seconds} s is too close to the slowest accepted run, {slowest}. The format asks for {margin} times that."
            ),
            (_, true) => format!("The time limit is {seconds} s, as given."),
            (Some((slowest, _)), false) => {
                format!(
                    "The time limit is {seconds} s: {margin} times the slowest accepted run, {slowest}, rounded up."
                )
            }
            (None, false) => {
                format!("Warning: the time limit of {seconds} s is a guess, as no accepted solution passed.")
            }
        }
    }

    fn cautions(&self, folder: &Path) -> Vec<String> {
        let Package { puzzle, statement, .. } = self.package;
        let name = std::path::absolute(folder)
            .ok()
            .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
        let is_plain =
            |name: String| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        [
            puzzle.problem().map(|problem| trusted_reference(&problem.reference)),
            matches!(statement.body, StatementBody::Missing)
                .then(|| "The problem file names no `statement`.".to_owned()),
            (!name.is_none_or(is_plain))
                .then(|| "A judge wants the folder's name in lower-case letters and digits.".to_owned()),
            Some(format!("For DOMjudge, upload {}.", archive_name(self.package))),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}
