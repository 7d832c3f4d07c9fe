//! Chooses the secret tests. Nothing here looks at a clock, so a seed always gives the same ones.

use std::cmp::Reverse;

use anyhow::Result;
use gridrace_gen::{Family, Kind, Request};
use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;

use crate::experiments::stress::{InputName, InputSource, Scale};
use crate::model::{Board, Misreadings, Recipe};
use crate::records::package::Description;
use crate::system::deadline::{self, Stopped};
use crate::system::{interrupt, progress};

/// The secret tests that follow from the seed.
pub(super) const GENERATED_TESTS: usize = 40;
/// The group of those that are the first to be replaced.
pub(super) const ASSORTED: &str = "5-assorted";
/// The most tests that are one family at the largest size.
const MOST_FAMILY_TESTS: usize = 24;
/// The tests that are evolved for their answers.
const RECORD_TESTS: u64 = 4;
/// How many boards of each scale are scored against the misreadings.
const CANDIDATES: [(Scale, u64); 2] = [(Scale::Small, 1500), (Scale::Medium, 700)];
/// Small inputs before this one are too tiny to expose many mistakes.
const FIRST_CANDIDATE: u64 = 100;

pub(super) struct Choice {
    /// The end of its file's name.
    pub(super) name: &'static str,
    pub(super) description: Description,
    /// None, if a problem's validator rejects them all.
    pub(super) boards: Vec<Board>,
}

/// [`GENERATED_TESTS`] different tests if there are that many, with the least valuable last.
pub(super) fn select_tests(source: &InputSource<'_>) -> Result<Vec<Choice>> {
    let misreadings = source.oracle.puzzle.extras.kattis.and_then(|texts| texts.misreadings);
    let candidates = misreadings.map_or(0, |_| CANDIDATES.iter().map(|scale| scale.1).sum());
    let selector = Selector {
        source,
        progress: progress::bar("choosing tests", Some(GENERATED_TESTS as u64 + candidates)),
    };
    let first = [selector.extremes(), selector.large_families(), selector.records()].into_iter().flatten();
    let rest = match misreadings {
        Some(misreadings) => Box::new(selector.most_exposing(misreadings)) as Box<dyn Iterator<Item = _>>,
        None => Box::new(selector.assorted()),
    };
    let text = |choice: &Choice| source.oracle.puzzle.text(&choice.boards);
    let in_time = |choice: Result<Choice>| if deadline::must_stop() { Err(Stopped.into()) } else { choice };
    first.chain(rest).map(in_time).process_results(|choices| {
        let usable = choices.filter(|choice| !choice.boards.is_empty());
        usable.unique_by(text).take(GENERATED_TESTS).collect()
    })
}

struct Selector<'a> {
    source: &'a InputSource<'a>,
    progress: ProgressBar,
}

