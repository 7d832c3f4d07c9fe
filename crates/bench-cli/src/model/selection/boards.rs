//! Which workloads to run: files, families, every small board, or the default set.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use gridrace_core::Size;
use gridrace_gen::{Family, Kind, Request};
use itertools::Itertools;

use super::engines::EngineSelection;
use super::families::{DefaultFamilies, FamilySelection, benchmark_families};
use crate::model::invocation::Invocation;
use crate::model::names;
use crate::model::puzzle::AnyPuzzle;
use crate::model::workload::{
    BoardFile, Excerpt, MIXED, Recipe, Shard, Source, Workload, family_names, files_in,
};
use crate::system::output::tell;
use crate::system::units::{counted, grouped};

/// The default set has one workload this small, so that `literal` takes part.
const SMALL: Size = Size::square(6);
const SMALL_BOARDS: u64 = 40;
/// The boards at each size that `check` adds to the default set: enough for two turns of every family.
const CHECKED_BOARDS: u64 = 70;
/// How many layouts the default set repeats under each rule variant.
const VARIANT_FAMILIES: usize = 2;
/// Months of work for one machine, and still within reach of a cluster.
const MOST_EXHAUSTIVE_BOARDS: u64 = 1_000_000_000_000;

#[derive(Clone, Copy)]
pub(crate) struct BoardSelection<'a> {
    pub(crate) files: &'a [PathBuf],
    pub(crate) puzzle: Option<&'a str>,
    pub(crate) excerpt: Excerpt,
    pub(crate) shard: Option<Shard>,
    pub(crate) generated: FamilySelection<'a>,
    /// If the user names no puzzle, boards are generated only for those that have one of these.
    pub(crate) engines: EngineSelection<'a>,
}

