//! Whether a package is fit for a judge.

use std::path::Path;

use gridrace_harness::{Gap, Verdict, count_findings};
use gridrace_system::counted;
use itertools::chain;

use crate::{Package, Solution};

impl Package {
    fn faulty_solutions(&self) -> usize {
        let (limit, format) = (self.time_limit.time, self.format);
        let is_faulty = |own: &&Solution| own.is_finding(limit) || own.misfiled_for(limit, format).is_some();
        self.solutions.iter().filter(is_faulty).count()
    }

    /// Whether there is more to tell than that the reference passes.
    pub fn has_solutions_to_show(&self) -> bool {
        self.solutions.len() > 1 || self.faulty_solutions() > 0
    }

    /// Once it is written to `folder`.
    pub fn verdict(&self, folder: &Path) -> Verdict {
        let findings = self.faulty_solutions() + self.faults.len();
        let tests = counted(self.tests.iter().filter(|own| !own.is_sample()).count() as u64, "secret test");
        let written = format!("Wrote {}, with {tests}", folder.display());
        let verdict = Verdict::new(written.clone(), &count_findings(findings), findings > 0);
        let verdict =
            if self.has_solutions_to_show() || findings > 0 { verdict } else { verdict.concluding(written) };
        let not_run = self.solutions.iter().filter(|own| own.program.is_err() && !own.does_not_compile());
        let not_run = not_run.map(|solution| match format!("`{}` was not run", solution.short_name()) {
            what if solution.is_built_in() => Gap::incidental(what),
            what => Gap::partial(what, "see the note above, or take it out of the package"),
        });
        let is_accepted =
            |solution: &Solution| solution.folder(self.time_limit.time, self.format) == Some("accepted");
        let none_accepted = Gap::partial("a judge needs an accepted source file", "give --accepted");
        let none_accepted = (!self.solutions.iter().any(is_accepted)).then_some(none_accepted);
        verdict.with_gaps(chain!(not_run, none_accepted, self.gaps.clone()))
    }
}
