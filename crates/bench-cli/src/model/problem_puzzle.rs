//! A problem as a puzzle, so that every command takes it as it takes the built-in ones.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use gridrace_core::problem::ProblemBoard;
use gridrace_core::text::{ContestLimits, Input};
use gridrace_core::{Answer, Cell, Size};
use gridrace_gen::Family;
use gridrace_gen::problem::{ProblemEditor, problem_families};
use itertools::Itertools;

use super::board::{Board, ErasedEditor};
use super::case::{Case, Cases};
use super::engine_set::EngineSet;
use super::extras::{Contest, Drawing, Extras};
use super::methods::PuzzleMethods;
use super::problem::{GENERATOR, Problem};
use super::puzzle::{AnyPuzzle, Truth};
use crate::system::deadline::Stopped;

impl AnyPuzzle {
    pub(crate) fn of_problem(problem: Problem) -> Self {
        let (format, problem) = (Arc::clone(&problem.format), Arc::new(problem));
        let mut families = problem_families(&format);
        families.extend(generator_family(&problem, families[0].clone()));
        let limits = ContestLimits::new(format.smallest, format.largest);
        let strict = Arc::clone(&format);
        let extras = Extras {
            summary: "A problem from a file, whose reference is the truth",
            families: families.into_iter().map(|family| family.map(Board::new)).collect(),
            usual_size: format.largest,
            longest_side: format.grid.longest_side(),
            editor: Some(Arc::new(ErasedEditor::new(ProblemEditor(Arc::clone(&format))))),
            drawing: Some(Drawing {
                format: format.grid,
                sketch: Arc::new(|board| board.typed::<ProblemBoard>().sketch.clone()),
            }),
            contest: Some(Contest {
                limits: if format.most_boards > 1 { limits.with_datasets() } else { limits },
                most_boards: format.most_boards,
                validate: Arc::new(move |name, stream| {
                    let boards = strict.validate(name, stream)?.into_iter().map(Board::new).collect_vec();
                    Ok((boards.len() as u64, boards))
                }),
            }),
            ..Extras::default()
        };
        Self {
            name: problem.name.clone().leak(),
            flags: Default::default(),
            variant: Default::default(),
            methods: Box::new(ProblemMethods(Arc::clone(&problem))),
            maps: None,
            engines: EngineSet::new(Vec::new(), Vec::new(), Vec::new()),
            truth: Truth::Reference(problem),
            extras,
        }
    }
}

/// If the generator fails, a board of `stand_in` goes on to the validator, which reports the failure.
fn generator_family(problem: &Arc<Problem>, stand_in: Family<ProblemBoard>) -> Option<Family<ProblemBoard>> {
    let (generator, problem) = (problem.generator.clone()?, Arc::clone(problem));
    Some(Family::new(
        GENERATOR,
        "What the problem's generator prints, at any size",
        Size::square(1),
        move |request, random| {
            // Any language reads it as an integer.
            let seed = random.below(1 << 31) as u32;
            problem.generated_board(&generator, seed).unwrap_or_else(|error| {
                if !error.is::<Stopped>() {
                    problem.generator_failure.get_or_init(|| format!("{error:#}"));
                }
                stand_in.generate(request, 0, 0).expect("it fills any size")
            })
        },
    ))
}

struct ProblemMethods(Arc<Problem>);

impl PuzzleMethods for ProblemMethods {
    fn read(&self, input: Input) -> Cases {
        let entries = self.0.format.read(input).zip(1..);
        Box::new(entries.map(|(entry, number)| Ok(Case::new(number, Board::new(entry?.board)))))
    }

    /// Their number may come first, so all are gathered before any is written.
    fn write(&self, boards: &mut dyn Iterator<Item = Result<Board>>, out: &mut dyn Write) -> Result<()> {
        Ok(out.write_all(self.0.text(&boards.collect::<Result<Vec<_>>>()?).as_bytes())?)
    }

    fn identity(&self, _: &Board) -> Option<Vec<u8>> {
        None
    }

    fn map_key(&self, _: &Board) -> Option<u64> {
        None
    }

    fn resemblance(&self, _: &[u8]) -> usize {
        0
    }

    fn size(&self, board: &Board) -> Size {
        board.typed::<ProblemBoard>().sketch.size()
    }

    fn format_answer(&self, answer: Answer) -> String {
        answer.cost().map_or_else(|| self.0.unsolvable.clone().unwrap_or_default(), |cost| cost.to_string())
    }

    fn first_footprint(&self, _: &Board) -> Vec<Cell> {
        Vec::new()
    }
}
