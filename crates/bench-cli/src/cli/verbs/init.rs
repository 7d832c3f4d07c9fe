//! `init`: drafts a problem file.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use gridrace_contest::draft_problem;
use gridrace_harness::Verdict;
use gridrace_system::{Context, printable, shell, tell};

/// Draft the file that describes your own problem, from samples or a judge's package
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace init sample.in --out gems.toml
  gridrace init problems/gems --out gems.toml     # a Kattis or BAPCtools package

Check the draft, and give it to other commands as --problem. A package's validators and accepted
submissions are run, with your rights.")]
pub(crate) struct Options {
    /// Sample inputs, folders of them, or one package; `-` is standard input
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
        let draft = draft_problem(cx, &self.samples, (!is_printed).then_some(&self.out))?;
        cx.write(&self.out, &draft.text)?;
        let path = shell::command([shell::path_argument(&self.out)]);
        let file = if is_printed { String::new() } else { format!("{path}: ") };
        draft.notes.iter().for_each(|(line, note)| tell(printable(&format!("{file}line {line}: {note}"))));
        if !is_printed {
            let first = if draft.has_guesses {
                "Put the statement's limits there and delete `guessed = true`. Then run"
            } else {
                "Now run"
            };
            let what = if draft.has_submissions { "--submissions" } else { "--program SOLUTION" };
            tell(format!("Wrote {path}. {first}:\n  {} stress --problem {path} {what}", cx.program_name()));
        }
        Ok(Verdict::default())
    }
}
