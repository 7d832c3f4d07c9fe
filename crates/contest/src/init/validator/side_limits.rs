//! Asks a package's validator which sizes a board may have.

use anyhow::{Context as _, Result};
use gridrace_core::Size;
use gridrace_core::problem::InputFormat;
use itertools::Itertools;

use crate::{LimitSearch, bounds, furthest, numbers_of};

/// The rows and the columns that are added to a sample to test a reading of it. They keep the parity of each side.
pub(crate) const SIZE_STEPS: [(isize, isize); 6] = [(2, 2), (-2, -2), (2, 0), (0, 2), (-2, 0), (0, -2)];

impl LimitSearch<'_> {
    /// How many of some sizes near a sample's have an accepted board. Few do if the format is a misreading.
    pub(crate) fn sizes_accepted(&self) -> usize {
        let Size { height, width } = self.maker.samples[0].size();
        let is_square = self.narrow.format().is_some_and(|format| format.is_square());
        let sizes = SIZE_STEPS.map(|(down, across)| {
            let [down, across] = if is_square { [down + across; 2] } else { [down, across] };
            Size::new(height.saturating_add_signed(down).max(1), width.saturating_add_signed(across).max(1))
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
        self.found.conditions.retain(|own| !own.contains('%') && !own.starts_with("H * W"));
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
            // A side of a million is a real limit if the area is bounded too.
            if ranges[axis][1] == end && (format.is_square() || passes(sized(axis, end, 16))) {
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
            // The bound may be a round number a little above that, which only other heights reach.
            let is_reached = |&area: &usize| {
                let heights = (least_height as usize..=most_height as usize)
                    .filter(|&height| area.is_multiple_of(height));
                heights
                    .map(|height| Size::new(height, area / height))
                    .find(|size| size.width as i64 <= most_width)
                    .is_some_and(passes)
            };
            let rounder = (1..=area.ilog10())
                .rev()
                .map(|digits| area.next_multiple_of(10_usize.pow(digits)))
                .dedup()
                .find(is_reached);
            self.found.conditions.push(format!("H * W <= {}", rounder.unwrap_or(area)));
        }
        self.narrow.conditions =
            self.found.conditions.iter().filter(|own| !own.starts_with("H * W")).cloned().collect();
        Ok(())
    }
}
