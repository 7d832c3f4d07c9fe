//! What a puzzle supplies if its boards are queries on Moving AI maps.

use std::path::Path;

use anyhow::Result;
use gridrace_core::{Answer, Cell, Cost};
use gridrace_gen::Random;
use gridrace_system::Context;

use crate::{Board, Replayed};

/// How a saved query will be read.
#[derive(Clone, Copy)]
pub enum Usage {
    /// From its file, beside which its map lies. With its answer, unless it keeps the length that it was read with.
    File(Option<Answer>),
    /// On a program's standard input, which lies beside nothing.
    StandardInput,
}

pub trait Maps: Send + Sync {
    /// Where the map of `board` was read from, unless it was generated.
    fn file<'a>(&self, board: &'a Board) -> Option<&'a Path>;

    /// The map as a `.map` file, with the user's own file if that has this very text.
    fn map_text<'a>(&self, board: &'a Board) -> (String, Option<&'a Path>);

    /// `boards` with their maps, for a person to read, if some map has no file.
    fn drawn(&self, boards: &[Board]) -> Option<String>;

    /// The scenario of `boards` for the file at `path`. It writes a copy of each map beside that.
    fn scenario(&self, cx: &Context, path: &Path, boards: &[Board], usage: Usage) -> Result<String>;

    /// Endless new queries like `models`, which are on one map.
    fn like_queries(&self, models: &[Board], random: Random) -> Box<dyn Iterator<Item = Board>>;

    /// The start and the goal.
    fn ends(&self, board: &Board) -> [Cell; 2];

    /// The cost of a length of 1.
    fn unit(&self) -> Cost;

    /// Replays the path that goes from the start through `turns`, in straight and diagonal lines.
    fn replay(&self, board: &Board, turns: &[Cell]) -> Replayed;
}
