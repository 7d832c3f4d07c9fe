//! A parallel search for the board with the highest score.
//!
//! It is simulated annealing in rounds. In a round several chains of edits start from the current board, each
//! with its own random stream, and the one that ends highest gives the next. Nothing depends on which thread
//! takes which chain. Rounds make up epochs, which start from the best board, cool to a temperature of 0, and
//! double in length, so the search needs no schedule and may be stopped at any time.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use rayon::prelude::*;
use thread_local::ThreadLocal;

use crate::{Editor, Random};

/// The chains in a round when the result must not depend on the number of threads.
const FIXED_CHAINS: u64 = 8;
/// The edits that a chain tries in a round.
const CHAIN_LENGTH: u64 = 32;
/// The steps for each cell that an epoch needs to recover from the highest temperature.
const STEPS_TO_SETTLE: f64 = 400.0;

/// A board with its score.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scored<B> {
    /// The board.
    pub board: B,
    /// What the scorer made of it.
    pub score: f64,
}

/// How to search, and for how long. With no limit set, the search never ends.
///
/// ```
/// use gridrace_core::Size;
/// use gridrace_gen::{Evolution, GridEditor, Request, crate_families};
///
/// let size = Size::square(5);
/// let start = crate_families()[0].generate(&Request::new(size), 1, 0)?;
/// let evolution = Evolution::new(1, size.area()).with_steps(5000);
/// let best = evolution.run(&GridEditor::default(), vec![start], || (), |(), board| Some(board.walls().count() as f64), |_, _| {});
/// assert_eq!(best.unwrap().score, 23.0);
/// # Ok::<(), gridrace_gen::TooSmall>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Evolution<'a> {
    seed: u64,
    cells: usize,
    steps: Option<u64>,
    deadline: Option<Instant>,
    interrupt: Option<&'a AtomicBool>,
}

impl<'a> Evolution<'a> {
    /// A search over boards of about `cells` cells, which says how much of a score one edit can be worth.
    pub fn new(seed: u64, cells: usize) -> Self {
        Self { seed, cells: cells.max(1), steps: None, deadline: None, interrupt: None }
    }

    /// Stops after trying `steps` edits. The result then follows from the seed, on any number of threads.
    pub fn with_steps(self, steps: u64) -> Self {
        Self { steps: Some(steps), ..self }
    }

    /// Stops at `deadline`.
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Stops once `flag` is set.
    pub fn with_interrupt(self, flag: &'a AtomicBool) -> Self {
        Self { interrupt: Some(flag), ..self }
    }

    /// Searches from the best of `starts` on rayon's current pool, and gives the best board found, unless
    /// no start has a score.
    ///
    /// `score` gives `None` for a board that must not be kept. Each thread scores with its own state from
    /// `new_scorer`. After each round `progress` gets the steps so far and the best board.
    pub fn run<B: Clone + Send + Sync + 'static, S: Send>(
        &self,
        editor: &dyn Editor<B>,
        starts: Vec<B>,
        new_scorer: impl Fn() -> S + Sync,
        score: impl Fn(&mut S, &B) -> Option<f64> + Sync,
        mut progress: impl FnMut(u64, &Scored<B>),
    ) -> Option<Scored<B>> {
        let scorers: ThreadLocal<Cell<Option<S>>> = ThreadLocal::new();
        let scored = |board: B| {
            let slot = scorers.get_or_default();
            // Out of its slot while in use, in case `score` runs rayon and this thread takes up another chain.
            let mut scorer = slot.take().unwrap_or_else(&new_scorer);
            let score = score(&mut scorer, &board).filter(|score| score.is_finite());
            slot.set(Some(scorer));
            Some(Scored { board, score: score? })
        };

        let has_start = AtomicBool::new(false);
        let mut best = starts
            .into_par_iter()
            .filter(|_| !(has_start.load(Ordering::Relaxed) && self.is_cut_short()))
            .filter_map(scored)
            .inspect(|_| has_start.store(true, Ordering::Relaxed))
            .reduce_with(higher)?;

        let chains = if self.steps.is_some() { FIXED_CHAINS } else { rayon::current_num_threads() as u64 };
        let last_step = self.steps.unwrap_or(u64::MAX);
        let (mut current, mut step, mut epoch) = (best.clone(), 0, 0..chains * CHAIN_LENGTH);
        progress(step, &best);
        while step < last_step && !self.is_cut_short() {
            if step >= epoch.end {
                (current, epoch) = (best.clone(), step..step.saturating_mul(2).min(last_step));
            }
            let temperature = self.temperature(best.score, epoch.end - epoch.start, epoch.end - step);
            let chain_results = (0..chains).into_par_iter().map(|chain| {
                let first = step + chain * CHAIN_LENGTH;
                let random = Random::for_item(self.seed, "evolve", first);
                self.run_chain(
                    editor,
                    &current,
                    last_step.saturating_sub(first).min(CHAIN_LENGTH),
                    temperature,
                    random,
                    scored,
                )
            });
            let (end, peak) =
                chain_results.reduce_with(|one, other| (higher(one.0, other.0), higher(one.1, other.1)))?;
            (current, best, step) = (end, higher(best, peak), (step + chains * CHAIN_LENGTH).min(last_step));
            progress(step, &best);
        }
        Some(best)
    }

    /// The loss that a chain accepts about half the time, with `left` of an epoch's `steps` to go.
    fn temperature(&self, score: f64, steps: u64, left: u64) -> f64 {
        let cells = self.cells as f64;
        let length_factor = (steps as f64 / (STEPS_TO_SETTLE * cells)).min(1.0);
        4.0 * score.abs() / cells * length_factor * (left as f64 / steps as f64)
    }

    /// Tries `steps` edits, and gives the last board kept and the best.
    fn run_chain<B: Clone + 'static>(
        &self,
        editor: &dyn Editor<B>,
        start: &Scored<B>,
        steps: u64,
        temperature: f64,
        mut random: Random,
        scored: impl Fn(B) -> Option<Scored<B>>,
    ) -> (Scored<B>, Scored<B>) {
        let (mut here, mut peak) = (start.clone(), start.clone());
        for _ in (0..steps).take_while(|_| !self.is_cut_short()) {
            // Each further unit of loss is half as likely to pass. A logarithm would differ between platforms.
            let tolerance =
                temperature * (f64::from(random.word().trailing_zeros()) + random.percent(0..=99));
            if let Some(next) = editor.mutate(&here.board, &mut random).and_then(&scored)
                && next.score >= here.score - tolerance
            {
                here = next;
                if here.score >= peak.score {
                    peak = here.clone();
                }
            }
        }
        (here, peak)
    }

    fn is_cut_short(&self) -> bool {
        self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Ties go to the later board, so that the search drifts across plateaus.
fn higher<B>(earlier: Scored<B>, later: Scored<B>) -> Scored<B> {
    if later.score >= earlier.score { later } else { earlier }
}
