//! Finds the rule that an engine or a scenario follows, when it is not the one that was asked for.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use gridrace_core::puzzles::octile::{Diagonals, Ground, Legend, Map, Movement, Octile, Query};
use gridrace_core::{Engine, Puzzle, Run};
use gridrace_engines::{AStar, OnSpace};
use gridrace_harness::{FlagSettings, Witness};
use gridrace_system::{Context, counted, shell};
use itertools::{Itertools, chain, iproduct};

use crate::builtin::flags_of;

/// The lengths that libraries and games give a diagonal step, besides the square root of 2.
const DIAGONALS: [&str; 7] = ["1", "1.4", "1.41", "1.414", "1.4142", "1.5", "2"];
/// A sum in 32-bit floating point is off by about this share.
const ROUNDING: f64 = 2e-6;

/// A library may have a bug besides its rule. So a rule fits if it leaves at most one in this many of the wrong lengths.
const WRONG_PER_MISFIT: usize = 5;

/// How a library may see the ground.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reading {
    AsGiven,
    WaterIsBlocked,
    WaterIsLand,
    NoCosts,
}

impl Reading {
    fn ground(self, ground: Ground) -> Ground {
        match (self, ground) {
            (Self::WaterIsBlocked, Ground::Water) => Ground::Blocked,
            (Self::WaterIsLand, Ground::Water) | (Self::NoCosts, Ground::Land(_)) => Ground::PLAIN,
            _ => ground,
        }
    }

    /// The legend under which gridrace reads a map so, if that is not `given` already.
    fn legend(self, given: &Legend) -> Option<Legend> {
        let letters = given.named().map(|own| own.0).chain([b'W']).unique();
        let changed = letters.filter_map(|letter| {
            let before = given.ground(letter)?;
            Some((letter, self.ground(before))).filter(|own| own.1 != before)
        });
        let legend =
            changed.fold(given.clone(), |legend, (letter, ground)| legend.with(letter, ground.cost()));
        (self == Self::AsGiven || legend != *given).then_some(legend)
    }
}

struct Trial<'a> {
    cx: &'a Context,
    astar: OnSpace<Octile, AStar>,
    /// By the key of the map as it was given.
    maps: HashMap<(Reading, Option<u64>), Arc<Map>>,
}

impl Trial<'_> {
    /// The shortest length under `rules`, which is infinite if there is no path. None if it cannot be had.
    fn shortest(&mut self, rules: &Octile, reading: Reading, query: &Query) -> Option<f64> {
        let (given, key) = (query.map(), (reading, Octile::default().map_key(query)));
        let read = || Arc::new(Map::from_fn(given.size(), |cell| reading.ground(given.ground(cell))));
        let query =
            Query::new(Arc::clone(self.maps.entry(key).or_insert_with(read)), query.start(), query.goal())?;
        rules.check_costs(query.map()).ok().filter(|()| !self.cx.must_stop())?;
        let answer = self.astar.solve(rules, &query, &mut Run::default(), None).ok()?;
        Some(answer.cost().map_or(f64::INFINITY, |cost| cost as f64 / rules.step_costs().0 as f64))
    }

    /// How many of `witnesses` are wrong under `rules`, unless that is more than `most`.
    fn misfits(
        &mut self,
        rules: &Octile,
        reading: Reading,
        witnesses: &[Witness],
        most: usize,
    ) -> Option<usize> {
        witnesses.iter().try_fold(0, |misfits, own| {
            let ([shortest, longest], length) =
                (bounds(own), self.shortest(rules, reading, own.board.typed())?);
            Some(misfits + usize::from(!(shortest..=longest).contains(&length)))
                .filter(|&misfits| misfits <= most)
        })
    }

    /// Whether each length lies between the straight line and the shortest under `rules`, and one is below that of a path
    /// that cuts every corner.
    fn is_any_angle(&mut self, rules: &Octile, witnesses: &[Witness]) -> Option<bool> {
        let widest = Movement { diagonals: Diagonals::CutBothCorners, ..Movement::default() };
        let (widest, mut is_below_all) = (Octile::default().with_movement(widest).ok()?, false);
        for own in witnesses {
            let (query, [least, most]): (&Query, _) = (own.board.typed(), bounds(own));
            let (start, goal) = (query.start(), query.goal());
            let line = (start.row.abs_diff(goal.row) as f64).hypot(start.column.abs_diff(goal.column) as f64);
            if query.map().is_weighted()
                || most < line
                || least > self.shortest(rules, Reading::AsGiven, query)?
            {
                return Some(false);
            }
            let floor = self.shortest(&widest, Reading::AsGiven, query)?;
            is_below_all |= most < floor && floor.is_finite();
        }
        Some(is_below_all)
    }
}