impl Selector<'_> {
    fn choice(
        &self,
        [group, name]: [&'static str; 2],
        purpose: &str,
        flags: Vec<String>,
        boards: Vec<Board>,
    ) -> Choice {
        self.progress.inc(1);
        let description =
            Description::generated(&self.source.oracle.puzzle, group, purpose.to_owned(), flags);
        Choice { name, description, boards }
    }

    fn drawn(&self, names: [&'static str; 2], purpose: &str, scale: Scale, index: u64) -> Result<Choice> {
        let input = InputName { scale, index };
        Ok(self.choice(names, purpose, input.arguments(self.source.seed), input.boards(self.source)?))
    }

    fn extremes(&self) -> Vec<Result<Choice>> {
        let extremes = [
            ("smallest", "The smallest board, alone"),
            ("flattest", "The least height at the greatest width"),
            ("thinnest", "The least width at the greatest height"),
            ("crowd", "The most boards that an input may have, most of them large"),
        ];
        let extremes = (0..).zip(extremes).take(3 + usize::from(self.source.contest.has_datasets()));
        extremes
            .map(|(index, (name, purpose))| self.drawn(["1-extremes", name], purpose, Scale::Extreme, index))
            .collect()
    }

    /// Every edge case, trap and rule at the largest size, and the layouts that are benchmarks. A problem has few
    /// families, so it gets all.
    fn large_families(&self) -> Vec<Result<Choice>> {
        let (has_datasets, is_problem) =
            (self.source.contest.has_datasets(), self.source.oracle.puzzle.problem().is_some());
        let is_wanted =
            |family: &Family<_>| family.kind() != Kind::Layout || family.is_benchmark() || is_problem;
        let families = (0..).zip(&self.source.families).filter(|(_, family)| is_wanted(family));
        let is_slow =
            |family: &Family<_>| has_datasets && (family.kind() == Kind::Trap || family.is_benchmark());
        let choose = |(index, family): (u64, &&Family<_>)| {
            if is_slow(family) {
                return self.full_of(family);
            }
            let rest =
                if has_datasets { ". Smaller boards follow, then it again, to show stale state" } else { "" };
            self.drawn(
                ["2-families", family.name()],
                &format!("{}{rest}", family.claim()),
                Scale::Large,
                index,
            )
        };
        let families = families.take(MOST_FAMILY_TESTS).sorted_by_key(|(_, family)| is_slow(family));
        families.collect_vec().into_par_iter().map(choose).collect()
    }

    /// The worst case of a program that is slow on `family`.
    fn full_of(&self, family: &Family<Board>) -> Result<Choice> {
        let (InputSource { oracle, seed, .. }, largest) = (self.source, self.source.sizes.largest);
        let count = oracle.puzzle.boards_to_fill(largest) as u64;
        let mut recipe = Recipe::new(&oracle.puzzle, family.name(), Request::new(largest), *seed, count)?;
        // It gives up where a validator rejects the family's boards.
        let mut boards =
            recipe.cases(&oracle.puzzle, |_| true).map_while(|case| Some(case.ok()?.board)).collect_vec();
        boards.truncate(oracle.puzzle.accepted_prefix(&boards)?);
        recipe.count = boards.len() as u64;
        let purpose = format!("{}. As many of the largest boards as an input may have", family.claim());
        Ok(self.choice(["3-full", family.name()], &purpose, recipe.arguments(), boards))
    }

    fn records(&self) -> Vec<Result<Choice>> {
        let purpose = "Evolved for the largest answer at its size, to break too small an infinity";
        (0..RECORD_TESTS)
            .map(|index| self.drawn(["4-records", "record"], purpose, Scale::Record, index))
            .collect()
    }

    fn assorted(&self) -> impl Iterator<Item = Result<Choice>> {
        let scales = [(Scale::Small, "small"), (Scale::Medium, "medium"), (Scale::Large, "large")];
        let kinds = if self.source.oracle.puzzle.problem().is_some() { 3 } else { 2 };
        (0..10 * GENERATED_TESTS).map(move |turn| {
            let (scale, name) = scales[turn % kinds];
            // The first has the tiniest boards, where the trivial cases are.
            let index = (turn * turn * 4 + turn / kinds) as u64;
            self.drawn([ASSORTED, name], &format!("Assorted {name} boards, for misread rules"), scale, index)
        })
    }

    /// A greedy cover of the misreadings. Each is worth a quarter as much for every board that already exposes it.
    fn most_exposing(&self, misreadings: Misreadings) -> impl Iterator<Item = Result<Choice>> {
        let places = CANDIDATES
            .iter()
            .flat_map(|&(scale, count)| (0..count).map(move |index| (scale, FIRST_CANDIDATE + index)));
        let score = |(scale, index)| {
            self.progress.inc(1);
            Some((misreadings(&self.source.draw(scale, index).ok()?.boards[0]), scale, index))
        };
        let places = places.collect_vec().into_par_iter().filter(|_| !interrupt::is_requested());
        let mut candidates: Vec<_> = places.filter_map(score).collect();
        let mut worth = vec![1u64 << 40; candidates.first().map_or(0, |first| first.0.len())];
        std::iter::from_fn(move || {
            let gain = |exposed: &[bool]| {
                worth.iter().zip(exposed).filter(|pair| *pair.1).map(|pair| pair.0).sum::<u64>()
            };
            let best = candidates.iter().position_min_by_key(|(exposed, ..)| Reverse(gain(exposed)))?;
            let (exposed, scale, index) = candidates.remove(best);
            worth.iter_mut().zip(&exposed).filter(|pair| *pair.1).for_each(|pair| *pair.0 /= 4);
            let purpose = "Chosen because many slips in the rules, the moves or the search change its answer";
            Some(self.drawn([ASSORTED, "rules"], purpose, scale, index))
        })
    }
}
