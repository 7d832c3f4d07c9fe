//! The answers in `X.ans`, for the boards in `X.in`.

use std::io::{BufRead, BufReader};

use anyhow::{Context, Result, anyhow};
use gridrace_core::text::Input;

use super::case::{Case, Cases, Expected};
use super::file::BoardFile;
use crate::model::puzzle::AnyPuzzle;

/// Gives each of `cases` its word of the `.ans` file beside `file`, if there is one.
pub(super) fn attach(file: &BoardFile, puzzle: &AnyPuzzle, mut cases: Cases) -> Result<Cases> {
    let path = file.path().with_extension("ans");
    if !file.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
        || !path.is_file()
    {
        return Ok(cases);
    }
    let name = path.display().to_string();
    if !puzzle.variant.is_empty() {
        eprintln!("note: {name} is not used, as it answers for the default rules");
        return Ok(cases);
    }
    let input = Input::open(&path).with_context(|| format!("cannot open {name}"))?;
    let mut words = BufReader::new(input).lines().flat_map(|line| match line {
        Ok(line) => line.split_whitespace().map(|word| Ok(word.to_owned())).collect(),
        Err(error) => vec![Err(error)],
    });
    let (mut boards, mut ended) = (0, false);
    Ok(Box::new(std::iter::from_fn(move || {
        let case = match if ended { (None, None) } else { (cases.next(), words.next()) } {
            (None, None) => return None,
            (Some(Err(error)), _) => Err(error),
            (_, Some(Err(error))) => Err(anyhow!("cannot read {name}: {error}")),
            (Some(Ok(case)), Some(Ok(word))) => Ok(Case { expected: Some(Expected::Word(word)), ..case }),
            (Some(Ok(_)), None) => Err(anyhow!("{name} has no answer for board {}", boards + 1)),
            (None, Some(Ok(_))) => Err(anyhow!("{name} has more answers than there are boards ({boards})")),
        };
        (boards, ended) = (boards + 1, case.is_err());
        Some(case)
    })))
}
