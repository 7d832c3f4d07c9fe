//! Chooses the secret tests. Nothing here looks at a clock, so a seed always gives the same ones.

use std::cmp::Reverse;

use anyhow::Result;
use gridrace_gen::{Family, Kind, Request};
use gridrace_harness::{AnyFamily, Board, KattisPackage, Misreadings, Recipe};
use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;

use crate::{Description, InputName, InputSource, Scale};

/// The secret tests that follow from the seed.
pub(crate) const GENERATED_TESTS: usize = 40;
/// The group of those that are the first to be replaced.
pub(crate) const ASSORTED: &str = "5-assorted";
/// The most tests that are one family at the largest size.
const MOST_FAMILY_TESTS: usize = 24;
/// The tests that are evolved for their answers.
const RECORD_TESTS: u64 = 4;
/// How many boards of each scale are scored against the misreadings.
const CANDIDATES: [(Scale, u64); 2] = [(Scale::Small, 1500), (Scale::Medium, 700)];
/// Small inputs before this one are too tiny to expose many mistakes.
const FIRST_CANDIDATE: u64 = 100;

pub(crate) struct Choice {
    /// The end of its file's name.
    pub name: &'static str,
    pub description: Description,
    /// None, if a problem's validator rejects them all.
    pub boards: Vec<Board>,
}

/// [`GENERATED_TESTS`] different tests if there are that many, with the least valuable last.
pub(crate) fn select_tests(source: &InputSource<'_>, texts: Option<&KattisPackage>) -> Result<Vec<Choice>> {
    let misreadings = texts.and_then(|texts| texts.misreadings);
    let candidates = misreadings.map_or(0, |_| CANDIDATES.iter().map(|scale| scale.1).sum());
    let progress = source.cx.progress("choosing tests", Some(GENERATED_TESTS as u64 + candidates));
    let selector = Selector { source, progress, has_few_families: texts.is_none() };
    let first = [selector.extremes(), selector.large_families(), selector.records()].into_iter().flatten();
    let rest = match misreadings {
        Some(misreadings) => Box::new(selector.most_exposing(misreadings)) as Box<dyn Iterator<Item = _>>,
        None => Box::new(selector.assorted()),
    };
    let text = |choice: &Choice| source.task.format.text(&choice.boards);
    let in_time = |choice: Result<Choice>| source.cx.go_on().map_err(Into::into).and(choice);
    first.chain(rest).map(in_time).process_results(|choices| {
        let usable = choices.filter(|choice| !choice.boards.is_empty());
        usable.unique_by(text).take(GENERATED_TESTS).collect()
    })
}

/// A test's group, and the end of its name.
type Names = [&'static str; 2];

struct Selector<'a> {
    source: &'a InputSource<'a>,
    progress: ProgressBar,
    /// As a user's problem has. It then gets a test of each, and large assorted ones.
    has_few_families: bool,
}

impl Selector<'_> {
    fn choice(&self, [group, name]: Names, purpose: &str, flags: Vec<String>, boards: Vec<Board>) -> Choice {
        self.progress.inc(1);
        let description = Description::generated(&self.source.task.format, group, purpose.to_owned(), flags);
        Choice { name, description, boards }
    }

    fn drawn(&self, names: Names, purpose: &str, scale: Scale, index: u64) -> Result<Choice> {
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
        let draw =
            |(index, (name, purpose))| self.drawn(["1-extremes", name], purpose, Scale::Extreme, index);
        extremes.map(draw).collect()
    }

    /// Every edge case, trap and rule at the largest size, and the layouts that are benchmarks.
    fn large_families(&self) -> Vec<Result<Choice>> {
        let has_datasets = self.source.contest.has_datasets();
        let has_few = self.has_few_families;
        let is_wanted = |own: &AnyFamily| own.kind() != Kind::Layout || own.is_benchmark() || has_few;
        let families = (0..).zip(&self.source.families).filter(|(_, family)| is_wanted(family));
        let is_slow = |own: &AnyFamily| has_datasets && (own.kind() == Kind::Trap || own.is_benchmark());
        let choose = |(index, family): (u64, &&Family<_>)| {
            if is_slow(family) {
                return self.full_of(family);
            }
            let rest =
                if has_datasets { ". Smaller boards follow, then it again, to show stale state" } else { "" };
            let purpose = format!("{}{rest}", family.claim());
            self.drawn(["2-families", family.name()], &purpose, Scale::Large, index)
        };
        let families = families.take(MOST_FAMILY_TESTS).sorted_by_key(|(_, family)| is_slow(family));
        families.collect_vec().into_par_iter().map(choose).collect()
    }

    /// The worst case of a program that is slow on `family`.
    fn full_of(&self, family: &AnyFamily) -> Result<Choice> {
        let (InputSource { cx, task, seed, .. }, largest) = (self.source, self.source.sizes.largest);
        let count = task.format.boards_to_fill(largest) as u64;
        let mut recipe = Recipe::new(&task.format, family.name(), Request::new(largest), *seed, count)?;
        // It gives up where a validator rejects the family's boards.
        let mut boards =
            recipe.cases(cx, task, |_| true).map_while(|case| Some(case.ok()?.board)).collect_vec();
        boards.truncate(task.format.accepted_prefix(cx, &boards)?);
        recipe.count = boards.len() as u64;
        let purpose = format!("{}. As many of the largest boards as an input may have", family.claim());
        Ok(self.choice(["3-full", family.name()], &purpose, recipe.arguments(), boards))
    }

    fn records(&self) -> Vec<Result<Choice>> {
        let purpose = "Evolved for the largest answer at its size, to break too small an infinity";
        let draw = |index| self.drawn(["4-records", "record"], purpose, Scale::Record, index);
        (0..RECORD_TESTS).map(draw).collect()
    }

    fn assorted(&self) -> impl Iterator<Item = Result<Choice>> {
        let scales = [(Scale::Small, "small"), (Scale::Medium, "medium"), (Scale::Large, "large")];
        let kinds = if self.has_few_families { 3 } else { 2 };
        (0..10 * GENERATED_TESTS).map(move |turn| {
            let (scale, name) = scales[turn % kinds];
            // The first has the tiniest boards, where the trivial cases are.
            let index = (turn * turn * 4 + turn / kinds) as u64;
            self.drawn([ASSORTED, name], &format!("Assorted {name} boards, for misread rules"), scale, index)
        })
    }

    /// A greedy cover of the misreadings. Each is worth a quarter as much for every board that already exposes it.
    fn most_exposing(&self, misreadings: Misreadings) -> impl Iterator<Item = Result<Choice>> {
        let indices = CANDIDATES
            .iter()
            .flat_map(|&(scale, count)| (0..count).map(move |index| (scale, FIRST_CANDIDATE + index)));
        let score = |(scale, index)| {
            self.progress.inc(1);
            Some((misreadings(&self.source.draw(scale, index).ok()?[0].board), scale, index))
        };
        let indices = indices.collect_vec().into_par_iter().filter(|_| !self.source.cx.is_interrupted());
        let mut candidates: Vec<_> = indices.filter_map(score).collect();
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
