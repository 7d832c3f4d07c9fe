//! Boards that follow from a seed.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use gridrace_core::problem::ProblemBoard;
use gridrace_core::{Answer, Run};
use gridrace_gen::{Family, Request};
use itertools::Itertools;

use crate::model::board::Board;
use crate::model::case::{Case, Cases};
use crate::model::instance::LazyInstance;
use crate::model::names;
use crate::model::puzzle::{AnyPuzzle, Truth};
use crate::system::deadline::{self, Stopped};

/// A puzzle's families in turn, but for those that are opt-in. A seed's boards change when a release adds one.
pub(crate) const MIXED: &str = "mixed";
/// The same, with a plug-in's opt-in families too.
pub(crate) const ALL: &str = "all";

/// Every name that `--family` takes for `puzzle`.
pub(crate) fn family_names(puzzle: &AnyPuzzle) -> impl Iterator<Item = &'static str> {
    puzzle.extras.families.iter().map(Family::name).chain([MIXED, ALL])
}

/// A board of `family`, if it can fill the size. A large one takes seconds, which a deadline must not wait for.
pub(crate) fn draw_board(
    family: &Family<Board>,
    request: Request,
    seed: u64,
    index: u64,
) -> Result<Option<Board>, Stopped> {
    const QUICK_AREA: usize = 1 << 18;
    if request.size.area() <= QUICK_AREA {
        return Ok(family.generate(&request, seed, index).ok());
    }
    let family = family.clone();
    deadline::abandonable(move || family.generate(&request, seed, index).ok())
}

/// How many boards of a problem may be rejected in a row. Each costs a process or two.
const MOST_PROBLEM_TRIES: usize = 300;

/// Nor may they have more cells than this.
const MOST_PROBLEM_CELLS: usize = 50_000_000;

/// Passes a board, or says what it is not, such as "solvable".
type Filter = Box<dyn FnMut(&Board) -> Result<Result<(), String>> + Send>;

/// `count` boards from `families` in turn.
#[derive(Clone)]
pub(crate) struct Recipe {
    /// A family's name, [`MIXED`] or [`ALL`].
    pub(crate) family: &'static str,
    families: Vec<Family<Board>>,
    pub(crate) request: Request,
    pub(crate) seed: u64,
    pub(crate) count: u64,
    /// Keeps only the boards that are solvable, or only those that are not.
    pub(crate) solvable: Option<bool>,
    is_for_problem: bool,
}

impl Recipe {
    /// Boards of `family`. A mixture leaves out the families that cannot meet `request`.
    pub(crate) fn new(
        puzzle: &AnyPuzzle,
        family: &str,
        request: Request,
        seed: u64,
        count: u64,
    ) -> Result<Self> {
        let (name, all) = (puzzle.name, &puzzle.extras.families);
        let (size, limit) = (request.size, puzzle.extras.longest_side);
        ensure!(!all.is_empty(), "the puzzle `{name}` has no families to generate boards from: give files");
        puzzle.refuse_flags_for_files()?;
        let side = size.height.max(size.width);
        ensure!(side <= limit, "the size {size} is past the limit of {limit} a side for `{name}`");
        puzzle.problem().map_or(Ok(()), |problem| problem.format.check_size(size))?;
        let takes_request = |family: &&Family<Board>| request.density.is_none() || family.takes_density();
        let is_for_problem = puzzle.problem().is_some();
        let recipe = |family, families| {
            Ok(Self { family, families, request, seed, count, solvable: None, is_for_problem })
        };
        if let Some(only) = all.iter().find(|known| known.name() == family) {
            ensure!(takes_request(&only), "the family `{family}` takes no --density");
            only.fits(size)?;
            return recipe(only.name(), vec![only.clone()]);
        }
        let Some(mixture) = [MIXED, ALL].into_iter().find(|mixture| *mixture == family) else {
            return Err(names::unknown(&format!("family of `{name}`"), family, family_names(puzzle)));
        };
        let members = all.iter().filter(|family| mixture == ALL || !family.is_opt_in());
        ensure!(members.clone().count() > 0, "every family of `{name}` is opt-in: give --family");
        let members = members.filter(takes_request);
        let smallest = members.clone().map(Family::smallest).min_by_key(|size| size.area());
        let smallest = smallest.ok_or_else(|| anyhow!("no family of `{name}` takes --density"))?;
        let fitting = members.filter(|family| family.fits(size).is_ok()).cloned().collect_vec();
        ensure!(
            !fitting.is_empty(),
            "no family of `{name}` can fill {size}: the smallest size is {smallest}"
        );
        recipe(mixture, fitting)
    }

    pub(crate) fn name(&self) -> String {
        let density = self.request.density.map_or_else(String::new, |density| format!(" density={density}"));
        let filter = self.solvable.map_or("", |solvable| if solvable { " solvable" } else { " unsolvable" });
        format!("{} {}{density}{filter}", self.family, self.request.size)
    }

