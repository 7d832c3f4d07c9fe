//! Widens the limits that the samples show to those that a package's validator enforces.

use std::cell::Cell;

use anyhow::{Context as _, Result};
use gridrace_core::Size;
use gridrace_core::problem::{Choices, InputFormat, ProblemBoard, Shape};
use gridrace_gen::problem::fitted;
use itertools::{Itertools, chain, iproduct};

use crate::{
    BoardMaker, Bounds, CellDraft, FormatDraft, MOST_BOARDS, Observed, Prober, Sample, bounds, furthest,
    numbers_of, with_any_sides,
};

const MOST_SAMPLE_BOARDS: usize = 3;
/// A list or a number of boards beyond this is taken to have no limit.
const LONGEST_TRIED: i64 = 2_000_000;
/// The side of a board on which a limit that grows with the size is tried once more, in case it also has a cap.
const MIDDLING_SIDE: usize = 400;

/// The limits that the validator does not enforce, each as the name of its range and whether it is the most.
pub(crate) type Unchecked = Vec<(String, bool)>;

/// What a range is called that is no variable's.
pub(crate) const CELL_VALUES: &str = "values";
pub(crate) const MOST_BOARDS_KEY: &str = "most-boards";

pub(crate) struct LimitSearch<'a> {
    /// It has the limits of the samples, so that a board made for it breaks no other limit than the one that is tried.
    pub narrow: FormatDraft,
    pub found: FormatDraft,
    pub unchecked: Unchecked,
    pub maker: BoardMaker<'a>,
}

impl<'a> LimitSearch<'a> {
    pub(crate) fn new(prober: Prober<'a>, draft: &FormatDraft, samples: &[Sample]) -> Result<Self> {
        let Observed { format, inputs } = Observed::new(draft, samples)?;
        let boards = inputs.into_iter().flatten().sorted_by_key(|board| board.size().area());
        // The tiniest tests are special cases, and large ones are slow.
        let (small, large): (Vec<_>, Vec<_>) = boards.partition(|board| board.size().area() <= 100);
        // A test of another group may need other arguments.
        let in_order = small.into_iter().rev().chain(large).collect_vec();
        let accepted = in_order.iter().filter(|&board| prober.accepts(&format, Some(board.clone())));
        let mut samples = accepted.take(MOST_SAMPLE_BOARDS).cloned().collect_vec();
        samples.extend(in_order.into_iter().take(usize::from(samples.is_empty())));
        let maker = BoardMaker { prober, samples, last_way: Cell::new(0) };
        Ok(Self { narrow: draft.clone(), found: draft.clone(), unchecked: Vec::new(), maker })
    }

    /// Takes over each range that was found to depend on other numbers, and says whether there is one. The samples' values
    /// may have been too large for a small board.
    pub(crate) fn adopt_formulas(&mut self) -> bool {
        let dependent = self.found.ranges.iter().filter(|own| own.1[1].parse::<i64>().is_err()).collect_vec();
        dependent.iter().for_each(|&(name, [least, most])| {
            self.narrow.ranges[name] = bounds(least, format!("min({most}, {})", self.narrow.ranges[name][1]));
        });
        !dependent.is_empty()
    }

    /// Accepted boards of different sizes, on which a limit that depends on the size differs.
    pub(crate) fn bases(&self) -> Vec<ProblemBoard> {
        let Size { height, width } = self.maker.samples[0].size();
        let others = [
            (height + 2, width + 6),
            (height + 6, width + 2),
            (height + 2, width + 2),
            (height + 6, width + 6),
            (height.saturating_sub(2), width),
        ];
        let others = others
            .into_iter()
            .filter_map(|(height, width)| self.maker.accepted(&self.narrow, Size::new(height.max(1), width)));
        chain([self.maker.samples[0].clone()], others).unique_by(ProblemBoard::size).take(3).collect()
    }

