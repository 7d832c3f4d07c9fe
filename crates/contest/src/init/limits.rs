//! Widens the limits that the samples show to those that a package's validator enforces.

use std::cell::Cell;

use anyhow::{Context as _, Result};
use gridrace_core::Size;
use gridrace_core::problem::{Choices, InputFormat, ProblemBoard, Shape};
use gridrace_gen::problem::fitted;
use itertools::{Itertools, chain, iproduct};

use crate::{
    BoardMaker, Bounds, CellDraft, FormatDraft, Observed, Prober, Sample, bounds, furthest, numbers_of,
    with_any_sides,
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
        let boards = Observed::new(draft, samples)?
            .inputs
            .concat()
            .into_iter()
            .sorted_by_key(|board| board.size().area());
        // The tiniest tests are special cases, and large ones are slow.
        let (small, large): (Vec<_>, Vec<_>) = boards.partition(|board| board.size().area() <= 100);
        let samples = small.into_iter().rev().chain(large).take(MOST_SAMPLE_BOARDS).collect();
        let maker = BoardMaker { prober, samples, last_way: Cell::new(0) };
        Ok(Self { narrow: draft.clone(), found: draft.clone(), unchecked: Vec::new(), maker })
    }

    /// How many of some sizes near a sample's have an accepted board. Few do if the format is a misreading.
    pub(crate) fn sizes_accepted(&self) -> usize {
        let Size { height, width } = self.maker.samples[0].size();
        let is_square = self.narrow.format().is_some_and(|format| format.is_square());
        let steps = [(2, 2), (-2, -2), (2, 0), (0, 2), (-2, 0), (0, -2)]
            .map(|(down, across)| (down, if is_square { down + across } else { across }));
        let sizes = steps.map(|(down, across)| {
            Size::new(
                height.saturating_add_signed(if is_square { across } else { down }).max(1),
                width.saturating_add_signed(across).max(1),
            )
        });
        sizes.into_iter().filter(|&size| self.maker.accepted(&self.narrow, size).is_some()).count()
    }

    /// Finds the ranges of the sides, any rule on their parity, and any bound on the area.
    pub(crate) fn sides(&mut self, known_area: usize) -> Result<()> {
        let (format, base) =
            (self.narrow.format().context("the draft states no format")?, self.maker.samples[0].size());
        let names = format.sides().each_ref().map(|side| side.tree.as_variable().map(|_| side.text.clone()));
        let sized = |axis: usize, side: i64, other: usize| match axis {
            _ if format.is_square() => Size::square(side as usize),
            0 => Size::new(side as usize, other),
            _ => Size::new(other, side as usize),
        };
        let (starts, mut steps, mut ranges) =
            ([base.height, base.width], [1; 2], [[base.height as i64; 2], [base.width as i64; 2]]);
        let passes = |size: Size| self.maker.accepted(&self.narrow, size).is_some();
        self.found.conditions.clear();
        self.unchecked.retain(|own| !names.contains(&Some(own.0.clone())));
        let axes =
            (0..2).filter(|&axis| names[axis].is_some() && !(axis == 1 && format.is_square())).collect_vec();
        // A side is made to have the parity of the sample's, if only that is accepted.
        let stepped = |side: i64, axis: usize, step: i64| side - (side - starts[axis] as i64) % step;
        for &axis in &axes {
            let (start, other) = (starts[axis] as i64, starts[1 - axis]);
            let near = |distance: i64| {
                [start + distance, start - distance]
                    .into_iter()
                    .any(|side| side > 0 && passes(sized(axis, side, other)))
            };
            steps[axis] = if !near(1) && near(2) { 2 } else { 1 };
            ranges[axis] = numbers_of(&self.narrow.ranges[names[axis].as_ref().expect("it has a name")]);
            ranges[axis][0] = stepped(
                furthest(ranges[axis][0], 1, |side| {
                    passes(sized(axis, stepped(side, axis, steps[axis]), other))
                }),
                axis,
                steps[axis],
            );
        }
        for &axis in &axes {
            // Under a bound on the area, the longest boards are the thinnest.
            let thinnest = |side: i64| {
                [ranges[1 - axis][0] as usize, starts[1 - axis]]
                    .into_iter()
                    .dedup()
                    .any(|other| passes(sized(axis, side, other)))
            };
            let end =
                if format.is_square() { InputFormat::MOST_VALUES.isqrt() } else { InputFormat::LONGEST_SIDE }
                    as i64;
            ranges[axis][1] =
                furthest(ranges[axis][1], end, |side| thinnest(stepped(side, axis, steps[axis])));
            let name = names[axis].clone().expect("it has a name");
            if ranges[axis][1] == end && end != InputFormat::LONGEST_SIDE as i64
                || ranges[axis][1] == end && passes(sized(axis, end, 16))
            {
                ranges[axis][1] = numbers_of(&self.narrow.ranges[&name])[1];
                self.unchecked.push((name.clone(), true));
            }
            // A validator that lets no other size through more likely has a rule that these boards break.
            if ranges[axis][0] == ranges[axis][1] {
                self.unchecked.extend([false, true].map(|is_most| (name.clone(), is_most)));
            }
            self.found
                .conditions
                .extend((steps[axis] == 2).then(|| format!("{name} % 2 == {}", starts[axis] % 2)));
            self.found.ranges[&name] = bounds(ranges[axis][0], ranges[axis][1]);
        }
        let at = |height: i64, width: i64| {
            Size::new(stepped(height, 0, steps[0]) as usize, stepped(width, 1, steps[1]) as usize)
        };
        let ([least_height, most_height], [_, most_width]) = ranges.into();
        if axes.len() == 2 && !passes(at(most_height, most_width)) {
            // The widest board of each of a few heights gives an area that is allowed. The largest of those is the bound.
            let heights = [least_height, 10, 100, 1000, most_height]
                .into_iter()
                .filter(|own| (least_height..=most_height).contains(own));
            let widest = |height| {
                at(height, furthest(ranges[1][0], most_width, |width| passes(at(height, width)))).area()
            };
            let area = heights.unique().map(widest).fold(known_area, usize::max);
            self.found.conditions.push(format!("H * W <= {area}"));
        }
        let parities = self.found.conditions.iter().filter(|own| own.contains('%')).cloned().collect();
        self.narrow.conditions = parities;
        Ok(())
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

    /// The range of `name`, which is `known` so far and within `ends`. `pinned` is the draft in which it has one value. Its
    /// most may be one of `quantities`, give or take a little.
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

    /// Finds how many boards an input may have, by repeating the smallest.
    pub(crate) fn boards(&mut self) {
        let (Some(format), true) = (self.found.format(), self.narrow.boards != "one") else { return };
        let smallest =
            self.maker.accepted(&self.narrow, format.smallest()).and_then(|board| fitted(&format, board, 0));
        let board = smallest.unwrap_or_else(|| self.maker.samples[0].clone());
        let (known, end) = (
            self.narrow.most_boards as i64,
            (LONGEST_TRIED / board.size().area() as i64).clamp(1000, crate::MOST_BOARDS as i64),
        );
        let passes = |count: i64| {
            self.maker.prober.accepts_text(&format.text(std::iter::repeat_n(&board, count as usize)))
        };
        match furthest(known, end.max(known), passes) {
            most if most >= end => self.unchecked.push((MOST_BOARDS_KEY.to_owned(), true)),
            most => self.found.most_boards = most as usize,
        }
    }
}

/// A formula that a limit may be, and its value on a board.
type Quantity = (String, Box<dyn Fn(&ProblemBoard) -> i64>);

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
    let joined: [(String, fn(i64, i64) -> i64); 4] = [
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
