//! `BOARDS`: files, the flags of `gen`, or with neither the default set.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use gridrace_core::Size;
use gridrace_gen::{Family, Kind, Request};

use super::DEFAULT_SEED;
use super::session::Invocation;
use crate::model::{AnyPuzzle, Board, MIXED, Recipe, Shard, Source, Workload, files_in, names};

/// The default set has one workload this small, so that `literal` takes part.
const SMALL: Size = Size::square(6);
const SMALL_BOARDS: u64 = 40;
/// Boards of each family in the default set.
const LARGE_BOARDS: u64 = 2;
/// How many layouts the default set repeats under each rule variant.
const VARIANT_FAMILIES: usize = 2;

/// The flags of `gen`.
#[derive(clap::Args)]
#[command(next_help_heading = "Generated boards")]
pub(crate) struct FamilyOptions {
    /// The families to draw from; `list` shows them, and `mixed` is all in turn
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    family: Vec<String>,
    /// Height x width, or one number for a square; a list sweeps [default: the contest's largest]
    #[arg(long, value_name = "HxW", value_delimiter = ',')]
    size: Vec<Size>,
    /// Boards of each family and size
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    count: Option<u64>,
    /// The share of walls, from 0 to 1, for the families that take one
    #[arg(long, value_name = "SHARE", value_parser = share)]
    density: Option<f64>,
    /// Keep only boards that can be solved
    #[arg(long, conflicts_with = "unsolvable")]
    solvable: bool,
    /// Keep only boards that cannot
    #[arg(long)]
    unsolvable: bool,
    /// Everything random follows from this
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub(crate) seed: u64,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a share from 0 to 1, such as 0.2")
}

/// What a command does when no family is named.
#[derive(Clone, Copy)]
pub(crate) enum Defaults {
    /// One workload of so many boards, from all families in turn.
    Mixture(u64),
    /// A workload for each benchmark family.
    EachFamily,
}

impl FamilyOptions {
    /// The ids of the flags that make boards, and so make no sense beside files.
    pub(crate) const FLAGS: [&str; 6] = ["family", "size", "count", "density", "solvable", "unsolvable"];

    fn is_given(&self) -> bool {
        !(self.family.is_empty()
            && self.size.is_empty()
            && self.count.is_none()
            && self.density.is_none()
            && self.filter().is_none())
    }

    fn filter(&self) -> Option<bool> {
        (self.solvable || self.unsolvable).then_some(self.solvable)
    }

    /// A recipe for each family and size.
    pub(crate) fn recipes(&self, game: &AnyPuzzle, defaults: Defaults) -> Result<Vec<Recipe>> {
        self.recipes_of(game, self.family.iter().map(String::as_str).collect(), defaults)
    }

    fn recipes_of(
        &self,
        game: &AnyPuzzle,
        mut families: Vec<&str>,
        defaults: Defaults,
    ) -> Result<Vec<Recipe>> {
        let sizes = if self.size.is_empty() { &[game.extras.usual_size][..] } else { &self.size };
        if let (true, Defaults::EachFamily) = (families.is_empty(), defaults) {
            let suits = |family: &&Family<Board>| {
                (self.density.is_none() || family.takes_density())
                    && sizes.iter().all(|&size| family.fits(size).is_ok())
            };
            // A filter would exhaust the families that are always solvable, or never.
            for family in benchmark_families(game).filter(suits).filter(|_| self.filter().is_none()) {
                families.push(family.name());
            }
        }
        if families.is_empty() {
            families.push(MIXED);
        }
        let count =
            self.count.unwrap_or(if let Defaults::Mixture(count) = defaults { count } else { LARGE_BOARDS });
        let mut recipes: Vec<Recipe> = Vec::new();
        for (family, &size) in
            families.into_iter().flat_map(|family| sizes.iter().map(move |size| (family, size)))
        {
            let mut request = Request::new(size);
            request.density = self.density;
            let mut recipe = Recipe::new(game, family, request, self.seed, count)?;
            recipe.solvable = self.filter();
            if recipes.iter().all(|earlier| earlier.name() != recipe.name()) {
                recipes.push(recipe);
            }
        }
        Ok(recipes)
    }
}

