//! The command line. Each verb has a variant in [`Verb`], a place in [`help`], and a file that reads its flags,
//! runs the work and prints the result.
//!
//! A verb that has `--puzzle` gets `--problem` and the puzzles' own flags, and its boards' files have the id
//! [`FILES`](interface::FILES). Ctrl-C ends the process at once, unless the work calls [`interrupt::catch`].

mod bench;
mod check;
mod compare;
mod completions;
mod evolve;
mod exit_code;
mod generate;
mod help;
mod init;
mod interface;
mod list;
mod merge;
mod options;
mod report;
mod show;
mod shrink;
mod solve;
mod stress;
mod suite;
mod time;
mod validate;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use exit_code::ExitCodes;
use interface::Interface;
use options::{MachineOptions, chosen_problem, with_problem_flag};

use crate::model::{Catalog, Invocation};
use crate::records::Verdict;
use crate::render::WIDTH;
use crate::system::output::tell;
use crate::system::process::serve_if_supervisor;

/// Races shortest-path engines on grid puzzles, and shows that they are right
#[derive(Parser)]
#[command(name = "gridrace", version, max_term_width = usize::from(WIDTH), after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    verb: Verb,
    #[command(flatten)]
    machine: MachineOptions,
}

const EXAMPLES: &str = "\
Examples:
  gridrace bench
  gridrace compare --puzzle crate --program before.cpp --program after.cpp
  gridrace stress --puzzle crate --program solution.cpp

`gridrace COMMAND --help` has a command's flags, and `gridrace --version` the version.
Exit codes: 0 all that you asked for was tested and held; 1 something is wrong or slower;
2 bad usage or input, or no verdict, as something was not tested.";

#[derive(Subcommand)]
enum Verb {
    Bench(bench::Options),
    Check(check::Options),
    Solve(solve::Options),
    Gen(generate::Options),
    Evolve(evolve::Options),
    Stress(stress::Options),
    Shrink(shrink::Options),
    Init(init::Options),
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
    fn exit_codes(&self) -> ExitCodes {
        match self {
            Self::Compare(options) if options.bisect => ExitCodes::BISECT,
            Self::Validate(options) if options.kattis => ExitCodes::KATTIS,
            _ => ExitCodes::USUAL,
        }
    }

    fn runs_engines(&self) -> bool {
        match self {
            Self::Init(_)
            | Self::Validate(_)
            | Self::Merge(_)
            | Self::Report(_)
            | Self::List(_)
            | Self::Completions(_) => false,
            Self::Compare(options) => options.runs_engines(),
            _ => true,
        }
    }

    fn run(self, invocation: &Invocation) -> Result<Verdict> {
        match self {
            Self::Bench(options) => options.run(invocation),
            Self::Check(options) => options.run(invocation),
            Self::Solve(options) => options.run(invocation),
            Self::Gen(options) => options.run(invocation),
            Self::Evolve(options) => options.run(invocation),
            Self::Stress(options) => options.run(invocation),
            Self::Shrink(options) => options.run(invocation),
            Self::Init(options) => options.run(),
            Self::Suite(options) => options.run(invocation),
            Self::Validate(options) => options.run(invocation),
            Self::Compare(options) => options.run(invocation),
            Self::Merge(options) => options.run(invocation),
            Self::Report(options) => options.run(invocation),
            Self::Show(options) => options.run(invocation),
            Self::List(options) => options.run(invocation, &interface(&invocation.catalog)),
            Self::Completions(options) => options.run(invocation, &interface(&invocation.catalog)),
            Self::Time(options) => options.run(invocation),
        }
    }
}

pub(crate) fn run(catalog: Catalog, arguments: Vec<OsString>) -> ExitCode {
    if let Some(code) = serve_if_supervisor(&arguments) {
        return code;
    }
    let parsed = interface(&catalog).parse(&arguments);
    let parsed =
        parsed.and_then(|(matches, flags)| Ok((CommandLine::from_arg_matches(&matches)?, matches, flags)));
    let (CommandLine { verb, machine }, matches, flags) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => {
            // clap quotes the arguments as they are, and a file's name may hold an escape.
            if error.use_stderr()
                && arguments.iter().any(|word| word.to_string_lossy().contains(char::is_control))
            {
                tell(error.render().to_string().trim_end());
            } else {
                let _ = error.print();
            }
            return ExitCode::from(if error.use_stderr() {
                ExitCodes::for_unparsed(&arguments).error
            } else {
                0
            });
        }
    };
    let command_line = arguments.iter().map(|argument| argument.to_string_lossy().into_owned()).collect();
    let exit_codes = verb.exit_codes();
    let ending = chosen_problem(&matches, &flags).and_then(|problem| {
        let vector_level = machine.vector_level(verb.runs_engines() && problem.is_none())?;
        let threads = rayon::ThreadPoolBuilder::new().num_threads(machine.threads()).build()?;
        threads.install(|| verb.run(&Invocation { catalog, flags, problem, vector_level, command_line }))
    });
    ExitCode::from(exit_codes.report(ending))
}

fn interface(catalog: &Catalog) -> Interface<'_> {
    Interface { verbs: || help::with_overview(with_problem_flag(CommandLine::command())), catalog }
}
