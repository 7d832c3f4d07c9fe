//! An endless seeded stream of inputs that are likely to break programs.
//!
//! A random board is usually unsolvable for a trivial reason, or solved by a straight run. So most are drawn
//! again until they are solvable, and many are then edited towards a larger answer, which makes the best path
//! depend on every rule. Some of those take one more edit that makes them barely unsolvable.

use anyhow::{Result, ensure};
use gridrace_core::text::ContestLimits;
use gridrace_core::{Answer, Size};
use gridrace_gen::{Family, Kind, Random, Request};
use itertools::Itertools;

use crate::experiments::oracle::Oracle;
use crate::model::{Board, MOST_DATASETS, boards_per_input};

const LONGEST_SMALL_SIDE: usize = 12;
const LONGEST_MEDIUM_SIDE: usize = 48;
/// How often a board is drawn again before one that is unsolvable will do.
const REDRAWS: usize = 12;
/// The cells that the engine may search while one board is made harder.
const HARDENING_CELLS: usize = 20_000;
const MOST_EDITS: usize = 150;

/// The boards of one input.
#[derive(Clone)]
pub(crate) struct InputBoards {
    pub(crate) boards: Vec<Board>,
    /// The family or file of each board, before any shrinking.
    pub(crate) sources: Vec<String>,
}

impl InputBoards {
    pub(crate) fn from_source(source: &str, boards: Vec<Board>) -> Self {
        Self { sources: vec![source.to_owned(); boards.len()], boards }
    }

    fn of(boards: Vec<NamedBoard>) -> Self {
        let (sources, boards) = boards.into_iter().map(|(family, board)| (family.to_owned(), board)).unzip();
        Self { boards, sources }
    }
}

/// A family's name, and a board of that family.
type NamedBoard = (&'static str, Board);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    Small,
    Medium,
    /// Each family at the largest size, edge cases first; then near it, and thin.
    Large,
}

#[derive(Clone)]
pub(crate) struct InputSource<'a> {
    pub(crate) oracle: &'a Oracle,
    pub(crate) contest: ContestLimits,
    pub(crate) seed: u64,
    largest: Size,
    /// The families that can fill `largest`, in the order of the large inputs.
    pub(crate) families: Vec<&'a Family<Board>>,
}

impl<'a> InputSource<'a> {
    pub(crate) fn new(oracle: &'a Oracle, contest: ContestLimits, seed: u64, largest: Size) -> Result<Self> {
        let (name, least, most) = (oracle.puzzle.name, contest.smallest(), contest.largest());
        ensure!(contest.allows(largest), "the size {largest} is outside the contest's {least} to {most}");
        let mut families: Vec<_> =
            oracle.puzzle.extras.families.iter().filter(|family| family.fits(largest).is_ok()).collect();
        ensure!(!families.is_empty(), "no family of `{name}` can fill {largest}");
        let order = [Kind::Edge, Kind::Trap, Kind::Rule];
        families.sort_by_key(|family| {
            order.iter().position(|&kind| kind == family.kind()).unwrap_or(order.len())
        });
        Ok(Self { oracle, contest, seed, largest, families })
    }

    /// The same inputs with no side above `side`, if any board is that small.
    pub(super) fn with_longest_side(&self, side: usize) -> Self {
        Self::new(self.oracle, self.contest, self.seed, self.capped(side)).unwrap_or_else(|_| self.clone())
    }

    fn capped(&self, side: usize) -> Size {
        Size::new(self.largest.height.min(side), self.largest.width.min(side))
    }

    /// Input number `index` of `scale`.
    pub(crate) fn draw(&self, scale: Scale, index: u64) -> InputBoards {
        let random = &mut Random::for_item(self.seed, ["small", "medium", "large"][scale as usize], index);
        let turn = index as usize;
        match scale {
            // The first inputs are the smallest, so a plain fault is met on a board that is easy to read.
            Scale::Small => self.several(MOST_DATASETS, random, |random| self.small(5 + turn / 16, random)),
            Scale::Medium => self.several(MOST_DATASETS / 3, random, |random| self.medium(random)),
            Scale::Large if turn < self.families.len() => {
                self.large_input(self.families[turn], self.largest, random)
            }
            Scale::Large if turn % 32 == 31 => self.fullest_input(random),
            Scale::Large => {
                let size = if random.chance(0.4) { self.largest } else { self.extreme_size(random) };
                self.large_input(self.families[turn % self.families.len()], size, random)
            }
        }
    }

    /// One board alone, of about `size`.
    pub(crate) fn single(&self, size: Size, index: u64) -> InputBoards {
        InputBoards::of(vec![self.any(size, &mut Random::for_item(self.seed, "single", index))])
    }

    /// As many boards as an input may have. Every other one has the largest size.
    pub(crate) fn fullest_input(&self, random: &mut Random) -> InputBoards {
        let count = boards_per_input(self.contest);
        let board =
            |turn| self.any(if turn % 2 == 0 { self.largest } else { self.extreme_size(random) }, random);
        InputBoards::of((0..count).map(board).collect())
    }

    /// An input of up to `most` boards, a few of them repeated, or of one if the contest has no datasets.
    fn several(
        &self,
        most: usize,
        random: &mut Random,
        board: impl Fn(&mut Random) -> NamedBoard,
    ) -> InputBoards {
        let count = match self.contest.has_datasets() {
            false => 1,
            true if random.chance(0.1) => random.within(1..=3),
            true => most,
        };
        let mut boards: Vec<NamedBoard> = Vec::new();
        while boards.len() < count {
            let again = random.pick(&boards).filter(|_| random.chance(0.04)).cloned();
            boards.push(again.unwrap_or_else(|| board(random)));
        }
        InputBoards::of(boards)
    }

