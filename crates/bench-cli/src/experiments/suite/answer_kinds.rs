//! Keeps a package from having only boards with a way through, or only boards without. A program that never searches
//! would pass most of such tests.

use anyhow::Result;
use derive_more::Display;
use gridrace_core::{Answer, Size};
use gridrace_gen::Request;

use super::selection::Choice;
use crate::experiments::stress::{InputName, InputSource, Scale};
use crate::model::{AnyPuzzle, MIXED, Recipe, ends_in};
use crate::records::package::{Description, PackageTest};
use crate::records::{Gap, Test};

const GROUP: &str = "5-answers";
/// How many inputs are tried for each kind. Each costs a run of the reference.
const CANDIDATES: u64 = 300;
/// Of those, the first are also tried at a large size.
const LARGE_CANDIDATES: u64 = 100;
const LONGEST_SIDES: [usize; 4] = [1000, 30, 12, 6];

#[derive(Clone, Copy, Display, PartialEq, Eq)]
#[display(rename_all = "lowercase")]
pub(super) enum AnswerKind {
    Unsolvable,
    Solvable,
}

impl AnswerKind {
    /// Both, if `puzzle` has an answer for no way through.
    pub(super) fn all_of(puzzle: &AnyPuzzle) -> impl Iterator<Item = Self> + use<> {
        let has_both = !puzzle.format_answer(Answer::Unsolvable).is_empty();
        [Self::Unsolvable, Self::Solvable].into_iter().filter(move |_| has_both)
    }

    /// Whether some board of `test` is of this kind.
    pub(super) fn is_in(self, test: &Test, puzzle: &AnyPuzzle) -> bool {
        let answer = puzzle.format_answer(Answer::Unsolvable);
        // Only the first line of one board's answer says which it is.
        let lines =
            test.answers.trim_start().lines().take(if test.cases.len() == 1 { 1 } else { usize::MAX });
        let unsolvable = lines.filter(|line| ends_in(line, &answer)).count();
        if self == Self::Unsolvable { unsolvable > 0 } else { unsolvable < test.cases.len() }
    }

    /// How many of the secret ones among `tests` have this kind, and how many there are.
    pub(super) fn share(self, tests: &[PackageTest], puzzle: &AnyPuzzle) -> (usize, usize) {
        let secret = tests.iter().filter(|own| !own.is_sample());
        (secret.clone().filter(|own| self.is_in(&own.test, puzzle)).count(), secret.count())
    }

    pub(super) fn gap(self, tests: &[PackageTest], puzzle: &AnyPuzzle) -> Option<Gap> {
        let (count, all) = self.share(tests, puzzle);
        (count < all / 10).then(|| {
            Gap::partial(
                format!("{count} of {all} secret tests are {self}, which is under a tenth"),
                "give some to --add or the problem a `generator`, or take `unsolvable` out of a problem that has no such board",
            )
        })
    }

    /// Inputs that are likely to be of this kind. The walls that stop a plain walk may not stop this problem's, so
    /// many are nearly all wall, or have none.
    pub(super) fn candidates<'a>(
        self,
        source: &'a InputSource<'_>,
    ) -> impl Iterator<Item = Result<Choice>> + 'a {
        let (name, densities) = match self {
            Self::Unsolvable => ("unsolvable", [0.4, 0.55, 0.7, 0.85, 0.95]),
            Self::Solvable => ("solvable", [0.2, 0.15, 0.1, 0.05, 0.0]),
        };
        let puzzle = &source.oracle.puzzle;
        (0..CANDIDATES).map(move |turn| {
            let (least, most) = (source.contest.smallest(), source.sizes.largest);
            let side =
                LONGEST_SIDES[if turn < LARGE_CANDIDATES { turn / 3 % 4 } else { 1 + turn / 3 % 3 } as usize];
            let mut request = Request::new(Size::new(
                side.clamp(least.height, most.height),
                side.clamp(least.width, most.width),
            ));
            request.density = Some(densities[(turn % 5) as usize]);
            let (arguments, boards) =
                match Recipe::new(puzzle, MIXED, request, source.seed.wrapping_add(turn), 1) {
                    Ok(recipe) if turn % 3 != 2 => {
                        let board = vec![recipe.board(0)?];
                        let is_valid =
                            source.contest.allows(puzzle.size(&board[0])) && puzzle.accepts(&board)?;
                        (recipe.arguments(), if is_valid { board } else { Vec::new() })
                    }
                    _ => {
                        let input = InputName { scale: Scale::Small, index: 1000 + turn };
                        (input.arguments(source.seed), input.boards(source)?)
                    }
                };
            let description =
                Description::generated(puzzle, GROUP, format!("Chosen because it is {self}"), arguments);
            Ok(Choice { name, description, boards })
        })
    }
}
