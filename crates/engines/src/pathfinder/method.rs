//! The engines that a pathfinder chooses among, and one of them ready to answer on any thread.

use std::cell::RefCell;

use gridrace_core::puzzles::octile::{Octile, Query, Step};
use gridrace_core::{Budget, Cell, Engine, Outcome, Preparation, Prepared, Quiet, Run, Sink, Stop};
use thread_local::ThreadLocal;

use super::scaled_map::ScaledMap;
use crate::{AStar, Guided, Hubs, Landmarks, OnSpace, Subgoals, Transit, break_even};

/// From the least preparation to the most. A later one answers sooner, on a map that both accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Method {
    AStar,
    Landmarks,
    Subgoals,
    Transit,
    Hubs,
}

impl Method {
    pub(super) const ALL: [Self; 5] =
        [Self::AStar, Self::Landmarks, Self::Subgoals, Self::Transit, Self::Hubs];

    /// Whether it may take seconds and hundreds of megabytes to prepare.
    pub(super) fn has_large_tables(self) -> bool {
        self >= Self::Transit
    }

    /// About how many queries on `map` repay its preparation.
    pub(super) fn break_even(self, ScaledMap { rules, query, .. }: &ScaledMap) -> u64 {
        match self {
            // `subgoals` prepares in about the time that it takes to read the costs.
            Self::AStar | Self::Subgoals => 0,
            Self::Landmarks => break_even::landmarks(query.map()),
            Self::Transit => break_even::transit(rules, query.map()),
            Self::Hubs => break_even::hubs(rules, query.map()),
        }
    }

    fn engine(self) -> Box<dyn MapEngine> {
        match self {
            Self::AStar => Box::<OnSpace<Octile, AStar>>::default(),
            Self::Landmarks => Box::<Guided<Octile, Landmarks>>::default(),
            Self::Subgoals => Box::<Subgoals>::default(),
            Self::Transit => Box::<Transit>::default(),
            Self::Hubs => Box::<Hubs>::default(),
        }
    }
}

/// An [`Engine`] that counts nothing, and so can be `dyn`.
trait MapEngine: Send {
    fn solve(
        &mut self,
        rules: &Octile,
        query: &Query,
        budget: Budget,
        moves: Option<Sink<'_, Step>>,
    ) -> Outcome;
    fn prepare(&mut self, rules: &Octile, map: &Query, budget: Budget) -> Preparation;
    fn adopt(&mut self, table: &Prepared);
}

impl<E: Engine<Octile>> MapEngine for E {
    fn solve(
        &mut self,
        rules: &Octile,
        query: &Query,
        budget: Budget,
        moves: Option<Sink<'_, Step>>,
    ) -> Outcome {
        Engine::solve(self, rules, query, &mut Run::new(Quiet, budget), moves)
    }

    fn prepare(&mut self, rules: &Octile, map: &Query, budget: Budget) -> Preparation {
        Engine::prepare(self, rules, map, &mut Run::new(Quiet, budget))
    }

    fn adopt(&mut self, table: &Prepared) {
        Engine::adopt(self, table);
    }
}

/// A method with its table for one map.
pub(super) struct ReadyMethod {
    pub(super) method: Method,
    table: Option<Prepared>,
    /// Each thread has its own scratch memory.
    instances: ThreadLocal<RefCell<(Box<dyn MapEngine>, Query)>>,
}

impl ReadyMethod {
    pub(super) fn astar() -> Self {
        Self { method: Method::AStar, table: None, instances: ThreadLocal::new() }
    }

    pub(super) fn prepare(method: Method, map: &ScaledMap, budget: Budget) -> Result<Self, Stop> {
        let table = method.engine().prepare(&map.rules, &map.query, budget)?;
        Ok(Self { method, table, instances: ThreadLocal::new() })
    }

    /// `map` is the one that it was prepared for, and both ends are on it.
    #[inline]
    pub(super) fn solve(
        &self,
        map: &ScaledMap,
        [start, goal]: [Cell; 2],
        budget: Budget,
        moves: Option<Sink<'_, Step>>,
    ) -> Outcome {
        let instance = self.instances.get_or(|| {
            let mut engine = self.method.engine();
            self.table.iter().for_each(|table| engine.adopt(table));
            RefCell::new((engine, map.query.clone()))
        });
        let (engine, query) = &mut *instance.borrow_mut();
        query.set_ends(start, goal);
        engine.solve(&map.rules, query, budget, moves)
    }
}
