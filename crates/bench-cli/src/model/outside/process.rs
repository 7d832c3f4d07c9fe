//! Keeps an outside engine running and on the right map, and starts it again when it breaks.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Error;
use gridrace_core::Stop;
use itertools::Itertools;

use super::protocol::{self, Breakdown, Exchange, NoAnswer, Transcript};
use crate::model::board::Board;
use crate::model::map_methods::MapMethods;
use crate::model::preparation::{MapCosts, PreparationCost};
use crate::model::puzzle::AnyPuzzle;
use crate::system::interrupt;
use crate::system::output::tell;
use crate::system::process::{NoReply, Program, ReplyLimits, Session};

/// How long an answer may take when there is no `--timeout`.
const ANSWER_TIME: Duration = Duration::from_secs(30);
/// The same for preparing a map.
const MAP_TIME: Duration = Duration::from_secs(300);

/// The user is told of the first wait that is this long, since a reply that is not flushed never comes.
const LONG_WAIT: Duration = Duration::from_secs(10);
/// Once two or more failures in a row have taken this long, the rest of the workload is not asked.
const MOST_LOST_TIME: Duration = Duration::from_secs(20);
/// A reply may have this many bytes, and as many for each cell as a path through all of them needs twice over.
const REPLY_BYTES: (usize, usize) = (1_000_000, 20);

/// A request that got no answer.
type Unanswered = (Transcript, NoAnswer);

pub(super) struct EngineProcess {
    name: String,
    program: Program,
    session: Option<Session>,
    /// The key of the map that was last sent, and what came of it.
    map: Option<(u64, Result<PreparationCost, Unanswered>)>,
    /// The copy of that map, if it needed one.
    map_copy: Option<PathBuf>,
    /// The failures since the last answer, and the time that they took.
    failures: (u32, Duration),
    has_told_of_wait: bool,
    /// Why it cannot be run at all.
    pub(super) error: Option<String>,
}

impl EngineProcess {
    pub(super) fn new(name: &str, program: Program) -> Self {
        let (session, map, map_copy, failures, has_told_of_wait, error) = Default::default();
        Self { name: name.to_owned(), program, session, map, map_copy, failures, has_told_of_wait, error }
    }

    pub(super) fn forget_failures(&mut self) {
        self.failures = Default::default();
    }

    pub(super) fn ask(
        &mut self,
        puzzle: &AnyPuzzle,
        board: &Board,
        timeout: Option<Duration>,
        with_path: bool,
    ) -> Exchange {
        if self.failures.0 >= 2 && self.failures.1 > MOST_LOST_TIME {
            return Exchange::unasked(Stop::declined(
                "it failed repeatedly, so the rest of this workload was skipped",
            ));
        }
        let request = match puzzle.maps.as_deref() {
            Some(maps) => {
                if let Err((transcript, failure)) = self.go_to_map(puzzle, maps, board, timeout) {
                    // A map that was declined stays so, and one that broke the engine is tried again.
                    self.map.take_if(|_| matches!(failure, NoAnswer::Broke(_)));
                    return Exchange { transcript, answer: Err(failure) };
                }
                let [start, goal] = maps.ends(board);
                format!("query {} {} {} {}\n", start.column, start.row, goal.column, goal.row)
            }
            None => format!("board\n{}", puzzle.text([board])),
        };
        let bytes = REPLY_BYTES.0 + REPLY_BYTES.1 * puzzle.size(board).area();
        let limits = ReplyLimits { time: timeout.unwrap_or(ANSWER_TIME), bytes };
        let (transcript, answer) = self.exchange(&request, limits, |reply, round_trip| {
            let (mut answer, path) = protocol::answer(puzzle, reply, round_trip)?;
            if let Some((maps, path)) = puzzle.maps.as_deref().zip(path).filter(|_| with_path) {
                answer.path = maps.replay(board, &protocol::turns(path)?);
                answer.claim.narrow_to(&answer.path);
            }
            Ok(answer)
        });
        if answer.is_ok() {
            self.forget_failures();
        }
        Exchange { transcript, answer }
    }

