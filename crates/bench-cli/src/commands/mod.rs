//! The command line: one file a verb.

mod bench;
mod check;
mod compare;
mod completions;
mod evolve;
mod generate;
mod list;
mod merge;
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

use crate::interrupt;
use crate::options::{MachineOptions, Session};
use crate::registry::{AnyEntry, FlagHelp, Variant};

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
    fn run(self, session: &Session<'_>) -> Result<Status> {
        match self {
            Self::Bench(options) => options.run(session),
            Self::Check(options) => options.run(session),
            Self::Solve(options) => options.run(session),
            Self::Gen(options) => options.run(session),
            Self::Evolve(options) => options.run(session),
            Self::Stress(options) => options.run(session),
            Self::Suite(options) => options.run(session),
            Self::Validate(options) => options.run(session),
            Self::Compare(options) => options.run(session),
            Self::Merge(options) => options.run(),
            Self::Report(options) => options.run(session),
            Self::Show(options) => options.run(session),
            Self::List(options) => options.run(session),
            Self::Completions(options) => options.run(session),
            Self::Time(options) => options.run(session),
        }
    }
}

/// How a command ends, when it does not end in an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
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
    if let Some(code) = crate::programs::serve_if_warden(&arguments) {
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
        threads.install(|| verb.run(&Session { entries, flags, vector_level, command_line }))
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
fn interface(entries: &[Box<dyn AnyEntry>]) -> clap::Command {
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
