//! `compare`: the regression gate.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use gridrace_harness::{DefaultFamilies, Excerpt, Task, TaskSelection, Verdict, refuse_unused};
use gridrace_race::{
    Comparison, EnginePair, Executable, GatePolicy, NEW, OLD, PairedComparison, Results, SavedThresholds,
    SideCannotRun, Sides, compare_saved,
};
use gridrace_system::{Checkout, Context, Program, cache, tell};

use crate::cli::{
    BoardOptions, EngineOptions, ExitCodes, ExternalOptions, FindingsFolder, FormatOption, PartialOption,
    RevisionOptions, Revisions, USUAL_FINDINGS_FOLDER, refuse_unused_seed, seconds,
};

/// The heading, in the help, of the flags of paired runs.
const TIMING: &str = "Timing, for all but saved files";

/// Fail if a new version is wrong, does more work than the old one, or is slower
#[derive(clap::Args)]
#[command(
    override_usage = "gridrace compare [OPTIONS] [FILE]... --revisions OLD [NEW] [--external NAME=CMD]
       gridrace compare [OPTIONS] [FILE]... --external old=CMD --external new=CMD
       gridrace compare [OPTIONS] [FILE]... --program OLD --program NEW
       gridrace compare [OPTIONS] [FILE]... --builds OLD NEW
       gridrace compare [OPTIONS] OLD.json NEW.json",
    group = clap::ArgGroup::new("paired").multiple(true).args(["builds", "program", "programs", "external", "revisions"]),
    group = clap::ArgGroup::new("sides").args(["builds", "program", "programs", "external"]),
    after_help = "Examples:
  gridrace compare --puzzle octile --revisions main --external lib='python3 adapter.py'
  gridrace compare maps/ --revisions v1.0 v1.1 --build make --external lib=./adapter
  gridrace compare main.json branch.json
  gridrace compare --engine bitboard --seconds 60 --builds main/gridrace branch/gridrace
  gridrace compare --puzzle crate --family maze --program before.cpp --program after.cpp
  git bisect run gridrace compare --bisect --puzzle crate --program ../good.cpp --program sol.cpp"
)]
pub(crate) struct Options {
    /// Two gridrace executables. Only their engines are timed
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set)]
    builds: Vec<PathBuf>,
    /// A source file or a command, given twice (OLD, then NEW) or once with --revisions. Whole processes are timed
    #[arg(long, value_name = "CMD", conflicts_with = "named")]
    program: Vec<Program>,
    /// The same, with both after one flag.
    #[arg(long, hide = true, num_args = 2, value_names = ["CMD", "CMD"], conflicts_with = "named", action = clap::ArgAction::Set)]
    programs: Vec<Program>,
    #[command(flatten)]
    git: RevisionOptions,
    #[command(flatten)]
    engines: EngineOptions,
    /// End after this long, checking included [default: at least 10, and more if a verdict needs it]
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
    /// Also fail a row whose time grew by more than --threshold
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
    #[command(flatten)]
    external: ExternalOptions,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).parse().ok();
    percent.filter(|percent| (0.0..=1e6).contains(percent)).ok_or("give a percentage, such as 5 or 2.5%")
}

impl Options {
    pub(crate) fn runs_engines(&self) -> bool {
        !self.builds.is_empty() || self.git.is_given() && self.program.is_empty() && !self.external.is_given()
    }

