//! What commands need of a puzzle whose boards are queries on a Moving AI map, besides its rules.

use std::path::Path;

use gridrace_core::{Answer, Cell, Cost};
use gridrace_gen::Random;

use super::board::Board;
use super::replay::Replayed;

pub(crate) trait MapMethods: Send + Sync {
    /// Where the map was read from, unless it was generated.
    fn map_file<'a>(&self, board: &'a Board) -> Option<&'a Path>;
    /// The map as a `.map` file.
    fn map_text(&self, board: &Board) -> String;
    /// That file and its text, if the text is [`map_text`](Self::map_text) but for letters that every reader knows.
    fn plain_file<'a>(&self, board: &'a Board) -> Option<(&'a Path, String)>;
    /// Endless new queries like `models`, which are on one map.
    fn like_queries(&self, models: &[Board], random: Random) -> Box<dyn Iterator<Item = Board>>;
    /// The start and the goal.
    fn ends(&self, board: &Board) -> [Cell; 2];
    /// The board's line of a scenario, if its map is at `map`. With no `answer` it keeps the length that it was read with.
    fn scenario_line(&self, board: &Board, map: &Path, answer: Option<Answer>) -> String;
    /// The cost of a length of 1.
    fn unit(&self) -> Cost;
    /// Replays the path that goes from the start through `turns`, in straight and diagonal lines.
    fn replay(&self, board: &Board, turns: &[Cell]) -> Replayed;
}
