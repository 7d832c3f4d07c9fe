//! `completions`: a script for a shell's Tab key.

use anyhow::Result;
use clap::{Arg, Command};
use clap_complete::Shell;
use gridrace_harness::{TaskSelection, Verdict};
use gridrace_system::{Context, print};
use itertools::Itertools;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrace completions bash > gridrace.bash")]
pub(crate) struct Options {
    /// The shell to complete in
    shell: Shell,
}

impl Options {
    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection, command: Command) -> Result<Verdict> {
        let puzzles = tasks.catalog.puzzles(None, &tasks.flags)?;
        let offer_names = |argument: Arg| {
            let names: Vec<&str> = match argument.get_long() {
                Some("puzzle") => puzzles.iter().map(|puzzle| puzzle.format.name).collect(),
                Some("engine") => puzzles.iter().flat_map(|puzzle| puzzle.engines.names()).collect(),
                Some("family") => puzzles.iter().flat_map(|puzzle| puzzle.format.family_names()).collect(),
                _ => return argument,
            };

            argument.value_parser(names.into_iter().sorted().dedup().map(str::to_owned).collect_vec())
        };
        let mut command = command.mut_subcommands(|verb| verb.mut_args(offer_names));
        let program =
            cx.host.command_line.first().and_then(|path| std::path::Path::new(path).file_stem()?.to_str());
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, program.unwrap_or("gridrace"), &mut script);
        print(&String::from_utf8_lossy(&script))?;
        Ok(Verdict::default())
    }
}
