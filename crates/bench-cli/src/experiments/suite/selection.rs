//! Chooses the secret tests. Nothing here looks at a clock, so a seed always gives the same ones.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use gridrace_core::Size;
use gridrace_gen::{Kind, Random};
use rayon::prelude::*;

use crate::experiments::stress::{InputBoards, InputSource, Oracle, Scale, Test};
use crate::model::{KattisPackage, Misreadings};

/// The most files in `data/secret`.
pub(crate) const MOST_TESTS: usize = 40;
/// The most that go to showing a family at the largest size.
const MOST_SHOWCASES: usize = 22;
/// How many boards of each scale are scored against the misreadings.
const CANDIDATES: [(Scale, u64); 2] = [(Scale::Small, 1500), (Scale::Medium, 700)];
/// Earlier small inputs are too tiny to hold much.
const FIRST_CANDIDATE: u64 = 100;

pub(crate) struct SecretTest {
    /// The end of its file name.
    pub(crate) name: String,
    pub(crate) purpose: String,
    pub(crate) test: Test,
}

type Choice = (String, String, InputBoards);

/// [`MOST_TESTS`] tests, those that would be missed least at the end.
pub(crate) fn select(
    oracle: &Oracle,
    draws: &InputSource<'_>,
    package: &KattisPackage,
    seed: u64,
) -> Result<Vec<SecretTest>> {
    let mut choices = extremes(oracle, draws, seed);
    choices.extend(showcases(draws));
    let room = MOST_TESTS - choices.len();
    choices.extend(match package.misreadings {
        Some(misreadings) => most_exposing(draws, misreadings, room),
        None => assorted(draws, room),
    });
    let check = |(name, purpose, draw)| {
        Ok(SecretTest { name, purpose, test: oracle.test(draw)?.context("interrupted")? })
    };
    choices.into_par_iter().map(check).collect()
}

fn extremes(oracle: &Oracle, draws: &InputSource<'_>, seed: u64) -> Vec<Choice> {
    let (least, most) = (oracle.contest.smallest(), oracle.contest.largest());
    let sizes = [
        ("smallest", "The smallest board, alone", least),
        ("flattest", "The least height at the greatest width", Size::new(least.height, most.width)),
        ("thinnest", "The least width at the greatest height", Size::new(most.height, least.width)),
    ];
    let mut choices: Vec<Choice> = (0..)
        .zip(sizes)
        .map(|(index, (name, purpose, size))| {
            (name.to_owned(), purpose.to_owned(), draws.single(size, index))
        })
        .collect();
    if oracle.contest.has_datasets() {
        let purpose = "The most boards that an input may have, most of them large";
        choices.push(("crowd".to_owned(), purpose.to_owned(), draws.crowd(&mut Random::new(seed))));
    }
    choices
}

/// Every edge case, trap and rule at the largest size, and the layouts that are benchmarks.
fn showcases(draws: &InputSource<'_>) -> Vec<Choice> {
    let families = (0..)
        .zip(&draws.families)
        .filter(|(_, family)| family.kind() != Kind::Layout || family.is_benchmark());
    let families: Vec<_> = families.take(MOST_SHOWCASES).collect();
    let choose = |(index, family): (u64, &&gridrace_gen::Family<_>)| {
        let draw = draws.draw(Scale::Large, index);
        let rest = if draw.boards.len() > 1 {
            ". Smaller boards follow, then it again, to show stale state"
        } else {
            ""
        };
        (family.name().to_owned(), format!("{}{rest}", family.claim()), draw)
    };
    families.into_par_iter().map(choose).collect()
}

fn assorted(draws: &InputSource<'_>, count: usize) -> Vec<Choice> {
    let choose = |turn: usize| {
        let (scale, name) = [(Scale::Small, "small"), (Scale::Medium, "medium")][turn % 2];
        let purpose =
            format!("Assorted {name} boards, many edited to make their answers dearer, for misread rules");
        // The first has the tiniest boards, where the trivial cases are.
        (name.to_owned(), purpose, draws.draw(scale, (turn * turn * 4) as u64))
    };
    (0..count).into_par_iter().map(choose).collect()
}

/// A greedy cover of the misreadings. Each is worth a quarter as much for every board that already exposes it.
fn most_exposing(draws: &InputSource<'_>, misreadings: Misreadings, count: usize) -> Vec<Choice> {
    let tickets: Vec<_> =
        CANDIDATES.iter().flat_map(|&(scale, count)| (0..count).map(move |index| (scale, index))).collect();
    let score = |(scale, index)| {
        let draw = draws.draw(scale, FIRST_CANDIDATE + index);
        (misreadings(&draw.boards[0]), draw)
    };
    let mut candidates: Vec<(Vec<bool>, InputBoards)> = tickets.into_par_iter().map(score).collect();
    let mut worth = vec![1u64 << 40; candidates[0].0.len()];
    let choose = |_| {
        let gain = |exposed: &[bool]| {
            worth.iter().zip(exposed).filter(|pair| *pair.1).map(|pair| pair.0).sum::<u64>()
        };
        let best =
            (0..candidates.len()).min_by_key(|&place| Reverse(gain(&candidates[place].0))).unwrap_or(0);
        let (exposed, draw) = candidates.remove(best);
        worth.iter_mut().zip(&exposed).filter(|pair| *pair.1).for_each(|pair| *pair.0 /= 4);
        let purpose = "Chosen because many slips in the rules, the moves or the search change its answer";
        ("rules".to_owned(), purpose.to_owned(), draw)
    };
    (0..count).map(choose).collect()
}
