//! `completions`: a script for a shell's Tab key.

use anyhow::Result;
use clap::Arg;
use clap_complete::Shell;
use itertools::Itertools;

use super::interface::Interface;
use crate::model::{Invocation, family_names};
use crate::records::Verdict;
use crate::system::output::print;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrace completions bash > gridrace.bash")]
pub(super) struct Options {
    /// The shell to complete in
    shell: Shell,
}

impl Options {
    pub(crate) fn run(self, invocation: &Invocation, interface: &Interface<'_>) -> Result<Verdict> {
        let puzzles = invocation.puzzles(None)?;
        let offer_names = |argument: Arg| {
            let names: Vec<&str> = match argument.get_long() {
                Some("puzzle") => puzzles.iter().map(|puzzle| puzzle.name).collect(),
                Some("engine") => puzzles.iter().flat_map(|puzzle| puzzle.engines.names()).collect(),
                Some("family") => puzzles.iter().flat_map(|puzzle| family_names(puzzle)).collect(),
                _ => return argument,
            };

            argument.value_parser(names.into_iter().sorted().dedup().map(str::to_owned).collect_vec())
        };
        let mut command = interface.command(None).mut_subcommands(|verb| verb.mut_args(offer_names));
        let program =
            invocation.command_line.first().and_then(|path| std::path::Path::new(path).file_stem()?.to_str());
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, program.unwrap_or("gridrace"), &mut script);
        print(&String::from_utf8_lossy(&script))?;
        Ok(Verdict::default())
    }
}
