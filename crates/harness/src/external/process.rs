//! Keeps an external engine running and on the right map, and starts it again when it breaks.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use gridrace_core::{Cell, Size, Stop};
use gridrace_system::{Context, Execution, NoReply, Program, ReplyLimits, Session, bytes, elapsed, tell};
use itertools::Itertools;

use super::protocol::{self, ReplyToMap};
use crate::{
    AnyPuzzle, Board, BoardFormat, Exchange, Failure, FaultKind, Maps, NoAnswer, TableCost, Transcript,
    shortened,
};

/// How long an answer may take when there is no `--timeout`.
const ANSWER_TIME: Duration = Duration::from_secs(30);
/// The same for preparing a map.
pub const MAP_TIME: Duration = Duration::from_secs(300);

/// The user is told of the first wait that is this long, since a reply that is not flushed never comes.
const LONG_WAIT: Duration = Duration::from_secs(10);
/// Once two or more failures in a row have taken this long, the rest of the workload is not asked.
const MOST_LOST_TIME: Duration = Duration::from_secs(20);
/// A reply may have this many bytes, and as many for each cell as a path through all of them needs twice over.
const REPLY_BYTES: (usize, usize) = (1_000_000, 20);

const FLUSH: &str = "check that it ends and flushes each line, or raise --timeout";
const EXTRA_LINE: &str = "printed more than one line for a request: other text belongs on standard error";

/// What came of sending a map.
type Sent = Result<TableCost, (Transcript, NoAnswer)>;

#[derive(Default)]
pub(crate) struct EngineProcess {
    pub cx: Context,
    name: String,
    program: Program,
    /// For each request from now on.
    pub timeout: Option<Duration>,
    pub session: Option<Session>,
    /// With the key of the map that was last sent.
    map: Option<(u64, Sent)>,
    /// The files that were written for that map.
    map_files: Vec<PathBuf>,
    /// The failures since the last answer, and the time that they took.
    pub failures: (u32, Duration),
    has_told_of_wait: bool,
    /// The last process that ended before it had read a request.
    pub failed_start: Option<Execution>,
    /// Why it cannot be run at all.
    pub error: Option<String>,
}

impl EngineProcess {
    pub(crate) fn new(cx: &Context, name: &str, program: Program) -> Self {
        let mut process = Self::default();
        (process.cx, process.name, process.program) = (cx.clone(), name.to_owned(), program);
        process
    }

    pub(crate) fn ask(&mut self, puzzle: &AnyPuzzle, board: &Board, with_path: bool) -> Exchange {
        if self.failures.0 >= 2 && self.failures.1 > MOST_LOST_TIME {
            let reason = "it failed repeatedly, so the rest of this workload was skipped";
            return Exchange::unasked(Stop::declined(reason));
        }
        let format = &puzzle.format;
        if let Some(Err((transcript, failure))) = self.go_to_map(format, board) {
            // A map that was declined stays so, and one that broke the engine is tried again.
            self.map.take_if(|_| matches!(failure, NoAnswer::Broke(_)));
            return Exchange { transcript, answer: Err(failure) };
        }
        let request = match format.maps.as_ref().map(|maps| maps.ends(board)) {
            Some([from, to]) => format!("query {} {} {} {}\n", from.column, from.row, to.column, to.row),
            None => format!("board\n{}", format.text([board])),
        };
        let bytes = REPLY_BYTES.0 + REPLY_BYTES.1 * format.size(board).area();
        let limits = ReplyLimits { time: self.timeout.unwrap_or(ANSWER_TIME), bytes };
        let (transcript, answer) = self.exchange(&request, limits, |reply, round_trip| {
            let (mut answer, path) = protocol::answer(puzzle, reply, round_trip)?;
            if let Some((maps, path)) = format.maps.as_deref().zip(path).filter(|_| with_path) {
                answer.path = maps.replay(board, &protocol::turns(path)?);
                answer.claim.narrow_to(&answer.path);
            }
            Ok(answer)
        });
        if answer.is_ok() {
            self.failures = Default::default();
        }
        Exchange { transcript, answer }
    }

    /// Sends the map of `board`, if it has one and that was not the last.
    pub(crate) fn go_to_map(&mut self, format: &BoardFormat, board: &Board) -> Option<Sent> {
        let (maps, key) = (format.maps.as_deref()?, format.syntax.map_key(board).unwrap_or_default());
        if let Some((_, sent)) = self.map.as_ref().filter(|(last, _)| *last == key) {
            return Some(sent.clone());
        }
        self.map_files.drain(..).for_each(|path| _ = fs::remove_file(path));
        match self.send_map(maps, board, format.size(board), key) {
            Ok(sent) => Some(self.map.insert((key, sent)).1.clone()),
            Err(error) => Some(Err((Transcript::default(), self.fail(error)))),
        }
    }

