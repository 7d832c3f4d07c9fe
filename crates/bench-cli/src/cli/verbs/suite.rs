//! `suite`: a judge's test package.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use gridrace_contest::{LICENSES, Materials, PackageFolder, PackageFormat, Problem, Rights, Role, TestSuite};
use gridrace_harness::{DEFAULT_SEED, TaskSelection, Verdict, files_in};
use gridrace_report::suite_summary;
use gridrace_system::{Context, ProcessLimits, Program, print, tell};
use itertools::Itertools;

use crate::cli::{PROBLEM, ProcessLimitOptions, one_of, seconds};

/// Write a judge's problem package whose tests break wrong and slow programs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace suite --puzzle crate --out crate
  gridrace suite --puzzle sliding --out king --accepted right.cpp --wrong greedy.py --slow spfa.cpp
  gridrace suite --problem gems.toml --out gems --package-format 2025-09 --add tricky.in

Run it again in a package to add to it: your edits, its settings and its tests' names stay.
The programs run with your rights: gridrace is not a sandbox.")]
#[command(mut_arg("time_limit", |flag| flag.help("The package's time limit [default: from the slowest accepted solution]")))]
#[command(mut_arg("memory_limit", |flag| flag.help("The package's limit on address space, in megabytes [default: 1000]")))]
pub(crate) struct Options {
    /// The puzzle
    #[arg(long, value_name = "NAME", required_unless_present = PROBLEM)]
    puzzle: Option<String>,
    /// Write the package here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The version of the problem package format [default: legacy]
    #[arg(long, value_name = "VERSION", value_parser = one_of(&PackageFormat::ALL))]
    package_format: Option<PackageFormat>,
    /// Add your own input, or a folder of them; may be repeated
    #[arg(long, value_name = "FILE")]
    add: Vec<PathBuf>,
    /// Generate the tests anew, or write into a folder that holds other files. Your own files always stay
    #[arg(long)]
    force: bool,
    /// Pass even if a submission cannot be run here, or the tests lack a kind of answer or a large board
    #[arg(long)]
    allow_partial: bool,
    /// The seed of all random choices [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    solutions: SolutionOptions,
    #[command(flatten)]
    limits: ProcessLimitOptions,
    #[command(flatten)]
    rights: RightsOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Solutions (a CMD is a source file or a command, and may be repeated)")]
struct SolutionOptions {
    /// One that must pass every test
    #[arg(long, visible_alias = "program", value_name = "CMD")]
    accepted: Vec<Program>,
    /// One that some test must break
    #[arg(long, value_name = "CMD")]
    wrong: Vec<Program>,
    /// One that some test must push past the time limit
    #[arg(long, value_name = "CMD")]
    slow: Vec<Program>,
    /// How long to search for each wrong or slow one that passes the usual tests
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "20")]
    seconds: Duration,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rights")]
struct RightsOptions {
    /// The problem's licence [default: unknown]
    #[arg(long, value_name = "NAME", value_parser = LICENSES)]
    license: Option<String>,
    /// Who owns its copyright [default: nobody is named]
    #[arg(long, value_name = "TEXT")]
    rights_owner: Option<String>,
    /// The contest that it is from
    #[arg(long, value_name = "TEXT")]
    source: Option<String>,
}

impl Options {
    pub(crate) fn run(self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        let SolutionOptions { ref accepted, ref wrong, ref slow, seconds: search_time } = self.solutions;
        let roles = [(Role::Accepted, accepted), (Role::Wrong, wrong), (Role::Slow, slow)].into_iter();
        let solutions =
            &roles.flat_map(|(role, programs)| programs.iter().map(move |own| (role, own))).collect_vec();
        let (task, added) = (&tasks.one(self.puzzle.as_deref(), &[])?, &files_in(cx, &self.add)?);
        let (format, texts) = (&task.format, task.puzzle.as_ref().and_then(|puzzle| puzzle.package));
        format.require_contest("`suite`")?;
        let materials = match Problem::of(task) {
            Some(problem) => Materials::Problem(problem),
            None => Materials::Puzzle(format.require(&texts, "Kattis package", "`suite`")?),
        };
        solutions.iter().for_each(|(_, program)| program.protect(cx));
        let known = tasks.catalog.entries().filter_map(|entry| entry.puzzle.package).collect_vec();
        let (out, version) = (&self.out, self.package_format);
        // This makes the samples inputs, which the folder must know so as to keep them.
        materials.sample_files(cx)?;
        let folder =
            &PackageFolder::open(cx, out, self.force, format.name, materials.texts(), version, &known)?;
        let RightsOptions { license, rights_owner: owner, source } = self.rights;
        let configuration = Rights { license, owner, source }.apply(folder, materials.texts())?;

        let limits = ProcessLimits {
            output: folder.output_limit(),
            ..self.limits.limits(task, folder.memory_limit())
        };
        let time_limit =
            self.limits.given_time(task).map_or_else(|| folder.given_time_limit(), |time| Ok(Some(time)))?;
        let seed =
            self.seed.or(folder.manifest.as_ref().map(|manifest| manifest.seed)).unwrap_or(DEFAULT_SEED);
        let suite =
            TestSuite { task, materials, folder, solutions, added, time_limit, limits, search_time, seed };
        let Some(package) = suite.run(cx)? else {
            tell("Interrupted: nothing was written.");
            return Ok(Verdict::default());
        };
        package.write(cx, folder, configuration)?;
        let verdict = package.verdict(&self.out).allowing_partial(self.allow_partial);
        print(&suite_summary(&package, &self.out, &verdict)).map(|()| verdict)
    }
}