    /// The largest accepted board that is still quick to try.
    pub(crate) fn middling_base(&self) -> Option<ProblemBoard> {
        let format = self.found.format()?;
        let size = Choices::new(&format).choose_size(format.sides(), Size::square(MIDDLING_SIDE))?;
        self.maker.accepted(&self.narrow, size)
    }

    /// Finds the range of each number that is no side, and of the cells.
    pub(crate) fn numbers(&mut self) -> Result<()> {
        let (format, bases) = (self.narrow.format().context("the draft states no format")?, self.bases());
        let wide = with_any_sides(&self.narrow).context("the draft states no format")?;
        let is_side_of_first = |name: &String| format.sides().iter().any(|side| side.text == *name);
        for (index, variable) in format.variables.iter().enumerate() {
            let name = &variable.name;
            if !self.narrow.ranges.contains_key(name) || is_side_of_first(name) {
                continue;
            }
            let ends = match &self.narrow.cells {
                _ if format.is_side(index) => {
                    self.unchecked.push((name.clone(), true));
                    continue;
                }
                CellDraft::Free { letters, used: Some(used), .. } if used == name => {
                    [1, letters.len() as i64]
                }
                _ if format.is_length(index) => [i64::from(!variable.is_written), LONGEST_TRIED],
                _ => [i64::MIN, i64::MAX],
            };
            let pinned = |value: i64| {
                let mut draft = wide.clone();
                draft.ranges[name] = bounds(value, value);
                draft
            };
            let earlier = (0..index)
                .filter(|&own| format.is_single(own) && format.variables[own].shape == Shape::Number);
            let range = self.range(
                name,
                numbers_of(&self.narrow.ranges[name]),
                ends,
                &pinned,
                &bases,
                &quantities(&format, earlier),
            );
            self.found.ranges[name] = range;
        }
        if let CellDraft::Numbers { range, wall } = self.narrow.cells.clone() {
            let pinned = |value: i64| FormatDraft {
                cells: CellDraft::Numbers {
                    range: bounds(value, value),
                    wall: wall.filter(|&wall| wall != value),
                },
                ..wide.clone()
            };
            let above_grid = (0..format.variables.len())
                .filter(|&own| format.is_single(own) && format.is_above_grids(own));
            let range = self.range(
                CELL_VALUES,
                numbers_of(&range),
                [i64::MIN, i64::MAX],
                &pinned,
                &bases,
                &quantities(&format, above_grid),
            );
            let wall = wall.filter(|&wall| range[0].parse().is_ok_and(|least: i64| least > wall));
            self.found.cells = CellDraft::Numbers { range, wall };
        }
        Ok(())
    }

    /// The range of `name`, which is `known` so far and within `ends`. `pinned` is the draft in which it has one
    /// value. Its most may be one of `quantities`, give or take a little.
    fn range(
        &mut self,
        name: &str,
        known: [i64; 2],
        ends: [i64; 2],
        pinned: &dyn Fn(i64) -> FormatDraft,
        bases: &[ProblemBoard],
        quantities: &[Quantity],
    ) -> Bounds {
        let passes =
            |value: i64, base: &ProblemBoard| self.maker.prober.accepts_fitted(&pinned(value), base, 1);
        let least = furthest(known[0], ends[0], |value| {
            self.maker.accepted(&pinned(value), bases[bases.len() - 1].size()).is_some()
        });
        // A value that one sample has may be too large for another's size.
        let most_on = |base: &ProblemBoard| {
            furthest(
                [known[1], known[0], least].into_iter().find(|&own| passes(own, base)).unwrap_or(known[0]),
                ends[1],
                |own| passes(own, base),
            )
        };
        let mosts = bases.iter().map(most_on).collect_vec();
        let explains = |&(quantity, offset): &(&Quantity, i64)| {
            bases.iter().zip(&mosts).all(|(base, &most)| (quantity.1)(base) + offset == most)
        };
        let formula = iproduct!([0, -1, 1, -2], quantities)
            .map(|(offset, own)| (own, offset))
            .find(explains)
            .filter(|_| !mosts.iter().all_equal());
        let most = mosts.iter().copied().fold(known[1], i64::max);
        let formula = formula.map(|((text, value), offset)| {
            let text = match offset {
                0 => text.clone(),
                _ => format!("{text} {} {}", if offset < 0 { '-' } else { '+' }, offset.abs()),
            };
            let capped = self.middling_base().filter(|base| !passes(value(base) + offset, base));
            capped.map_or(text.clone(), |base| {
                format!("min({text}, {})", furthest(most, value(&base) + offset, |own| passes(own, &base)))
            })
        });
        let mut bound = |side: usize, found: i64| {
            let has_no_limit =
                found == ends[side] && (side == 1 && ends[1] >= LONGEST_TRIED || found == i64::MIN);
            self.unchecked.extend(has_no_limit.then(|| (name.to_owned(), side == 1)));
            if has_no_limit { known[side] } else { found }.to_string()
        };
        [bound(0, least), formula.unwrap_or_else(|| bound(1, most))]
    }

