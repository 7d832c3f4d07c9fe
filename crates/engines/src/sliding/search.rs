//! The main loop: takes the most promising step, and measures it or offers those that can follow it.

use fearless_simd::Simd;
use gridrace_core::puzzles::sliding::{SlidingBoard, Walker};
use gridrace_core::{Cell, Cost, Direction, Observer, Run, Stop};

use super::CORNER;
use super::backward_search::BackwardSearch;
use super::first_walks::FirstWalks;
use super::frontier::{CostKind, Crossing, Frontier};
use super::king_places::KingPlaces;
use super::neighbourhood::{NEIGHBOURHOOD_BOUND, Neighbourhood, turns};
use super::padded_grid::PaddedGrid;
use super::window::{self, WINDOW_BOUND};

/// The backward search takes a step for this many expansions, or for one measured walk.
const BACKWARD_INTERVAL: u32 = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct LazyAStar {
    floor: PaddedGrid,
    king_places: KingPlaces,
    first_walks: FirstWalks,
    pub(super) frontier: Frontier,
    backward: BackwardSearch,
    walker: LazyWalker,
    /// Whether the walker's last walk was too long for the window. Then the next most likely is as well.
    was_walk_long: bool,
}

impl LazyAStar {
    /// The last step of a best path, if there is one.
    #[inline(always)]
    pub(super) fn last_step<S: Simd>(
        &mut self,
        simd: S,
        board: &SlidingBoard,
        run: &mut Run<impl Observer>,
    ) -> Result<Option<Crossing>, Stop> {
        count_expansion(run, board.king())?;
        self.floor.load_floor(board.walls());
        self.king_places.load(&self.floor);
        if !self.king_places.reaches_corner(board.king()) {
            return Ok(None);
        }
        self.king_places.prune(board.king());
        (self.walker.is_loaded, self.was_walk_long) = (false, false);
        self.frontier.reset(board.walls().size());
        self.backward.reset(&self.king_places.places);
        let walks = match self.first_walks.walks(simd, &self.floor, &self.king_places.places, board) {
            Some(walks) => walks,
            None => self.walker.on(board).opening(),
        };
        for (step, walk) in Direction::ALL.into_iter().zip(walks) {
            if let Some(walk) = walk {
                self.offer(Crossing::new(board.king(), None, step, Cost::from(walk) + 1), run);
            }
        }

        let mut effort = 0;
        while let Some(crossing) = self.frontier.pop() {
            run.pop();
            effort += match (crossing.cost_kind, crossing.step) {
                (CostKind::Exact, _) if crossing.king() == CORNER => return Ok(Some(crossing)),
                // A copy for each direction, in which the masks and offsets are constants.
                (CostKind::Exact, Direction::Up) => self.expand(crossing, Direction::Up, run)?,
                (CostKind::Exact, Direction::Down) => self.expand(crossing, Direction::Down, run)?,
                (CostKind::Exact, Direction::Left) => self.expand(crossing, Direction::Left, run)?,
                (CostKind::Exact, Direction::Right) => self.expand(crossing, Direction::Right, run)?,
                _ if self.frontier.is_stale(crossing) => 0,
                _ => {
                    self.measure(simd, board, crossing, run)?;
                    BACKWARD_INTERVAL
                }
            };
            if effort >= BACKWARD_INTERVAL {
                effort = 0;
                if self.backward_search_fails(board, run)? {
                    break;
                }
            }
        }
        Ok(None)
    }

    /// Takes one step of the backward search, and says whether it has run out of steps without meeting the
    /// frontier.
    #[inline(always)]
    fn backward_search_fails(
        &mut self,
        board: &SlidingBoard,
        run: &mut Run<impl Observer>,
    ) -> Result<bool, Stop> {
        let joins = |king, from, to| self.walker.on(board).joins(king, from, to);
        let Some((king, last)) = self.backward.pop(joins) else { return Ok(!self.backward.has_met) };
        if self.frontier.has_crossed(king, last) {
            self.backward.succeed();
            return Ok(false);
        }
        count_expansion(run, king)?;
        let neighbourhood = Neighbourhood::of(&self.floor, king);
        // The last to be pushed is tried first, and the king mostly starts far from the corner.
        for step in [Direction::Up, Direction::Left, Direction::Down, Direction::Right] {
            if step != last.opposite()
                && neighbourhood.allows(step)
                && self.king_places.places.has(king.step(step))
            {
                let cost =
                    if step == last { neighbourhood.straight(last) } else { neighbourhood.turn(last, step) };
                if cost < NEIGHBOURHOOD_BOUND {
                    self.backward.push(king.step(step), step);
                } else {
                    self.backward.push_doubtful(king, last, step);
                }
            }
        }
        Ok(false)
    }

