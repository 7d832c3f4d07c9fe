//! Reads the file that describes a user's own problem.

mod format;
mod keys;

use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};

use keys::{LocatedError, Text, TopKeys};

use super::output_checker::OutputChecker;
use super::problem::Problem;
use super::workload::{input_name, open_input};
use crate::system::process::Program;
use crate::system::shell;

const LONGEST_FILE: u64 = 1_000_000;

pub(crate) fn read_problem(path: &Path) -> Result<Problem> {
    let (name, mut bytes) = (input_name(path), Vec::new());
    open_input(path)?
        .take(LONGEST_FILE + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= LONGEST_FILE, "{name} is past the limit of 1 MB for a problem file");
    let text = String::from_utf8_lossy(&bytes);
    problem(&text, path).map_err(|(at, error)| {
        let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
        anyhow!("{name}: line {line}: {error:#}")
    })
}

fn problem(text: &str, path: &Path) -> Result<Problem, LocatedError> {
    let keys = keys::parse(text)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let program = |command: &Text| {
        let program = Program::from_file(command.get_ref(), folder);
        program.map_err(|error| (command.span().start, error.context("give a source file or a command")))
    };
    let [validator, checker, generator] = [&keys.validator, &keys.checker, &keys.generator]
        .map(|command| command.as_ref().map(program).transpose());
    if let (Some(convention), None) = (&keys.checker_convention, &keys.checker) {
        return Err((convention.span().start, anyhow!("there is no `checker` to have a convention")));
    }
    let convention = keys.checker_convention.as_ref().map(|convention| *convention.get_ref());
    let language = language(&keys)?;
    let name =
        keys.name.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
    // It goes in the names of files, and of workloads.
    let name = name.replace(|c: char| !c.is_alphanumeric() && c != '_', "-").trim_matches('-').to_owned();
    Ok(Problem {
        name: if name.is_empty() { "problem".to_owned() } else { name },
        path: shell::path_argument(path),
        format: Arc::new(format::input_format(&keys.input, &keys.cells)?),
        reference: program(&keys.reference)?,
        validator: validator?,
        checker: checker?.map(|program| Arc::new(OutputChecker::new(program, convention))),
        generator: generator?,
        unsolvable: keys
            .unsolvable
            .map(|answer| answer.to_string())
            .filter(|answer| !answer.trim().is_empty()),
        statement: keys.statement.map(|file| folder.join(file)),
        language,
        samples: keys.samples.iter().map(|file| folder.join(file)).collect(),
        generator_failure: OnceLock::new(),
    })
}

/// That of the statement: the key's, or else the one in a name such as `problem.sv.tex`, or else English.
fn language(keys: &TopKeys) -> Result<String, LocatedError> {
    let is_code = |code: &str| {
        let (language, region) = code.split_once('-').unwrap_or((code, "US"));
        let has = |part: &str, longest, is_letter: fn(&u8) -> bool| {
            (2..=longest).contains(&part.len()) && part.as_bytes().iter().all(is_letter)
        };
        has(language, if code.contains('-') { 2 } else { 3 }, u8::is_ascii_lowercase)
            && has(region, 2, u8::is_ascii_uppercase)
    };
    let in_name = keys
        .statement
        .as_ref()
        .and_then(|file| Path::new(Path::new(file).file_stem()?).extension()?.to_str());
    match &keys.language {
        Some(code) if is_code(code.get_ref()) => Ok(code.get_ref().clone()),
        Some(code) => {
            Err((code.span().start, anyhow!("give a language's code, such as \"sv\" or \"pt-BR\"")))
        }
        // Three letters are more often a word, as in `statement.old.md`.
        None => Ok(in_name.filter(|code| is_code(code) && code.len() != 3).unwrap_or("en").to_owned()),
    }
}
