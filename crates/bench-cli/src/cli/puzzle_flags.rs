//! Adds the flags that puzzles register to the command line, and reads them back.

use clap::{Arg, ArgAction, ArgMatches};

use crate::model::{Catalog, FlagSpec, Variant};

/// Gives every puzzle's flags to each verb of `command` that takes `--puzzle`.
pub(super) fn with_puzzle_flags(command: clap::Command, catalog: &Catalog) -> clap::Command {
    let arguments: Vec<Arg> = puzzle_flags(catalog)
        .into_iter()
        .map(|(puzzle, flag)| {
            let argument = Arg::new(flag.name)
                .long(flag.name)
                .help(format!("{puzzle}: {}", flag.help))
                .help_heading("Puzzles' own flags");
            flag.value_name.map_or_else(
                || argument.clone().action(ArgAction::SetTrue),
                |name| argument.clone().value_name(name),
            )
        })
        .collect();
    command.mut_subcommands(|verb| {
        if verb.get_arguments().any(|argument| argument.get_id() == "puzzle") {
            verb.args(&arguments)
        } else {
            verb
        }
    })
}

/// Each flag once, with the first puzzle that has it.
fn puzzle_flags(catalog: &Catalog) -> Vec<(&'static str, FlagSpec)> {
    let mut flags: Vec<(_, FlagSpec)> = Vec::new();
    for (puzzle, flag) in
        catalog.entries().flat_map(|entry| entry.flags().into_iter().map(|flag| (entry.name(), flag)))
    {
        if flags.iter().all(|(_, known)| known.name != flag.name) {
            flags.push((puzzle, flag));
        }
    }
    flags
}

pub(super) fn given_flags(catalog: &Catalog, matches: &ArgMatches) -> Variant {
    let flags = puzzle_flags(catalog)
        .into_iter()
        .map(|(_, flag)| flag)
        .filter(|flag| matches.ids().any(|id| id == flag.name));
    let given = flags.filter_map(|flag| match flag.value_name {
        Some(_) => Some((flag.name, Some(matches.get_one::<String>(flag.name)?.clone()))),
        None => matches.get_flag(flag.name).then_some((flag.name, None)),
    });
    Variant(given.collect())
}
