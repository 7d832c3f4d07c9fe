//! Hub labels (Cohen, Halperin, Kaplan and Zwick 2002; Abraham, Delling, Goldberg and Werneck 2011) on the cells of a
//! map, under any rule and any costs.
//!
//! # The idea
//!
//! Each cell has a *label*: some tens of other cells, its *hubs*, with their distances. They are chosen so that any two
//! labels share a hub on a shortest path between their cells. A query then searches nothing. It reads [a part](index) of
//! each of two labels, and takes the least sum over the hubs that both have. The [paths] to the hubs are stored too.
//!
//! Where the labels would not fit in memory, only every second row and column keeps them, or every fourth, and so
//! on. An end that
//! lies between those floods its little square, and uses the labels round it.
//!
//! # Why it is exact
//!
//! The labelled cells become hubs [one after the other](mod@build). A new hub floods the map, and stops at each cell to which
//! the labels so far give a way that is no longer. Every other labelled cell that it reaches gets the hub.
//!
//! Take two labelled cells, and the earliest hub on any shortest path between them. Its flood cannot have stopped on the
//! way to either, as an earlier hub would then be on such a path. So both labels have it, at its true distance. Every
//! entry is the cost of a real path, so no sum is too low.
//!
//! Hubs are added in rounds. Each then also leaves out the cells that have an earlier hub of its round on a shortest way,
//! which gives the same labels. The argument also holds when cells lose their labels on the way, as it concerns only the
//! two that keep theirs: a cell that has become a hub needs no label to stay one.
//!
//! A path from a cell with no label either meets a labelled cell or stays in its square, and the flood tries both.

mod build;
mod election;
mod flood;
mod graph;
mod index;
mod labels;
mod lookup;
mod paths;
mod region;

use gridrace_core::puzzles::octile::{Map, Octile, Query, Step};
use gridrace_core::{Answer, Engine, Observer, Outcome, Parameter, Preparation, Prepared, Run, Sink, Stop};

use super::map_table::MapTable;
use build::{WIDEST_SPACING, build};
use graph::Graph;
use index::Index;
use lookup::Lookup;

/// With more, preparing would take many minutes.
const MOST_CELLS: usize = 1 << 20;
/// The memory for the tables of each 512x512 passable cells, and of any smaller map. Preparing takes a quarter more.
const BYTES: usize = 400_000_000;

/// Hub labels for [`Octile`], under every rule: a query compares two short lists.
///
/// - **Needs:** to be [prepared](Engine::prepare). It declines a map of more than 2^20 cells, a large one of rough open
///   ground, and costs that are very far apart or take more than about 43 bits.
/// - **Time:** to prepare, seconds on all cores, about in proportion to the cells.
/// - **Memory:** 14 bytes for each hub of each cell, up to 400 MB for each 512x512 cells.
#[derive(Debug)]
pub struct Hubs {
    spacing: usize,
    /// [`BYTES`], except in tests.
    pub(super) bytes: usize,
    index: MapTable<Index>,
    lookup: Lookup,
}

impl Default for Hubs {
    fn default() -> Self {
        Self { spacing: 1, bytes: BYTES, index: MapTable::default(), lookup: Lookup::default() }
    }
}

pub(super) fn passable_cells(map: &Map) -> usize {
    map.size().area() - map.walls().count()
}

impl Engine<Octile> for Hubs {
    fn solve(
        &mut self,
        puzzle: &Octile,
        query: &Query,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, Step>>,
    ) -> Outcome {
        let index = self.index.get(puzzle, query)?;
        if query.start() == query.goal() {
            return Ok(if query.has_blocked_end() { Answer::Unsolvable } else { Answer::Solved(0) });
        }
        self.lookup.solve(index, query, run, moves)
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let help = "Labels only every so many rows and columns, to save memory";
        vec![Parameter::whole("spacing", help, &mut self.spacing, 1..=WIDEST_SPACING as usize)]
    }

    fn prepare(&mut self, puzzle: &Octile, map: &Query, run: &mut Run<impl Observer>) -> Preparation {
        let area = map.map().size().area();
        if area > MOST_CELLS {
            return Err(Stop::declined(format!("the map has {area} cells, and the limit is {MOST_CELLS}")));
        }
        let most_bytes = self.bytes.max(self.bytes / (512 * 512) * passable_cells(map.map()));
        let index = build(Graph::of(puzzle, map), self.spacing as u32, most_bytes, run)?;
        let bytes = index.memory();
        Ok(Some(MapTable::share(puzzle, map, index, bytes)))
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.index.adopt(prepared);
    }

    fn memory(&self) -> usize {
        self.lookup.memory()
    }
}
