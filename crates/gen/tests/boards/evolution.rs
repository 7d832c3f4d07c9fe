//! The search for worse boards.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use gridrace_core::puzzles::crate_chucking::{CrateBoard, CrateChucking};
use gridrace_core::{Engine, Run, Size};
use gridrace_engines::CrateBitboard;
use gridrace_gen::{Evolution, GridEditor, Request, Scored, crate_families};

use crate::measure::{answer, family};

const SIZE: Size = Size::square(8);

fn evolve(evolution: Evolution, progress: impl FnMut(u64, &Scored<CrateBoard>)) -> Scored<CrateBoard> {
    let start = family(crate_families(), "snake").generate(&Request::new(SIZE), 0, 0).unwrap();
    let energy = |engine: &mut CrateBitboard, board: &CrateBoard| {
        let answer = engine.solve(&CrateChucking::default(), board, &mut Run::default(), None).unwrap();
        answer.cost().map(|cost| cost as f64)
    };
    evolution.run(&GridEditor::default(), vec![start], CrateBitboard::default, energy, progress).unwrap()
}

#[test]
fn the_best_board_improves_and_has_its_score() {
    let mut reports = Vec::new();
    let best = evolve(Evolution::new(1, SIZE.area()).with_steps(10_001), |step, best| {
        reports.push((step, best.score))
    });
    assert!(reports.is_sorted() && reports.is_sorted_by_key(|report| report.1));
    assert_eq!(reports.last(), Some(&(10_001, best.score)));
    assert!(best.score >= 2.0 * reports[0].1, "{reports:?}");
    assert_eq!(answer(&CrateChucking::default(), &best.board).cost(), Some(best.score as u64));
    assert_eq!(best.board.walls().size(), SIZE);
}

#[test]
fn steps_make_the_result_follow_from_the_seed() {
    let on = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| evolve(Evolution::new(seed, SIZE.area()).with_steps(2000), |_, _| {}))
    };
    assert_eq!(on(1, 1), on(2, 1));
    assert_eq!(on(1, 1), on(11, 1));
    assert_ne!(on(1, 1), on(1, 2));
}

#[test]
fn a_thread_reuses_its_scorer_and_makes_another_only_when_reentered() {
    let run = |yields: bool| {
        let made = AtomicU64::new(0);
        let new_scorer = || made.fetch_add(1, Ordering::Relaxed);
        let score = |_: &mut u64, board: &CrateBoard| {
            if yields {
                // The thread runs another chain before this call returns.
                rayon::yield_now();
            }
            Some(board.walls().count() as f64)
        };
        let start = crate_families()[0].generate(&Request::new(SIZE), 0, 0).unwrap();
        let evolution = Evolution::new(1, SIZE.area()).with_steps(1000);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let best =
            pool.install(|| evolution.run(&GridEditor::default(), vec![start], new_scorer, score, |_, _| {}));
        (best.unwrap(), made.into_inner())
    };
    let ((plain, made), (reentered, made_when_reentered)) = (run(false), run(true));
    assert_eq!((made, plain), (1, reentered));
    assert!(made_when_reentered > 1);
}

#[test]
fn an_interrupt_keeps_the_best_so_far() {
    let (flag, mut last) = (AtomicBool::new(false), None);
    let best = evolve(Evolution::new(1, SIZE.area()).with_interrupt(&flag), |step, best| {
        flag.store(step > 1000, Ordering::Relaxed);
        last = Some(best.clone());
    });
    assert_eq!(Some(best), last);
}

#[test]
fn a_deadline_that_has_passed_still_gives_the_start() {
    let evolution = Evolution::new(1, SIZE.area()).with_deadline(std::time::Instant::now());
    assert!(evolve(evolution, |step, _| assert_eq!(step, 0)).score > 0.0);
}

#[test]
fn there_is_no_result_without_a_start_that_scores() {
    let start = crate_families()[0].generate(&Request::new(SIZE), 0, 0).unwrap();
    let scored = AtomicU64::new(0);
    let refuse = |(): &mut (), _: &CrateBoard| {
        scored.fetch_add(1, Ordering::Relaxed);
        None
    };
    assert_eq!(
        Evolution::new(1, SIZE.area()).run(&GridEditor::default(), vec![start], || (), refuse, |_, _| {}),
        None
    );
    assert_eq!(scored.into_inner(), 1);
}
