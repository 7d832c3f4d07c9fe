//! Which families to generate boards from.

use anyhow::Result;
use gridrace_core::Size;
use gridrace_gen::{Family, Request};
use itertools::Itertools;

use crate::model::board::Board;
use crate::model::puzzle::AnyPuzzle;
use crate::model::valid_size::ValidSizes;
use crate::model::workload::{MIXED, Recipe};

/// Boards of each family in the default set.
const BENCHMARK_BOARDS: u64 = 2;

/// What a command does when no family is named.
#[derive(Clone, Copy)]
pub(crate) enum DefaultFamilies {
    /// One workload of so many boards, from `mixed`.
    Mixture(u64),
    /// A workload for each benchmark family.
    EachFamily,
}

/// What the user asked of the generators. An empty list or `None` is left to the defaults.
#[derive(Clone, Copy)]
pub(crate) struct FamilySelection<'a> {
    pub(crate) families: &'a [String],
    pub(crate) sizes: &'a [Size],
    pub(crate) count: Option<u64>,
    pub(crate) density: Option<f64>,
    pub(crate) solvable: Option<bool>,
    pub(crate) seed: u64,
}

impl FamilySelection<'_> {
    pub(super) fn is_empty(&self) -> bool {
        let Self { families, sizes, count, density, solvable, .. } = self;
        families.is_empty() && sizes.is_empty() && count.is_none() && density.is_none() && solvable.is_none()
    }

    /// A recipe for each family and size.
    pub(crate) fn recipes(self, puzzle: &AnyPuzzle, defaults: DefaultFamilies) -> Result<Vec<Recipe>> {
        self.recipes_of(puzzle, &self.families.iter().map(String::as_str).collect_vec(), defaults)
    }

    /// As [`recipes`](Self::recipes), with the families `names` in place of those that the user named.
    pub(super) fn recipes_of(
        self,
        puzzle: &AnyPuzzle,
        names: &[&str],
        usual: DefaultFamilies,
    ) -> Result<Vec<Recipe>> {
        let mut families = names.to_vec();
        let sizes = if self.sizes.is_empty() {
            vec![ValidSizes::usual(puzzle, self.seed)?]
        } else {
            self.sizes.to_vec()
        };
        // Some families are always solvable and some never, so only a mixture can be filtered.
        if families.is_empty() && matches!(usual, DefaultFamilies::EachFamily) && self.solvable.is_none() {
            let suits = |family: &&Family<Board>| {
                (self.density.is_none() || family.takes_density())
                    && sizes.iter().all(|&size| family.fits(size).is_ok())
            };
            families.extend(benchmark_families(puzzle).filter(suits).map(|family| -> &str { family.name() }));
        }
        if families.is_empty() {
            families.push(MIXED);
        }
        let usual_count = if let DefaultFamilies::Mixture(count) = usual { count } else { BENCHMARK_BOARDS };
        let count = self.count.unwrap_or(usual_count);
        let recipe = |(family, &size)| {
            let mut request = Request::new(size);
            request.density = self.density;
            let mut recipe = Recipe::new(puzzle, family, request, self.seed, count)?;
            recipe.solvable = self.solvable;
            Ok(recipe)
        };
        families.into_iter().cartesian_product(&sizes).unique().map(recipe).collect()
    }
}

/// The families of the default set: those marked for it, or all if none is. An opt-in one never counts.
pub(super) fn benchmark_families(puzzle: &AnyPuzzle) -> impl Iterator<Item = &Family<Board>> {
    let families = puzzle.extras.families.iter().filter(|family| !family.is_opt_in());
    let any_is_marked = families.clone().any(Family::is_benchmark);
    families.filter(move |family| family.is_benchmark() || !any_is_marked)
}
