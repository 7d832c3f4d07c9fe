//! Another gridrace executable, perhaps of another release.
//!
//! It is asked two things, `list --format json` and `time`. Every release must go on answering both as
//! docs/regressions.md says.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use gridrace_core::VectorLevel;
use gridrace_engines::vector_levels;

use crate::model::{AUTO, AnyPuzzle, FlagSettings, Invocation};
use crate::records::{Listing, PuzzleListing};
use crate::system::process::{Ending, ProcessLimits, Program};

pub(crate) struct Executable {
    pub(crate) path: PathBuf,
    puzzles: Vec<PuzzleListing>,
}

impl Executable {
    /// Asks the executable at `path` what it has. A bare name means a file in the current folder, if there
    /// is one.
    pub(crate) fn ask(path: &Path) -> Result<Self> {
        let is_bare = path.parent() == Some(Path::new("")) && path.is_file();
        let path = if is_bare { Path::new(".").join(path) } else { path.to_owned() };
        let list = Program::new([path.as_os_str(), "list".as_ref(), "--format".as_ref(), "json".as_ref()])?;
        let execution = list.run(b"", ProcessLimits::default())?.context("interrupted")?;
        let (Ok(Listing { puzzles }), Ending::Exit(0)) =
            (serde_json::from_slice(&execution.stdout), execution.ending)
        else {
            let path = path.display();
            bail!(
                "{path} is no gridrace executable, as `{list}` gave no list: for other programs use --programs"
            )
        };
        Ok(Self { path, puzzles })
    }

    pub(super) fn puzzles(&self) -> impl Iterator<Item = &str> {
        self.puzzles.iter().map(|puzzle| puzzle.name.as_str())
    }

    /// The engines that it lists for `puzzle`. `auto` is never among them.
    pub(super) fn engines<'a>(&'a self, puzzle: &'a str) -> impl Iterator<Item = &'a str> {
        let own = self.puzzles.iter().filter(move |listed| listed.name == puzzle);
        own.flat_map(|listed| &listed.engines).map(|engine| engine.name.as_str())
    }

    pub(super) fn has(&self, puzzle: &str, engine: &str) -> bool {
        self.engines(puzzle).any(|listed| listed == engine || engine == AUTO)
    }

    /// Whether it has a puzzle or family that this executable lacks or defines differently. With `puzzle`, only
    /// that one counts.
    pub(crate) fn has_other_boards(&self, invocation: &Invocation, puzzle: Option<&str>) -> bool {
        let mut wanted = self.puzzles.iter().filter(|listed| puzzle.is_none_or(|name| name == listed.name));
        wanted.any(|listed| {
            let Ok(own) = invocation.catalog.puzzle(&listed.name, &FlagSettings::default()) else {
                return true;
            };
            let lacks = |name: &str| own.extras.families.iter().all(|family| family.name() != name);
            let mut replaced =
                listed.replaces.iter().filter(|own| own.kind == "puzzle" || own.kind == "family");
            replaced.any(|replaced| !own.extras.replacements.contains(replaced))
                || listed.families.iter().any(|family| lacks(&family.name))
        })
    }

    /// Gives it the whole command line. On Unix it takes this process's place, and so gets its signals.
    pub(crate) fn take_over(&self, invocation: &Invocation) -> Result<u8> {
        let mut command = Command::new(&self.path);
        command.args(&invocation.command_line[1..]);
        #[cfg(unix)]
        let status =
            Err::<std::process::ExitStatus, _>(std::os::unix::process::CommandExt::exec(&mut command));
        #[cfg(not(unix))]
        let status = command.status();
        let status = status.with_context(|| format!("cannot run {}", self.path.display()))?;
        Ok(status.code().unwrap_or(2) as u8)
    }

    /// The command that times `engine`. Its last word, the number of passes, is still to be added.
    pub(super) fn timing_command(&self, puzzle: &AnyPuzzle, engine: &str, level: VectorLevel) -> Vec<String> {
        let (mut flags, level_name) = (vec!["--engine", engine, "--threads", "1"], level.to_string());
        // Each build takes its own best level, unless the user forced a lower one.
        if vector_levels().iter().any(|&other| other > level) {
            flags.extend(["--simd", &level_name]);
        }
        flags.push("--passes");
        [
            vec![self.path.display().to_string(), "time".to_owned()],
            puzzle.arguments_under(&puzzle.variant, flags),
        ]
        .concat()
    }
}
