//! Another gridrace executable, perhaps of another release.
//!
//! It is asked only `list` and `time`. Every release must go on answering both as
//! docs/regressions.md says.

use std::collections::HashMap;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use gridrace_core::{Guarantee, VectorLevel};
use gridrace_engines::vector_levels;

use crate::model::{AUTO, AnyPuzzle, EngineSelection, FlagSettings, Invocation};
use crate::records::{Clock, EngineListing, Listing, PuzzleListing};
use crate::system::process::{Ending, Execution, ProcessLimits, Program};
use crate::system::shell;

const LESS_QUEUEING: &str = "--less-queueing";

pub(crate) struct Executable {
    pub(crate) path: PathBuf,
    program: Program,
    puzzles: Vec<PuzzleListing>,
    /// Whether its `time` takes [`LESS_QUEUEING`]. The releases that do also know `compare --bisect`.
    pub(crate) measures_queueing: bool,
    /// For each selected name with a heuristic or parameters: its listing, or the error that it gave.
    asked: HashMap<String, Result<Vec<PuzzleListing>, String>>,
}

impl Executable {
    /// Asks the executable at `path` what it has, and what the names of `engines` mean to it. A bare name means a
    /// file in the current folder, if there is one.
    pub(crate) fn ask(path: &Path, engines: EngineSelection<'_>) -> Result<Self> {
        let is_bare = path.parent() == Some(Path::new("")) && path.is_file();
        let path = if is_bare { Path::new(".").join(path) } else { path.to_owned() };
        let program = Program::new([&path])?;
        let Ok(puzzles) = list(&program, None)? else {
            let list = shell::command([&*path.to_string_lossy(), "list", "--format", "json"]);
            bail!(
                "{} is not a gridrace executable, as `{list}` gave no list: for other programs use --program",
                path.display()
            )
        };
        let mut asked = HashMap::new();
        for name in engines.named().filter(|name| name.contains(':')) {
            asked.insert(name.to_owned(), list(&program, Some(name))?);
        }
        let measures_queueing =
            String::from_utf8_lossy(&run(&program, ["time", "--help"])?.stdout).contains(LESS_QUEUEING);
        Ok(Self { path, program, puzzles, measures_queueing, asked })
    }

    pub(super) fn puzzles(&self) -> impl Iterator<Item = &str> {
        self.puzzles.iter().map(|puzzle| puzzle.name.as_str())
    }

    /// The engines that it lists for `puzzle`. `auto` is never among them.
    pub(super) fn engines<'a>(&'a self, puzzle: &'a str) -> impl Iterator<Item = &'a str> {
        engines_in(&self.puzzles, puzzle).map(|engine| engine.name.as_str())
    }

    /// What `engine` guarantees on `puzzle`, if this executable has it.
    pub(super) fn guarantee(&self, puzzle: &str, engine: &str) -> Option<Guarantee> {
        let asked = self.asked.get(engine).and_then(|asked| asked.as_deref().ok()).unwrap_or_default();
        let mut listed = engines_in(&self.puzzles, puzzle).chain(engines_in(asked, puzzle));
        if engine == AUTO {
            return listed.next().map(|_| Guarantee::Optimal);
        }
        listed.find(|own| own.name == engine).map(|own| own.guarantee)
    }

    /// Its words, if it refused the name `engine`.
    pub(super) fn refusal(&self, engine: &str) -> Option<&str> {
        self.asked.get(engine)?.as_ref().err().map(String::as_str)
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
    pub(crate) fn take_over(&self, invocation: &Invocation) -> Result<Infallible> {
        let mut command = Command::new(&self.path);
        command.args(&invocation.command_line[1..]);
        #[cfg(unix)]
        let status =
            Err::<std::process::ExitStatus, _>(std::os::unix::process::CommandExt::exec(&mut command));
        #[cfg(not(unix))]
        let status = command.status();
        let status = status.with_context(|| format!("cannot run {}", self.path.display()))?;
        std::process::exit(status.code().unwrap_or(2))
    }

    /// The command that times `engine`. Its last word, the number of passes, is still to be added.
    pub(super) fn timing_command(
        &self,
        puzzle: &AnyPuzzle,
        engine: &str,
        level: VectorLevel,
        clock: Clock,
    ) -> Program {
        let (mut flags, level_name) = (vec!["--engine", engine, "--threads", "1"], level.to_string());
        // Each build takes its own best level, unless the user forced a lower one.
        if vector_levels().iter().any(|&other| other > level) {
            flags.extend(["--simd", &level_name]);
        }
        flags.extend((clock == Clock::LessQueueing).then_some(LESS_QUEUEING));
        flags.push("--passes");
        self.program.with_arguments(["time"]).with_arguments(puzzle.arguments_under(&puzzle.variant, flags))
    }
}

/// What `build` lists, perhaps of one `engine` alone, or else its error.
fn list(build: &Program, engine: Option<&str>) -> Result<Result<Vec<PuzzleListing>, String>> {
    let engine = engine.map(|name| format!("--engine={name}"));
    let execution = run(build, ["list", "--format", "json"].into_iter().chain(engine.as_deref()))?;
    Ok(match (serde_json::from_slice(&execution.stdout), execution.ending) {
        (Ok(Listing { puzzles }), Ending::Exit(0)) => Ok(puzzles),
        _ => Err(error_message(&execution)),
    })
}

fn run<'a>(build: &Program, arguments: impl IntoIterator<Item = &'a str>) -> Result<Execution> {
    build.with_arguments(arguments).run(b"", ProcessLimits::default())?.context("interrupted")
}

fn engines_in<'a>(listing: &'a [PuzzleListing], puzzle: &'a str) -> impl Iterator<Item = &'a EngineListing> {
    listing.iter().filter(move |listed| listed.name == puzzle).flat_map(PuzzleListing::all_engines)
}

/// What a build of gridrace said on refusing a command.
pub(super) fn error_message(execution: &Execution) -> String {
    String::from_utf8_lossy(&execution.stderr_end).trim().trim_start_matches("error: ").to_owned()
}
