//! `completions`: a script for a shell's Tab key.

use anyhow::Result;
use clap::Arg;
use clap_complete::Shell;
use gridrace_gen::Family;

use super::options::Invocation;
use super::{Status, interface};
use crate::model::MIXED;
use crate::render::print;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrace completions bash > gridrace.bash")]
pub(super) struct Options {
    /// The shell to complete in
    shell: Shell,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation<'_>) -> Result<Status> {
        let games = invocation.games(None)?;
        let offer_names = |argument: Arg| {
            let mut names: Vec<&str> = match argument.get_long() {
                Some("puzzle") => games.iter().map(|game| game.name).collect(),
                Some("engine") => games.iter().flat_map(|game| game.engine_names()).collect(),
                Some("family") => games
                    .iter()
                    .flat_map(|game| &game.extras.families)
                    .map(Family::name)
                    .chain([MIXED])
                    .collect(),
                _ => return argument,
            };
            names.sort_unstable();
            names.dedup();
            argument.value_parser(names.into_iter().map(str::to_owned).collect::<Vec<_>>())
        };
        let mut interface = interface(invocation.entries).mut_subcommands(|verb| verb.mut_args(offer_names));
        let program =
            invocation.command_line.first().and_then(|path| std::path::Path::new(path).file_stem()?.to_str());
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut interface, program.unwrap_or("gridrace"), &mut script);
        print(&String::from_utf8_lossy(&script))?;
        Ok(Status::AllIsWell)
    }
}