    /// Finds how many boards an input may have, by repeating the smallest. If it may have fewer large ones, their
    /// number is returned.
    pub(crate) fn boards(&mut self) -> Option<i64> {
        let (Some(format), true) = (self.found.format(), self.narrow.boards != "one") else { return None };
        let smallest =
            self.maker.accepted(&self.narrow, format.smallest()).and_then(|board| fitted(&format, board, 0));
        let board = smallest.unwrap_or_else(|| self.maker.samples[0].clone());
        let (known, end) = (
            self.narrow.most_boards as i64,
            (LONGEST_TRIED / board.size().area() as i64).clamp(1000, MOST_BOARDS as i64),
        );
        let passes = |board: &ProblemBoard, count: i64| {
            self.maker.prober.accepts_text(&format.text(std::iter::repeat_n(board, count as usize)))
        };
        let most = furthest(known, end.max(known), |count| passes(&board, count));
        if most >= end {
            self.unchecked.push((MOST_BOARDS_KEY.to_owned(), true));
        } else {
            self.found.most_boards = most as usize;
        }
        let large = self.middling_base()?;
        let end = most.min(LONGEST_TRIED / large.size().area() as i64).max(1);
        Some(furthest(1, end, |count| passes(&large, count))).filter(|&count| count < end)
    }
}

/// A formula that a limit may be, and its value on a board.
type Quantity = (String, Box<dyn Fn(&ProblemBoard) -> i64>);

type Join = fn(i64, i64) -> i64;

/// The `earlier` numbers, and what statements often make of the two sides if those are among them.
fn quantities(format: &InputFormat, earlier: impl Iterator<Item = usize>) -> Vec<Quantity> {
    let earlier = earlier.filter(|&own| format.position_of(own).is_none()).collect_vec();
    let alone = earlier.iter().map(|&own| {
        (
            format.variables[own].name.clone(),
            Box::new(move |board: &ProblemBoard| board.fields[own].number(0)) as _,
        )
    });
    let [rows, columns] = format.sides();
    let joined: [(String, Join); 4] = [
        (format!("{rows} * {columns}"), |a, b| a * b),
        (format!("{rows} + {columns}"), |a, b| a + b),
        (format!("min({rows}, {columns})"), i64::min),
        (format!("max({rows}, {columns})"), i64::max),
    ];
    let are_known =
        format.sides().iter().flat_map(|side| side.tree.variables()).all(|side| earlier.contains(&side));
    let joined = joined.into_iter().filter(|_| are_known).map(|(text, join)| {
        (
            text,
            Box::new(move |board: &ProblemBoard| join(board.size().height as i64, board.size().width as i64))
                as _,
        )
    });
    alone.chain(joined).collect()
}
