//! What a puzzle supplies if its boards are queries on Moving AI maps.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::Result;
use gridrace_core::text::Input;
use gridrace_core::{Answer, Cell, Cost};
use gridrace_gen::Random;
use gridrace_system::Context;

use crate::{Board, DEFAULT_SEED, Replayed, refuse_unused};

/// How a saved query will be read.
#[derive(Clone, Copy)]
pub enum Usage {
    /// From its file, beside which its map lies.
    File,
    /// The same, but a map that has a file is copied with its own letters, for other `--terrain` flags to read.
    Publication,
    /// On a program's standard input, which lies beside nothing.
    StandardInput,
}

/// The queries that a map with no scenario stands for.
#[derive(Clone, Copy)]
pub struct MapQueries {
    /// If the user gave one.
    pub count: Option<u64>,
    pub seed: u64,
    /// The start and the goal of the only query, if the user gave them.
    pub ends: Option<[Cell; 2]>,
}

impl Default for MapQueries {
    fn default() -> Self {
        Self { count: None, seed: DEFAULT_SEED, ends: None }
    }
}

impl MapQueries {
    pub fn how_many(&self) -> u64 {
        self.count.unwrap_or(if self.ends.is_some() { 1 } else { 100 })
    }

    /// Refuses the user's count or ends, unless some file `is_map`.
    pub fn refuse_unless(&self, is_map: bool) -> Result<()> {
        let flag = if self.ends.is_some() { "--from" } else { "--count" };
        let is_given = self.count.is_some() || self.ends.is_some();
        refuse_unused(
            is_given && !is_map,
            flag,
            "it is for a map with no scenario, whose file starts with `type octile`",
        )
    }
}

/// What an external engine or a scenario gave as the length of a query.
#[derive(Clone)]
pub struct Witness {
    pub board: Board,
    /// What it may have been before it was rounded. None is for no path.
    pub length: Option<RangeInclusive<f64>>,
}

pub trait Maps: Send + Sync {
    /// Whether a file that starts with `head` is a map, and not a scenario.
    fn is_map(&self, head: &[u8]) -> bool;

    /// The `wanted` queries on the map that `input` holds.
    fn queries(&self, input: Input, wanted: MapQueries) -> Result<Box<dyn Iterator<Item = Board> + Send>>;

    /// Where the map of `board` was read from, unless it was generated.
    fn file<'a>(&self, board: &'a Board) -> Option<&'a Path>;

    /// The map as a `.map` file, with the user's own file if that has this very text.
    fn map_text<'a>(&self, board: &'a Board) -> Result<(String, Option<&'a Path>)>;

    /// `boards` with their maps, for a person to read, if some map has no file.
    fn drawn(&self, boards: &[Board]) -> Option<String>;

    /// `board` with the length and the bucket that a scenario gives a query of this `answer`.
    fn published(&self, board: &Board, answer: Answer) -> Board;

    /// The scenario of `boards` for the file at `path`. It writes a copy of each map beside that.
    fn scenario(&self, cx: &Context, path: &Path, boards: &[Board], usage: Usage) -> Result<String>;

    /// Endless new queries like `models`, which are on one map.
    fn like_queries(&self, models: &[Board], random: Random) -> Box<dyn Iterator<Item = Board>>;

    /// The start and the goal.
    fn ends(&self, board: &Board) -> [Cell; 2];

    /// The cost of a length of 1.
    fn unit(&self) -> Cost;

    /// No cell costs less than this.
    fn cheapest_cost(&self) -> f64;

    /// Whether some cell costs other than 1.
    fn is_weighted(&self, board: &Board) -> bool;

    /// What `cell` costs. It is 0 for a wall, and -1 for water, which costs 1 and is never next to land on a path.
    fn cost(&self, board: &Board, cell: Cell) -> f64;

    /// How to move, as `KEY=VALUE` for an external engine.
    fn rule(&self) -> String;

    /// Replays the path that goes from the start through `turns`, in straight and diagonal lines.
    fn replay(&self, board: &Board, turns: &[Cell]) -> Replayed;

    /// A sentence on the other rule that would make `witnesses` right, or nearly all, if one is found before `cx` must stop.
    fn rule_that_fits(&self, cx: &Context, witnesses: &[Witness]) -> Option<String>;
}
