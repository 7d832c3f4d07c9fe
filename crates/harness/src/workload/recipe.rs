//! Boards that follow from a seed.

use anyhow::{Result, anyhow, bail, ensure};
use gridrace_gen::{Family, Request};
use gridrace_system::{Context, unless_stopped};
use itertools::Itertools;

use crate::{ALL, AnyFamily, Board, BoardFormat, Case, Cases, MIXED, Task, WorkloadParts, draw_board};

/// Boards that are rejected in a row may have this many cells.
const MOST_REJECTED_CELLS: usize = 50_000_000;

/// `count` boards from `families` in turn.
#[derive(Clone)]
pub struct Recipe {
    /// A family's name, [`MIXED`] or [`ALL`].
    pub family: &'static str,
    families: Vec<AnyFamily>,
    pub request: Request,
    pub seed: u64,
    pub count: u64,
    /// Keeps only the boards that are solvable, or only those that are not.
    pub solvable: Option<bool>,
}

/// A flag that `request` was given by, and that `family` has no use for.
pub(crate) fn flag_not_taken(family: &AnyFamily, request: &Request) -> Option<&'static str> {
    let density = (request.density.is_some() && !family.takes_density()).then_some("--density");
    density.or((request.walk_length.is_some() && !family.takes_walk_length()).then_some("--walk-length"))
}

impl Recipe {
    /// Boards of `family`. A mixture leaves out the families that cannot meet `request`.
    pub fn new(format: &BoardFormat, family: &str, request: Request, seed: u64, count: u64) -> Result<Self> {
        let (name, all) = (format.name, &format.families);
        let (size, limit) = (request.size, format.longest_side);
        ensure!(!all.is_empty(), "the puzzle `{name}` has no families to generate boards from: give files");
        format.flags.refuse_those_for_files()?;
        let side = size.height.max(size.width);
        ensure!(side <= limit, "the size {size} is past the limit of {limit} a side for `{name}`");
        format.syntax.check_size(size)?;
        let takes_request = |family: &&AnyFamily| flag_not_taken(family, &request).is_none();
        let recipe = |family, families| Ok(Self { family, families, request, seed, count, solvable: None });
        if let Some(only) = all.iter().find(|known| known.name() == family) {
            if let Some(flag) = flag_not_taken(only, &request) {
                bail!("the family `{family}` takes no {flag}");
            }
            only.fits(size)?;
            return recipe(only.name(), vec![only.clone()]);
        }
        let mixture = [MIXED, ALL].into_iter().find(|mixture| *mixture == family);
        let mixture = mixture.ok_or_else(|| format.unknown_family(family))?;
        let members =
            all.iter().filter(|own| if mixture == ALL { !own.is_only_by_name() } else { !own.is_opt_in() });
        ensure!(members.clone().count() > 0, "every family of `{name}` is opt-in: give --family");
        let members = members.filter(takes_request);
        let smallest = members.clone().map(Family::smallest).min_by_key(|size| size.area());
        let flag = || all.iter().find_map(|family| flag_not_taken(family, &request)).unwrap_or_default();
        let smallest = smallest.ok_or_else(|| anyhow!("no family of `{name}` takes {}", flag()))?;
        let fitting = members.filter(|family| family.fits(size).is_ok()).cloned().collect_vec();
        let is_filled = !fitting.is_empty();
        ensure!(is_filled, "no family of `{name}` can fill {size}: the smallest size is {smallest}");
        recipe(mixture, fitting)
    }

    /// What it adds to the name of a workload.
    pub fn parts(&self) -> WorkloadParts {
        let (family, size) = (Some(self.family.to_owned()), Some(self.request.size.to_string()));
        let (Request { density, walk_length, .. }, solvable) = (self.request, self.solvable);
        WorkloadParts { family, size, density, walk_length, solvable, ..Default::default() }
    }

