//! The largest boards that a problem's conditions and its validator let through.
//!
//! Drawing a board of millions of cells takes seconds, and a validator that bounds the area rejects it anyway. So
//! sides are doubled from below, and then bisected.

use std::iter::successors;

use anyhow::{Result, ensure};
use gridrace_core::Size;
use gridrace_core::text::ContestLimits;
use gridrace_gen::Request;
use gridrace_system::Context;
use itertools::{Itertools, chain};
use rayon::prelude::*;

use crate::{AnyFamily, BoardFormat, Contest, GENERATOR, draw_board};

/// The cells that may be drawn to try one size.
const CELLS_PER_SIZE: usize = 2_000_000;
/// Up to this area, the largest size is tried before any other.
const CHEAP_AREA: usize = 300_000;
/// Up to this area, a board may fit a rare shape by luck.
const LUCKY_AREA: usize = 144;

pub fn ensure_allowed(contest: ContestLimits, size: Size) -> Result<()> {
    let (least, most) = (contest.smallest(), contest.largest());
    ensure!(contest.allows(size), "the size {size} is outside the contest's {least} to {most}");
    Ok(())
}

/// `size`, with each side brought within those of `least` and `most`.
pub fn clamped(size: Size, least: Size, most: Size) -> Size {
    Size::new(size.height.clamp(least.height, most.height), size.width.clamp(least.width, most.width))
}

/// The least size that both fit in.
pub fn covering(one: Size, other: Size) -> Size {
    Size::new(one.height.max(other.height), one.width.max(other.width))
}

#[derive(Clone)]
pub struct ValidSizes {
    /// No board may be larger.
    pub most: Size,
    /// The largest that is about square.
    pub largest: Size,
    /// Where that is less than the most: the flattest and the thinnest of about its area.
    pub elongated: Vec<Size>,
    /// Whether larger boards are rejected for their size. If not, the validator wants a shape that the families
    /// seldom have, and larger boards may well be valid.
    pub is_bound_clear: bool,
    /// The size that tests should reach.
    pub wanted: Size,
}

impl ValidSizes {
    /// Without asking a validator.
    pub fn up_to(most: Size) -> Self {
        Self { most, largest: most, elongated: Vec::new(), is_bound_clear: true, wanted: most }
    }

    /// Those of `format` up to `most`. Nothing here looks at a clock, so a `seed` always gives the same ones.
    pub fn find(cx: &Context, format: &BoardFormat, most: Size, seed: u64) -> Result<Self> {
        let Some(mut search) = Search::new(cx, format, seed) else { return Ok(Self::up_to(most)) };
        let least = search.contest.limits.smallest();
        let mut by_format = Search { asks_validator: false, ..search.clone() };
        let allowed = by_format
            .furthest(least, most)?
            .map_or(Ok(Self::up_to(most)), |size| by_format.around(size, most))?;
        if !search.asks_validator {
            return Ok(allowed);
        }
        let unclear = Self { is_bound_clear: false, ..allowed.clone() };
        let Some(largest) = search.furthest(least, most)? else { return Ok(unclear) };
        if largest == allowed.largest {
            return Ok(allowed);
        }
        if !search.passes_often(largest)? {
            return Ok(if format.has_generator() { unclear } else { Self { largest, ..unclear } });
        }
        search.around(largest, most)
    }

    /// The size for a command that is given none: the usual one, or else the largest that is valid.
    pub fn usual(cx: &Context, format: &BoardFormat, seed: u64) -> Result<Size> {
        let Some(mut search) = Search::new(cx, format, seed) else { return Ok(format.usual_size) };
        let (least, most) = (search.contest.limits.smallest(), format.usual_size);
        let valid = search.furthest(least, most)?;
        search.asks_validator = false;
        Ok(valid.or(search.furthest(least, most)?).unwrap_or(most))
    }

    /// The largest size, and the flattest and the thinnest.
    pub fn shapes(&self) -> Vec<Size> {
        chain([self.largest], self.elongated.iter().copied()).collect()
    }

    /// Whether a board of the size `reached` may stand for one of the size `wanted`.
    pub fn is_about(reached: Size, wanted: Size) -> bool {
        5 * reached.area() >= 4 * wanted.area()
    }
}

#[derive(Clone)]
struct Search<'a> {
    cx: &'a Context,
    format: &'a BoardFormat,
    contest: &'a Contest,
    /// The last one to pass comes first.
    families: Vec<&'a AnyFamily>,
    seed: u64,
    /// Whether a size has passed only once it was made one less.
    minds_parity: bool,
    /// If not, a size passes if the format allows it.
    asks_validator: bool,
}

