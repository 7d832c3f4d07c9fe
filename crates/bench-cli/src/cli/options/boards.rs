//! `BOARDS`: files, the flags of `gen`, or with neither the default set.

use std::path::PathBuf;

use anyhow::Result;
use gridrace_core::Size;
use gridrace_harness::{
    BoardSelection, Buckets, DEFAULT_SEED, DefaultFamilies, EngineSelection, Excerpt, FamilySelection,
    MapQueries, Shard, TaskSelection,
};

use crate::cli::BOARDS;

/// The flags of `gen`.
#[derive(clap::Args)]
#[command(next_help_heading = "Generated boards")]
pub(crate) struct FamilyOptions {
    /// Kinds of board, which `list` shows; `mixed` takes them all in turn
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    family: Vec<String>,
    /// Height x width, or one number for a square; a list gives a workload for each [default: the puzzle's usual size]
    #[arg(long, value_name = "HxW", value_delimiter = ',')]
    size: Vec<Size>,
    /// Boards of each family and size, or queries on each `.map` file
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    count: Option<u64>,
    /// The share of walls, from 0 to 1, for the families that take one
    #[arg(long, value_name = "SHARE", value_parser = share)]
    density: Option<f64>,
    /// The moves of a random walk from the goal, for the families that take one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    walk_length: Option<u32>,
    /// Keep only boards that can be solved
    #[arg(long, conflicts_with = "unsolvable")]
    solvable: bool,
    /// Keep only boards that cannot be solved
    #[arg(long)]
    unsolvable: bool,
    /// The seed of all random choices
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    pub seed: u64,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok();
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or("give a share from 0 to 1, such as 0.2")
}

impl FamilyOptions {
    /// The ids of the flags that generate boards.
    pub(crate) const FLAGS: [&str; 7] =
        ["family", "size", "count", "density", "walk_length", "solvable", "unsolvable"];

    /// Those that conflict with files. A map with no scenario takes a count.
    pub(crate) const NOT_FOR_FILES: [&str; 6] =
        ["family", "size", "density", "walk_length", "solvable", "unsolvable"];

    pub(crate) fn map_queries(&self) -> MapQueries {
        MapQueries { count: self.count, seed: self.seed, ends: None }
    }

    pub(crate) fn selection(&self, usual: DefaultFamilies) -> FamilySelection<'_> {
        let Self { count, density, walk_length, seed, .. } = *self;
        let solvable = (self.solvable || self.unsolvable).then_some(self.solvable);
        FamilySelection {
            families: &self.family,
            sizes: &self.size,
            count,
            density,
            walk_length,
            solvable,
            seed,
            usual,
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct BoardOptions {
    /// Files of boards or maps, or folders of them; `-` is standard input [default: generated boards]
    #[arg(value_name = "FILE", conflicts_with_all = FamilyOptions::NOT_FOR_FILES)]
    pub files: Vec<PathBuf>,
    /// crate, sliding, octile or tiles [default: what the files hold; with no files, several puzzles]
    #[arg(long, value_name = "NAME", help_heading = BOARDS)]
    pub puzzle: Option<String>,
    /// Take only the queries in these buckets of a Moving AI scenario
    #[arg(long, value_name = "A-B", help_heading = BOARDS)]
    buckets: Option<Buckets>,
    /// Take only the first of every N boards of each file or family
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), help_heading = BOARDS)]
    every: Option<u64>,
    /// Split the boards into N parts, and take only part I
    #[arg(long, value_name = "I/N", help_heading = BOARDS)]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub generated: FamilyOptions,
}

impl BoardOptions {
    /// For whichever engines.
    pub(crate) fn select<'a>(
        &'a self,
        tasks: &'a TaskSelection,
        usual: DefaultFamilies,
    ) -> BoardSelection<'a> {
        let (files, puzzle, generated) =
            (&self.files, self.puzzle.as_deref(), self.generated.selection(usual));
        let (excerpt, shard, engines) = (self.excerpt(), self.shard, EngineSelection::default());
        BoardSelection { tasks, files, puzzle, excerpt, shard, generated, engines }
    }

    pub(crate) fn excerpt(&self) -> Excerpt {
        Excerpt { buckets: self.buckets, every: self.every.filter(|&every| every > 1) }
    }
}
