//! Another gridrace executable, perhaps of another release.
//!
//! Every release must go on answering these two commands in this way, so that any release can compare any other two.
//!
//! 1. `list --format json` prints `puzzles`. Each has a `name`, and lists of `engines` and `families` with theirs. All of
//!    `engines` are optimal. The others are in `suboptimal_engines`, each with its `guarantee`. `replaces` has the `kind`
//!    and `name` of what a plug-in replaces. `--engine=NAME` lists one name with a heuristic or parameters, or fails.
//! 2. `time --puzzle P [the puzzle's flags] --engine E --threads 1 [--simd LEVEL] --passes N --less-queueing` reads boards
//!    on standard input, prepares their maps, and solves them all N times with one instance of the engine.
//!    - It prints a line for each pass: the engine's nanoseconds, and then each answer. Or it prints only `declined` and
//!      the reason. Other lines are ignored.
//!    - It exits 0, or 2 if it does not know a flag or cannot read the boards. Any other ending is a crash.
//!    - `--less-queueing` takes the time that it waited for a core off the nanoseconds.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use gridrace_core::{Guarantee, VectorLevel};
use gridrace_engines::vector_levels;
use gridrace_harness::{AUTO, BoardFormat, Catalog, EngineSelection, FlagSettings};
use gridrace_system::{Context, Ending, Execution, ProcessLimits, Program, shell};
use itertools::Itertools;

use crate::{EngineListing, Listing, PuzzleListing};

pub struct Executable {
    pub path: PathBuf,
    program: Program,
    pub(crate) puzzles: Vec<PuzzleListing>,

    /// For each selected name with a heuristic or parameters: its listing, or the error that it gave.
    pub(crate) asked: HashMap<String, Result<Vec<PuzzleListing>, String>>,
}

impl Executable {
    /// Asks the executable at `path` what it has, and what the names of `engines` mean to it. A bare name means a
    /// file in the current folder, if there is one.
    pub fn ask(cx: &Context, path: &Path, engines: EngineSelection<'_>) -> Result<Self> {
        let is_bare = path.parent() == Some(Path::new("")) && path.is_file();
        let path = if is_bare { Path::new(".").join(path) } else { path.to_owned() };
        let program = Program::new([&path])?;
        let Ok(puzzles) = list(cx, &program, None)? else {
            let list = shell::command([&*path.to_string_lossy(), "list", "--format", "json"]);
            let path = path.display();
            bail!(
                "{path} is not a gridrace executable, as `{list}` gave no list: for other programs use --program"
            )
        };
        let names = engines.named().filter(|name| name.contains(':'));
        let asked = names.map(|name| anyhow::Ok((name.to_owned(), list(cx, &program, Some(name))?)));
        Ok(Self { asked: asked.try_collect()?, path, program, puzzles })
    }

    /// The engines that it lists for `puzzle`. `auto` is never among them.
    pub fn engines<'a>(&'a self, puzzle: &'a str) -> impl Iterator<Item = &'a str> {
        engines_in(&self.puzzles, puzzle).map(|engine| engine.name.as_str())
    }

    /// What `engine` guarantees on `puzzle`, if this executable has it.
    pub fn guarantee(&self, puzzle: &str, engine: &str) -> Option<Guarantee> {
        let asked = self.asked.get(engine).and_then(|asked| asked.as_deref().ok()).unwrap_or_default();
        let mut listed = engines_in(&self.puzzles, puzzle).chain(engines_in(asked, puzzle));
        if engine == AUTO {
            return listed.next().map(|_| Guarantee::Optimal);
        }
        listed.find(|own| own.name == engine).map(|own| own.guarantee)
    }

    /// Whether it has a puzzle or family that this executable lacks or defines differently. With `puzzle`, only
    /// that one counts.
    pub fn has_other_boards(&self, catalog: &Catalog, puzzle: Option<&str>) -> bool {
        let mut wanted = self.puzzles.iter().filter(|listed| puzzle.is_none_or(|name| name == listed.name));
        wanted.any(|listed| {
            let Ok(own) = catalog.puzzle(&listed.name, &FlagSettings::default()) else { return true };
            let lacks = |name: &str| own.format.families.iter().all(|family| family.name() != name);
            let mut replaced = listed.replaces.iter().filter(|own| matches!(&*own.kind, "puzzle" | "family"));
            replaced.any(|replaced| !own.replacements.contains(replaced))
                || listed.families.iter().any(|family| lacks(&family.name))
        })
    }

    /// The command that times `engine`. Its last word, the number of passes, is still to be added.
    pub fn timing_command(&self, format: &BoardFormat, engine: &str, level: VectorLevel) -> Program {
        // Each build takes its own best level, unless the user forced a lower one.
        let (is_forced, name) = (vector_levels().iter().any(|&other| other > level), level.to_string());
        let simd: &[&str] = if is_forced { &["--simd", &name] } else { &[] };
        let flags =
            [&["--engine", engine, "--threads", "1"], simd, &["--less-queueing", "--passes"]].concat();
        let flags = format.arguments_under(&format.flags.variant, flags.into_iter().map_into().collect());
        self.program.with_arguments(["time"]).with_arguments(flags)
    }
}

/// What `build` lists, perhaps of one `engine` alone, or else its error.
fn list(cx: &Context, build: &Program, engine: Option<&str>) -> Result<Result<Vec<PuzzleListing>, String>> {
    let engine = engine.map(|name| format!("--engine={name}"));
    let list = build.with_arguments(["list", "--format", "json"]).with_arguments(engine);
    let execution = list.run(cx, b"", ProcessLimits::default())?;
    Ok(match (serde_json::from_slice(&execution.stdout), execution.ending) {
        (Ok(Listing { puzzles }), Ending::Exit(0)) => Ok(puzzles),
        _ => Err(error_message(&execution)),
    })
}

fn engines_in<'a>(listing: &'a [PuzzleListing], puzzle: &'a str) -> impl Iterator<Item = &'a EngineListing> {
    listing.iter().filter(move |listed| listed.name == puzzle).flat_map(PuzzleListing::all_engines)
}

/// What a build of gridrace said on refusing a command.
pub(crate) fn error_message(execution: &Execution) -> String {
    String::from_utf8_lossy(&execution.stderr_end).trim().trim_start_matches("error: ").to_owned()
}
