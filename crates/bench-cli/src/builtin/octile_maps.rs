//! Octile's boards as queries on Moving AI maps.
//!
//! A scenario only names its map. So a saved query gets its own copy, which stays when the original is edited.

use std::path::Path;

use anyhow::Result;
use gridrace_core::puzzles::octile::{Octile, Query, Step};
use gridrace_core::{Answer, Cell, Cost, PathFault, Puzzle, Sink};
use gridrace_gen::{Random, like_queries};
use gridrace_harness::{Board, Maps, Replayed, Usage, replay};
use gridrace_system::Context;
use itertools::Itertools;

pub(crate) struct OctileMaps(pub Octile);

impl Maps for OctileMaps {
    fn file<'a>(&self, board: &'a Board) -> Option<&'a Path> {
        board.typed::<Query>().map().file()
    }

    /// An external engine is given a plain file as it is, as its fault may lie in how it reads some letter.
    fn map_text<'a>(&self, board: &'a Board) -> (String, Option<&'a Path>) {
        let (text, path) =
            (board.typed::<Query>().map().text(), self.file(board).filter(|path| path.is_file()));
        let usual = |letter: u8| match letter {
            b'G' | b'S' => b'.',
            b'O' | b'T' => b'@',
            _ => letter,
        };
        let saved = path.and_then(|path| std::fs::read_to_string(path).ok());
        let same = saved.filter(|saved| saved.bytes().map(usual).eq(text.bytes()));
        same.map_or((text, None), |saved| (saved, path))
    }

    /// A map is shown once for the queries on it that follow each other.
    fn drawn(&self, boards: &[Board]) -> Option<String> {
        boards.iter().find(|board| self.file(board).is_none())?;
        let query = |board: &Board| {
            let [start, goal] = self.ends(board).map(|end| format!("x {}, y {}", end.column, end.row));
            format!("from {start} to {goal}\n")
        };
        let on_map = |queries: &[Board]| {
            queries[0].typed::<Query>().map().text() + &queries.iter().map(query).join("")
        };
        Some(self.by_map(boards).map(on_map).collect())
    }

    fn scenario(&self, cx: &Context, path: &Path, boards: &[Board], usage: Usage) -> Result<String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let stem =
            name.strip_suffix(".scen").map_or(&*name, |name| name.strip_suffix(".map").unwrap_or(name));
        // A scenario's fields are parted by blanks.
        let stem = stem.replace(|c: char| c.is_whitespace() || c.is_control() || c == '\\', "_");
        let mut text = self.0.opening().to_owned();
        for queries in self.by_map(boards) {
            // Other scenarios may need a map that already has this name, so that one stays.
            let map =
                cx.write_new(&path.with_file_name(format!("{stem}.map")), &self.map_text(&queries[0]).0)?;
            let (map, answer) = match usage {
                Usage::File(answer) => (map.file_name().unwrap_or_default().as_ref(), answer),
                Usage::StandardInput => (&*map, None),
            };
            text.extend(queries.iter().map(|board| self.0.scenario_line(board.typed(), map, answer)));
        }
        Ok(text)
    }

    fn like_queries(&self, models: &[Board], random: Random) -> Box<dyn Iterator<Item = Board>> {
        let models = models.iter().map(|board| board.typed::<Query>().clone()).collect();
        Box::new(like_queries(models, random).map(Board::new))
    }

    fn ends(&self, board: &Board) -> [Cell; 2] {
        let query: &Query = board.typed();
        [query.start(), query.goal()]
    }

    fn unit(&self) -> Cost {
        self.0.step_costs().0
    }

    fn replay(&self, board: &Board, turns: &[Cell]) -> Replayed {
        let query: &Query = board.typed();
        let lines = || [query.start()].into_iter().chain(turns.iter().copied()).zip(turns.iter().copied());
        let sides = |(from, to): (Cell, Cell)| [from.row.abs_diff(to.row), from.column.abs_diff(to.column)];
        let length = |line| sides(line).into_iter().fold(0, usize::max);
        let is_straight =
            |line: &(Cell, Cell)| sides(*line).iter().all(|&side| side == 0 || side == length(*line));
        let steps = || {
            let straight = lines().take_while(is_straight);
            straight.flat_map(|line| std::iter::repeat_n(Step::between(line.0, line.1), length(line)))
        };
        let mut walk = |moves: Sink<'_, Step>| {
            let _ = steps().try_for_each(moves);
            Ok(Answer::Solved(0))
        };
        match (replay(&self.0, query, &mut walk, None, None).1, lines().find(|line| !is_straight(line))) {
            (Replayed::Legal(_) | Replayed::Faulty(PathFault::Unfinished { .. }), Some((from, to))) => {
                Replayed::Faulty(PathFault::Illegal {
                    number: steps().count() as u64 + 1,
                    step: format!("from {} {} to {} {}", from.column, from.row, to.column, to.row),
                    rule: "the line is neither straight nor diagonal",
                })
            }
            (replayed, _) => replayed,
        }
    }
}

impl OctileMaps {
    fn by_map<'a>(&self, boards: &'a [Board]) -> impl Iterator<Item = &'a [Board]> {
        boards.chunk_by(|one, other| self.0.map_key(one.typed()) == self.0.map_key(other.typed()))
    }
}