impl<'a> Search<'a> {
    /// Only a problem's sizes can be other than all within its limits.
    fn new(cx: &'a Context, format: &'a BoardFormat, seed: u64) -> Option<Self> {
        let contest = format.contest.as_ref().filter(|contest| contest.bound_file.is_some())?;
        let families = format.families.iter().filter(|family| family.name() != GENERATOR);
        // It is the quickest to draw, and breaks the fewest rules.
        let families = families.sorted_by_key(|family| family.name() != "open").collect();
        let asks_validator = format.rules().is_some_and(|rules| rules.has_validator());
        Some(Self { cx, format, contest, families, seed, minds_parity: false, asks_validator })
    }

    /// All the sizes up to `most`, given the `largest` that is about square.
    fn around(&self, largest: Size, most: Size) -> Result<ValidSizes> {
        let least = self.contest.limits.smallest();
        let lines = [Size::new(least.height, most.width), Size::new(most.height, least.width)];
        let lines = lines.into_par_iter().filter(|_| !self.contest.is_square && largest != most);
        let elongated = lines.map(|line| self.clone().elongated(line, largest));
        let elongated = elongated.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        Ok(ValidSizes { most, largest, elongated, is_bound_clear: true, wanted: largest })
    }

    /// The valid size that is longest in the direction of `line` and then widest, if that is longer than `largest`.
    fn elongated(&mut self, line: Size, largest: Size) -> Result<Option<Size>> {
        let longest = self.furthest(self.contest.limits.smallest(), line)?;
        let Some(longest) = longest.filter(|size| !size.fits_in(largest)) else { return Ok(None) };
        Ok(self.furthest(longest, covering(longest, largest))?.or(Some(longest)))
    }

    /// The largest valid size on the way from `least` to `most`, along which the sides that may grow stay equal.
    fn furthest(&mut self, least: Size, most: Size) -> Result<Option<Size>> {
        let at = |side: usize| clamped(Size::square(side), least, most);
        let (last, every_family) = (most.height.max(most.width), self.families.len());
        if (most.area() <= CHEAP_AREA || !self.asks_validator)
            && let Some(size) = self.valid_near(most, 2 * every_family, true)?
        {
            return Ok(Some(size));
        }
        let sides = successors(Some(last.min(4)), |&side| (side < last).then(|| last.min(2 * side)));
        let (mut best, mut valid, mut invalid) = (None, 0, None);
        for side in sides.dedup_by(|&one, &other| at(one) == at(other)) {
            match self.valid_near(at(side), every_family, true)? {
                Some(size) => (best, valid, invalid) = (Some(size), side, None),
                None if best.is_none() => {}
                // One size may fail by chance, so the next is tried too, if that is cheap.
                None if invalid.replace(side).is_none() && at(side).area() <= CHEAP_AREA => {}
                None => break,
            }
        }
        while let Some(side) = invalid.map(|side| valid.midpoint(side))
            && side > valid
        {
            match self.valid_near(at(side), 2, self.minds_parity || !self.asks_validator)? {
                Some(size) => (best, valid) = (Some(size), side),
                None => invalid = Some(side),
            }
        }
        Ok(best)
    }

    /// `size` if one of `tries` boards passes. A validator may want odd sides, so it may try sides of `one_less` too.
    fn valid_near(&mut self, size: Size, tries: usize, one_less: bool) -> Result<Option<Size>> {
        let (asked, tries) = (size, tries.min(CELLS_PER_SIZE / size.area()).max(1));
        let less = |(down, across)| Size::new(size.height - down, size.width - across);
        let nearby = [(1, 1), (0, 1), (1, 0)].into_iter().map(less).filter(|own| one_less && own.area() > 0);
        for (turn, size) in chain((0..tries).map(|turn| (turn, size)), nearby.map(|size| (0, size))) {
            let index = turn % self.families.len();
            if self.passes(self.families[index], size, (turn / self.families.len()) as u64)? {
                self.families[..=index].rotate_right(1);
                self.minds_parity |= size != asked;
                return Ok(Some(size));
            }
        }
        Ok(None)
    }

    /// Whether so many boards of `size` pass that it must be their size for which larger ones fail.
    fn passes_often(&self, size: Size) -> Result<bool> {
        let count = |boards: Vec<(&AnyFamily, u64)>| {
            let mut verdicts = boards.into_iter().map(|(family, index)| self.passes(family, size, index));
            verdicts.fold_ok(0, |count, passes| count + usize::from(passes))
        };
        Ok(if size.area() > LUCKY_AREA {
            count((1..=4).map(|index| (self.families[0], index)).collect())? >= 3
        } else {
            2 * count(self.families.iter().map(|&family| (family, 1)).collect())? >= self.families.len()
        })
    }

    fn passes(&self, family: &AnyFamily, size: Size, index: u64) -> Result<bool> {
        let is_allowed = self.format.syntax.check_size(size).is_ok();
        if !is_allowed || !self.asks_validator {
            return Ok(is_allowed);
        }
        let board = draw_board(self.cx, family, Request::new(size), self.seed, index)?;
        let board = board.filter(|board| self.format.size(board) == size);
        board.map_or(Ok(false), |board| self.format.accepts(self.cx, &[board]))
    }
}