    /// The flags of `gen` that make these boards.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let Self { family, request: Request { size, .. }, count, seed, .. } = self;
        let mut flags = format!("--family {family} --size {size} --count {count} --seed {seed}");
        flags.extend(self.request.density.map(|density| format!(" --density {density}")));
        flags.extend(self.solvable.map(|solvable| if solvable { " --solvable" } else { " --unsolvable" }));
        flags.split(' ').map(str::to_owned).collect()
    }

    /// Board `index` of the unfiltered stream.
    pub(crate) fn board(&self, index: u64) -> Result<Board> {
        let count = self.families.len() as u64;
        // The seed picks the first family, so that a mixture of one board can come from any of them.
        let in_turn = self.families.iter().cycle().skip(((self.seed % count + count - 1) % count) as usize);
        let mut turns =
            in_turn.flat_map(|family| (0..family.series_length()).map(move |place| (family, place)));
        let round_length: u64 = self.families.iter().map(Family::series_length).sum();
        let (family, place) = turns.nth((index % round_length) as usize).expect("the turns never end");
        let index = index / round_length * family.series_length() + place;
        // Other commands stop between boards, and must get each one whole.
        if self.is_for_problem
            && let Some(board) = draw_board(family, self.request, self.seed, index)?
        {
            return Ok(board);
        }
        Ok(family.generate(&self.request, self.seed, index)?)
    }

    /// The test that a board must pass, unless all do, and how many in a row may fail it.
    fn filter(&self, puzzle: &AnyPuzzle) -> Option<(Filter, usize)> {
        let (solvable, size) = (self.solvable, self.request.size);
        let wanted = if solvable == Some(false) { "unsolvable" } else { "solvable" };
        let verdict = move |is_wanted: bool| Ok(if is_wanted { Ok(()) } else { Err(wanted.to_owned()) });
        match &puzzle.truth {
            Truth::Engines(judges) => {
                let (solvable, auto, mut instance) =
                    (solvable?, judges.auto.clone(), LazyInstance::default());
                let filter = move |board: &Board| {
                    let answer =
                        instance.run(&auto.make, |solver| solver.solve(board, &mut Run::default()))??;
                    verdict((answer != Answer::Unsolvable) == solvable)
                };
                let most_tries = (50_000_000 / size.area()).clamp(2 * self.families.len().max(10), 20_000);
                Some((Box::new(filter), most_tries))
            }
            Truth::Reference(problem) => {
                if solvable.is_none() && problem.validator.is_none() && problem.generator.is_none() {
                    return None;
                }
                let problem = Arc::clone(problem);
                let filter = move |board: &Board| match problem.rejection(std::slice::from_ref(board))? {
                    Some(why) => Ok(Err(format!("valid (the validator ended with {why})"))),
                    // The generator chooses its own sizes.
                    None if !board.typed::<ProblemBoard>().sketch.size().fits_in(size) => {
                        Ok(Err(format!("within {size}")))
                    }
                    None => verdict(solvable.is_none() || solvable == Some(problem.is_solvable(board)?)),
                };
                // Only some families of a mixture may have boards of the kind that is wanted.
                let fewest_tries = if solvable.is_some() { self.families.len() } else { 1 };
                let most_tries = (MOST_PROBLEM_CELLS / size.area()).max(fewest_tries);
                Some((Box::new(filter), most_tries.min(MOST_PROBLEM_TRIES)))
            }
        }
    }

    /// The boards whose numbers it should `keep`. They end early if drawing or validating one had to stop.
    pub(crate) fn cases(&self, puzzle: &AnyPuzzle, keep: impl Fn(u64) -> bool + Send + 'static) -> Cases {
        let recipe = self.clone();
        let case = |number, board: Result<Board>| {
            deadline::unless_stopped(board.map(|board| Case::new(number, board))).transpose()
        };
        let Some((mut is_wanted, most_tries)) = self.filter(puzzle) else {
            let numbers = (1..=self.count).filter(move |&number| keep(number));
            return Box::new(numbers.map_while(move |number| case(number, recipe.board(number - 1))));
        };
        let mut indices = 0..;
        let mut next_kept = move || {
            let mut why = None;
            for index in indices.by_ref().take(most_tries) {
                let board = recipe.board(index)?;
                why = is_wanted(&board)?.err();
                if why.is_none() {
                    return Ok(board);
                }
            }
            let (name, why) = (recipe.name(), why.unwrap_or_default());
            bail!(
                "gave up on `{name}` after {most_tries} boards in a row were not {why}: try another family, size or density"
            )
        };
        Box::new(
            (1..=self.count)
                .map_while(move |number| case(number, next_kept()))
                .filter_ok(move |case| keep(case.number)),
        )
    }
}
