//! `--external` and `--within`.

use anyhow::{Context, Result, bail, ensure};
use gridrace_core::Guarantee;
use itertools::Itertools;

use crate::model::{Invocation, OutsideEngine, ensure_plain};
use crate::system::process::Program;

#[derive(clap::Args)]
#[command(next_help_heading = "Engines in any language")]
pub(crate) struct OutsideOptions {
    /// Add an engine that answers `map`, `query` or `board` lines on standard input; may be repeated
    #[arg(long, value_name = "NAME=CMD", value_parser = named_command)]
    external: Vec<(String, Program)>,
    /// Allow that engine's paths to cost FACTOR times the optimum; `any` allows any path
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

impl OutsideOptions {
    pub(crate) fn is_given(&self) -> bool {
        !self.external.is_empty()
    }

    pub(crate) fn engines(&self, invocation: &Invocation) -> Result<Vec<OutsideEngine>> {
        let (names, bounded) =
            (|| self.external.iter().map(|own| &own.0), || self.within.iter().map(|own| &own.0));
        if let Some(name) = names().duplicates().chain(bounded().duplicates()).next() {
            bail!("the name `{}` is given twice", name.escape_debug());
        }
        for name in bounded() {
            ensure!(
                names().contains(name),
                "--within names `{}`, and no --external does",
                name.escape_debug()
            );
        }
        self.external.iter().try_for_each(|(_, program)| program.build().map(drop))?;
        let engine = |(name, program): &(String, Program)| {
            let guarantee =
                self.within.iter().find(|own| own.0 == *name).map_or(Guarantee::Optimal, |own| own.1);
            OutsideEngine::new(name, program.clone(), guarantee, !invocation.flags.is_empty())
        };
        Ok(self.external.iter().map(engine).collect())
    }
}
