//! A user's own problem, from its file: a format, and a reference program as the source of its answers.

mod boards;
mod cells;
mod definition;
mod formulas;
mod guesses;
mod input_format;
mod keys;
mod picture;
mod rules;
mod statements;
mod strict_validator;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use gridrace_harness::{Board, Comparison, OutputChecker, files_in, input_name, open_input, read_short_text};
use gridrace_system::{Context, Program, shell};
use itertools::Itertools;
use lazy_regex::regex_is_match;
use toml::Spanned;

pub(crate) use self::{cells::*, formulas::*, input_format::*, keys::*, picture::*, statements::*};
pub use self::{definition::*, rules::*, strict_validator::*};

/// In seconds, and in megabytes.
const TIME_LIMITS: RangeInclusive<f64> = 0.001..=86_400.0;
const MEMORY_LIMITS: RangeInclusive<u64> = 16..=1 << 30;

pub fn read_problem(cx: &Context, path: &Path) -> Result<Arc<Problem>> {
    let text = read_short_text(cx, path, 1, "a problem file")?;
    let mut problem = parse_problem(&text, path)?;
    problem.programs().for_each(|program| program.protect(cx));
    problem.read_samples(cx);
    Ok(Arc::new(problem))
}

/// The problem in `text`, which is or will be the file at `path`. Its samples are not read.
pub(crate) fn parse_problem(text: &str, path: &Path) -> Result<Problem> {
    problem(text, path).map_err(|(at, error)| {
        let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
        anyhow!("{}: line {line}: {error:#}", input_name(path))
    })
}

impl Problem {
    /// Keeps the boards of each sample that can be read. A command that needs all of them reads them again, and says what
    /// is wrong.
    pub(crate) fn read_samples(&mut self, cx: &Context) {
        let files = self
            .samples
            .chunks(1)
            .flat_map(|path| files_in(cx, path))
            .flatten()
            .filter(|file| !file.is_pipe());
        let inputs = files.flat_map(|file| open_input(cx, file.path())).map(|input| self.format.read(input));
        self.sample_boards = inputs
            .flat_map(|boards| boards.map_ok(|own| Board::new(own.board)).collect::<Result<_, _>>())
            .collect();
    }
}

fn problem(text: &str, path: &Path) -> Located<Problem> {
    let keys = parse_keys(text)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let program = |command: &str, at: usize| {
        Program::from_file(command, folder)
            .map_err(|error| (at, error.context("give a source file or a command")))
    };
    let of_key = |command: &Text| program(command.get_ref(), command.span().start);
    let validators = keys.validator.iter().flat_map(|key| {
        let commands = match key.get_ref() {
            Commands::One(command) => std::slice::from_ref(command),
            Commands::Several(commands) => commands,
        };
        commands.iter().map(|command| program(command, key.span().start))
    });
    let validators =
        Validators { programs: validators.try_collect()?, convention: keys.validator_convention };
    let format = input_format(&keys, text)?;
    let time_limit = within(&keys.time_limit, TIME_LIMITS, "seconds")?.map(Duration::from_secs_f64);
    let checker = keys.checker.as_ref().map(of_key).transpose()?;
    let (checker, comparison) = (output_checker(&keys, checker)?, comparison(&keys)?);
    let is_guessed =
        [&keys.guessed, &keys.input.get_ref().guessed, &keys.cells.get_ref().guessed].into_iter().any(is_set);
    let language = language(&keys)?;
    let name = keys.name.unwrap_or_else(|| path.file_stem().unwrap_or_default().display().to_string());
    // It goes in the names of files, and of workloads.
    let name = name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-").trim_matches('-').to_owned();
    Ok(Problem {
        name: if name.is_empty() { "problem".to_owned() } else { name },
        path: shell::path_argument(path),
        format,
        reference: of_key(&keys.reference)?,
        validators,
        checker,
        comparison,
        may_print_nothing: keys.may_print_nothing,
        generator: keys.generator.as_ref().map(of_key).transpose()?,
        time_limit,
        memory_limit: within(&keys.memory_limit, MEMORY_LIMITS, "megabytes")?
            .map(|megabytes| megabytes * 1_000_000),
        submissions: keys.submissions.map(|own| folder.join(own)),
        is_guessed,
        sample_boards: Vec::new(),
        unsolvable: keys.unsolvable.map(|word| word.to_string()).filter(|word| !word.trim().is_empty()),
        statement: keys.statement.map(|file| folder.join(file)),
        language,
        samples: keys.samples.iter().map(|file| folder.join(file)).collect(),
    })
}

fn within<T: Copy + PartialOrd + Display>(
    key: &Option<Spanned<T>>,
    range: RangeInclusive<T>,
    unit: &str,
) -> Located<Option<T>> {
    match key {
        Some(key) if !range.contains(key.get_ref()) => {
            fail_at(key, format!("give {unit}, from {} to {}", range.start(), range.end()))
        }
        _ => Ok(key.as_ref().map(|key| *key.get_ref())),
    }
}

fn output_checker(keys: &TopKeys, checker: Option<Program>) -> Located<Option<Arc<OutputChecker>>> {
    let Some(checker) = checker else {
        let unused = start_of(&keys.checker_convention).or(start_of(&keys.checker_arguments));
        return unused.map_or(Ok(None), |at| {
            Err((at, anyhow!("there is no `checker` to have a convention or arguments")))
        });
    };
    let arguments =
        keys.checker_arguments.iter().flat_map(|own| own.get_ref().split_whitespace()).map(str::to_owned);
    let convention = keys.checker_convention.as_ref().map(|convention| *convention.get_ref());
    Ok(Some(Arc::new(OutputChecker::new(checker, arguments.collect(), convention))))
}

fn comparison(keys: &TopKeys) -> Located<Comparison> {
    let given =
        start_of(&keys.ignore_case).or(start_of(&keys.absolute_error)).or(start_of(&keys.relative_error));
    if let Some(at) = given.filter(|_| keys.checker.is_some()) {
        return Err((at, anyhow!("the `checker` compares the outputs, so this key would do nothing")));
    }
    let [absolute, relative] =
        [&keys.absolute_error, &keys.relative_error].map(|key| within(key, 0.0..=1e9, "an error"));
    Ok(Comparison {
        ignores_case: is_set(&keys.ignore_case),
        absolute_error: absolute?,
        relative_error: relative?,
    })
}

/// That of the statement: the key's, or else the one in a name such as `problem.sv.tex`, or else English.
fn language(keys: &TopKeys) -> Located<String> {
    let is_code = |code: &str| regex_is_match!("^(?:[a-z]{2,3}|[a-z]{2}-[A-Z]{2})$", code);
    let stem = keys.statement.as_ref().and_then(|file| Path::new(file).file_stem());
    let in_name = stem.and_then(|stem| Path::new(stem).extension()?.to_str());
    match &keys.language {
        Some(code) if is_code(code.get_ref()) => Ok(code.get_ref().clone()),
        Some(code) => fail_at(code, "give a language's code, such as \"sv\" or \"pt-BR\""),
        // Three letters are more often a word, as in `statement.old.md`.
        None => Ok(in_name.filter(|code| is_code(code) && code.len() != 3).unwrap_or("en").to_owned()),
    }
}
