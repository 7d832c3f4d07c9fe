//! The one suite that every engine passes.

use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use derive_more::Display;
use gridrace_core::text::Input;
use gridrace_core::{Size, VectorLevel};
use gridrace_engines::vector_levels;
use gridrace_gen::{Random, Request};
use gridrace_harness::{
    AnyPuzzle, Board, BoardFormat, Case, Catalog, CheckPlan, CrossCheck, EngineSelection, Expected,
    FlagSettings, SearchLimits, Task, draw_board,
};
use gridrace_system::Context;
use itertools::{Itertools, iproduct};

const SEED: u64 = 0x6772_6964;
/// Small enough for `literal`.
const SMALL_SIZES: [(usize, usize); 8] = [(1, 2), (1, 7), (2, 3), (3, 3), (4, 5), (6, 4), (5, 7), (7, 6)];
/// Sides just below, at and above the widths of tiles, words and vectors.
const BOUNDARIES: [usize; 14] = [7, 8, 9, 15, 16, 17, 31, 33, 62, 63, 64, 65, 128, 129];

/// Of a stored space's own families, only boards with so few states are tried, at sizes up to this one.
const STORED_BOARDS: (usize, Size) = (50_000, Size::new(4, 8));
/// An engine may fill an array with an entry for each state that there is room for, so that room is kept small.
const STORED_MEMORY: u64 = 20_000_000;

