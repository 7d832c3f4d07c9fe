//! Boards that follow from a seed.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use gridrace_core::{Answer, Run};
use gridrace_gen::{Family, Request};
use itertools::Itertools;

use super::case::{Case, Cases};
use crate::model::board::Board;
use crate::model::names;
use crate::model::puzzle::AnyPuzzle;
use crate::model::solver::Solver;
use crate::model::worker::Worker;

/// A puzzle's families in turn, but for those that are opt-in. A seed's boards never change.
pub(crate) const MIXED: &str = "mixed";
/// Every family of a puzzle in turn. A seed's boards change when a release adds a family.
pub(crate) const ALL: &str = "all";

/// Every name that `--family` takes for `puzzle`.
pub(crate) fn family_names(puzzle: &AnyPuzzle) -> impl Iterator<Item = &'static str> {
    puzzle.extras.families.iter().map(Family::name).chain([MIXED, ALL])
}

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
}

impl Recipe {
    /// Boards of the family `name`. A mixture leaves out the families that cannot meet `request`.
    pub(crate) fn new(
        puzzle: &AnyPuzzle,
        name: &str,
        request: Request,
        seed: u64,
        count: u64,
    ) -> Result<Self> {
        let (all, size, limit) = (&puzzle.extras.families, request.size, puzzle.extras.longest_side);
        ensure!(
            !all.is_empty(),
            "the puzzle `{}` has no families to generate boards from: give files",
            puzzle.name
        );
        ensure!(
            size.height.max(size.width) <= limit,
            "the size {size} is past the limit of {limit} a side for `{}`",
            puzzle.name
        );
        let takes_request = |family: &&Family<Board>| request.density.is_none() || family.takes_density();
        let recipe = |family, families| Ok(Self { family, families, request, seed, count, solvable: None });
        if let Some(family) = all.iter().find(|family| family.name() == name) {
            ensure!(takes_request(&family), "the family `{name}` takes no --density");
            family.fits(size)?;
            return recipe(family.name(), vec![family.clone()]);
        }
        let Some(mixture) = [MIXED, ALL].into_iter().find(|mixture| *mixture == name) else {
            return Err(names::unknown(&format!("family of `{}`", puzzle.name), name, family_names(puzzle)));
        };
        let members = all.iter().filter(|family| mixture == ALL || !family.is_opt_in());
        ensure!(members.clone().count() > 0, "every family of `{}` is opt-in: give --family", puzzle.name);
        let members = members.filter(takes_request);
        let smallest = members.clone().map(Family::smallest).min_by_key(|size| size.area());
        let smallest = smallest.ok_or_else(|| anyhow!("no family of `{}` takes --density", puzzle.name))?;
        let fitting = members.filter(|family| family.fits(size).is_ok()).cloned().collect_vec();
        ensure!(
            !fitting.is_empty(),
            "no family of `{}` can fill {size}: the smallest size is {smallest}",
            puzzle.name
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
        let mut flags = format!(
            "--family {} --size {} --count {} --seed {}",
            self.family, self.request.size, self.count, self.seed
        );
        flags.extend(self.request.density.map(|density| format!(" --density {density}")));
        flags.extend(self.solvable.map(|solvable| if solvable { " --solvable" } else { " --unsolvable" }));
        flags.split(' ').map(str::to_owned).collect()
    }

    /// Board `index` of the unfiltered stream.
    fn board(&self, index: u64) -> Result<Board> {
        let turns = self.families.len() as u64;
        // The seed picks the first family, so that a mixture of one board can come from any of them.
        let family = &self.families[((index % turns + self.seed % turns + turns - 1) % turns) as usize];
        Ok(family.generate(&self.request, self.seed, index / turns)?)
    }

    pub(crate) fn cases(
        &self,
        puzzle: Arc<AnyPuzzle>,
        is_wanted: impl Fn(u64) -> bool + Send + 'static,
    ) -> Cases {
        let recipe = self.clone();
        let case = |number, board: Result<Board>| board.map(|board| Case::new(number, board));
        let Some(solvable) = self.solvable else {
            let numbers = (1..=self.count).filter(move |&number| is_wanted(number));
            return Box::new(numbers.map(move |number| case(number, recipe.board(number - 1))));
        };
        let (mut indices, mut worker) = (0.., Worker::<dyn Solver>::default());
        let most_tries =
            (50_000_000 / self.request.size.area()).clamp(2 * self.families.len().max(10), 20_000);
        let mut next_kept = move || {
            for index in indices.by_ref().take(most_tries) {
                let board = recipe.board(index)?;
                let answer =
                    worker.run(&puzzle.auto, |solver| solver.solve(&board, &mut Run::default()))??;
                if (answer != Answer::Unsolvable) == solvable {
                    return Ok(board);
                }
            }
            bail!(
                "gave up on `{}` after {most_tries} boards in a row were not: try another family, size or density",
                recipe.name()
            )
        };
        let cases = (1..=self.count).map(move |number| case(number, next_kept()));
        Box::new(cases.filter(move |case| case.as_ref().map_or(true, |case| is_wanted(case.number))))
    }
}
