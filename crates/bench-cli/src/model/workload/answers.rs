//! The answers in `X.ans`, for the boards in `X.in`.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use itertools::Itertools;

use super::file::{BoardFile, open_input, read_text};
use crate::model::case::{Case, Cases, Expected};
use crate::model::puzzle::AnyPuzzle;
use crate::system::output::tell;

/// What a program must print for one input, as the user has it.
#[derive(Clone)]
pub(crate) struct AnswerFile {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl AnswerFile {
    /// That of each of the `inputs` that `file` makes. Only a built-in puzzle's makes several, and it has a word a board.
    pub(crate) fn beside(
        file: &BoardFile,
        puzzle: &AnyPuzzle,
        inputs: &[&[Case]],
    ) -> Result<Vec<Option<Self>>> {
        let whole = usable_path(file, puzzle).map(|path| Self::read(&path)).transpose()?;
        // An empty file is what a redirection leaves before the answers are written.
        let whole = whole.filter(|whole| !whole.text.trim().is_empty());
        let Some(Self { name, text }) = whole.as_ref().filter(|_| inputs.len() != 1) else {
            return Ok(vec![whole; inputs.len()]);
        };
        let (mut words, boards) =
            (text.split_whitespace(), inputs.iter().map(|cases| cases.len()).sum::<usize>());
        ensure!(
            words.clone().count() == boards,
            "{name} does not have one answer for each of the {boards} boards"
        );
        let part = |cases: &&[Case]| {
            Some(Self { name: name.clone(), text: words.by_ref().take(cases.len()).join("\n") + "\n" })
        };
        Ok(inputs.iter().map(part).collect())
    }

    fn read(path: &Path) -> Result<Self> {
        Ok(Self { name: path.display().to_string(), text: read_text(path)? })
    }
}

fn usable_path(file: &BoardFile, puzzle: &AnyPuzzle) -> Option<PathBuf> {
    let path = file.answers_path().filter(|path| path.is_file())?;
    if !puzzle.variant.is_empty() {
        tell(format!("note: {} is not used, as it answers for the default rules", path.display()));
        return None;
    }
    Some(path)
}

/// Gives each of `cases` its word of the `.ans` file beside `file`, if there is one.
pub(super) fn attach(file: &BoardFile, puzzle: &AnyPuzzle, mut cases: Cases) -> Result<Cases> {
    // A problem's answers may have any number of words, so they are compared as a whole.
    let Some(path) = usable_path(file, puzzle).filter(|_| puzzle.problem().is_none()) else {
        return Ok(cases);
    };
    let name = path.display().to_string();
    let mut words = BufReader::new(open_input(&path)?).lines().flat_map(|line| match line {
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
