//! Times an engine of another gridrace executable, through its `time` command.

use std::rc::Rc;
use std::time::Duration;

use anyhow::anyhow;
use gridrace_core::{Answer, Guarantee};
use gridrace_harness::{AnyPuzzle, Claim, NoSample, ProcessTimer, Sample, Sampled, Test, Timer};
use gridrace_system::Ending;
use itertools::Itertools;

use crate::error_message;

/// What gridrace exits with when it does not understand its arguments or its input.
const BAD_USAGE: i32 = 2;

/// The first pass grows the engine's memory.
const FEWEST_PASSES: u32 = 2;
const MOST_PASSES: u32 = 100;

/// A build's passes add up to about this: far above the clock's resolution, and below a time slice.
const TIME_PER_PROCESS: Duration = Duration::from_millis(3);

pub(crate) struct BuildTimer<'a> {
    /// Runs the build's `time` command, which times its engine itself.
    pub process: ProcessTimer,
    pub puzzle: &'a AnyPuzzle,
    pub guarantee: Guarantee,
    pub pass_time: PassTime,
}

/// How long a pass takes, which sets how many a build makes. Both sides of a row share it.
pub(crate) type PassTime = Rc<std::cell::Cell<Option<Duration>>>;

impl Timer for BuildTimer<'_> {
    /// Every pass must be right. The fastest counts, as noise only ever adds time.
    fn sample(&mut self, test: &Test, limit: Option<Duration>) -> Sampled {
        let passes = self.pass_time.get().map_or(0.0, |pass| TIME_PER_PROCESS.div_duration_f64(pass));
        let passes = (passes.ceil() as u32).clamp(FEWEST_PASSES, MOST_PASSES).to_string();
        let process =
            ProcessTimer { program: self.process.program.with_arguments([passes]), ..self.process.clone() };
        let (execution, mut samples) = (process.run(test, limit)?, Vec::<Sample>::new());
        match execution.ending {
            Ending::Exit(0) => {}
            Ending::Exit(BAD_USAGE) => {
                return Err(NoSample::Refused(error_message(&execution).lines().take(1).collect()));
            }
            _ => return process.verify(test, &execution, &execution.stdout),
        }
        for line in String::from_utf8_lossy(&execution.stdout).lines() {
            let (head, answers) = line.split_once(' ').unwrap_or((line, ""));
            if head == "declined" {
                return Err(NoSample::Declined(answers.to_owned()));
            }
            // Any other line is something that the engine printed.
            let Ok(time) = head.parse().map(Duration::from_nanos) else { continue };
            let mut optima = test.cases.iter().map(|case| case.optimum);
            let mut answers =
                answers.split_ascii_whitespace().map(|word| self.as_judged(word, optima.next().flatten()));
            let first_pass = samples.first().map_or(time, |first| first.time);
            samples.push(Sample {
                time,
                first_pass,
                ..process.verify(test, &execution, answers.join(" ").as_bytes())?
            });
        }
        let silent = || NoSample::Error(anyhow!("`{}` printed no time", process.program.shell_command()));
        samples.into_iter().min_by_key(|sample| sample.time).ok_or_else(silent)
    }
}

impl BuildTimer<'_> {
    /// An answer that keeps a weaker guarantee stands for the `optimum`. Where answers are no numbers, a word may be any cost.
    fn as_judged(&self, word: &str, optimum: Option<Answer>) -> String {
        let Self { puzzle, guarantee, .. } = *self;
        let is_kept = |&optimum: &Answer| match Claim::read(word, puzzle) {
            Some(claim) => claim.keeps(guarantee, optimum),
            None => !puzzle.has_numeric_answers() && optimum != Answer::Unsolvable,
        };
        let kept = optimum.filter(|_| guarantee != Guarantee::Optimal).filter(is_kept);
        kept.map_or(word.to_owned(), |optimum| puzzle.format_answer(optimum))
    }
}
