//! The main loop: takes the most promising step, and measures it or offers those that can follow it.

use fearless_simd::Simd;
use gridrace_core::puzzles::sliding::{SlidingBoard, Walker};
use gridrace_core::{Cell, Cost, Direction, Observer, Run, Stop};

use super::CORNER;
use super::frontier::{Crossing, Frontier, Price};
use super::opening::Opening;
use super::plane::Plane;
use super::probe::Probe;
use super::rim::{DETOUR, Rim, turns};
use super::room::Room;
use super::window::{self, FAR};

/// After a walk of this many moves, the next is most likely too long for the window as well.
const LONG_WALK: u32 = 200;
/// The probe takes a step for this many expansions, or for one measured walk.
const PROBE_INTERVAL: u32 = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    floor: Plane,
    room: Room,
    opening: Opening,
    pub(super) frontier: Frontier,
    probe: Probe,
    walker: Walker,
    /// Many boards never need the walker, so it is loaded on first use.
    is_walker_loaded: bool,
    was_walk_long: bool,
}

impl Search {
    /// The last step of a best path, if there is one.
    #[inline(always)]
    pub(super) fn last_step<S: Simd>(
        &mut self,
        simd: S,
        board: &SlidingBoard,
        run: &mut Run<impl Observer>,
    ) -> Result<Option<Crossing>, Stop> {
        expand(run, board.king())?;
        self.floor.load_floor(board.walls());
        self.room.load(&self.floor);
        if !self.room.joins_corner(board.king()) {
            return Ok(None);
        }
        self.room.prune(board.king());
        (self.is_walker_loaded, self.was_walk_long) = (false, false);
        self.frontier.reset(board.walls().size());
        self.probe.reset(&self.room.places);
        let walks = match self.opening.walks(simd, &self.floor, board) {
            Some(walks) => walks,
            None => self.walker(board).opening(),
        };
        for (step, walk) in Direction::ALL.into_iter().zip(walks) {
            if let Some(walk) = walk {
                self.offer(Crossing::new(board.king(), None, step, Cost::from(walk) + 1), run);
            }
        }

        let mut effort = 0;
        while let Some(crossing) = self.frontier.pop() {
            run.pop();
            if self.frontier.is_beaten(crossing) {
                continue;
            }
            if crossing.price != Price::Exact {
                effort = PROBE_INTERVAL;
                self.measure(simd, board, crossing, run)?;
            } else if crossing.king() == CORNER {
                return Ok(Some(crossing));
            } else {
                effort += 1;
                expand(run, crossing.king())?;
                // A copy for each direction, in which the masks and offsets are constants.
                match crossing.step {
                    Direction::Up => self.branch(crossing, Direction::Up, run),
                    Direction::Down => self.branch(crossing, Direction::Down, run),
                    Direction::Left => self.branch(crossing, Direction::Left, run),
                    Direction::Right => self.branch(crossing, Direction::Right, run),
                }
            }
            if effort >= PROBE_INTERVAL {
                effort = 0;
                if self.probe_finds_no_way(board, run)? {
                    break;
                }
            }
        }
        Ok(None)
    }

    /// Takes one step of the probe, and says whether it has run out of steps without meeting the frontier.
    #[inline(always)]
    fn probe_finds_no_way(
        &mut self,
        board: &SlidingBoard,
        run: &mut Run<impl Observer>,
    ) -> Result<bool, Stop> {
        let Some((king, last)) = self.probe.pop() else { return Ok(!self.probe.has_met) };
        if self.frontier.has_crossed(king, last) {
            self.probe.succeed();
            return Ok(false);
        }
        expand(run, king)?;
        let rim = Rim::of(&self.floor, king);
        // The last to be pushed is tried first, and the king mostly starts far from the corner.
        for step in [Direction::Up, Direction::Left, Direction::Down, Direction::Right] {
            if step != last.opposite() && rim.allows(step) && self.room.places.has(king.step(step)) {
                let cost = if step == last { rim.straight(last) } else { rim.turn(last, step) };
                if cost < DETOUR || self.walker(board).joins(king, last.opposite(), step) {
                    self.probe.push(king.step(step), step);
                }
            }
        }
        Ok(false)
    }

    /// Offers each step that can follow `crossing`, whose own step is `last`, at the rim's price.
    #[inline(always)]
    fn branch(&mut self, crossing: Crossing, last: Direction, run: &mut Run<impl Observer>) {
        let (rim, [one_way, other_way]) = (Rim::of(&self.floor, crossing.king()), turns(last));
        let after = |step, cost| {
            let mut next = Crossing::new(crossing.king(), Some(last), step, crossing.cost + cost);
            next.price = if cost == DETOUR { Price::BeyondRim } else { Price::Exact };
            next
        };
        if rim.allows(last) {
            self.offer(after(last, rim.straight(last)), run);
        }
        if rim.allows(one_way) {
            self.offer(after(one_way, rim.turn(last, one_way)), run);
        }
        if rim.allows(other_way) {
            self.offer(after(other_way, rim.turn(last, other_way)), run);
        }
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
        if !self.room.places.has(estimate.king()) {
            return Ok(());
        }
        let Crossing { cost, step, previous, price, .. } = estimate;
        let from = previous.expect("the first step is never an estimate").opposite();
        let king = estimate.king().step(step.opposite());
        let before = cost - if price == Price::BeyondRim { DETOUR } else { FAR };
        let exact = |walk: u32| Crossing::new(king, previous, step, before + Cost::from(walk) + 1);
        if price == Price::BeyondRim && !self.was_walk_long {
            let mut far = estimate;
            (far.cost, far.price) = (before + FAR, Price::BeyondWindow);
            let walk = window::walk(simd, &self.floor, king, from, step);
            self.offer(walk.map_or(far, exact), run);
        } else if let Some(walk) = self.walker(board).between(king, from, step) {
            // A long walk can flood the whole board, so it counts as many polls.
            (0..=(walk / 256).min(64)).try_for_each(|_| run.poll())?;
            self.was_walk_long = walk >= LONG_WALK;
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

    fn walker(&mut self, board: &SlidingBoard) -> &mut Walker {
        if !std::mem::replace(&mut self.is_walker_loaded, true) {
            self.walker.load(board);
        }
        &mut self.walker
    }

    pub(super) fn memory(&self) -> usize {
        let Self { floor, room, opening, frontier, probe, walker, .. } = self;
        floor.memory()
            + room.memory()
            + opening.memory()
            + frontier.memory()
            + probe.memory()
            + walker.memory()
    }
}

#[inline(always)]
fn expand(run: &mut Run<impl Observer>, king: Cell) -> Result<(), Stop> {
    if run.is_tracing() {
        run.trace(king);
    }
    run.expand_many(1)
}
