//! What follows from a draft's `guessed = true`: no pass, and a word on what a failure takes for granted.

use gridrace_core::problem::{Grid, InputFormat, ProblemBoard, Shape};
use gridrace_harness::{Board, Gap};
use indexmap::IndexMap;
use itertools::Itertools;

use crate::Problem;

/// For each thing that has a limit, the least and the most that some inputs have.
type Extents = IndexMap<String, (i64, i64)>;

impl Problem {
    /// For a run whose inputs were made within the file's limits.
    pub(crate) fn guess_gap(&self) -> Option<Gap> {
        let remedy = "put the statement's limits there, and delete `guessed = true`";
        self.is_guessed.then(|| Gap::partial(format!("the limits in {} are guesses", self.path), remedy))
    }

    /// If the limits are guesses: a sentence on those that the input of `boards` needs, as no sample goes so far.
    pub fn guesses_behind(&self, boards: &[Board]) -> Option<String> {
        self.is_guessed.then_some(())?;
        let shown = extents(&self.format, self.sample_boards.iter().map(Vec::as_slice));
        let span = |(least, most): (i64, i64)| {
            if least == most { least.to_string() } else { format!("{least} to {most}") }
        };
        let beyond = extents(&self.format, [boards].into_iter()).into_iter().filter_map(|(name, own)| {
            match shown.get(&name) {
                Some(known) if known.0 <= own.0 && own.1 <= known.1 => None,
                Some(&known) => {
                    Some(format!("{name} may be {} (in the samples, {})", span(own), span(known)))
                }
                None => Some(format!("{name} may be {}", span(own))),
            }
        });
        Some(match beyond.collect_vec() {
            beyond if beyond.is_empty() => {
                "The file's limits are guesses, but this input stays within what the samples show.".to_owned()
            }
            beyond => format!(
                "The file's limits are guesses, and this input relies on them:\n  {}",
                beyond.join("\n  ")
            ),
        })
    }
}

fn extents<'a>(format: &InputFormat, inputs: impl Iterator<Item = &'a [Board]>) -> Extents {
    let mut extents = Extents::new();
    let mut note = |name: String, values: &[i64]| {
        let Some((&least, &most)) = values.iter().minmax().into_option() else { return };
        let known = extents.entry(name).or_insert((least, most));
        *known = (known.0.min(least), known.1.max(most));
    };
    for boards in inputs {
        if format.most_boards > 1 {
            note("the number of boards".to_owned(), &[boards.len() as i64]);
        }
        for ProblemBoard { grids, fields } in boards.iter().map(Board::typed) {
            for (index, (variable, field)) in format.variables.iter().zip(fields).enumerate() {
                if !matches!(variable.shape, Shape::Word(..)) && format.position_of(index).is_none() {
                    note(variable.name.clone(), field.values());
                }
            }
            for grid in grids {
                if let (Grid::Values(values), true) = (grid, format.cells.alphabet.is_empty()) {
                    note("a cell".to_owned(), &values.cells);
                }
                let is_limited = |letter: u8| {
                    format.cells.roles().is_some_and(|own| own.others.iter().any(|other| other.0 == letter))
                };
                for (&letter, count) in format
                    .cells
                    .alphabet
                    .iter()
                    .zip(format.cells.counts(grid))
                    .filter(|own| is_limited(*own.0))
                {
                    note(format!("the number of `{}`", char::from(letter)), &[count as i64]);
                }
            }
        }
    }
    extents
}
