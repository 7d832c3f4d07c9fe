//! A user's own problem, from its file: a format, and a reference program as the source of its answers.

mod boards;
mod definition;
mod input_format;
mod keys;
mod strict_validator;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use gridrace_harness::{OutputChecker, input_name, read_short_text};
use gridrace_system::{Context, Program, shell};
use lazy_regex::regex_is_match;

pub use self::{definition::*, strict_validator::*};
pub(crate) use self::{input_format::*, keys::*};

pub fn read_problem(cx: &Context, path: &Path) -> Result<Arc<Problem>> {
    let text = read_short_text(cx, path, 1, "a problem file")?;
    let problem = problem(&text, path).map_err(|(at, error)| {
        let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
        anyhow!("{}: line {line}: {error:#}", input_name(path))
    })?;
    problem.programs().for_each(|program| program.protect(cx));
    Ok(Arc::new(problem))
}

fn problem(text: &str, path: &Path) -> Located<Problem> {
    let keys = parse_keys(text)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let program = |command: &Text| {
        let program = Program::from_file(command.get_ref(), folder);
        program.map_err(|error| (command.span().start, error.context("give a source file or a command")))
    };
    let [validator, checker, generator] = [&keys.validator, &keys.checker, &keys.generator]
        .map(|command| command.as_ref().map(program).transpose());
    if let (Some(convention), None) = (&keys.checker_convention, &keys.checker) {
        return fail_at(convention, "there is no `checker` to have a convention");
    }
    let convention = keys.checker_convention.as_ref().map(|convention| *convention.get_ref());
    let language = language(&keys)?;
    let name = keys.name.unwrap_or_else(|| path.file_stem().unwrap_or_default().display().to_string());
    // It goes in the names of files, and of workloads.
    let name = name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-").trim_matches('-').to_owned();
    Ok(Problem {
        name: if name.is_empty() { "problem".to_owned() } else { name },
        path: shell::path_argument(path),
        format: Arc::new(input_format(&keys.input, &keys.cells)?),
        reference: program(&keys.reference)?,
        validator: validator?,
        checker: checker?.map(|program| Arc::new(OutputChecker::new(program, convention))),
        generator: generator?,
        unsolvable: keys.unsolvable.map(|word| word.to_string()).filter(|word| !word.trim().is_empty()),
        statement: keys.statement.map(|file| folder.join(file)),
        language,
        samples: keys.samples.iter().map(|file| folder.join(file)).collect(),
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
