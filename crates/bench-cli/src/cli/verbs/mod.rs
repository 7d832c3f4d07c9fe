//! A file for each verb. It reads the flags, calls one experiment, and prints the record.

mod bench;
mod check;
mod compare;
mod completions;
mod evolve;
mod generate;
mod init;
mod list;
mod merge;
mod report;
mod show;
mod shrink;
mod solve;
mod stress;
mod suite;
mod time;
mod validate;

use anyhow::Result;
use clap::{Command, Subcommand};
use gridrace_harness::{TaskSelection, Verdict};
use gridrace_system::Context;

use crate::cli::ExitCodes;

#[derive(Subcommand)]
pub(crate) enum Verb {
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
    pub(crate) fn exit_codes(&self) -> ExitCodes {
        match self {
            Self::Compare(options) if options.bisect => ExitCodes::BISECT,
            Self::Validate(options) if options.kattis => ExitCodes::KATTIS,
            _ => ExitCodes::USUAL,
        }
    }

    pub(crate) fn runs_engines(&self) -> bool {
        match self {
            Self::Init(_) | Self::Validate(_) | Self::Merge(_) | Self::Report(_) => false,
            Self::List(_) | Self::Completions(_) => false,
            Self::Compare(options) => options.runs_engines(),
            _ => true,
        }
    }

    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection, command: Command) -> Result<Verdict> {
        match self {
            Self::Bench(options) => options.run(cx, tasks),
            Self::Check(options) => options.run(cx, tasks),
            Self::Solve(options) => options.run(cx, tasks),
            Self::Gen(options) => options.run(cx, tasks),
            Self::Evolve(options) => options.run(cx, tasks),
            Self::Stress(options) => options.run(cx, tasks),
            Self::Shrink(options) => options.run(cx, tasks),
            Self::Init(options) => options.run(cx),
            Self::Suite(options) => options.run(cx, tasks),
            Self::Validate(options) => options.run(cx, tasks),
            Self::Compare(options) => options.run(cx, tasks),
            Self::Merge(options) => options.run(cx),
            Self::Report(options) => options.run(cx),
            Self::Show(options) => options.run(cx, tasks),
            Self::List(options) => options.run(tasks),
            Self::Completions(options) => options.run(cx, tasks, command),
            Self::Time(options) => options.run(cx, tasks),
        }
    }
}
