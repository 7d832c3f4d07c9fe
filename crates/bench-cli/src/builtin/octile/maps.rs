//! Octile's boards as queries on Moving AI maps.
//!
//! A scenario only names its map. So a saved query gets its own copy, which stays when the original is edited.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use gridrace_core::puzzles::octile::{Ground, Octile, Query, Step};
use gridrace_core::text::Input;
use gridrace_core::{Answer, Cell, Cost, PathFault, Puzzle, Sink};
use gridrace_gen::{Random, like_queries, map_queries};
use gridrace_harness::{Board, MapQueries, Maps, Replayed, Usage, Witness, replay};
use gridrace_system::{Context, tell};
use itertools::Itertools;

use crate::builtin::{movement_settings, rule_that_fits};

pub(crate) struct OctileMaps(pub Octile);

impl Maps for OctileMaps {
    fn is_map(&self, head: &[u8]) -> bool {
        Octile::is_map(head)
    }

    fn queries(&self, input: Input, wanted: MapQueries) -> Result<Box<dyn Iterator<Item = Board> + Send>> {
        let (name, count) = (input.name().to_owned(), wanted.how_many());
        let map = Arc::new(self.0.read_map(input)?);
        let (size, [start, goal]) = (map.size(), wanted.ends.unwrap_or([Cell::new(0, 0); 2]));
        let limits = format!("x runs from 0 to {}, and y from 0 to {}", size.width - 1, size.height - 1);
        let query =
            Query::new(map, start, goal).with_context(|| format!("an end is off {name}, where {limits}"))?;
        if wanted.ends.is_some() {
            query
                .has_blocked_end()
                .then(|| tell("note: an end is on a blocked cell; X is the column, and Y the row"));
            return Ok(Box::new(std::iter::once(Board::new(query))));
        }
        let mut queries = map_queries(query.among(count), wanted.seed).take(count as usize).peekable();
        ensure!(queries.peek().is_some(), "{name} has no passable cell to put a query on");
        Ok(Box::new(queries.map(Board::new)))
    }

    fn file<'a>(&self, board: &'a Board) -> Option<&'a Path> {
        board.typed::<Query>().map().file()
    }

    /// An external engine is given a plain file as it is, as its fault may lie in how it reads some letter.
    fn map_text<'a>(&self, board: &'a Board) -> Result<(String, Option<&'a Path>)> {
        let (map, path) = (board.typed::<Query>().map(), self.file(board).filter(|path| path.is_file()));
        let saved = path.and_then(|path| std::fs::read_to_string(path).ok());
        match saved.filter(|saved| self.0.is_plain_map_text(saved, map)) {
            Some(saved) => Ok((saved, path)),
            None => {
                Ok((self.0.map_text(map).context("the map has more costs than a file has letters")?, None))
            }
        }
    }

    /// A map is shown once for the queries on it that follow each other.
    fn drawn(&self, boards: &[Board]) -> Option<String> {
        boards.iter().find(|board| self.file(board).is_none())?;
        let query = |board: &Board| {
            let [start, goal] = self.ends(board).map(|end| format!("x {}, y {}", end.column, end.row));
            format!("from {start} to {goal}\n")
        };
        let on_map = |queries: &[Board]| {
            Some(self.0.map_text(queries[0].typed::<Query>().map())? + &queries.iter().map(query).join(""))
        };
        self.by_map(boards).map(on_map).collect()
    }

    fn published(&self, board: &Board, answer: Answer) -> Board {
        Board::new(self.0.published(board.typed(), answer))
    }

    fn scenario(&self, cx: &Context, path: &Path, boards: &[Board], usage: Usage) -> Result<String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let stem =
            name.strip_suffix(".scen").map_or(&*name, |name| name.strip_suffix(".map").unwrap_or(name));
        // A scenario's fields are parted by blanks.
        let stem = stem.replace(|c: char| c.is_whitespace() || c.is_control() || c == '\\', "_");
        let mut text = self.0.opening().to_owned();
        for queries in self.by_map(boards) {
            let file =
                self.file(&queries[0]).filter(|file| matches!(usage, Usage::Publication) && file.is_file());
            let copy = file.and_then(|file| std::fs::read_to_string(file).ok());
            let copy = copy.map_or_else(|| self.map_text(&queries[0]).map(|own| own.0), Ok)?;
            // Other scenarios may need a map that already has this name, so that one stays.
            let map = cx.write_new(&path.with_file_name(format!("{stem}.map")), &copy)?;
            let map = match usage {
                Usage::File | Usage::Publication => map.file_name().unwrap_or_default().as_ref(),
                Usage::StandardInput => &*map,
            };
            text.extend(queries.iter().map(|board| Octile::scenario_line(board.typed(), map)));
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

    fn cheapest_cost(&self) -> f64 {
        self.0.legend().costs().iter().map(|cost| cost.get()).fold(1.0, f64::min)
    }

    fn is_weighted(&self, board: &Board) -> bool {
        board.typed::<Query>().map().is_weighted()
    }

    fn cost(&self, board: &Board, cell: Cell) -> f64 {
        match board.typed::<Query>().map().ground(cell) {
            Ground::Land(cost) => cost.get(),
            Ground::Water => -1.0,
            Ground::Blocked => 0.0,
        }
    }

    fn rule(&self) -> String {
        let settings = movement_settings(self.0.movement()).map(|(name, value)| format!("{name}={value}"));
        format!(
            "{} diagonal={}",
            settings.join(" "),
            self.0.chosen_diagonal().unwrap_or(std::f64::consts::SQRT_2)
        )
    }

    fn rule_that_fits(&self, cx: &Context, witnesses: &[Witness]) -> Option<String> {
        rule_that_fits(cx, &self.0, witnesses)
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