    /// Unless `crossing` is stale, offers each step that can follow it, at the cost or lower bound that the
    /// neighbourhood gives. Its own step is `last`. Returns the number of expansions, 0 or 1.
    #[inline(always)]
    fn expand(
        &mut self,
        crossing: Crossing,
        last: Direction,
        run: &mut Run<impl Observer>,
    ) -> Result<u32, Stop> {
        if self.frontier.is_stale(crossing) {
            return Ok(0);
        }
        count_expansion(run, crossing.king())?;
        let (neighbourhood, [one_way, other_way]) =
            (Neighbourhood::of(&self.floor, crossing.king()), turns(last));
        let after = |step, cost| {
            let mut next = Crossing::new(crossing.king(), Some(last), step, crossing.cost + cost);
            next.cost_kind =
                if cost == NEIGHBOURHOOD_BOUND { CostKind::NeighbourhoodBound } else { CostKind::Exact };
            next
        };
        if neighbourhood.allows(last) {
            self.offer(after(last, neighbourhood.straight(last)), run);
        }
        if neighbourhood.allows(one_way) {
            self.offer(after(one_way, neighbourhood.turn(last, one_way)), run);
        }
        if neighbourhood.allows(other_way) {
            self.offer(after(other_way, neighbourhood.turn(last, other_way)), run);
        }
        Ok(1)
    }

    /// Offers `estimate` again at its true cost, if the open squares can make the walk.
    #[inline(always)]
    fn measure<S: Simd>(
        &mut self,
        simd: S,
        board: &SlidingBoard,
        estimate: Crossing,
        run: &mut Run<impl Observer>,
    ) -> Result<(), Stop> {
        if !self.king_places.places.has(estimate.king()) {
            return Ok(());
        }
        let Crossing { cost, step, previous, cost_kind, .. } = estimate;
        let from = previous.expect("the first step is never an estimate").opposite();
        let king = estimate.king().step(step.opposite());
        let before =
            cost - if cost_kind == CostKind::NeighbourhoodBound { NEIGHBOURHOOD_BOUND } else { WINDOW_BOUND };
        let exact = |walk: u32| Crossing::new(king, previous, step, before + Cost::from(walk) + 1);
        if cost_kind == CostKind::NeighbourhoodBound && !self.was_walk_long {
            let mut far = estimate;
            (far.cost, far.cost_kind) = (before + WINDOW_BOUND, CostKind::WindowBound);
            let walk = window::walk(simd, &self.floor, king, from, step);
            self.offer(walk.map_or(far, exact), run);
        } else if let Some(walk) = self.walker.on(board).between(king, from, step) {
            // A long walk can flood the whole board, so it counts as many polls.
            (0..=(walk / 256).min(64)).try_for_each(|_| run.poll())?;
            self.was_walk_long = Cost::from(walk) + 1 >= WINDOW_BOUND;
            self.offer(exact(walk), run);
        }
        Ok(())
    }

    #[inline(always)]
    fn offer(&mut self, crossing: Crossing, run: &mut Run<impl Observer>) {
        run.generate();
        if self.frontier.offer(crossing) {
            run.push();
        }
    }

    pub(super) fn memory(&self) -> usize {
        let Self { floor, king_places, first_walks, frontier, backward, walker, .. } = self;
        floor.memory()
            + king_places.memory()
            + first_walks.memory()
            + frontier.memory()
            + backward.memory()
            + walker.walker.memory()
    }
}

/// Many boards never need the walker, so it is loaded on first use.
#[derive(Clone, Debug, Default)]
struct LazyWalker {
    walker: Walker,
    is_loaded: bool,
}

impl LazyWalker {
    fn on(&mut self, board: &SlidingBoard) -> &mut Walker {
        if !std::mem::replace(&mut self.is_loaded, true) {
            self.walker.load(board);
        }
        &mut self.walker
    }
}

#[inline(always)]
fn count_expansion(run: &mut Run<impl Observer>, king: Cell) -> Result<(), Stop> {
    if run.is_tracing() {
        run.trace(king);
    }
    run.expand_many(1)
}
