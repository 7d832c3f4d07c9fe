//! A user's own problem, whose answers are those of its reference.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use gridrace_core::Answer;
use gridrace_core::problem::{InputFormat, ProblemBoard};
use gridrace_gen::problem::walk_length;
use gridrace_harness::{
    AnswerSource, Answered, Board, Comparison, Culprit, Fault, FaultKind, JudgedRun, NoScore, Objective,
    OutputChecker, Task, Test, judge_text,
};
use gridrace_system::{Context, Ending, ProcessLimits, Program};
use itertools::{Itertools, chain};

use crate::Validators;

pub struct Problem {
    pub name: String,
    /// The path of its file, as the user gave it.
    pub path: String,
    pub format: Arc<InputFormat>,
    pub reference: Program,
    pub validators: Validators,
    pub checker: Option<Arc<OutputChecker>>,
    /// How outputs are compared if there is no checker.
    pub comparison: Comparison,
    /// Whether an empty output may be right.
    pub may_print_nothing: bool,
    pub generator: Option<Program>,
    /// For a solution, unless a flag says otherwise.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    /// The folder that has a folder of solutions for each verdict.
    pub submissions: Option<PathBuf>,
    /// Whether its limits are still those that `init` made up.
    pub is_guessed: bool,
    /// The answer of a board with no way through.
    pub unsolvable: Option<String>,
    /// These two are for `suite`.
    pub statement: Option<PathBuf>,
    pub language: String,
    pub samples: Vec<PathBuf>,
    /// The boards of each sample.
    pub sample_boards: Vec<Vec<Board>>,
}

impl Problem {
    pub(crate) fn programs(&self) -> impl Iterator<Item = &Program> {
        let checker = self.checker.as_ref().map(|checker| &checker.program);
        chain!(&self.validators.programs, checker, &self.generator, [&self.reference])
    }

    /// Whether the first line of the `output` for one board ends in the answer for no way through.
    pub(crate) fn says_unsolvable(&self, output: &str) -> bool {
        let first = output.trim_start().lines().next().unwrap_or_default();
        self.unsolvable.as_ref().is_some_and(|answer| ends_in(first, answer))
    }

    /// Whether an empty output may be right for `test`, as it is where a repeated line comes 0 times on every board.
    pub(crate) fn may_be_silent(&self, test: &Test) -> bool {
        let has_no_queries = |ProblemBoard { fields, .. }: &ProblemBoard| {
            self.format.lines().any(|(variables, _)| fields[variables.start].lines().len() == 0)
        };
        self.may_print_nothing || test.cases.iter().all(|case| has_no_queries(case.board.typed()))
    }

    /// Runs the reference on one valid input. If the run has no fault, its test has the answers.
    pub fn run_reference(&self, cx: &Context, test: &Test, time: Option<Duration>) -> Result<JudgedRun> {
        let limits = time.map_or(ProcessLimits::for_helper(), ProcessLimits::only_cpu);
        let mut run = JudgedRun::of(cx, &self.reference, test, limits)?;
        run.test.checker.clone_from(&self.checker);
        run.test.comparison = self.comparison;
        let is_silent =
            run.execution.ending == Ending::Exit(0) && run.fault() == Some(FaultKind::WrongAnswer);
        if is_silent && self.may_be_silent(test) {
            // Answers that are empty would count as unknown.
            (run.rejection, run.execution.stdout) = (None, b"\n".to_vec());
        }
        let Some(rejection) = &mut run.rejection else {
            run.test.answers = String::from_utf8_lossy(&run.execution.stdout).into();
            return Ok(run);
        };
        rejection.culprit = Culprit::Reference;
        if rejection.kind == FaultKind::TimeLimit {
            rejection.detail = format!("over {} s", limits.time.as_secs_f64());
        }
        Ok(run)
    }
}