    /// A board of `family`. Where there are datasets, smaller boards follow and then it comes again, which
    /// exposes a program that does not reset its state between boards.
    fn large_input(&self, family: &Family<Board>, size: Size, random: &mut Random) -> InputBoards {
        // The costliest of a few boards, as a wrong program often prints "unsolvable" by accident.
        let mut cells = 0;
        let candidates = (0..REDRAWS).filter_map(|_| self.generate(family, size, random));
        let candidates = candidates.take_while(|(_, board)| {
            cells += self.oracle.puzzle.size(board).area();
            cells <= 3 * size.area()
        });
        let costliest = candidates.max_by_key(|(_, board)| self.oracle.guess(board).cost());
        let mut boards = vec![costliest.unwrap_or_else(|| self.any(size, random))];
        if self.contest.has_datasets() {
            boards.extend((0..4).map(|_| self.small(LONGEST_SMALL_SIDE, random)));
            boards.push(self.medium(random));
            boards.push(boards[0].clone());
        }
        InputBoards::of(boards)
    }

    fn small(&self, side: usize, random: &mut Random) -> NamedBoard {
        let most = self.capped(side.min(LONGEST_SMALL_SIDE));
        let least = if random.chance(0.15) { 1 } else { 4 };
        self.adversarial(self.size_between(least, most, random), random)
    }

    fn medium(&self, random: &mut Random) -> NamedBoard {
        let half = self.largest.height.max(self.largest.width) / 2;
        let most = self.capped(random.within(LONGEST_SMALL_SIDE..=LONGEST_MEDIUM_SIDE.min(half + 6)));
        self.adversarial(self.size_between(5, most, random), random)
    }

    /// Any size, or more often one with a side at the limit or just short of it.
    fn extreme_size(&self, random: &mut Random) -> Size {
        let (least, most) = (self.contest.smallest(), self.largest);
        let mut side = |least: usize, most: usize| match random.below(5) {
            0 | 1 => most,
            2 => random.within(most.saturating_sub(2).max(least)..=most),
            3 => random.within(least..=most.min(least + LONGEST_SMALL_SIDE)),
            _ => random.within(least..=most),
        };
        Size::new(side(least.height, most.height), side(least.width, most.width))
    }

    fn size_between(&self, least: usize, most: Size, random: &mut Random) -> Size {
        let allowed = self.contest.smallest();
        let mut side = |allowed: usize, most: usize| random.within(least.min(most).max(allowed)..=most);
        Size::new(side(allowed.height, most.height), side(allowed.width, most.width))
    }

    fn adversarial(&self, size: Size, random: &mut Random) -> NamedBoard {
        let mut drawn = self.any(size, random);
        if random.chance(0.1) {
            return drawn;
        }
        for _ in 0..REDRAWS {
            match self.oracle.guess(&drawn.1) {
                Answer::Unsolvable => drawn = self.any(size, random),
                answer if random.chance(0.6) => return (drawn.0, self.harden(drawn.1, answer, random)),
                _ => break,
            }
        }
        drawn
    }

    /// Edits `board` at random, keeping what does not lower its `answer`.
    fn harden(&self, mut board: Board, mut answer: Answer, random: &mut Random) -> Board {
        let Some(editor) = &self.oracle.puzzle.extras.editor else { return board };
        let mut barely_unsolvable = None;
        let most_edits = MOST_EDITS.min(HARDENING_CELLS / self.oracle.puzzle.size(&board).area());
        for _ in 0..random.within(1..=most_edits) {
            let Some(edited) = editor.mutate(&board, random) else { continue };
            match self.oracle.guess(&edited) {
                Answer::Unsolvable => barely_unsolvable = Some(edited),
                costlier if costlier >= answer => (board, answer) = (edited, costlier),
                _ => {}
            }
        }
        barely_unsolvable.filter(|_| random.chance(0.15)).unwrap_or(board)
    }

    /// A board of any family. Half are random walls, which have no regular pattern that could hide a fault.
    fn any(&self, mut size: Size, random: &mut Random) -> NamedBoard {
        for _ in 0..1000 {
            let wants_noise = random.chance(0.5);
            let mut fitting = self.families.iter().filter(|family| family.fits(size).is_ok()).collect_vec();
            if wants_noise && fitting.iter().any(|family| family.takes_density()) {
                fitting.retain(|family| family.takes_density());
            }
            let family = random.pick(&fitting);
            if let Some(drawn) = family.and_then(|family| self.generate(family, size, random)) {
                return drawn;
            }
            let (down, across) = if random.chance(0.5) { (1, 0) } else { (0, 1) };
            let Size { height, width } = self.largest;
            size = Size::new((size.height + down).min(height), (size.width + across).min(width));
        }
        let family = self.families[self.families.len() - 1];
        (family.name(), family.generate(&Request::new(self.largest), self.seed, 0).expect("it fits"))
    }

    fn generate(&self, family: &Family<Board>, size: Size, random: &mut Random) -> Option<NamedBoard> {
        let mut request = Request::new(size);
        request.density = random.chance(0.6).then(|| random.within(0..=24) as f64 / 100.0);
        let board = family.generate(&request, self.seed, random.word()).ok()?;
        self.contest.allows(self.oracle.puzzle.size(&board)).then(|| (family.name(), board))
    }
}