    /// The flags of `gen` that make these boards.
    pub fn arguments(&self) -> Vec<String> {
        let Self { family, request: Request { size, .. }, count, seed, .. } = self;
        let mut flags = format!("--family {family} --size {size} --count {count} --seed {seed}");
        flags.extend(self.request.density.map(|density| format!(" --density {density}")));
        flags.extend(self.request.walk_length.map(|length| format!(" --walk-length {length}")));
        flags.extend(self.solvable.map(|solvable| if solvable { " --solvable" } else { " --unsolvable" }));
        flags.split(' ').map(str::to_owned).collect()
    }

    /// Board `index` of the unfiltered stream.
    pub fn board(&self, cx: &Context, index: u64) -> Result<Board> {
        let count = self.families.len() as u64;
        // The seed picks the first family, so that a mixture of one board can come from any of them.
        let in_turn = self.families.iter().cycle().skip(((self.seed % count + count - 1) % count) as usize);
        let mut turns = in_turn.flat_map(|own| (0..own.series_length()).map(move |offset| (own, offset)));
        let round_length: u64 = self.families.iter().map(Family::series_length).sum();
        let (family, offset) = turns.nth((index % round_length) as usize).expect("the turns never end");
        let index = index / round_length * family.series_length() + offset;
        Ok(draw_board(cx, family, self.request, self.seed, index)?
            .expect("`new` keeps the families that fit"))
    }

    /// What `board` is not and must be, such as "solvable".
    fn lack(&self, cx: &Context, task: &Task, board: &Board) -> Result<Option<String>> {
        let (format, size) = (&task.format, self.request.size);
        let is_too_large = format.has_generator() && !format.size(board).fits_in(size);
        Ok(match (format.rejection(cx, std::slice::from_ref(board))?, self.solvable) {
            (Some(why), _) => Some(format!("valid (the validator ended with {why})")),
            _ if is_too_large => Some(format!("within {size}")),
            (_, Some(wanted)) if task.answers.is_solvable(cx, board)? != wanted => {
                Some(if wanted { "solvable" } else { "unsolvable" }.to_owned())
            }
            _ => None,
        })
    }

    /// How many boards in a row may be rejected. Only some families of a mixture may have the kind that is wanted.
    fn most_tries(&self, task: &Task) -> usize {
        let (tries, families) = (MOST_REJECTED_CELLS / self.request.size.area(), self.families.len());
        if task.has_quick_answers() {
            return tries.clamp(2 * families.max(10), 20_000);
        }
        // Each costs a process or two.
        tries.max(if self.solvable.is_some() { families } else { 1 }).min(300)
    }

    /// The boards whose numbers it should `keep`. They end early if drawing or validating one had to stop.
    pub fn cases(&self, cx: &Context, task: &Task, keep: impl Fn(u64) -> bool + Send + 'static) -> Cases {
        let (recipe, cx, task, numbers) = (self.clone(), cx.clone(), task.clone(), 1..=self.count);
        let case = |number, board| Some(unless_stopped(board).transpose()?.map(|own| Case::new(number, own)));
        if self.solvable.is_none() && task.format.rules().is_none() && !task.format.has_generator() {
            let numbers = numbers.filter(move |&number| keep(number));
            return Box::new(numbers.map_while(move |number| case(number, recipe.board(&cx, number - 1))));
        }
        let (mut indices, tries) = (0.., self.most_tries(&task));
        let mut next_kept = move || {
            let mut why = String::new();
            for index in indices.by_ref().take(tries) {
                let board = recipe.board(&cx, index)?;
                let Some(lack) = recipe.lack(&cx, &task, &board)? else { return Ok(board) };
                why = lack;
            }
            let (name, advice) = (recipe.parts().name(), "try another family, size or density");
            bail!("gave up on `{name}` after {tries} boards in a row were not {why}: {advice}")
        };
        let cases = numbers.map_while(move |number| case(number, next_kept()));
        Box::new(cases.filter_ok(move |case| keep(case.number)))
    }
}