fn benchmark_families(game: &AnyPuzzle) -> impl Iterator<Item = &Family<Board>> {
    let any_is_marked = game.extras.families.iter().any(Family::is_benchmark);
    game.extras.families.iter().filter(move |family| family.is_benchmark() || !any_is_marked)
}

#[derive(clap::Args)]
pub(crate) struct BoardOptions {
    /// Files of boards, or folders of them; `-` is standard input [default: generated boards]
    #[arg(value_name = "FILE", conflicts_with_all = FamilyOptions::FLAGS)]
    pub(crate) files: Vec<PathBuf>,
    /// The puzzle [default: what a file holds, or each that has families]
    #[arg(long, value_name = "NAME")]
    pub(crate) puzzle: Option<String>,
    /// Take only share I of N of the boards
    #[arg(long, value_name = "I/N")]
    pub(crate) shard: Option<Shard>,
    #[command(flatten)]
    pub(crate) generated: FamilyOptions,
}

impl BoardOptions {
    pub(crate) fn workloads(&self, invocation: &Invocation<'_>, defaults: Defaults) -> Result<Vec<Workload>> {
        let mut games = invocation.games(self.puzzle.as_deref())?;
        if !self.files.is_empty() {
            let mut seen = std::collections::HashSet::new();
            let files = files_in(&self.files)?.into_iter().filter(|file| seen.insert(file.name().to_owned()));
            return files
                .map(|file| Ok(self.workload(&file.recognize(&games)?, Source::File(file))))
                .collect();
        }
        if games.len() > 1 {
            games.retain(|game| !game.extras.families.is_empty());
        }
        if self.generated.is_given() {
            self.requested(&games, defaults)
        } else {
            self.default_set(invocation, &games)
        }
    }

    pub(crate) fn workload(&self, game: &Arc<AnyPuzzle>, source: Source) -> Workload {
        Workload { game: Arc::clone(game), source, shard: self.shard }
    }

    /// A family that only some of the puzzles have runs on those.
    fn requested(&self, games: &[Arc<AnyPuzzle>], defaults: Defaults) -> Result<Vec<Workload>> {
        let named = &self.generated.family;
        let families_of = |game: &AnyPuzzle| {
            game.extras.families.iter().map(Family::name).chain([MIXED]).collect::<Vec<_>>()
        };
        let known: Vec<&str> = games.iter().flat_map(|game| families_of(game)).collect();
        if let Some(name) = named.iter().find(|name| games.len() > 1 && !known.contains(&name.as_str())) {
            return Err(names::unknown("family", name, known));
        }
        let mut workloads = Vec::new();
        for game in games {
            let own = named
                .iter()
                .map(String::as_str)
                .filter(|name| games.len() == 1 || families_of(game).contains(name));
            let own: Vec<&str> = own.collect();
            if named.is_empty() || !own.is_empty() {
                let recipes = self.generated.recipes_of(game, own, defaults)?;
                workloads
                    .extend(recipes.into_iter().map(|recipe| self.workload(game, Source::Generated(recipe))));
            }
        }
        Ok(workloads)
    }

    fn default_set(&self, invocation: &Invocation<'_>, games: &[Arc<AnyPuzzle>]) -> Result<Vec<Workload>> {
        let mut workloads = Vec::new();
        let mut add =
            |game: &Arc<AnyPuzzle>, recipe| workloads.push(self.workload(game, Source::Generated(recipe)));
        for game in games {
            let small = Recipe::new(game, MIXED, Request::new(SMALL), self.generated.seed, SMALL_BOARDS);
            small
                .into_iter()
                .chain(self.generated.recipes(game, Defaults::EachFamily)?)
                .for_each(|recipe| add(game, recipe));
            for variant in game.extras.benchmark_variants.iter().filter(|_| invocation.flags.is_empty()) {
                let game = invocation.game_under(game.name, variant)?;
                let layouts = benchmark_families(&game).filter(|family| family.kind() == Kind::Layout);
                let names = layouts.take(VARIANT_FAMILIES).map(Family::name).collect();
                self.generated
                    .recipes_of(&game, names, Defaults::EachFamily)?
                    .into_iter()
                    .for_each(|recipe| add(&game, recipe));
            }
        }
        ensure!(!workloads.is_empty(), "no puzzle has families to generate boards from: give files");
        Ok(workloads)
    }
}
