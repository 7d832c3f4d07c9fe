//! The user's own programs and engines: `--program` on the verbs that test one, `--external` and `--within`.

use std::ffi::OsString;

use anyhow::{Context as _, Result, bail};
use gridrace_core::Guarantee;
use gridrace_harness::{ExternalEngine, TaskSelection, ensure_plain};
use gridrace_system::{Context, Program};
use itertools::Itertools;

#[derive(clap::Args)]
pub(crate) struct ProgramOptions {
    /// A source file, or a command in quotes. It reads boards on standard input, and prints answers
    #[arg(long, value_name = "CMD")]
    program: Option<Program>,
    /// The program's words, after `--`, which then need no quotes.
    #[arg(value_name = "PROGRAM", last = true, hide = true, conflicts_with = "program")]
    words: Vec<OsString>,
}

impl ProgramOptions {
    pub(crate) fn is_given(&self) -> bool {
        self.program.is_some() || !self.words.is_empty()
    }

    pub(crate) fn program(&self, cx: &Context) -> Result<Program> {
        let program = self.program.clone().or_else(|| Program::new(&self.words).ok());
        program.iter().for_each(|program| program.protect(cx));
        program.context("give the program to run, such as --program solution.cpp")
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Engines in any language")]
pub(crate) struct ExternalOptions {
    /// Add an engine that answers `map`, `query` or `board` lines on standard input; may be repeated
    #[arg(long, value_name = "NAME=CMD", value_parser = named_command)]
    external: Vec<(String, Program)>,
    /// Allow the paths of the external engine NAME to cost FACTOR times the optimum; `any` allows any path
    #[arg(long, value_name = "NAME=FACTOR", value_parser = named_guarantee, requires = "external")]
    within: Vec<(String, Guarantee)>,
}

fn named_command(text: &str) -> Result<(String, Program)> {
    let (name, command) = text.split_once('=').context("give a name and a command, such as mine=./engine")?;
    ensure_plain("engine", name)?;
    Ok((name.to_owned(), command.parse()?))
}

fn named_guarantee(text: &str) -> Result<(String, Guarantee)> {
    let factor = |text: &str| if text == "any" { Some(f64::INFINITY) } else { text.parse().ok() };
    match text.split_once('=').and_then(|(name, rest)| Some((name, factor(rest)?))) {
        Some((name, factor @ 1.0..)) => Ok((name.to_owned(), Guarantee::of_factor(factor))),
        _ => bail!("give a name and a factor of 1 or more, such as mine=1.5, or mine=any"),
    }
}

impl ExternalOptions {
    pub(crate) fn is_given(&self) -> bool {
        !self.external.is_empty()
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.external.iter().map(|own| own.0.as_str()).collect()
    }

    /// Their commands, in the order given.
    pub(crate) fn programs(&self) -> Vec<Program> {
        self.external.iter().map(|own| own.1.clone()).collect()
    }

    pub(crate) fn engines(&self, cx: &Context, tasks: &TaskSelection) -> Result<Vec<ExternalEngine>> {
        self.verify()?;
        self.external.iter().try_for_each(|(_, program)| program.build(cx))?;
        Ok(self.external.iter().map(|(name, program)| self.engine(cx, tasks, name, program)).collect())
    }

    /// The engine `name`, as `program` runs it.
    pub(crate) fn engine(
        &self,
        cx: &Context,
        tasks: &TaskSelection,
        name: &str,
        program: &Program,
    ) -> ExternalEngine {
        let guarantee = self.within.iter().find(|own| own.0 == name).map_or(Guarantee::Optimal, |own| own.1);
        ExternalEngine::new(cx, name, program.clone(), guarantee).knowing_variant(!tasks.flags.is_empty())
    }

    pub(crate) fn verify(&self) -> Result<()> {
        let (names, bounded) =
            (|| self.external.iter().map(|own| &own.0), || self.within.iter().map(|own| &own.0));
        if let Some(name) = names().duplicates().chain(bounded().duplicates()).next() {
            bail!("the name `{}` is given twice", name.escape_debug());
        }
        if let Some(name) = bounded().find(|name| !names().contains(name)) {
            bail!("--within names `{}`, and no --external does", name.escape_debug());
        }
        Ok(())
    }
}