    pub(super) fn prepare_all<'a>(
        &mut self,
        puzzle: &AnyPuzzle,
        boards: impl Iterator<Item = &'a Board>,
        timeout: Option<Duration>,
    ) -> Option<MapCosts> {
        let maps = puzzle.maps.as_deref()?;
        let firsts = boards
            .filter_map(|board| Some((puzzle.methods.map_key(board)?, board)))
            .unique_by(|first| first.0);
        firsts.map(|(key, board)| Some((key, self.go_to_map(puzzle, maps, board, timeout).ok()?))).collect()
    }

    /// Sends the map of `board`, unless it was the last.
    fn go_to_map(
        &mut self,
        puzzle: &AnyPuzzle,
        maps: &dyn MapMethods,
        board: &Board,
        timeout: Option<Duration>,
    ) -> Result<PreparationCost, Unanswered> {
        let key = puzzle.methods.map_key(board).unwrap_or_default();
        if let Some((_, prepared)) = self.map.as_ref().filter(|(last, _)| *last == key) {
            return prepared.clone();
        }
        let path =
            self.path_of_map(maps, board, key).map_err(|error| (Transcript::default(), self.fail(error)))?;
        let limits = ReplyLimits { time: timeout.unwrap_or(MAP_TIME), bytes: REPLY_BYTES.0 };
        let (transcript, ready) = self.exchange(&format!("map {path}\n"), limits, protocol::ready);
        self.map.insert((key, ready.map_err(|failure| (transcript, failure)))).1.clone()
    }

    /// The user's own file if any reader would understand it, and otherwise a plain copy.
    fn path_of_map(&mut self, maps: &dyn MapMethods, board: &Board, key: u64) -> anyhow::Result<String> {
        let _ = self.map_copy.take().map(fs::remove_file);
        let own = maps.plain_file(board).and_then(|(path, _)| path.to_str());
        if let Some(path) = own.filter(|path| !path.contains(char::is_control)) {
            return Ok(path.to_owned());
        }
        // The engine may keep its tables by the name of the file, so each map has its own.
        let session = self.take_session()?;
        let copy = self.session.insert(session).folder().join(format!("{key:016x}.map"));
        fs::write(&copy, maps.map_text(board))?;
        Ok(self.map_copy.insert(copy).display().to_string())
    }

    fn take_session(&mut self) -> anyhow::Result<Session> {
        self.session.take().map_or_else(|| self.program.start_session(), Ok)
    }

    /// Sends `request`, and gives the reply and its round trip to `read`. An engine that breaks is killed.
    fn exchange<T>(
        &mut self,
        request: &str,
        limits: ReplyLimits,
        read: impl FnOnce(&str, Duration) -> Result<T, NoAnswer>,
    ) -> (Transcript, Result<T, NoAnswer>) {
        if self.error.is_some() || interrupt::is_requested() {
            return (Transcript::default(), Err(NoAnswer::Stop(Stop::OutOfBudget)));
        }
        let mut session = match self.take_session() {
            Ok(session) => session,
            Err(error) => return (Transcript::default(), Err(self.fail(error))),
        };
        let start = Instant::now();
        let reply = session.ask(request.as_bytes(), limits, &mut || {
            if start.elapsed() > LONG_WAIT && !std::mem::replace(&mut self.has_told_of_wait, true) {
                let (name, request) = (&self.name, request.lines().next().unwrap_or_default());
                tell(format!(
                    "note: still waiting for {name} to answer `{request}`; it must flush each reply"
                ));
            }
        });
        let result = match reply.time {
            Ok(round_trip) => read(&reply.text, round_trip),
            Err(NoReply::Ended(run)) => {
                Err(NoAnswer::Broke(Breakdown::Ended(run.ending, run.describe_end())))
            }
            Err(NoReply::TimeLimit) => Err(NoAnswer::Broke(Breakdown::Silent(limits.time))),
            Err(NoReply::TooLong) => Err(NoAnswer::Broke(Breakdown::TooLong(limits.bytes))),
            Err(NoReply::ExtraLine) => Err(NoAnswer::Broke(Breakdown::ExtraLine)),
            Err(NoReply::Interrupted) => Err(NoAnswer::Stop(Stop::OutOfBudget)),
            Err(NoReply::Error(error)) => Err(self.fail(error)),
        };
        if let Ok(_) | Err(NoAnswer::Stop(Stop::Declined(_))) = result {
            self.session = Some(session);
        } else {
            (self.map, self.map_copy) = (None, None);
            self.failures = (self.failures.0 + 1, self.failures.1 + start.elapsed());
        }
        (Transcript::new(request, &reply.text), result)
    }

    /// Keeps `error`, which is no fault of the engine's answers, to end the command with.
    fn fail(&mut self, error: Error) -> NoAnswer {
        self.error = Some(format!("{error:#}"));
        NoAnswer::Stop(Stop::OutOfBudget)
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        self.session.take().into_iter().for_each(Session::end);
    }
}