fn bounds(witness: &Witness) -> [f64; 2] {
    let length = witness.length.as_ref();
    length.map_or([f64::INFINITY; 2], |own| [own.start() * (1.0 - ROUNDING), own.end() * (1.0 + ROUNDING)])
}

/// Every rule, from those that differ least from `given`.
fn candidates(given: &Octile) -> impl Iterator<Item = (Octile, Reading)> {
    use Reading::{AsGiven, NoCosts, WaterIsBlocked, WaterIsLand};
    let own = given.chosen_diagonal().map(|length| length.to_string());
    let diagonals =
        chain!([own, None], DIAGONALS.map(|length| Some(length.to_owned()))).unique().collect_vec();
    let all = iproduct!([AsGiven, WaterIsBlocked, WaterIsLand, NoCosts], diagonals, Movement::all());
    let all = all.filter_map(|(reading, diagonal, movement)| {
        let rules =
            diagonal.map_or(Some(Octile::default()), |length| Octile::default().with_diagonal(&length))?;
        Some((rules.with_movement(movement).ok()?.with_terrain(reading.legend(given.legend())?), reading))
    });
    all.sorted_by_key(|(rules, reading)| {
        let [new, old] = [rules, given]
            .map(|own| (own.movement().diagonals, own.movement().step_cost, own.chosen_diagonal()));
        // A rule with no diagonal steps has dropped their length, and not changed it.
        let has_other_length = new.2 != old.2 && new.0 != Diagonals::None;
        [new.0 != old.0, new.1 != old.1, has_other_length, *reading != AsGiven]
            .map(usize::from)
            .iter()
            .sum::<usize>()
    })
}

/// See [`Maps::rule_that_fits`](gridrace_harness::Maps::rule_that_fits).
pub(crate) fn rule_that_fits(cx: &Context, given: &Octile, witnesses: &[Witness]) -> Option<String> {
    let (mut trial, mut best) = (Trial { cx, astar: OnSpace::default(), maps: HashMap::new() }, None);
    let wrong = trial.misfits(given, Reading::AsGiven, witnesses, usize::MAX).filter(|&wrong| wrong > 0)?;
    for (rules, reading) in candidates(given) {
        let Some(most) = best
            .as_ref()
            .map_or(Some(wrong / WRONG_PER_MISFIT), |&(_, misfits)| usize::checked_sub(misfits, 1))
        else {
            break;
        };
        best = trial.misfits(&rules, reading, witnesses, most).map(|misfits| (rules, misfits)).or(best);
    }
    let Some((rules, misfits)) = best else {
        let what = "are below those of every rule, as any-angle lengths are. gridrace checks only paths from cell to cell";
        return trial.is_any_angle(given, witnesses)?.then(|| format!("its lengths {what}"));
    };
    let most = if misfits > 0 { format!("all but {misfits} of ") } else { String::new() };
    let (tried, advice) = (counted(witnesses.len(), "board"), advice(&flags_of(given), &flags_of(&rules)));
    Some(format!(
        "on {most}the {tried} that gridrace tried, its lengths are the shortest under another rule: {advice}"
    ))
}

/// How to get from the `old` flags to the `new`.
fn advice(old: &FlagSettings, new: &FlagSettings) -> String {
    let only_in = |one: &FlagSettings, other: &FlagSettings| {
        let flags = one.0.iter().filter(|flag| !other.0.contains(flag)).cloned();
        shell::command(FlagSettings(flags.collect()).arguments())
    };
    match (only_in(new, old), only_in(old, new)) {
        (added, dropped) if dropped.is_empty() => format!("give {added}"),
        (added, dropped) if added.is_empty() => format!("leave out {dropped}"),
        (added, dropped) => format!("give {added} in place of {dropped}"),
    }
}
