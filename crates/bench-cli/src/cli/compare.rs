//! `compare`: the regression gate.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail, ensure};

use super::help::OUTPUT;
use super::options::{
    BoardOptions, EngineOptions, FindingsFolder, Format, PartialOption, refuse_unused_seed, seconds,
};
use crate::experiments::compare::{
    Executable, PairedComparison, SavedThresholds, SideCannotRun, Sides, compare_saved,
};
use crate::model::{DefaultFamilies, EngineSelection, Excerpt, Invocation, refuse_unused};
use crate::records::{Comparison, GatePolicy, Results, Verdict};
use crate::system::interrupt;
use crate::system::output::tell;
use crate::system::process::Program;

/// The heading, in the help, of the flags of paired runs.
const TIMING: &str = "Timing, for --builds and --program";

/// Fail if a new version is wrong, does more work than the old one, or is slower
#[derive(clap::Args)]
#[command(
    override_usage = "gridrace compare [OPTIONS] OLD.json NEW.json
       gridrace compare [OPTIONS] [FILE]... --builds OLD NEW
       gridrace compare [OPTIONS] [FILE]... --program OLD --program NEW",
    after_help = "Examples:
  gridrace compare main.json branch.json
  gridrace compare --engine bitboard --seconds 60 --builds main/gridrace branch/gridrace
  gridrace compare --puzzle crate --family maze --program before.cpp --program after.cpp
  git bisect run gridrace compare --bisect --puzzle crate --program ../good.cpp --program sol.cpp"
)]
pub(super) struct Options {
    /// Two gridrace executables. Only their engines are timed
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], group = "paired", action = clap::ArgAction::Set)]
    builds: Vec<PathBuf>,
    /// A source file or a command, given twice: OLD and then NEW. Whole processes are timed
    #[arg(long, value_name = "CMD", group = "paired", conflicts_with = "named")]
    program: Vec<Program>,
    /// The first release's spelling of those two.
    #[arg(long, hide = true, num_args = 2, value_names = ["CMD", "CMD"], group = "paired", conflicts_with = "named", action = clap::ArgAction::Set)]
    programs: Vec<Program>,
    #[command(flatten)]
    engines: EngineOptions,
    /// End after this long, checking included [default: 0.5 for each engine and workload, at least 10, and more if needed]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "paired", help_heading = TIMING)]
    seconds: Option<Duration>,
    /// Stop after this many pairs of runs for each engine and input
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), requires = "paired", help_heading = TIMING)]
    samples: Option<u32>,
    /// A change in time below this is neither slower nor faster
    #[arg(long, value_name = "PERCENT", value_parser = percent, default_value = "2", requires = "paired", help_heading = TIMING)]
    noise_floor: f64,
    /// How much the number of expanded states may grow
    #[arg(long, value_name = "PERCENT", value_parser = percent, default_value = "5", conflicts_with = "paired", help_heading = "Saved files")]
    threshold: f64,
    /// Also fail a row whose time grew past the threshold
    #[arg(long, conflicts_with = "paired", help_heading = "Saved files")]
    fail_on_time: bool,
    /// Fail a row that is too noisy, or could not be compared
    #[arg(long, conflicts_with = "allow_partial")]
    strict: bool,
    #[command(flatten)]
    partial: PartialOption,
    /// For `git bisect run`: exit 125 if a side cannot run or there is no verdict, and 128 on bad usage
    #[arg(long)]
    pub(super) bisect: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t, help_heading = OUTPUT)]
    format: Format,
    #[command(flatten)]
    folder: FindingsFolder,
    #[command(flatten)]
    boards: BoardOptions,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).parse().ok();
    percent.filter(|percent| (0.0..=1e6).contains(percent)).ok_or("give a percentage, such as 5 or 2.5%")
}

impl Options {
    pub(super) fn runs_engines(&self) -> bool {
        !self.builds.is_empty()
    }

    pub(super) fn run(mut self, invocation: &Invocation) -> Result<Verdict> {
        self.programs.append(&mut self.program);
        ensure!(matches!(self.programs.len(), 0 | 2), "give --program twice: OLD, and then NEW");
        // A problem's own programs are the same for every commit of a bisection, and the sides are not.
        invocation.build_problem(&self.programs, "`compare` without --program")?;
        self.programs.iter().try_for_each(|program| program.build().map(drop)).map_err(SideCannotRun::of)?;
        let started = Instant::now();
        let mut comparison = match (&self.builds[..], &self.programs[..]) {
            ([old, new], _) => {
                let engines = self.engines.selection();
                let [old, new] =
                    [old, new].map(|path| Executable::ask(path, engines).map_err(SideCannotRun::of));
                let [old, new] = [old?, new?];
                if new.has_other_boards(invocation, self.boards.puzzle.as_deref()) {
                    let path = new.path.display();
                    if self.bisect && !new.measures_queueing {
                        return Err(SideCannotRun::of(anyhow!(
                            "{path} must do the comparing, and has no --bisect"
                        )));
                    }
                    tell(format!(
                        "note: {path} has puzzles or families that this executable lacks, so it compares"
                    ));
                    match new.take_over(invocation).map_err(SideCannotRun::of)? {}
                }
                self.paired(Sides::Builds(&[old, new], engines), invocation, started)?
            }
            (_, [old, new]) => {
                self.paired(Sides::Programs([old, new].map(Clone::clone)), invocation, started)?
            }
            _ => self.saved(invocation)?,
        };
        let (is_strict, allows_partial, is_bisecting) =
            (self.strict, self.partial.allow_partial, self.bisect);
        let verdict = comparison.conclude(GatePolicy { is_strict, allows_partial, is_bisecting });
        self.format.print(&comparison, &verdict)?;
        Ok(verdict)
    }

    fn paired(&self, sides: Sides<'_>, invocation: &Invocation, started: Instant) -> Result<Comparison> {
        // The builds may have engines that this executable lacks, so it rules out no puzzle by them.
        let workloads = self
            .boards
            .selection(EngineSelection::default())
            .workloads(invocation, DefaultFamilies::EachFamily)?;
        interrupt::catch();
        let (findings_folder, time, noise_floor, seed) =
            (&self.folder.out, self.seconds, self.noise_floor, self.boards.generated.seed);
        let pairs = self.samples.map(|samples| samples as usize);
        let takes_every_puzzle = self.boards.puzzle.is_none() && self.boards.files.is_empty();
        PairedComparison {
            takes_every_puzzle,
            sides,
            invocation,
            findings_folder,
            started,
            time,
            pairs,
            noise_floor,
            seed,
        }
        .run(&workloads)
    }

    fn saved(&self, invocation: &Invocation) -> Result<Comparison> {
        let BoardOptions { files, puzzle, shard, .. } = &self.boards;
        let [old, new] = &files[..] else {
            bail!(
                "give two files that `bench --save` wrote, or --builds OLD NEW, or --program OLD --program NEW"
            )
        };
        let chooses = puzzle.is_some() || shard.is_some() || !self.engines.named.is_empty();
        if chooses || self.boards.excerpt() != Excerpt::default() || !invocation.flags.is_empty() {
            bail!("saved files are compared whole: choose the boards and engines when `bench` saves them");
        }
        refuse_unused_seed(self.boards.generated.seed, true)?;
        refuse_unused(self.folder.is_given(), "--out", "no board is run")?;
        let load = |path: &PathBuf| Results::load(path).map(|results| (path.display().to_string(), results));
        let thresholds = SavedThresholds { threshold: self.threshold, fail_on_time: self.fail_on_time };
        Ok(compare_saved([load(old)?, load(new)?], thresholds))
    }
}