impl AnswerSource for Problem {
    /// The checker and the given answers are all that can show a reference to be wrong.
    fn answer(&self, cx: &Context, test: Test, time: Option<Duration>) -> Result<Answered> {
        let given = test.given.as_ref();
        let mut run = self.run_reference(cx, &test, time)?;
        if run.rejection.is_some() {
            return Ok(Err(Box::new(run)));
        }
        let (test, output) = (&mut run.test, &run.execution.stdout);
        given.inspect(|given| test.answers.clone_from(&given.text));
        let rejection = judge_text(cx, test, output, "the reference's own output")?;
        let Some(Fault { culprit, kind, detail: why, .. }) = rejection else {
            match test.checker {
                Some(_) => test.accepted_output = Some(output[..].into()),
                None => test.answers = String::from_utf8_lossy(output).into(),
            }
            return Ok(Ok(run.test));
        };

        let (culprit, cause) = match given {
            _ if culprit == Culprit::Checker => (culprit, format!("given the reference's own output, {why}")),
            Some(given) => (Culprit::Reference, format!("it disagrees with {}: {why}", given.name)),
            None => (Culprit::Reference, why),
        };
        run.rejection = Some(Fault::new(culprit, kind, cause));
        run.needs_answer_file = given.is_some();
        // An output that is in doubt must not be saved as the answer.
        run.test.answers = given.map(|given| given.text.clone()).unwrap_or_default();
        Ok(Err(Box::new(run)))
    }

    fn is_solvable(&self, cx: &Context, board: &Board) -> Result<bool> {
        let path = &self.path;
        ensure!(self.unsolvable.is_some(), "--solvable and --unsolvable need the key `unsolvable` in {path}");
        let input = self.format.text([board.typed()].into_iter());
        let execution = self.reference.run(cx, input.as_bytes(), ProcessLimits::for_helper())?;
        let end = execution.describe_end();
        ensure!(execution.ending == Ending::Exit(0), "the reference ended with {end} on:\n{input}");
        Ok(!self.says_unsolvable(&String::from_utf8_lossy(&execution.stdout)))
    }

    fn guess(&self, board: &Board) -> Answer {
        walk_length(&self.format, board.typed())
            .map_or(Answer::Unsolvable, |steps| Answer::Solved(steps as u64))
    }

    fn unsolvable(&self) -> Option<String> {
        self.unsolvable.clone()
    }

    fn reference(&self) -> Option<&Program> {
        Some(&self.reference)
    }

    fn files(&self, cx: &Context) -> Vec<PathBuf> {
        let own = Some(PathBuf::from(&self.path)).filter(|path| path.is_file());
        chain(own, self.programs().flat_map(|program| program.code_files(cx))).collect()
    }

    fn build(&self, cx: &Context) -> Result<()> {
        Ok(self.programs().try_for_each(|program| program.build(cx))?)
    }
}

/// The first number that its reference prints.
pub struct PrintedAnswer<'a>(pub &'a Problem, pub &'a Task);

impl Objective for PrintedAnswer<'_> {
    fn score(&self, cx: &Context, board: &Board) -> Result<f64, NoScore> {
        let Self(problem, Task { format, reference_time, .. }) = self;
        let boards = std::slice::from_ref(board);
        if let Some(why) = format.rejection(cx, boards).map_err(NoScore::Error)? {
            return Err(NoScore::Because(format!("the validator rejects them, with {why}")));
        }
        let test = Test::of_boards(format, boards);
        let run = problem.run_reference(cx, &test, *reference_time).map_err(NoScore::Error)?;
        let mut numbers = run.test.answers.split_whitespace().flat_map(str::parse::<f64>);
        match numbers.find(|number| number.is_finite()) {
            _ if run.rejection.is_some() => Err(NoScore::Fault(run.fatal().to_string())),
            _ if problem.says_unsolvable(&run.test.answers) => Err(NoScore::Unsolvable),
            number => number.ok_or(NoScore::Because("the reference prints no number".to_owned())),
        }
    }

    fn format(&self, score: f64) -> String {
        score.to_string()
    }
}

/// Whether the last words of `line` are those of `answer`, as in `Case 1: -1`.
pub(crate) fn ends_in(line: &str, answer: &str) -> bool {
    line.split_whitespace().collect_vec().ends_with(&answer.split_whitespace().collect_vec())
}
