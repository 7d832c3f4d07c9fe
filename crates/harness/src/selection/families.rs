//! Which families to generate boards from.

use anyhow::Result;
use gridrace_core::Size;
use gridrace_gen::{Family, Request};
use gridrace_system::Context;
use itertools::Itertools;

use crate::{AnyFamily, BoardFormat, MIXED, Recipe, ValidSizes, flag_not_taken};

/// Boards of each family in the default set.
const BENCHMARK_BOARDS: u64 = 2;

/// What a command does when no family is named.
#[derive(Clone, Copy)]
pub enum DefaultFamilies {
    /// One workload of so many boards, from `mixed`.
    Mixture(u64),
    /// A workload for each benchmark family.
    EachFamily,
}

/// What the user asked of the generators. An empty list or `None` is left to the defaults.
#[derive(Clone, Copy)]
pub struct FamilySelection<'a> {
    pub families: &'a [String],
    pub sizes: &'a [Size],
    pub count: Option<u64>,
    pub density: Option<f64>,
    pub walk_length: Option<u32>,
    pub solvable: Option<bool>,
    pub seed: u64,
    pub usual: DefaultFamilies,
}

impl FamilySelection<'_> {
    pub fn is_empty(&self) -> bool {
        let Self { families, sizes, count, density, walk_length, solvable, .. } = self;
        let has_traits = density.is_some() || walk_length.is_some() || solvable.is_some();
        families.is_empty() && sizes.is_empty() && count.is_none() && !has_traits
    }

    fn request(&self, size: Size) -> Request {
        let mut request = Request::new(size);
        (request.density, request.walk_length) = (self.density, self.walk_length);
        request.is_unsolvable = self.solvable == Some(false);
        request
    }

    /// A recipe for each size and each of the families `names`, or with none of the `usual` ones.
    pub fn recipes(self, cx: &Context, format: &BoardFormat, names: &[&str]) -> Result<Vec<Recipe>> {
        let (mut families, mut sizes, usual) = (names.to_vec(), self.sizes.to_vec(), self.usual);
        if sizes.is_empty() {
            sizes.push(ValidSizes::usual(cx, format, self.seed)?);
        }
        // Some families are always solvable and some never, so only a mixture can be filtered.
        if families.is_empty() && matches!(usual, DefaultFamilies::EachFamily) && self.solvable.is_none() {
            let suits = |family: &&AnyFamily| {
                sizes.iter().all(|&size| {
                    family.fits(size).is_ok() && flag_not_taken(family, &self.request(size)).is_none()
                })
            };
            families.extend(benchmark_families(format).filter(suits).map(|family| -> &str { family.name() }));
        }
        if families.is_empty() {
            families.push(MIXED);
        }
        let usual_count = if let DefaultFamilies::Mixture(count) = usual { count } else { BENCHMARK_BOARDS };
        let count = self.count.unwrap_or(usual_count);
        let recipe = |(family, &size)| {
            let mut recipe = Recipe::new(format, family, self.request(size), self.seed, count)?;
            recipe.solvable = self.solvable;
            Ok(recipe)
        };
        families.into_iter().cartesian_product(&sizes).unique().map(recipe).collect()
    }
}

/// The families of the default set: those marked for it, or all if none is. An opt-in one never counts.
pub(crate) fn benchmark_families(format: &BoardFormat) -> impl Iterator<Item = &AnyFamily> {
    let families = format.families.iter().filter(|family| !family.is_opt_in());
    let any_is_marked = families.clone().any(Family::is_benchmark);
    families.filter(move |family| family.is_benchmark() || !any_is_marked)
}
