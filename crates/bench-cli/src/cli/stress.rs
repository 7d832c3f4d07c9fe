//! `stress`: finds an input on which a program fails, and shrinks it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use gridrace_core::Size;

use super::Status;
use super::options::{DEFAULT_SEED, Invocation, ProcessLimitOptions, seconds};
use crate::experiments::stress::{
    InputBoards, InputSchedule, InputSource, Oracle, StressFolder, StressReport, StressRun,
};
use crate::model::{BoardFile, Shard, boards_per_input, files_in};
use crate::render::print;
use crate::system::interrupt;
use crate::system::process::Program;

const USUAL_FOLDER: &str = "gridrace-stress";

/// Find an input on which your program fails, and shrink it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridrace stress --puzzle crate -- ./solution
  gridrace stress --puzzle sliding --size 20 --seconds 60 -- python3 solution.py
  gridrace stress tests --time-limit 1 -- java Main

The program runs with your rights: gridrace is no sandbox.")]
pub(super) struct Options {
    /// Files of boards, or folders of them; `-` is standard input [default: generated boards]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The puzzle [default: what the first file holds]
    #[arg(long, value_name = "NAME", required_unless_present = "files")]
    puzzle: Option<String>,
    /// The largest height x width, or one number for a square [default: the contest's largest]
    #[arg(long, value_name = "HxW", conflicts_with = "files")]
    size: Option<Size>,
    /// How long the whole run may take, shrinking included
    #[arg(long, value_name = "N", value_parser = seconds, default_value = "30")]
    seconds: Duration,
    /// Everything random follows from this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Take only share I of N of the inputs
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write the failing input, or the slowest, here
    #[arg(long, value_name = "DIR", default_value = USUAL_FOLDER)]
    out: PathBuf,
    /// Write into a folder that holds other work
    #[arg(long)]
    force: bool,
    /// The program and its arguments. It reads standard input, and runs without a shell
    #[arg(value_name = "PROGRAM", last = true, required = true)]
    program: Vec<OsString>,
    #[command(flatten)]
    limits: ProcessLimitOptions,
}

impl Options {
    pub(super) fn run(self, invocation: &Invocation<'_>) -> Result<Status> {
        let deadline = Some(Instant::now() + self.seconds);
        let files = if self.files.is_empty() { Vec::new() } else { files_in(&self.files)? };
        let games = invocation.games(self.puzzle.as_deref())?;
        let game = files.first().map_or_else(|| Ok(games[0].clone()), |file| file.recognize(&games))?;
        let oracle = &Oracle::new(game, invocation.vector_level, "`stress`")?;
        let schedule = if files.is_empty() {
            let draws = InputSource::new(oracle, self.seed, self.size.unwrap_or(oracle.contest.largest()))?;
            InputSchedule::generated(draws, self.shard, self.seconds)
        } else {
            InputSchedule::given(self.inputs_in(&files, oracle)?)
        };
        let evidence = &StressFolder::claim(&self.out, self.force)?;
        interrupt::catch();
        let program = &Program::new(&self.program)?;
        let hunt = StressRun {
            oracle,
            program,
            allowance: self.limits.allowance(),
            deadline,
            stops_at_time_limit: false,
        };
        let haul = &hunt.run(schedule)?;
        let seed = files.is_empty().then_some(self.seed);
        let shrunk = haul.failure.as_ref().map(|failure| hunt.shrink(failure, seed)).transpose()?;
        let is_found = haul.failure.is_some() || haul.time_limit.is_some();
        // Given files may be the earlier run's own.
        if files.is_empty() && (is_found || haul.inputs > 0) {
            evidence.clear()?;
        }
        let replay = &|path: &str| self.replay(invocation, hunt, path);
        print(&StressReport { hunt, haul, shrunk: shrunk.as_ref(), evidence, replay }.file()?)?;
        let is_conclusive =
            haul.not_run == 0 && haul.suspect.is_none() && (haul.inputs > 0 || !files.is_empty());
        ensure!(
            is_found || is_conclusive || interrupt::is_requested(),
            "the time was up before there was a verdict: raise --seconds, or lower --time-limit"
        );
        Ok(Status::finding_if(is_found))
    }

    /// This shard's inputs. A file with more boards than a contest's input may have makes several.
    fn inputs_in(&self, files: &[BoardFile], oracle: &Oracle) -> Result<Vec<InputBoards>> {
        let (mut draws, contest) = (Vec::new(), oracle.contest);
        for file in files {
            let mut boards = Vec::new();
            for case in file.cases(&oracle.game)? {
                let case = case?;
                let size = oracle.size(&case.board);
                ensure!(
                    contest.allows(size),
                    "{}: board {} is {size}, outside the contest's {} to {}",
                    file.name(),
                    case.number,
                    contest.smallest(),
                    contest.largest()
                );
                boards.push(case.board);
            }
            let inputs = boards.chunks(boards_per_input(contest));
            draws.extend(inputs.map(|boards| InputBoards::from_source(file.name(), boards.to_vec())));
        }
        let mine = (0..).zip(draws).filter(|(number, _)| self.shard.is_none_or(|shard| shard.has(*number)));
        Ok(mine.map(|(_, draw)| draw).collect())
    }

    fn replay(&self, invocation: &Invocation<'_>, hunt: StressRun<'_>, path: &str) -> String {
        let mut words = vec!["stress".to_owned(), path.to_owned()];
        words.extend(hunt.oracle.game.arguments().into_iter().chain(self.limits.arguments()));
        if hunt.allowance.time > Duration::from_secs(10) {
            words.push(format!("--seconds={}", self.seconds.as_secs_f64()));
        }
        words.extend((self.out != Path::new(USUAL_FOLDER)).then(|| format!("--out={}", self.out.display())));
        words.extend(self.force.then(|| "--force".to_owned()));
        invocation.command(words.into_iter().chain(["--".to_owned()]).chain(hunt.program.words()))
    }
}