impl BoardSelection<'_> {
    pub(crate) fn workloads(
        &self,
        invocation: &Invocation,
        defaults: DefaultFamilies,
    ) -> Result<Vec<Workload>> {
        let mut puzzles = invocation.puzzles(self.puzzle)?;
        if !self.files.is_empty() {
            let files = files_in(self.files)?.into_iter().unique_by(BoardFile::real_path);
            let workload = |file: BoardFile| {
                Ok(self.workload(&invocation.recognize(&file, &puzzles)?, Source::File(file)))
            };
            return files.map(workload).collect();
        }
        // `check` is asked whether the engines are right, so its default set leaves no puzzle out.
        let is_thorough = self.generated.is_empty() && matches!(defaults, DefaultFamilies::Mixture(_));
        if puzzles.len() > 1 {
            puzzles.retain(|own| {
                !own.extras.families.is_empty() && (is_thorough || !own.extras.families_are_opt_in)
            });
            self.engines.keep_those_served(&mut puzzles);
        }
        if self.generated.is_empty() {
            return self.default_set(invocation, &puzzles, is_thorough);
        }
        self.requested(&puzzles, defaults)
    }

    /// A workload for each size up to `largest`, with every board of that size.
    pub(crate) fn exhaustive(&self, invocation: &Invocation, largest: Size) -> Result<Vec<Workload>> {
        let mut puzzles = invocation.puzzles(self.puzzle)?;
        if puzzles.len() > 1 {
            puzzles
                .retain(|puzzle| puzzle.extras.enumeration.is_some() && !puzzle.extras.enumeration_is_opt_in);
            self.engines.keep_those_served(&mut puzzles);
        }
        let mut workloads = Vec::new();
        for puzzle in puzzles {
            puzzle.refuse_flags_for_files()?;
            let boards = puzzle.require(&puzzle.extras.enumeration, "list of all boards", "--exhaustive")?;
            let add = |total: u64, size| {
                total.checked_add(boards.count(size)?).filter(|&total| total <= MOST_EXHAUSTIVE_BOARDS)
            };
            let Some(total) = sizes_up_to(largest).try_fold(0, add) else {
                let limit = grouped(MOST_EXHAUSTIVE_BOARDS);
                bail!("`{}` has more than the limit of {limit} boards up to {largest}", puzzle.name)
            };
            tell(format!("{}: {} up to {largest}", puzzle.title(), counted(total, "board")));
            workloads.extend(self.every_board(&puzzle, largest));
        }
        ensure!(!workloads.is_empty(), "there is no board up to {largest}");
        Ok(workloads)
    }

    fn every_board(&self, puzzle: &Arc<AnyPuzzle>, largest: Size) -> impl Iterator<Item = Workload> {
        let has_boards =
            |size: &Size| puzzle.extras.enumeration.iter().any(|boards| boards.count(*size) != Some(0));
        sizes_up_to(largest).filter(has_boards).map(|size| self.workload(puzzle, Source::Every(size)))
    }

    fn workload(&self, puzzle: &Arc<AnyPuzzle>, source: Source) -> Workload {
        Workload::new(Arc::clone(puzzle), source, self.excerpt, self.shard)
    }

    fn generate(&self, puzzle: &Arc<AnyPuzzle>, recipes: Vec<Recipe>) -> impl Iterator<Item = Workload> {
        recipes.into_iter().map(|recipe| self.workload(puzzle, Source::Generated(recipe)))
    }

    /// A family that only some of the puzzles have runs on those.
    fn requested(&self, puzzles: &[Arc<AnyPuzzle>], defaults: DefaultFamilies) -> Result<Vec<Workload>> {
        let named = || self.generated.families.iter().map(String::as_str);
        let known = || puzzles.iter().flat_map(|puzzle| family_names(puzzle));
        if let Some(name) = named().find(|name| puzzles.len() > 1 && known().all(|known| known != *name)) {
            return Err(names::unknown("family", name, known()));
        }
        let mut workloads = Vec::new();
        for puzzle in puzzles {
            let has = |name: &&str| puzzles.len() == 1 || family_names(puzzle).any(|own| own == *name);
            let own = named().filter(has).collect_vec();
            if self.generated.families.is_empty() || !own.is_empty() {
                workloads.extend(self.generate(puzzle, self.generated.recipes_of(puzzle, &own, defaults)?));
            }
        }
        Ok(workloads)
    }

    fn default_set(
        &self,
        invocation: &Invocation,
        puzzles: &[Arc<AnyPuzzle>],
        is_thorough: bool,
    ) -> Result<Vec<Workload>> {
        let mut workloads = Vec::new();
        for puzzle in puzzles {
            let small = Recipe::new(puzzle, MIXED, Request::new(SMALL), self.generated.seed, SMALL_BOARDS);
            let recipes =
                small.into_iter().chain(self.generated.recipes(puzzle, DefaultFamilies::EachFamily)?);
            workloads.extend(self.generate(puzzle, recipes.collect()));
            if is_thorough {
                let mixed = |&size| {
                    Recipe::new(puzzle, MIXED, Request::new(size), self.generated.seed, CHECKED_BOARDS)
                };
                workloads.extend(
                    self.generate(puzzle, puzzle.extras.checked_sizes.iter().map(mixed).try_collect()?),
                );
                workloads.extend(self.every_board(puzzle, puzzle.extras.checked_exhaustively));
            }
            for variant in puzzle.extras.benchmark_variants.iter().filter(|_| invocation.flags.is_empty()) {
                let puzzle = invocation.catalog.puzzle(puzzle.name, variant)?;
                let layouts = benchmark_families(&puzzle).filter(|family| family.kind() == Kind::Layout);
                let names = layouts.take(VARIANT_FAMILIES).map(Family::name).collect_vec();
                let recipes = self.generated.recipes_of(&puzzle, &names, DefaultFamilies::EachFamily)?;
                workloads.extend(self.generate(&puzzle, recipes));
            }
        }
        ensure!(!workloads.is_empty(), "no puzzle has families to generate boards from: give files");
        Ok(workloads)
    }
}

fn sizes_up_to(largest: Size) -> impl Iterator<Item = Size> {
    largest.cells().map(|cell| Size::new(cell.row + 1, cell.column + 1))
}
