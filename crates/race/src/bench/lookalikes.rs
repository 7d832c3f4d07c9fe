//! Boards like those of a workload, which keep an engine from learning the workload by heart.
//!
//! Solving the same few boards again and again trains the caches and the branch predictor, and flatters a fast engine
//! by up to 3 times. So before each sample an engine solves *decoys*, off the clock. That leaves it warm, as it would
//! be in a long run, and with no memory of the boards that are then timed. The *probes* are boards that no engine has
//! seen, and show whether one keeps its answers.

use std::collections::HashSet;

use gridrace_gen::Random;
use gridrace_harness::{Board, Case, Source, Test, boards_of};
use gridrace_system::Context;
use itertools::Itertools;

use crate::CheckedWorkload;

const MOST_PROBES: usize = 80;
/// Enough queries to go through the largest cache.
const MOST_DECOYS: usize = 20_000;
/// Whole boards take long to generate. There are this many cells of probes, and as many of decoys.
const GENERATED_CELLS: usize = 200_000;
const FEWEST_GENERATED: usize = 5;
/// A larger board takes so long to solve that it displaces what the caches held of it.
const LARGEST_GENERATED: usize = 1 << 20;

pub(crate) struct Lookalikes {
    /// Each differs from the others, from the decoys and from the workload's boards.
    pub probes: Vec<Test>,
    /// The workload's own boards, if no others can be made.
    pub decoys: Vec<Test>,
}

impl Lookalikes {
    /// For all the `cases` of a workload, whichever of them are then timed.
    pub(crate) fn of(
        cx: &Context,
        checked: &CheckedWorkload<'_>,
        cases: &[Case],
        random: &mut Random,
    ) -> Self {
        let (task, own) = (&checked.workload.task, boards_of(cases));
        let format = &task.format;
        let mut random = Random::new(random.word());
        let (probes, others) = match (&format.maps, &checked.workload.source) {
            _ if checked.engines.is_empty() && checked.external.is_empty() => (0, Vec::new()),
            // A change of map may cost a preparation, so all are on the map where a pass begins.
            (Some(maps), _) => {
                let models = own.iter().filter(|one| format.share_a_map(one, &own[0])).cloned().collect_vec();
                (MOST_PROBES, maps.like_queries(&models, random).take(MOST_PROBES + MOST_DECOYS).collect())
            }
            (None, Source::Generated(recipe)) if recipe.request.size.area() <= LARGEST_GENERATED => {
                let count = (GENERATED_CELLS / recipe.request.size.area()).clamp(FEWEST_GENERATED, 1000);
                let (probes, mut recipe) = (count.min(MOST_PROBES), recipe.clone());
                (recipe.seed, recipe.count) = (random.word(), (probes + count) as u64);
                (probes, recipe.cases(cx, task, |_| true).map_while(|case| Some(case.ok()?.board)).collect())
            }
            (None, _) => (0, Vec::new()),
        };
        let identity = |board: &Board| format.hash(&Case::new(0, board.clone()));
        let mut seen: HashSet<u64> = own.iter().map(identity).collect();
        let mut new = others.into_iter().filter(|board| seen.insert(identity(board))).collect_vec();
        let decoys = new.split_off(probes.min(new.len().div_ceil(2)));
        let tests = |boards: Vec<Board>| {
            boards.into_iter().map(|own| Test::new(format, vec![Case::new(0, own)])).collect()
        };
        Self { probes: tests(new), decoys: tests(if decoys.is_empty() { own } else { decoys }) }
    }
}
