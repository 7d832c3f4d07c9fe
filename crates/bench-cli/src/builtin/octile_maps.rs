//! Octile's boards as queries on Moving AI maps.

use std::path::Path;

use gridrace_core::puzzles::octile::{Octile, Query, Step, Terrain};
use gridrace_core::{Answer, Cell, Cost, PathFault, Puzzle, Sink, Size};
use gridrace_gen::{Random, like_queries};

use crate::model::{Board, MapMethods, Replayed, replay};

/// The Moving AI scenarios put lengths in buckets of this width.
const BUCKET_WIDTH: Cost = 4;

impl MapMethods for Octile {
    fn map_file<'a>(&self, board: &'a Board) -> Option<&'a Path> {
        board.typed::<Query>().map().file()
    }

    fn map_text(&self, board: &Board) -> String {
        let map = board.typed::<Query>().map();
        let Size { height, width } = map.size();
        let mut text = format!("type octile\nheight {height}\nwidth {width}\nmap\n");
        for row in 0..height {
            text.extend((0..width).map(|column| match map.terrain(Cell::new(row, column)) {
                Terrain::Land => '.',
                Terrain::Water => 'W',
                _ => '@',
            }));
            text.push('\n');
        }
        text
    }

    fn plain_file<'a>(&self, board: &'a Board) -> Option<(&'a Path, String)> {
        let path = self.map_file(board).filter(|path| path.is_file())?;
        let saved = std::fs::read_to_string(path).ok()?;
        let usual = |letter: u8| match letter {
            b'G' | b'S' => b'.',
            b'O' | b'T' => b'@',
            _ => letter,
        };
        saved.bytes().map(usual).eq(self.map_text(board).bytes()).then_some((path, saved))
    }

    fn like_queries(&self, models: &[Board], random: Random) -> Box<dyn Iterator<Item = Board>> {
        let models = models.iter().map(|board| board.typed::<Query>().clone()).collect();
        Box::new(like_queries(models, random).map(Board::new))
    }

    fn ends(&self, board: &Board) -> [Cell; 2] {
        let query: &Query = board.typed();
        [query.start(), query.goal()]
    }

    fn scenario_line(&self, board: &Board, map: &Path, answer: Option<Answer>) -> String {
        // A scenario's lengths are for the usual rules, and 0 stands for none.
        let cost = answer.and_then(Answer::cost).filter(|_| self.unit() == Self::STRAIGHT);
        let (bucket, length) = cost.map_or_else(
            || board.typed::<Query>().as_published(),
            |cost| (cost / (BUCKET_WIDTH * Self::STRAIGHT), self.format_answer(Answer::Solved(cost))),
        );
        let Size { height, width } = self.size(board.typed());
        let [start, goal] = self.ends(board).map(|end| format!("{}\t{}", end.column, end.row));
        format!("{bucket}\t{}\t{width}\t{height}\t{start}\t{goal}\t{length}\n", map.display())
    }

    fn unit(&self) -> Cost {
        self.step_costs().0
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
        match (replay(self, query, &mut walk, None).1, lines().find(|line| !is_straight(line))) {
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
