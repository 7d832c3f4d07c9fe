//! The answers in `X.ans`, for the boards in `X.in`.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;

use crate::{BoardFile, BoardFormat, Case, Cases, Expected, open_input, read_text};

/// What a program must print for one input, as the user has it.
#[derive(Clone)]
pub struct AnswerFile {
    pub name: String,
    pub text: String,
}

impl AnswerFile {
    /// That of each of the `inputs` that `file` makes. Only a built-in puzzle's makes several, and it has a word a board.
    pub fn beside(file: &BoardFile, format: &BoardFormat, inputs: &[&[Case]]) -> Result<Vec<Option<Self>>> {
        let Some(path) = usable_path(file, format) else { return Ok(vec![None; inputs.len()]) };
        let (name, text) = (path.display().to_string(), read_text(&file.cx, &path)?);
        // An empty file is what a redirection leaves before the answers are written.
        if inputs.len() == 1 || text.trim().is_empty() {
            return Ok(vec![(!text.trim().is_empty()).then_some(Self { name, text }); inputs.len()]);
        }
        let (mut words, boards) = (text.split_whitespace(), inputs.iter().copied().flatten().count());
        let is_complete = words.clone().count() == boards;
        ensure!(is_complete, "{name} does not have one answer for each of the {boards} boards");
        let texts = inputs.iter().map(|cases| words.by_ref().take(cases.len()).join("\n") + "\n");
        Ok(texts.map(|text| Some(Self { name: name.clone(), text })).collect())
    }
}

fn usable_path(file: &BoardFile, format: &BoardFormat) -> Option<PathBuf> {
    let path = file.answers_path().filter(|path| path.is_file())?;
    if !format.flags.variant.is_empty() {
        file.cx.note_once(path.display(), "this file is not used, as its answers are for the default rules");
    }
    format.flags.variant.is_empty().then_some(path)
}

/// Gives each of `cases` its word of the `.ans` file beside `file`, if there is one.
pub(crate) fn attach_answers(file: &BoardFile, format: &BoardFormat, mut cases: Cases) -> Result<Cases> {
    let Some(path) = usable_path(file, format) else { return Ok(cases) };
    let name = path.display().to_string();
    let mut words = BufReader::new(open_input(&file.cx, &path)?).lines().flat_map(|line| match line {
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