    pub(crate) fn run(mut self, cx: &Context, tasks: &TaskSelection) -> Result<Verdict> {
        self.program.append(&mut self.programs);
        let commands = [self.program.clone(), self.external.programs()].concat();
        self.refuse_bad_sides(tasks, commands.len())?;
        // A problem's own programs are the same for every commit of a bisection, and the sides are not.
        let ready = |problem: &Task| problem.get_ready(cx, &self.program, "`compare` without --program");
        tasks.problem.iter().try_for_each(ready)?;
        if !self.git.is_given() {
            return self.compare(cx, tasks, &self.builds, &commands, None);
        }
        let checkout = Checkout::here().context("--revisions needs a git repository")?;
        let adapter = commands.first().filter(|_| self.external.is_given());
        let mut revisions = match self.git.build(cx, &checkout, adapter, commands.is_empty())? {
            Ok(revisions) => revisions,
            Err(does_not_build) => return Ok(does_not_build.into()),
        };
        // Nothing is written into the checkout unless the user asks.
        if self.folder.out == *USUAL_FINDINGS_FOLDER {
            self.folder.out = cache::folder().unwrap_or_else(std::env::temp_dir).join(USUAL_FINDINGS_FOLDER);
        }
        let (builds, commands) = match commands.first() {
            Some(command) => (Vec::new(), revisions.programs(command)?),
            None => (revisions.executables(cx).map_err(SideCannotRun::of)?, Vec::new()),
        };
        self.compare(cx, tasks, &builds, &commands, Some(revisions)).inspect_err(|error| {
            if error.is::<SideCannotRun>() {
                tell(
                    "note: the copies of the revisions lack what git ignores. --build can make or fetch that",
                );
            }
        })
    }

    /// There are two `builds`, two `commands`, or neither.
    fn compare(
        &self,
        cx: &Context,
        tasks: &TaskSelection,
        builds: &[PathBuf],
        commands: &[Program],
        revisions: Option<Revisions>,
    ) -> Result<Verdict> {
        commands.iter().try_for_each(|program| Ok(program.build(cx)?)).map_err(SideCannotRun::of)?;
        // The builds may have engines that this executable lacks, so it rules out no puzzle by them.
        let workloads = || self.boards.select(tasks, DefaultFamilies::EachFamily).workloads(cx);
        let started = Instant::now();
        let paired = |sides| self.paired(sides, tasks, started).run(cx, &workloads()?);
        let mut comparison = match (builds, commands) {
            ([old, new], _) => {
                let engines = self.engines.selection();
                let [old, new] =
                    [old, new].map(|path| Executable::ask(cx, path, engines).map_err(SideCannotRun::of));
                let executables = [old?, new?];
                if executables[NEW].has_other_boards(&tasks.catalog, self.boards.puzzle.as_deref()) {
                    return Err(SideCannotRun::of(self.hand_over(cx, &executables, revisions)));
                }
                self.paired(Sides::Builds(&executables, engines), tasks, started).run(cx, &workloads()?)?
            }
            (_, [old, new]) if self.external.is_given() => {
                paired(self.external_sides(cx, tasks, [old, new]))?
            }
            (_, [old, new]) => paired(Sides::Programs([old, new]))?,
            _ => self.saved(cx, tasks)?,
        };
        revisions.iter().for_each(|revisions| revisions.describe_in(cx, &mut comparison));
        let (is_strict, allows_partial, is_bisecting) =
            (self.strict, self.partial.allow_partial, self.bisect);
        let verdict = comparison.conclude(GatePolicy { is_strict, allows_partial, is_bisecting });
        self.output.format.print(&comparison, &verdict)?;
        Ok(verdict)
    }

    fn refuse_bad_sides(&self, tasks: &TaskSelection, commands: usize) -> Result<()> {
        let flag = if self.external.is_given() { "--external" } else { "--program" };
        ensure!(
            !self.git.is_given() || commands <= 1,
            "with --revisions, give {flag} once: both sides run it"
        );
        ensure!(
            self.git.is_given() || matches!(commands, 0 | 2),
            "give {flag} twice: OLD, and then NEW. Or give it once, with --revisions"
        );
        if self.external.is_given() {
            ensure!(
                self.engines.named.is_empty(),
                "--engine cannot be used with --external here: it only selects the engines of two builds"
            );
            tasks.problem.iter().try_for_each(|problem| problem.require_puzzle(flag).map(drop))?;
        }
        self.external.verify()
    }

