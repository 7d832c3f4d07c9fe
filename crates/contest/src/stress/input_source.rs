//! An endless seeded stream of inputs that are likely to break programs.

use std::sync::Arc;

use anyhow::{Result, ensure};
use derive_more::Display;
use gridrace_core::Size;
use gridrace_core::text::ContestLimits;
use gridrace_gen::{Kind, Random, Request};
use gridrace_harness::{
    ALL, AnyFamily, Case, GENERATOR, MIXED, MOST_DATASETS, Task, ValidSizes, clamped, covering, draw_board,
    ensure_allowed,
};
use gridrace_system::Context;
use itertools::Itertools;
use parking_lot::Mutex;

use crate::Ancestors;

const LONGEST_SMALL_SIDE: usize = 12;
const LONGEST_MEDIUM_SIDE: usize = 48;
/// The most queries, or values in a list, on a small board and on a medium one.
const SHORT_LISTS: [usize; 2] = [12, 200];
/// How often a board is drawn again before one that is unsolvable will do.
pub(super) const REDRAWS: usize = 12;
/// Drawing more boards to choose among would take seconds.
const MOST_CANDIDATE_CELLS: usize = 2_000_000;
/// The share of a problem's boards that its generator makes, if it has one.
const GENERATOR_SHARE: f64 = 0.3;

#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Hash)]
#[display(rename_all = "lowercase")]
pub enum Scale {
    Small,
    Medium,
    /// Each family at the largest size, edge cases first; then near it, and thin.
    Large,
    /// A small board, evolved for the largest answer. It breaks a program whose infinity is too small.
    Record,
    /// In turn: the smallest board, the flattest, the thinnest, and the fullest input.
    Extreme,
}

type DrawCase<'a> = dyn Fn(&mut Random) -> Result<Case> + 'a;

#[derive(Clone)]
pub struct InputSource<'a> {
    pub cx: &'a Context,
    pub task: &'a Task,
    pub contest: ContestLimits,
    pub seed: u64,
    pub sizes: ValidSizes,
    /// The families that can fill the largest size, in the order of the large inputs.
    pub families: Vec<&'a AnyFamily>,
    /// Whether the user chose the families, whose boards are then not edited.
    pub is_restricted: bool,
    /// See [`Request::longest_list`].
    pub longest_list: Option<usize>,
    pub ancestors: Arc<Mutex<Ancestors>>,
}

impl<'a> InputSource<'a> {
    pub fn new(cx: &'a Context, task: &'a Task, seed: u64, sizes: ValidSizes) -> Result<Self> {
        let (name, largest) = (task.format.name, sizes.largest);
        let contest = task.format.require_contest("an input")?.limits;
        ensure_allowed(contest, largest)?;
        let mut families: Vec<_> =
            task.format.families.iter().filter(|family| family.fits(largest).is_ok()).collect();
        ensure!(!families.is_empty(), "no family of `{name}` can fill {largest}");
        let order = [Kind::Edge, Kind::Trap, Kind::Rule];
        families.sort_by_key(|own| order.iter().position(|&kind| kind == own.kind()).unwrap_or(order.len()));
        Ok(Self {
            cx,
            task,
            contest,
            seed,
            sizes,
            families,
            is_restricted: false,
            longest_list: None,
            ancestors: Arc::default(),
        })
    }

    /// With boards as large as are valid, up to `most` or else the contest's limit.
    pub fn up_to(cx: &'a Context, task: &'a Task, seed: u64, most: Option<Size>) -> Result<Self> {
        let contest = task.format.require_contest("an input")?.limits;
        let most = most.unwrap_or(contest.largest());
        ensure_allowed(contest, most)?;
        Self::new(cx, task, seed, ValidSizes::find(cx, &task.format, most, seed)?)
    }

    /// Only the families that have these `names`, if any are given.
    pub fn only(mut self, names: &[String]) -> Result<Self> {
        let format = &self.task.format;
        for name in names {
            match format.families.iter().find(|family| family.name() == name) {
                Some(family) => family.fits(self.sizes.largest)?,
                None if format.family_names().any(|mixture| mixture == name) => {}
                None => return Err(format.unknown_family(name)),
            }
        }
        self.is_restricted = !names.is_empty();
        let has = |wanted: &str| names.is_empty() || names.iter().any(|name| name == wanted);
        self.families.retain(|family| has(family.name()) || has(ALL) || has(MIXED) && !family.is_opt_in());
        Ok(self)
    }

    /// The same inputs with no side above `side`, if any board is that small.
    pub fn with_longest_side(&self, side: usize) -> Self {
        let mut smaller = Self { sizes: ValidSizes::up_to(self.capped(side)), ..self.clone() };
        smaller.families.retain(|family| family.fits(smaller.sizes.largest).is_ok());
        let has_boards = self.contest.allows(smaller.sizes.largest) && !smaller.families.is_empty();
        if has_boards { smaller } else { self.clone() }
    }

