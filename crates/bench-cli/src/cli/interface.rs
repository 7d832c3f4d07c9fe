//! Adds to each verb that takes `--puzzle` the flags that puzzles register, and `--problem`, which stands in its place.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::builder::Resettable;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use gridrace_contest::read_problem;
use gridrace_harness::{Catalog, FlagSettings, FlagSpec, RegisteredPuzzle, Task};
use gridrace_system::Context;
use itertools::Itertools;

use super::help;

/// Gives every puzzle's flags to each of the `verbs` that takes `--puzzle`.
pub(crate) fn with_puzzles_flags(verbs: Command, catalog: &Catalog) -> Command {
    verbs.mut_subcommands(|verb| {
        let (name, takes_puzzle) = (verb.get_name().to_owned(), own_flags(&verb).contains("puzzle"));
        let flags = flags_in(catalog).unique_by(|(_, flag)| flag.name).filter(|_| takes_puzzle);
        verb.args(flags.map(|(puzzle, flag)| {
            let action = if flag.value_name.is_some() { ArgAction::Set } else { ArgAction::SetTrue };
            let argument = Arg::new(id_of(flag)).long(flag.name).action(action).value_names(flag.value_name);
            let argument =
                argument.help(format!("{}: {}", puzzle.name(), flag.help)).help_heading("Puzzles' own flags");
            argument.hide(!help::shows_flags_of(&name, puzzle))
        }))
    })
}

/// Refuses a plug-in's flag whose name means something else in some command. Two plug-ins may share one.
pub(crate) fn refuse_clashes(verbs: &Command, catalog: &Catalog) -> Result<()> {
    for (puzzle, flag) in flags_in(catalog).filter(|(puzzle, _)| catalog.is_plug_in(puzzle.name())) {
        let is_unlike = |(owner, other): &(&RegisteredPuzzle, &FlagSpec)| {
            !catalog.is_plug_in(owner.name()) || other.value_name.is_some() != flag.value_name.is_some()
        };
        let rival = flags_in(catalog).filter(|(_, other)| other.name == flag.name).find(is_unlike);
        let is_own =
            verbs.get_subcommands().chain([verbs]).flat_map(own_flags).chain(["help"]).contains(flag.name);
        let owner = rival.map(|(owner, _)| format!("the puzzle `{}`", owner.name()));
        if let Some(owner) = owner.or(is_own.then(|| "gridrace".to_owned())) {
            let (puzzle, flag) = (puzzle.name(), flag.name);
            bail!("the puzzle `{puzzle}` has a flag --{flag}, and so has {owner}: give it another name");
        }
    }
    Ok(())
}

/// The puzzles' flags among the `matches` of a verb.
pub(crate) fn given_flags(matches: &ArgMatches, catalog: &Catalog) -> FlagSettings {
    let given = |(_, flag): (_, &FlagSpec)| match flag.value_name {
        Some(_) => Some((flag.name, Some(matches.try_get_one::<String>(&id_of(flag)).ok()??.clone()))),
        None => matches.try_get_one::<bool>(&id_of(flag)).ok()??.then_some((flag.name, None)),
    };
    FlagSettings(flags_in(catalog).filter_map(given).unique().collect())
}

fn flags_in(catalog: &Catalog) -> impl Iterator<Item = (&RegisteredPuzzle, &FlagSpec)> {
    catalog.entries().flat_map(|entry| entry.flags().specs.iter().map(move |flag| (entry, flag)))
}

fn own_flags(command: &Command) -> impl Iterator<Item = &str> {
    command.get_arguments().filter_map(Arg::get_long)
}

/// It has a space, so it is never the id of a verb's own argument.
fn id_of(flag: &FlagSpec) -> String {
    format!("puzzle's {}", flag.name)
}

/// The id of `--problem`.
pub(crate) const PROBLEM: &str = "problem";

pub(crate) fn with_problem_flag(verbs: Command) -> Command {
    verbs.mut_subcommands(|verb| {
        let puzzle =
            verb.get_arguments().find(|flag| flag.get_id() == "puzzle").filter(|_| !verb.is_hide_set());
        let Some(puzzle) = puzzle else { return verb };
        let (order, heading) = (puzzle.get_display_order(), puzzle.get_help_heading().map(str::to_owned));
        let flag = Arg::new(PROBLEM).long(PROBLEM).value_name("FILE").value_parser(value_parser!(PathBuf));
        let help = "Your own problem in place of a puzzle; `init` drafts its file";
        // These are about engines, and a problem has none.
        let is_hidden = ["check", "list"].contains(&verb.get_name());
        let heading = heading.map_or(Resettable::Reset, |heading| Resettable::Value(heading.into()));
        let flag = flag.help(help).help_heading(heading).display_order(order);
        verb.arg(flag.hide(is_hidden).conflicts_with("puzzle"))
    })
}

pub(crate) fn chosen_problem(cx: &Context, verb: &ArgMatches, flags: &FlagSettings) -> Result<Option<Task>> {
    let Ok(Some(path)) = verb.try_get_one::<PathBuf>(PROBLEM) else { return Ok(None) };
    ensure!(flags.is_empty(), "`{}` does not apply to a problem", flags.arguments().join(" "));
    Ok(Some(read_problem(cx, path)?.task()))
}
