//! The files that hold queries on Moving AI maps.
//!
//! A scenario only names its map. So a saved query gets its own copy, which stays when the original is edited.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gridrace_core::Answer;
use itertools::chain;

use super::board::Board;
use super::map_methods::MapMethods;
use super::puzzle::AnyPuzzle;
use crate::system::files;

impl AnyPuzzle {
    /// The puzzle's map methods, if `board` is on a map that has no file.
    fn generated_map(&self, board: &Board) -> Option<&dyn MapMethods> {
        self.maps.as_deref().filter(|maps| maps.map_file(board).is_none())
    }

    pub(crate) fn has_generated_map(&self, board: &Board) -> bool {
        self.generated_map(board).is_some()
    }

    /// The name of the file of the map of `board`, without its folder and its extension.
    pub(crate) fn map_name(&self, board: &Board) -> Option<String> {
        Some(self.maps.as_ref()?.map_file(board)?.file_stem()?.to_string_lossy().into_owned())
    }

    /// Whether both are queries on one map.
    pub(crate) fn share_a_map(&self, one: &Board, other: &Board) -> bool {
        self.methods.map_key(one).is_some_and(|key| Some(key) == self.methods.map_key(other))
    }

    /// The extension of a file of its boards.
    pub(crate) fn extension(&self) -> &'static str {
        if self.maps.is_some() { "map.scen" } else { "in" }
    }

    /// `board` for a person to read. A query on a generated map comes with that map.
    pub(crate) fn readable(&self, board: &Board) -> String {
        self.readable_in_order(std::slice::from_ref(board))
    }

    /// The same for several boards. A map is shown once for the queries on it that follow each other.
    pub(crate) fn readable_in_order(&self, boards: &[Board]) -> String {
        let Some(maps) = boards.iter().find_map(|board| self.generated_map(board)) else {
            return self.text(boards);
        };
        let query = |board| {
            let [start, goal] = maps.ends(board).map(|end| format!("x {}, y {}", end.column, end.row));
            format!("from {start} to {goal}\n")
        };
        let by_map = boards.chunk_by(|one, other| self.share_a_map(one, other));
        by_map.flat_map(|queries| chain([maps.map_text(&queries[0])], queries.iter().map(query))).collect()
    }

    /// A whole file of `boards`, where `answer` is that of a single one. `save_map` writes a map, and gives the path
    /// that its queries are to name.
    pub(crate) fn text_with_maps(
        &self,
        boards: &[Board],
        answer: Option<Answer>,
        mut save_map: impl FnMut(&str) -> Result<PathBuf>,
    ) -> Result<String> {
        let Some(maps) = self.maps.as_deref() else { return Ok(self.text(boards)) };
        let mut text = self.text([]);
        for queries in boards.chunk_by(|one, other| self.share_a_map(one, other)) {
            // An outside engine is given a plain file as it is, and its fault may lie in how it reads some letter.
            let plain = maps.plain_file(&queries[0]).map(|(_, text)| text);
            let path = save_map(&plain.unwrap_or_else(|| maps.map_text(&queries[0])))?;
            text.extend(queries.iter().map(|board| maps.scenario_line(board, &path, answer)));
        }
        Ok(text)
    }

    /// Writes `boards` to `path`, and their maps beside it.
    pub(crate) fn save(&self, path: &Path, boards: &[Board], answer: Option<Answer>) -> Result<()> {
        let save_map = |map: &str| Ok(save_map_beside(path, map)?.file_name().unwrap_or_default().into());
        files::write(path, &self.text_with_maps(boards, answer, save_map)?)
    }
}

/// Writes `map` as `NAME.map`, for the scenario `NAME.map.scen`, `NAME.scen` or `NAME`. Other scenarios may need a
/// map that already has that name, so that one stays.
pub(crate) fn save_map_beside(scenario: &Path, map: &str) -> Result<PathBuf> {
    let name = scenario.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.strip_suffix(".scen").map_or(&*name, |name| name.strip_suffix(".map").unwrap_or(name));
    // A scenario's fields are parted by blanks.
    let stem = stem.replace(|c: char| c.is_whitespace() || c.is_control() || c == '\\', "_");
    files::write_new(&scenario.with_file_name(stem + ".map"), map)
}