/// How an engine failed the conformance suite. It prints with the board, under `unwrap` too, ready to paste into a test.
#[derive(derive_more::Debug, Display, derive_more::Error, derive_more::From)]
#[debug("{_0:#}")]
#[display("{_0:#}")]
pub struct Nonconformance(#[error(not(source))] anyhow::Error);

/// Tests `engine` on the puzzle `only`, or on all that have it. Gives the number of boards that it answered.
pub fn conformance(cx: &Context, catalog: &Catalog, only: Option<&str>, engine: &str) -> Result<u64> {
    let mut puzzles = catalog.puzzles(only, &FlagSettings::default())?;
    let no_board = || format!("no registered engine called `{engine}` answered any board");
    let limits = SearchLimits::unbounded(cx, VectorLevel::Portable);
    let tasks = puzzles.iter().map(|puzzle| Task::of_puzzle(Arc::clone(puzzle), limits)).collect_vec();
    let selection = EngineSelection { named: &[engine.to_owned()], ..EngineSelection::default() };
    selection.verify("engine", &tasks).with_context(no_board)?;
    puzzles
        .retain(|own| own.engine(engine).is_ok() && (only.is_some() || !own.engines.is_intractable(engine)));
    let variants = puzzles.iter().map(|puzzle| 1 + puzzle.format.standard.tested_variants.len() as u64).sum();
    let (progress, mut answered) = (cx.progress("conformance", Some(variants)), 0);
    let mut test = |puzzle: &Arc<AnyPuzzle>, cases: &[Case]| {
        progress.set_message(format!("{engine} on {}", puzzle.format.title()));
        answered += under_one_variant(cx, puzzle, engine, cases)?;
        progress.inc(1);
        anyhow::Ok(())
    };
    for usual in &puzzles {
        let generated = generated_cases(cx, usual)?;
        test(usual, &[sample_cases(&usual.format)?, generated.clone()].concat())?;
        for (turn, variant) in usual.format.standard.tested_variants.iter().enumerate() {
            let puzzle = catalog.puzzle(usual.format.name, variant)?;
            let changes_boards = !puzzle.format.flags.given_where(|flag, _| flag.changes_boards).is_empty();
            let cases = if changes_boards { generated_cases(cx, &puzzle)? } else { generated.clone() };
            test(&puzzle, &cases.into_iter().skip(turn % 3).step_by(3).collect_vec())?;
        }
    }
    ensure!(answered > 0, no_board());
    Ok(answered)
}

/// Compares the best vector level with `literal` and the proof, and each other level with the best. Gives the
/// number of boards that the engine answered.
fn under_one_variant(cx: &Context, puzzle: &Arc<AnyPuzzle>, engine: &str, cases: &[Case]) -> Result<u64> {
    let title = puzzle.format.title();
    let readable = |case: &Case| puzzle.format.readable(std::slice::from_ref(&case.board));
    let check = |level: VectorLevel, with_literal| -> Result<_> {
        let engines = vec![puzzle.engine(engine)?];
        let mut plan = CheckPlan::new(SearchLimits::unbounded(cx, level));
        // The tables are built first, as they may need more memory than a search is given.
        let is_stored = puzzle.engines.rules.is_stored();
        let early = cases.iter().filter(|_| is_stored).collect_vec();
        let _tables = engines[0].prepare(&*puzzle.format.syntax, &early, plan.limits);
        plan.limits.budget.max_memory = is_stored.then_some(STORED_MEMORY);
        let plan = CheckPlan { prove: true, with_literal, rerun_quietly: true, ..plan };
        let checks =
            CrossCheck::new(Arc::clone(puzzle), engines, Vec::new(), plan).check_all(cases, plan.limits);
        let mut faults =
            cases.iter().zip(&checks).filter_map(|(case, seen)| Some((case, seen.faults.first()?)));
        if let Some((case, fault)) = faults.next() {
            bail!("{fault} ({title}, {level}), on\n{}", readable(case));
        }
        Ok(checks.iter().map(|seen| (seen.attempts[0].answer(), seen.attempts[0].counters)).collect_vec())
    };
    let mut levels = vector_levels();
    let best = levels.pop().context("every machine has the portable level")?;
    let reference = check(best, true)?;
    for level in levels {
        if let Some(index) = check(level, false)?.iter().zip(&reference).position(|(own, best)| own != best) {
            let what = format!("counts differently at {level} and {best}, or after other boards");
            bail!("{engine} {what} ({title}), on\n{}", readable(&cases[index]));
        }
    }
    Ok(reference.iter().filter(|(answer, _)| answer.is_some()).count() as u64)
}

fn sample_cases(format: &BoardFormat) -> Result<Vec<Case>> {
    let samples = format.standard.samples.iter();
    let pairs = samples.flat_map(|(boards, answers)| {
        format.syntax.read(Input::text(*boards)).zip(answers.split_whitespace())
    });
    pairs.map(|(case, word)| Ok(Case { expected: Some(Expected::Word(word.to_owned())), ..case? })).collect()
}

/// Families take turns, and the sizes go up and down so that scratch memory is reused both ways.
fn generated_cases(cx: &Context, puzzle: &AnyPuzzle) -> Result<Vec<Case>> {
    if puzzle.engines.rules.is_stored() {
        return stored_cases(cx, puzzle);
    }
    let format = &puzzle.format;
    let families = format.families.iter().filter(|own| !own.is_only_by_name());
    let families = families.chain(&format.standard.test_families).collect_vec();
    let small = SMALL_SIZES.map(|(height, width)| Size::new(height, width)).repeat(24).into_iter();
    let boundaries = BOUNDARIES.repeat(2).into_iter().flat_map(|side| {
        [Size::new(side, 13), Size::new(5, side), Size::new(18, side), Size::square(side.min(33))]
    });
    let boards = small.chain(boundaries).zip(0..).filter_map(|(size, index): (Size, u64)| {
        let fitting: Vec<_> = families.iter().filter(|family| family.fits(size).is_ok()).collect();
        let family = Random::for_item(SEED, format.name, index).pick(&fitting).copied()?;
        draw_board(cx, family, Request::new(size), SEED, index).transpose()
    });
    boards.map_ok(|board| Case::new(0, board)).collect()
}

/// A few boards of each family at each size that is quick to prove, and more of each test family.
fn stored_cases(cx: &Context, AnyPuzzle { format, engines, .. }: &AnyPuzzle) -> Result<Vec<Case>> {
    let (most_states, largest) = STORED_BOARDS;
    let sizes = largest.sizes_within();
    let sizes = sizes.filter(|size| size.fits_in(Size::square(format.longest_side)));
    let families = format.families.iter().filter(|own| !own.is_only_by_name());
    let draw = |(index, size, family)| draw_board(cx, family, Request::new(size), SEED, index).transpose();
    let is_small =
        |board: &Board| engines.rules.stored_shape(board).is_some_and(|own| own.states() <= most_states);
    let small = iproduct!(0..2, sizes, families).filter_map(draw).filter_ok(is_small);
    let tested = iproduct!(0..30, [format.usual_size], &format.standard.test_families).filter_map(draw);
    small.chain(tested).map_ok(|board| Case::new(0, board)).collect()
}
