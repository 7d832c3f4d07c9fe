//! `init`: drafts a problem file.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use gridrace_contest::{draft_problem, problem_file};
use gridrace_harness::{Verdict, files_in};
use gridrace_system::{Context, shell, tell};

/// Draft the file that describes your own problem, from sample inputs
#[derive(clap::Args)]
#[command(after_help = "Example:
  gridrace init sample.in --out gems.toml

Name your trusted solution in the file, and give it to other commands as --problem.")]
pub(crate) struct Options {
    /// Sample inputs, or folders of them; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    samples: Vec<PathBuf>,
    /// Write the draft to this new file [default: standard output]
    #[arg(long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    out: PathBuf,
}

impl Options {
    pub(crate) fn run(self, cx: &Context) -> Result<Verdict> {
        let is_printed = cx.is_standard_output(&self.out);
        ensure!(is_printed || !self.out.is_file(), "{} exists: choose another file", self.out.display());
        let draft = draft_problem(cx, &files_in(cx, &self.samples)?)?;
        let stem = self.out.file_stem().filter(|_| !is_printed);
        let name = stem.map_or("problem".into(), |stem| stem.to_string_lossy());
        cx.write(&self.out, &problem_file(&name, &draft))?;
        if !is_printed {
            let path = shell::command([shell::path_argument(&self.out)]);
            tell(format!(
                "Wrote {path}. Name your trusted solution and the statement's limits there, and then run:\n  \
                 gridrace stress --problem {path} --program SOLUTION"
            ));
        }
        Ok(Verdict::default())
    }
}
