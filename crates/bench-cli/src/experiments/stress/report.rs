//! What `stress` says at the end, and the files that it speaks of.

use anyhow::Result;

use super::evidence::StressFolder;
use super::hunt::{JudgedRun, StressResult, StressRun};
use crate::render::pictures::terminal;
use crate::render::strong;
use crate::system::process::{RunVerdict, first_difference};
use crate::system::units::{bytes, counted, duration};

/// An input is printed if it has at most this many lines, and this many bytes.
const SMALL_INPUT: (usize, usize) = (40, 1500);
const MOST_OUTPUT_LINES: usize = 30;
const LONGEST_OUTPUT_LINE: usize = 200;

pub(crate) struct StressReport<'a> {
    pub(crate) hunt: StressRun<'a>,
    pub(crate) haul: &'a StressResult,
    /// The haul's failure, shrunk.
    pub(crate) shrunk: Option<&'a JudgedRun>,
    pub(crate) evidence: &'a StressFolder<'a>,
    /// The command that runs the program on one file again.
    pub(crate) replay: &'a dyn Fn(&str) -> String,
}

impl StressReport<'_> {
    /// Writes the files, and gives the text.
    pub(crate) fn file(&self) -> Result<String> {
        let StressResult { failure, time_limit, suspect, slowest, .. } = self.haul;
        let mut parts = Vec::new();
        if let (Some(original), Some(shrunk)) = (failure, self.shrunk) {
            parts.extend(self.failure(shrunk, original)?);
            if let Some(slow) = time_limit {
                let path = self.evidence.keep(StressFolder::TIME_LIMIT, &slow.test)?;
                parts.push(format!("It also ran past the time limit on {}: {path}", self.subject(slow)));
            }
        } else if let Some(slow) = time_limit {
            parts.extend(self.failure(slow, slow)?);
        } else {
            if let Some(slow) = suspect {
                let path = self.evidence.keep(StressFolder::TIME_LIMIT, &slow.test)?;
                parts.push(format!(
                    "One run went past the time limit beside others, and the time was up before it could be \
                     confirmed alone. To settle it:\n  {}",
                    (self.replay)(&path)
                ));
            }
            if let Some(slowest) = slowest {
                let (path, run) =
                    (self.evidence.keep(StressFolder::SLOWEST, &slowest.test)?, &slowest.execution);
                let (time, memory) = (duration(run.wall_time.as_nanos() as f64), bytes(run.peak_memory));
                parts.push(format!("Slowest: {time} and {memory}, on {}: {path}", self.subject(slowest)));
            }
        }
        parts.push(self.coverage());
        Ok(parts.iter().map(|part| format!("{}\n", part.trim_end())).collect::<Vec<_>>().join("\n"))
    }

    fn failure(&self, trial: &JudgedRun, original: &JudgedRun) -> Result<Vec<String>> {
        let JudgedRun { test, execution, verdict, .. } = trial;
        let difference = first_difference(&test.answers, &execution.stdout);
        let allowance = self.hunt.allowance;
        let cause = match (verdict, &difference) {
            (RunVerdict::WrongAnswer, Some(difference)) => difference.to_string(),
            (RunVerdict::TimeLimit, _) => {
                format!("over {}, running alone", duration(allowance.time.as_nanos() as f64))
            }
            (RunVerdict::MemoryLimit, _) => format!("over {}", bytes(allowance.memory)),
            (RunVerdict::OutputLimit, _) => format!("over {}", bytes(allowance.output as u64)),
            _ => execution.ending.to_string(),
        };
        let mut parts = vec![format!("{} on {}: {cause}", strong(&verdict.to_string()), self.shape(trial))];
        let is_small = test.input.lines().count() <= SMALL_INPUT.0 && test.input.len() <= SMALL_INPUT.1;
        parts.extend(is_small.then(|| format!("Input:\n{}", test.input)));
        parts.push(format!("Expected:\n{}", test.answers));
        parts.push(format!("Actual:\n{}", inert(&execution.stdout, false)));
        if !execution.stderr_end.is_empty() {
            parts.push(format!("End of standard error:\n{}", inert(&execution.stderr_end, true)));
        }
        let place = difference.map_or(0, |difference| difference.index).min(test.draw.boards.len() - 1);
        let (oracle, board) = (self.hunt.oracle, &test.draw.boards[place]);
        if is_small
            && oracle.guess(board).cost().is_some()
            && let Ok(picture) = terminal::plain(&oracle.game, board, &oracle.game.auto)
        {
            parts.push(format!("A best path on board {}:\n{picture}", place + 1));
        }
        let path = self.evidence.keep(StressFolder::FAILURE, test)?;
        let mut saved = format!("Saved as {path}, with its answers beside it.\n");
        // A replay must not overwrite the original of the failure that it replays.
        if original.test.draw.sources[0] != path {
            let path = self.evidence.keep(StressFolder::ORIGINAL, &original.test)?;
            saved += &format!("First met on {}: {path}\n", self.subject(original));
        }
        parts.push(format!("{saved}Replay:\n  {}", (self.replay)(&path)));
        Ok(parts)
    }

    fn shape(&self, trial: &JudgedRun) -> String {
        let boards = &trial.test.draw.boards;
        let largest = boards.iter().map(|board| self.hunt.oracle.size(board)).max_by_key(|size| size.area());
        match (boards.len(), largest.unwrap_or_default()) {
            (1, size) => format!("a board of {size}"),
            (count, size) => format!("{count} boards of up to {size}"),
        }
    }

    fn subject(&self, trial: &JudgedRun) -> String {
        match &trial.test.draw.sources[..] {
            [first, rest @ ..] if rest.iter().all(|source| source == first) => {
                format!("{} from `{}`", self.shape(trial), first.escape_debug())
            }
            _ => self.shape(trial),
        }
    }

    fn coverage(&self) -> String {
        let haul = self.haul;
        let mut text = format!("Passed {}", counted(haul.inputs, "input"));
        if haul.inputs > 0 {
            let families = &self.hunt.oracle.game.extras.families;
            let covered = families.iter().filter(|family| haul.sources.contains(family.name())).count();
            let sources = match covered {
                0 => counted(haul.sources.len() as u64, "file"),
                _ => format!("{covered} of {} families", families.len()),
            };
            let (boards, memory) = (counted(haul.boards, "board"), bytes(haul.peak_memory));
            text += &format!(": {boards} of up to {}, from {sources}, in at most {memory}", haul.largest);
        }
        if haul.failure.is_some() {
            return text + ".";
        }
        if haul.not_run > 0 {
            text += &format!(". Stopped with {} not run", counted(haul.not_run as u64, "input"));
        }
        let is_clean =
            haul.time_limit.is_none() && haul.suspect.is_none() && haul.not_run == 0 && haul.inputs > 0;
        if is_clean { format!("{text}: {}.", strong("no failure")) } else { text + "." }
    }
}

/// The first lines of what a program printed, or the last, with nothing that a terminal would obey.
fn inert(printed: &[u8], wants_end: bool) -> String {
    let text = String::from_utf8_lossy(printed);
    let escaped =
        |c: char| if c.is_control() && c != '\t' { c.escape_default().to_string() } else { c.to_string() };
    let cut = text.lines().count().saturating_sub(MOST_OUTPUT_LINES);
    let shown = text.lines().skip(if wants_end { cut } else { 0 }).take(MOST_OUTPUT_LINES);
    let mut lines: Vec<String> =
        shown.map(|line| line.chars().take(LONGEST_OUTPUT_LINE).map(escaped).collect()).collect();
    lines.extend((cut > 0 && !wants_end).then(|| format!("(and {})", counted(cut as u64, "more line"))));
    lines.extend(text.is_empty().then(|| "(nothing)".to_owned()));
    lines.join("\n")
}
