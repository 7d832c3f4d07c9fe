//! The command line: one file a verb.

mod bench;
mod check;
mod compare;
mod completions;
mod evolve;
mod generate;
mod list;
mod merge;
mod options;
mod report;
mod show;
mod solve;
mod stress;
mod suite;
mod time;
mod validate;

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use options::MachineOptions;
pub(crate) use options::{EngineOptions, Format, Invocation};

use crate::model::{AnyEntry, FlagHelp, Variant};
use crate::system::interrupt;
use crate::system::process::serve_if_supervisor;

/// Races shortest-path engines on grid puzzles, and shows that they are right
#[derive(Parser)]
#[command(name = "gridrace", version, max_term_width = 100, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    verb: Verb,
    #[command(flatten)]
    machine: MachineOptions,
}

const EXAMPLES: &str = "\
Examples:
  gridrace bench
  gridrace gen --puzzle crate --family maze --size 20 | gridrace solve

Exit codes: 0 all is well, 1 a finding, 2 bad usage or unreadable input";

#[derive(Subcommand)]
enum Verb {
    Bench(bench::Options),
    Check(check::Options),
    Solve(solve::Options),
    Gen(generate::Options),
    Evolve(evolve::Options),
    Stress(stress::Options),
    Suite(suite::Options),
    Validate(validate::Options),
    Compare(compare::Options),
    Merge(merge::Options),
    Report(report::Options),
    Show(show::Options),
    List(list::Options),
    Completions(completions::Options),
    #[command(hide = true)]
    Time(time::Options),
}

impl Verb {
    fn run(self, invocation: &Invocation<'_>) -> Result<Status> {
        match self {
            Self::Bench(options) => options.run(invocation),
            Self::Check(options) => options.run(invocation),
            Self::Solve(options) => options.run(invocation),
            Self::Gen(options) => options.run(invocation),
            Self::Evolve(options) => options.run(invocation),
            Self::Stress(options) => options.run(invocation),
            Self::Suite(options) => options.run(invocation),
            Self::Validate(options) => options.run(invocation),
            Self::Compare(options) => options.run(invocation),
            Self::Merge(options) => options.run(),
            Self::Report(options) => options.run(invocation),
            Self::Show(options) => options.run(invocation),
            Self::List(options) => options.run(invocation),
            Self::Completions(options) => options.run(invocation),
            Self::Time(options) => options.run(invocation),
        }
    }
}

/// How a command ends, when it does not end in an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    AllIsWell,
    Finding,
    /// Another tool's convention.
    Code(u8),
}

impl Status {
    fn finding_if(is_found: bool) -> Self {
        if is_found { Self::Finding } else { Self::AllIsWell }
    }
}

pub(crate) fn run(entries: &[Box<dyn AnyEntry>], arguments: Vec<OsString>) -> ExitCode {
    if let Some(code) = serve_if_supervisor(&arguments) {
        return code;
    }
    let parsed = interface(entries).try_get_matches_from(&arguments).and_then(|matches| {
        let flags =
            matches.subcommand().map(|(_, matches)| given_flags(entries, matches)).unwrap_or_default();
        Ok((CommandLine::from_arg_matches(&matches)?, flags))
    });
    let (CommandLine { verb, machine }, flags) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(error.exit_code() as u8);
        }
    };
    let command_line = arguments.iter().map(|argument| argument.to_string_lossy().into_owned()).collect();
    let status = machine.vector_level().and_then(|vector_level| {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(machine.threads()).build()?;
        threads.install(|| verb.run(&Invocation { entries, flags, vector_level, command_line }))
    });
    ExitCode::from(match status {
        Ok(Status::AllIsWell) if interrupt::is_requested() => interrupt::EXIT_CODE,
        Ok(Status::AllIsWell) => 0,
        Ok(Status::Finding) => 1,
        Ok(Status::Code(code)) => code,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            anstream::eprintln!("error: {error:#}");
            2
        }
    })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == ErrorKind::BrokenPipe)
}

/// The whole command line. Each verb that takes `--puzzle` takes every puzzle's own flags.
pub(super) fn interface(entries: &[Box<dyn AnyEntry>]) -> clap::Command {
    let arguments: Vec<Arg> = puzzle_flags(entries)
        .into_iter()
        .map(|(puzzle, flag)| {
            let argument = Arg::new(flag.name)
                .long(flag.name)
                .help(format!("{puzzle}: {}", flag.text))
                .help_heading("Puzzles' own flags");
            flag.value_name.map_or_else(
                || argument.clone().action(ArgAction::SetTrue),
                |name| argument.clone().value_name(name),
            )
        })
        .collect();
    CommandLine::command().mut_subcommands(|verb| {
        if verb.get_arguments().any(|argument| argument.get_id() == "puzzle") {
            verb.args(&arguments)
        } else {
            verb
        }
    })
}

/// Each flag once, with the first puzzle that has it.
fn puzzle_flags(entries: &[Box<dyn AnyEntry>]) -> Vec<(&'static str, FlagHelp)> {
    let mut flags: Vec<(_, FlagHelp)> = Vec::new();
    for (puzzle, flag) in
        entries.iter().flat_map(|entry| entry.flags().into_iter().map(|flag| (entry.name(), flag)))
    {
        if flags.iter().all(|(_, known)| known.name != flag.name) {
            flags.push((puzzle, flag));
        }
    }
    flags
}

fn given_flags(entries: &[Box<dyn AnyEntry>], matches: &ArgMatches) -> Variant {
    let flags = puzzle_flags(entries)
        .into_iter()
        .map(|(_, flag)| flag)
        .filter(|flag| matches.ids().any(|id| id == flag.name));
    let given = flags.filter_map(|flag| match flag.value_name {
        Some(_) => Some((flag.name, Some(matches.get_one::<String>(flag.name)?.clone()))),
        None => matches.get_flag(flag.name).then_some((flag.name, None)),
    });
    Variant(given.collect())
}
