//! Keeps a package from having only boards with a way through, or only boards without. A program that never searches
//! would pass most of such tests.

use anyhow::Result;
use derive_more::Display;
use gridrace_core::Size;
use gridrace_gen::Request;
use gridrace_harness::{Gap, MIXED, Recipe, Task, Test, clamped};

use crate::{Choice, Description, InputName, InputSource, PackageTest, Problem, Scale, ends_in};

const GROUP: &str = "5-answers";
/// How many inputs are tried for each kind. Each costs a run of the reference.
const CANDIDATES: u64 = 300;
/// Of those, the first are also tried at a large size.
const LARGE_CANDIDATES: u64 = 100;
const LONGEST_SIDES: [usize; 4] = [1000, 30, 12, 6];

#[derive(Clone, Copy, Display, PartialEq, Eq)]
#[display(rename_all = "lowercase")]
pub(crate) enum AnswerKind {
    Unsolvable,
    Solvable,
}

impl AnswerKind {
    /// Both, if `task` has an answer for no way through, and allows boards that have it.
    pub(crate) fn all_of(task: &Task) -> impl Iterator<Item = Self> + use<> {
        let must_be_solvable = Problem::of(task).is_some_and(|problem| problem.format.must_be_solvable);
        let has_both = task.answers.unsolvable().is_some() && !must_be_solvable;
        [Self::Unsolvable, Self::Solvable].into_iter().filter(move |_| has_both)
    }

    /// Whether some board of `test` is of this kind.
    pub(crate) fn is_in(self, test: &Test, task: &Task) -> bool {
        let answer = task.answers.unsolvable().unwrap_or_default();
        // Only the first line of one board's answer says which it is.
        let lines =
            test.answers.trim_start().lines().take(if test.cases.len() == 1 { 1 } else { usize::MAX });
        let unsolvable = lines.filter(|line| ends_in(line, &answer)).count();
        if self == Self::Unsolvable { unsolvable > 0 } else { unsolvable < test.cases.len() }
    }

    /// How many of the secret ones among `tests` have this kind, and how many there are.
    pub(crate) fn share(self, tests: &[PackageTest], task: &Task) -> (usize, usize) {
        let secret = tests.iter().filter(|own| !own.is_sample());
        (secret.clone().filter(|own| self.is_in(&own.test, task)).count(), secret.count())
    }

    pub(crate) fn gap(self, tests: &[PackageTest], task: &Task) -> Option<Gap> {
        let (count, all) = self.share(tests, task);
        let remedy = "add such inputs with --add, or give the problem a `generator`. If it has no such boards, remove the key `unsolvable`";
        let what = format!("{count} of {all} secret tests are {self}, which is under a tenth");
        (count < all / 10).then(|| Gap::partial(what, remedy))
    }

    /// Inputs that are likely to be of this kind. The walls that stop a plain walk may not stop this problem's, so
    /// many are nearly all wall, or have none.
    pub(crate) fn candidates(self, source: &InputSource<'_>) -> impl Iterator<Item = Result<Choice>> {
        let (name, densities) = match self {
            Self::Unsolvable => ("unsolvable", [0.4, 0.55, 0.7, 0.85, 0.95]),
            Self::Solvable => ("solvable", [0.2, 0.15, 0.1, 0.05, 0.0]),
        };
        let InputSource { cx, task: Task { format, .. }, .. } = source;
        (0..CANDIDATES).map(move |turn| {
            let step = if turn < LARGE_CANDIDATES { turn / 3 % 4 } else { 1 + turn / 3 % 3 };
            let square = Size::square(LONGEST_SIDES[step as usize]);
            let mut request = Request::new(clamped(square, source.contest.smallest(), source.sizes.largest));
            request.density = Some(densities[(turn % 5) as usize]);
            let recipe = Recipe::new(format, MIXED, request, source.seed.wrapping_add(turn), 1);
            let (arguments, boards) = match recipe {
                Ok(recipe) if turn % 3 != 2 => {
                    let board = vec![recipe.board(cx, 0)?];
                    let is_valid =
                        source.contest.allows(format.size(&board[0])) && format.accepts(cx, &board)?;
                    (recipe.arguments(), if is_valid { board } else { Vec::new() })
                }
                _ => {
                    let input = InputName { scale: Scale::Small, index: 1000 + turn };
                    (input.arguments(source.seed), input.boards(source)?)
                }
            };
            let description =
                Description::generated(format, GROUP, format!("Chosen because it is {self}"), arguments);
            Ok(Choice { name, description, boards })
        })
    }
}
