//! One run of the command line, from its arguments to its exit code.

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};
use gridrace_harness::{Catalog, SearchLimits, TaskSelection};
use gridrace_report::WIDTH;
use gridrace_system::{Context, Host, serve_as_supervisor, tell};

use super::{help, signals};
use crate::cli::{
    ExitCodes, MachineOptions, Verb, chosen_problem, given_flags, refuse_clashes, with_problem_flag,
    with_puzzles_flags,
};

/// Races shortest-path engines on grid puzzles, and shows that they are right
#[derive(Parser)]
#[command(name = "gridrace", version, max_term_width = WIDTH, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    verb: Verb,
    #[command(flatten)]
    machine: MachineOptions,
}

/// The first argument with which gridrace starts itself again, to watch a program.
const SUPERVISE: &str = "--supervise";

const EXAMPLES: &str = "\
Examples:
  gridrace bench
  gridrace compare --puzzle crate --program before.cpp --program after.cpp
  gridrace stress --puzzle crate --program solution.cpp

`gridrace COMMAND --help` has a command's flags, and `gridrace --version` the version.
Exit codes: 0 all that you asked for was tested and held; 1 something is wrong or slower;
2 bad usage or input, or no verdict, as something was not tested.";

/// `launcher` is the command that starts this program. It gives the exit code.
pub(crate) fn run(catalog: Catalog, launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    if arguments.get(1).is_some_and(|first| first == SUPERVISE) {
        return serve_as_supervisor(&arguments[2..]);
    }
    let (cx, verbs) =
        (&context(launcher, &arguments), help::with_overview(with_problem_flag(CommandLine::command())));
    if let Err(clash) = refuse_clashes(&verbs, &catalog) {
        return ExitCodes::for_unparsed(&arguments).report(cx, Err(clash));
    }
    let command = help::hide_unused_globals(with_puzzles_flags(verbs, &catalog));
    let parsed = command.clone().try_get_matches_from(&arguments);
    let parsed = parsed.and_then(|matches| Ok((CommandLine::from_arg_matches(&matches)?, matches)));
    let (CommandLine { verb, machine }, matches) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => return report_usage(&error, &arguments),
    };
    let (exit_codes, (_, matches)) = (verb.exit_codes(), matches.subcommand().expect("a verb is required"));
    let flags = given_flags(matches, &catalog);
    // A flag's value may name a file that its puzzle reads.
    flags.0.iter().flat_map(|(_, value)| value).for_each(|value| cx.protect(value));
    let ending = chosen_problem(cx, matches, &flags).and_then(|problem| {
        let limits =
            SearchLimits::unbounded(cx, machine.vector_level(verb.runs_engines() && problem.is_none())?);
        let tasks = TaskSelection { catalog, flags, problem, limits };
        let threads = rayon::ThreadPoolBuilder::new().num_threads(machine.threads()).build()?;
        threads.install(|| verb.run(cx, &tasks, command))
    });
    exit_codes.report(cx, ending)
}

fn context(launcher: Vec<OsString>, arguments: &[OsString]) -> Context {
    let command_line = arguments.iter().map(|argument| argument.display().to_string()).collect();
    let supervisor = [&launcher[..], &[SUPERVISE.into()]].concat();
    let cx = Context::new(Host { command_line, supervisor, shows_progress: true, ..signals::host() });
    launcher.iter().take(1).for_each(|executable| cx.protect(executable));
    cx
}

/// Prints the help, or what is wrong with `arguments`, and gives the exit code.
fn report_usage(error: &clap::Error, arguments: &[OsString]) -> u8 {
    // clap quotes the arguments as they are, and a file's name may hold an escape.
    if error.use_stderr() && arguments.iter().any(|word| word.to_string_lossy().contains(char::is_control)) {
        tell(error.render().to_string().trim_end());
    } else {
        let _ = error.print();
    }
    if error.use_stderr() { ExitCodes::for_unparsed(arguments).error } else { 0 }
}