    /// `programs` are in the order of the flags. That is OLD and then NEW, unless their names say otherwise.
    fn external_sides(&self, cx: &Context, tasks: &TaskSelection, programs: [&Program; 2]) -> Sides<'_> {
        let names = self.external.names();
        let mut engines =
            [OLD, NEW].map(|side| self.external.engine(cx, tasks, names[side % names.len()], programs[side]));
        if names.len() == 2
            && (names[OLD].eq_ignore_ascii_case("new") || names[NEW].eq_ignore_ascii_case("old"))
        {
            engines.reverse();
        }
        let name = if let [only] = names[..] { only } else { "external" };
        Sides::External(name, EnginePair::new(name, engines.each_ref()))
    }

    fn paired<'a>(&'a self, sides: Sides<'a>, tasks: &TaskSelection, start: Instant) -> PairedComparison<'a> {
        PairedComparison {
            sides,
            limits: tasks.limits,
            findings_folder: &self.folder.out,
            started: start,
            time: self.seconds,
            pairs: self.samples.map(|samples| samples as usize),
            noise_floor: self.noise_floor,
            seed: self.boards.generated.seed,
            takes_every_puzzle: self.boards.puzzle.is_none() && self.boards.files.is_empty(),
        }
    }

    fn saved(&self, cx: &Context, tasks: &TaskSelection) -> Result<Comparison> {
        let BoardOptions { files, puzzle, shard, .. } = &self.boards;
        let usage = "give two files that `bench --save` wrote, or the two sides with --revisions, --external, --program or --builds";
        let [old, new] = &files[..] else { bail!(usage) };
        let chooses = puzzle.is_some() || shard.is_some() || !self.engines.named.is_empty();
        if chooses || self.boards.excerpt() != Excerpt::default() || !tasks.flags.is_empty() {
            bail!("saved files are compared whole: choose the boards and engines when `bench` saves them");
        }
        self.boards.generated.map_queries().refuse_unless(false)?;
        refuse_unused_seed(self.boards.generated.seed, true)?;
        refuse_unused(self.folder.out != *USUAL_FINDINGS_FOLDER, "--out", "no board is run")?;
        let load = |path: &PathBuf| Results::load_named(cx, path);
        let thresholds = SavedThresholds { threshold: self.threshold, fail_on_time: self.fail_on_time };
        Ok(compare_saved([load(old)?, load(new)?], thresholds))
    }

    /// Gives NEW the whole command line. It comes back only if NEW cannot be run.
    fn hand_over(
        &self,
        cx: &Context,
        [old, new]: &[Executable; 2],
        revisions: Option<Revisions>,
    ) -> anyhow::Error {
        let name = new.path.display();
        tell(format!(
            "note: {name} has puzzles or families that this executable lacks, so it will run the comparison"
        ));
        let mut command = std::process::Command::new(&new.path);
        command.args(self.git.left_out_of(&cx.host.command_line[1..]));
        if revisions.is_some() {
            command.arg("--builds").args([&old.path, &new.path]);
            // The findings must stay out of the checkout there too.
            if cx.host.command_line.iter().all(|word| word.split('=').next() != Some("--out")) {
                command.arg("--out").arg(&self.folder.out);
            }
        }
        let error = match revisions {
            // With no scratch folder to remove, NEW can take this process's place, and so get its signals.
            #[cfg(unix)]
            None => std::os::unix::process::CommandExt::exec(&mut command),
            _ => match command.status() {
                Ok(status) => {
                    drop(revisions);
                    std::process::exit(status.code().unwrap_or(
                        if self.bisect { ExitCodes::BISECT } else { ExitCodes::USUAL }.no_verdict.into(),
                    ))
                }
                Err(error) => error,
            },
        };
        anyhow::Error::from(error).context(format!("cannot run {name}"))
    }
}