    fn capped(&self, side: usize) -> Size {
        Size::new(self.sizes.largest.height.min(side), self.sizes.largest.width.min(side))
    }

    /// The size that boards of `scale` grow towards.
    pub(crate) fn largest_of(&self, scale: Scale) -> Size {
        let side = match scale {
            Scale::Small | Scale::Record => LONGEST_SMALL_SIDE,
            Scale::Medium => LONGEST_MEDIUM_SIDE,
            Scale::Large | Scale::Extreme => usize::MAX,
        };
        clamped(Size::square(side), Size::default(), self.sizes.wanted)
    }

    fn with_lists_up_to(&self, length: usize) -> Self {
        Self { longest_list: Some(length), ..self.clone() }
    }

    /// Input number `index` of `scale`, which a problem's validator may reject.
    pub fn draw(&self, scale: Scale, index: u64) -> Result<Vec<Case>> {
        let random = &mut Random::for_item(self.seed, &scale.to_string(), index);
        let turn = index as usize;
        match scale {
            Scale::Small if turn % 32 == 7 && self.task.format.boards_per_input() > MOST_DATASETS => {
                self.most_boards(random)
            }
            // The first inputs are the smallest, so a plain fault is met on a board that is easy to read.
            Scale::Small => self.several(MOST_DATASETS, random, &|random| self.small(5 + turn / 16, random)),
            Scale::Medium => self.several(MOST_DATASETS / 3, random, &|random| self.medium(random)),
            Scale::Record => Ok(vec![self.with_lists_up_to(SHORT_LISTS[0]).record(turn, random)?]),
            Scale::Extreme => self.extreme(turn, random),
            Scale::Large if turn < self.families.len() => {
                self.large_input(self.families[turn], self.sizes.largest, random)
            }
            Scale::Large if turn % 32 == 31 => self.fullest_input(random),
            Scale::Large => {
                let elongated = &self.sizes.elongated;
                let size = match elongated.get(turn % 4) {
                    Some(&size) => size,
                    None if random.chance(0.4) => self.sizes.largest,
                    None => self.other_shape(random).unwrap_or_else(|| self.extreme_size(random)),
                };
                self.large_input(self.families[turn % self.families.len()], size, random)
            }
        }
    }

    fn extreme(&self, turn: usize, random: &mut Random) -> Result<Vec<Case>> {
        let least = self.contest.smallest();
        let most = self.sizes.elongated.iter().copied().fold(self.sizes.largest, covering);
        let sizes = [least, Size::new(least.height, most.width), Size::new(most.height, least.width)];
        match sizes.get(turn % 4) {
            Some(&size) => Ok(vec![self.any(size, random)?]),
            None => self.fullest_input(random),
        }
    }

    /// As many boards as an input may have. Every other one has the largest size.
    fn fullest_input(&self, random: &mut Random) -> Result<Vec<Case>> {
        let format = &self.task.format;
        // Under a bound on a total, large boards would leave room for only a few.
        if format.rules().is_some_and(|rules| rules.bounds_a_total()) && random.chance(0.7) {
            return self.most_boards(random);
        }
        let count = format.boards_to_fill(self.sizes.largest);
        let board = |turn| {
            self.any(if turn % 2 == 0 { self.sizes.largest } else { self.extreme_size(random) }, random)
        };
        (0..count).map(board).try_collect()
    }

    /// As many tiny boards as an input may have. It breaks a program that clears all its memory for each.
    fn most_boards(&self, random: &mut Random) -> Result<Vec<Case>> {
        let (format, longest) = (&self.task.format, 1 << random.below(3));
        let tiny = |_| {
            self.with_lists_up_to(longest).any(
                self.size_between(1, covering(self.capped(longest), self.contest.smallest()), random),
                random,
            )
        };
        let boards: Vec<_> = (0..MOST_DATASETS).map(tiny).try_collect()?;
        let boards =
            Some(self.valid_part(boards.clone())?).filter(|valid| !valid.is_empty()).unwrap_or(boards);
        Ok(boards.iter().cycle().take(format.boards_to_fill(format.largest(&boards))).cloned().collect())
    }

    /// An input of up to `most` boards, a few of them repeated, or of one if the contest has no datasets.
    fn several(&self, most: usize, random: &mut Random, board: &DrawCase<'_>) -> Result<Vec<Case>> {
        let count =
            if self.contest.has_datasets() && random.chance(0.1) { random.within(1..=3) } else { most };
        let count = count.min(self.task.format.boards_per_input());
        let mut boards: Vec<Case> = Vec::new();
        while boards.len() < count {
            let again = random.pick(&boards).filter(|_| random.chance(0.04)).cloned();
            boards.push(again.map_or_else(|| board(random), Ok)?);
        }
        Ok(boards)
    }

