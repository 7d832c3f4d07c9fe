//! `compare`: the regression gate.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use gridrace_harness::{DefaultFamilies, Excerpt, Task, TaskSelection, Verdict, refuse_unused};
use gridrace_race::{
    Comparison, Executable, GatePolicy, PairedComparison, Results, SavedThresholds, SideCannotRun, Sides,
    compare_saved,
};
use gridrace_system::{Context, Program, tell};

use crate::cli::{
    BoardOptions, EngineOptions, FindingsFolder, FormatOption, PartialOption, USUAL_FINDINGS_FOLDER,
    refuse_unused_seed, seconds,
};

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
pub(crate) struct Options {
    /// Two gridrace executables. Only their engines are timed
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], group = "paired", action = clap::ArgAction::Set)]
    builds: Vec<PathBuf>,
    /// A source file or a command, given twice: OLD and then NEW. Whole processes are timed
    #[arg(long, value_name = "CMD", group = "paired", conflicts_with = "named")]
    program: Vec<Program>,
    /// The same, with both after one flag.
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
    pub bisect: bool,
    #[command(flatten)]
    output: FormatOption,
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
    pub(crate) fn runs_engines(&self) -> bool {
        !self.builds.is_empty()
    }

    pub(crate) fn run(mut self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        self.programs.append(&mut self.program);
        ensure!(matches!(self.programs.len(), 0 | 2), "give --program twice: OLD, and then NEW");
        // A problem's own programs are the same for every commit of a bisection, and the sides are not.
        let ready = |problem: &Task| problem.get_ready(cx, &self.programs, "`compare` without --program");
        tasks.problem.iter().try_for_each(ready)?;
        self.programs.iter().try_for_each(|program| Ok(program.build(cx)?)).map_err(SideCannotRun::of)?;
        let started = Instant::now();
        let mut comparison = match (&self.builds[..], &self.programs[..]) {
            ([old, new], _) => {
                let engines = self.engines.selection();
                let [old, new] =
                    [old, new].map(|path| Executable::ask(cx, path, engines).map_err(SideCannotRun::of));
                let [old, new] = [old?, new?];
                if new.has_other_boards(&tasks.catalog, self.boards.puzzle.as_deref()) {
                    return Err(SideCannotRun::of(hand_over(cx, &new.path)));
                }
                self.paired(Sides::Builds(&[old, new], engines), cx, tasks, started)?
            }
            (_, [old, new]) => self.paired(Sides::Programs([old, new]), cx, tasks, started)?,
            _ => self.saved(cx, tasks)?,
        };
        let (is_strict, allows_partial, is_bisecting) =
            (self.strict, self.partial.allow_partial, self.bisect);
        let verdict = comparison.conclude(GatePolicy { is_strict, allows_partial, is_bisecting });
        self.output.format.print(&comparison, &verdict)?;
        Ok(verdict)
    }

    fn paired(
        &self,
        sides: Sides,
        cx: &Context,
        tasks: &TaskSelection,
        start: Instant,
    ) -> Result<Comparison> {
        // The builds may have engines that this executable lacks, so it rules out no puzzle by them.
        let boards = self.boards.select(tasks, DefaultFamilies::EachFamily);
        let comparison = PairedComparison {
            sides,
            limits: tasks.limits,
            findings_folder: &self.folder.out,
            started: start,
            time: self.seconds,
            pairs: self.samples.map(|samples| samples as usize),
            noise_floor: self.noise_floor,
            seed: self.boards.generated.seed,
            takes_every_puzzle: self.boards.puzzle.is_none() && self.boards.files.is_empty(),
        };
        comparison.run(cx, &boards.workloads(cx)?)
    }

    fn saved(&self, cx: &Context, tasks: &TaskSelection) -> Result<Comparison> {
        let BoardOptions { files, puzzle, shard, .. } = &self.boards;
        let usage =
            "give two files that `bench --save` wrote, or --builds OLD NEW, or --program OLD --program NEW";
        let [old, new] = &files[..] else { bail!(usage) };
        let chooses = puzzle.is_some() || shard.is_some() || !self.engines.named.is_empty();
        if chooses || self.boards.excerpt() != Excerpt::default() || !tasks.flags.is_empty() {
            bail!("saved files are compared whole: choose the boards and engines when `bench` saves them");
        }
        self.boards.generated.map_queries().refuse_unless(false)?;
        refuse_unused_seed(self.boards.generated.seed, true)?;
        refuse_unused(self.folder.out != *USUAL_FINDINGS_FOLDER, "--out", "no board is run")?;
        let load =
            |path: &PathBuf| Results::load(cx, path).map(|results| (path.display().to_string(), results));
        let thresholds = SavedThresholds { threshold: self.threshold, fail_on_time: self.fail_on_time };
        Ok(compare_saved([load(old)?, load(new)?], thresholds))
    }
}

/// Gives the executable at `path` the whole command line. On Unix it takes this process's place, and so gets its signals.
fn hand_over(cx: &Context, path: &Path) -> anyhow::Error {
    let name = path.display();
    tell(format!("note: {name} has puzzles or families that this executable lacks, so it compares"));
    let mut command = std::process::Command::new(path);
    command.args(&cx.host.command_line[1..]);
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(&mut command);
    #[cfg(not(unix))]
    let error = match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(2)),
        Err(error) => error,
    };
    anyhow::Error::from(error).context(format!("cannot run {name}"))
}