    /// Sends the user's own file if any reader would understand it, and otherwise a plain copy. The rules follow if the
    /// engine asks for them.
    fn send_map(&mut self, maps: &dyn Maps, board: &Board, size: Size, key: u64) -> Result<Sent> {
        let (text, file) = maps.map_text(board)?;
        let own = file.and_then(Path::to_str).filter(|path| !path.contains(char::is_control));
        // The engine may keep its tables by the name of the file, so each map has its own.
        let path =
            own.map_or_else(|| self.write_file(&format!("{key:016x}.map"), &text), |own| Ok(own.to_owned()))?;
        let limits = ReplyLimits { time: self.timeout.unwrap_or(MAP_TIME), bytes: REPLY_BYTES.0 };
        let (transcript, ready) =
            match self.exchange(&format!("map {path}\n"), limits, protocol::reply_to_map) {
                (_, Ok(ReplyToMap::WantsRules(earlier))) => {
                    let row = |row| {
                        (0..size.width).map(|column| maps.cost(board, Cell::new(row, column))).join(" ")
                            + "\n"
                    };
                    let costs =
                        self.write_file(&format!("{key:016x}.costs"), &(0..size.height).map(row).join(""))?;
                    let request = format!("rules {} costs={costs}\n", maps.rule());
                    self.exchange(&request, limits, |reply, round_trip| {
                        protocol::ready(reply, earlier + round_trip)
                    })
                }
                (_, Ok(ReplyToMap::Ready(cost))) => return Ok(Ok(cost)),
                (transcript, Err(failure)) => (transcript, Err(failure)),
            };
        Ok(ready.map_err(|failure| (transcript, failure)))
    }

    /// Gives its path. It stays until the next map.
    fn write_file(&mut self, name: &str, text: &str) -> Result<String> {
        let session = self.take_session()?;
        let path = self.session.insert(session).folder().join(name);
        fs::write(&path, text)?;
        self.map_files.push(path.clone());
        Ok(path.display().to_string())
    }

    fn take_session(&mut self) -> anyhow::Result<Session> {
        self.session.take().map_or_else(|| self.program.start_session(&self.cx), Ok)
    }

    /// Sends `request`, and gives the reply and its round trip to `read`. An engine that breaks is killed.
    fn exchange<T>(
        &mut self,
        request: &str,
        limits: ReplyLimits,
        read: impl FnOnce(&str, Duration) -> Result<T, NoAnswer>,
    ) -> (Transcript, Result<T, NoAnswer>) {
        if self.error.is_some() || self.cx.is_interrupted() {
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
                let advice = "it must flush each reply";
                tell(format!("note: still waiting for {name} to answer `{request}`; {advice}"));
            }
        });
        let broke = |kind, detail: String| NoAnswer::Broke(Failure(kind, detail));
        let (time, most) = (|| elapsed(limits.time), || bytes(limits.bytes as u64));
        let result = reply.time.map_err(|failure| match failure {
            NoReply::Ended(run) => {
                self.failed_start = (!session.has_read_a_request()).then(|| run.clone());
                broke(FaultKind::of(run.ending), format!("ended with {}", run.describe_end()))
            }
            NoReply::TimeLimit => {
                broke(FaultKind::TimeLimit, format!("gave no reply within {}: {FLUSH}", time()))
            }
            NoReply::TooLong => {
                broke(FaultKind::OutputLimit, format!("printed more than {} in one reply", most()))
            }
            NoReply::ExtraLine => broke(FaultKind::OutputLimit, EXTRA_LINE.to_owned()),
            NoReply::Interrupted => NoAnswer::Stop(Stop::OutOfBudget),
            NoReply::Error(error) => self.fail(error),
        });
        let result = result.and_then(|round_trip| read(&reply.text, round_trip));
        if let Ok(_) | Err(NoAnswer::Stop(Stop::Declined(_))) = result {
            self.session = Some(session);
        } else {
            (self.map, self.map_files) = (None, Vec::new());
            self.failures = (self.failures.0 + 1, self.failures.1 + start.elapsed());
        }
        let [request, reply] = [request.trim_end(), &reply.text].map(|text| shortened(text, 300));
        (Transcript { request, reply }, result)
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