    /// A board of `family`. Where there are datasets, smaller boards follow and then it comes again, which
    /// exposes a program that does not reset its state between boards.
    fn large_input(&self, family: &AnyFamily, size: Size, random: &mut Random) -> Result<Vec<Case>> {
        // The costliest of a few boards, as a wrong program often prints "unsolvable" by accident.
        let (mut candidates, mut cells) = (Vec::new(), 0);
        for _ in 0..REDRAWS {
            let Some(drawn) = self.generate(family, size, random)? else { continue };
            cells += self.task.format.size(&drawn.board).area();
            if cells > 3 * size.area() {
                break;
            }
            candidates.push(drawn);
            if cells > MOST_CANDIDATE_CELLS {
                break;
            }
        }
        let only = if candidates.len() == 1 { candidates.pop() } else { None };
        let costliest = candidates.into_iter().max_by_key(|own| self.task.answers.guess(&own.board).cost());
        let mut boards = vec![only.or(costliest).map_or_else(|| self.any(size, random), Ok)?];
        if self.contest.has_datasets() {
            for _ in 0..4 {
                boards.push(self.small(LONGEST_SMALL_SIDE, random)?);
            }
            boards.push(self.medium(random)?);
            boards.truncate(self.task.format.boards_per_input() - 1);
            boards.push(boards[0].clone());
        }
        Ok(boards)
    }

    fn small(&self, side: usize, random: &mut Random) -> Result<Case> {
        let most = self.capped(side.min(LONGEST_SMALL_SIDE));
        let least = if random.chance(0.15) { 1 } else { 4 };
        self.with_lists_up_to(SHORT_LISTS[0]).adversarial(self.size_between(least, most, random), random)
    }

    fn medium(&self, random: &mut Random) -> Result<Case> {
        let half = self.sizes.largest.height.max(self.sizes.largest.width) / 2;
        let most = self.capped(random.within(LONGEST_SMALL_SIDE..=LONGEST_MEDIUM_SIDE.min(half + 6)));
        self.with_lists_up_to(SHORT_LISTS[1]).adversarial(self.size_between(5, most, random), random)
    }

    /// Where the format bounds the area: a size with about the largest, between the thinnest and the square.
    fn other_shape(&self, random: &mut Random) -> Option<Size> {
        let (ValidSizes { most, largest, .. }, syntax) = (&self.sizes, &self.task.format.syntax);
        syntax.check_size(*most).err()?;
        let longest_short = largest.height.min(largest.width);
        let short =
            (random.within(1..=longest_short) >> random.below(longest_short.ilog2() as usize + 1)).max(2);
        let long = largest.area() / short;
        let size = if random.chance(0.5) { Size::new(short, long) } else { Size::new(long, short) };
        Some(clamped(size, self.contest.smallest(), *most)).filter(|&size| syntax.check_size(size).is_ok())
    }

    /// Any size, or more often one with a side at the limit or just short of it.
    fn extreme_size(&self, random: &mut Random) -> Size {
        let (least, most) = (self.contest.smallest(), self.sizes.largest);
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

    /// A board of any family. Half are random walls, which have no regular pattern that could hide a fault.
    pub(super) fn any(&self, mut size: Size, random: &mut Random) -> Result<Case> {
        let generator = self.families.iter().find(|family| family.name() == GENERATOR);
        let generator =
            generator.filter(|_| self.task.format.has_generator() && random.chance(GENERATOR_SHARE));
        if let Some(family) = generator
            && let Some(drawn) = self.generate(family, size, random)?
        {
            return Ok(drawn);
        }
        for _ in 0..1000 {
            let wants_noise = random.chance(0.5);
            let mut fitting = self.families.iter().filter(|family| family.fits(size).is_ok()).collect_vec();
            if wants_noise && fitting.iter().any(|family| family.takes_density()) {
                fitting.retain(|family| family.takes_density());
            }
            if let Some(family) = random.pick(&fitting)
                && let Some(drawn) = self.generate(family, size, random)?
            {
                return Ok(drawn);
            }
            let (down, across) = if random.chance(0.5) { (1, 0) } else { (0, 1) };
            let Size { height, width } = self.sizes.largest;
            size = Size::new((size.height + down).min(height), (size.width + across).min(width));
        }
        let family =
            self.families.iter().rfind(|family| family.name() != GENERATOR).unwrap_or(&self.families[0]);
        let board = draw_board(self.cx, family, Request::new(self.sizes.largest), self.seed, 0)?;
        Ok(Case::from_source(family.name(), board.expect("it fits")))
    }

    fn generate(&self, family: &AnyFamily, size: Size, random: &mut Random) -> Result<Option<Case>> {
        let mut request = Request::new(size).with_longest_list(self.longest_list);
        request.density = random.chance(0.6).then(|| random.within(0..=24) as f64 / 100.0);
        let fits = |made: Size| self.contest.allows(made) && made.fits_in(self.sizes.most);
        let board = draw_board(self.cx, family, request, self.seed, random.word())?;
        Ok(board
            .filter(|board| fits(self.task.format.size(board)))
            .map(|own| Case::from_source(family.name(), own)))
    }
}
