//! Pruned landmark labelling (Akiba, Iwata and Yoshida 2013), in rounds.
//!
//! Each round [elects](super::election) some hubs, finds their [regions](super::region) side by side, and adds each hub
//! to the labels of its region. The rounds do not depend on the threads, so neither do the labels.

use std::cell::{RefCell, RefMut};
use std::hash::BuildHasher;

use gridrace_core::{Observer, Run, State, Stop};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use thread_local::ThreadLocal;

use super::election::elect;
use super::flood::check_costs;
use super::graph::{Direction, Graph};
use super::index::{BoundingBox, Index};
use super::labels::{Entry, GrowingLabels, Packing};
use super::paths::chains_of;
use super::region::{Region, RegionFinder};
use crate::storage::reserve_in_huge_pages;

/// How many of the sample's regions hold each cell, on average. Eight times as many shorten the labels by only 5%.
const SAMPLE_DEPTH: usize = 3;
/// Once the sample needs more roots than one cell in this many, its regions are so small that the order of the other hubs
/// hardly matters.
const CELLS_PER_ROOT: usize = 8;
/// The first so many rounds do about a fourteenth of the work.
const TRIAL_ROUNDS: usize = 4;
/// If they fill more than this share of the room for labels, a map of 512x512 would take over half a minute on two cores.
const MOST_ROOM_FOR_TRIAL: f32 = 0.45;
/// The hubs that are not elected go in this many rounds, each twice as large as the last.
const LAST_ROUNDS: usize = 5;
/// A small map reserves room for labels of only this length.
const USUAL_LONGEST_LABEL: usize = 512;
/// About the bytes of all the tables that have an entry for each cell, passable or not.
const SCRATCH_PER_CELL: usize = 128;

/// A query floods a square of this side at most. In a wider one it would gain little from the labels.
pub(super) const WIDEST_SPACING: u32 = 32;

const NO_HUB: u32 = u32::MAX;

/// What one hub adds in one direction.
struct Addition {
    entries: Vec<(State, Entry)>,
    chains: Vec<u8>,
    bounds: BoundingBox,
}

struct Builder<'a> {
    graph: &'a Graph,
    packing: Packing,
    most_entries: usize,
    most_bytes: usize,
    /// Only the cells of the rows and columns that are multiples of this have labels.
    spacing: u32,
    is_labelled: Vec<bool>,
    /// The labelled cells, shuffled.
    labelled: Vec<State>,
    /// For each cell its number as a hub, or [`NO_HUB`].
    numbers: Vec<u32>,
    /// For each hub, a box round the cells that have it.
    bounds: Vec<BoundingBox>,
    labels: Vec<GrowingLabels>,
    chains: Vec<u8>,
    finders: ThreadLocal<RefCell<RegionFinder<'a>>>,
}

/// Labels the rows and columns of `graph` that are multiples of `spacing`, or fewer if they take over `most_bytes`.
pub(super) fn build(
    graph: Graph,
    spacing: u32,
    most_bytes: usize,
    run: &mut Run<impl Observer>,
) -> Result<Index, Stop> {
    let Builder { packing, spacing, bounds, labels, chains, .. } =
        Builder::new(&graph, spacing, most_bytes, run)?.finished(run)?;
    Index::new(graph, packing, spacing, labels, chains, &bounds)
}

impl<'a> Builder<'a> {
    fn new(
        graph: &'a Graph,
        spacing: u32,
        most_bytes: usize,
        run: &mut Run<impl Observer>,
    ) -> Result<Self, Stop> {
        let (area, directions) = (graph.size.area(), graph.directions());
        let has_edges = |&cell: &State| graph.edges(cell, Direction::Forward).0 != 0;
        let mut labelled: Vec<_> = (0..area as State).filter(has_edges).collect();
        labelled.sort_by_cached_key(|&cell| FxBuildHasher.hash_one(FxBuildHasher.hash_one(cell)));
        // A quarter of the memory is left for the paths.
        let most_entries = most_bytes / 4 * 3 / size_of::<Entry>();
        let entries =
            (labelled.len() * labelled.len().min(USUAL_LONGEST_LABEL)).min(most_entries / directions.len());
        let bytes = entries * size_of::<Entry>() * directions.len();
        let packing = Packing::for_hubs(labelled.len());
        check_costs(graph, packing)?;
        run.require_memory((bytes + bytes / 3 + SCRATCH_PER_CELL * area) as u64)?;
        let mut builder = Self {
            graph,
            packing,
            most_entries,
            most_bytes,
            spacing,
            is_labelled: vec![false; area],
            labelled,
            numbers: vec![NO_HUB; area],
            bounds: Vec::new(),
            labels: directions.iter().map(|_| GrowingLabels::new(area, entries + entries / 8)).collect(),
            chains: reserve_in_huge_pages(bytes),
            finders: ThreadLocal::new(),
        };
        builder.apply_spacing();
        Ok(builder)
    }

    fn finished(mut self, run: &mut Run<impl Observer>) -> Result<Self, Stop> {
        let scores = self.add_elected_hubs(run)?;
        self.add_other_hubs(&scores, run)?;
        Ok(self)
    }

    fn finder(&self) -> RefMut<'_, RegionFinder<'a>> {
        self.finders.get_or(|| RefCell::new(RegionFinder::new(self.graph))).borrow_mut()
    }

    fn is_candidate(&self, cell: State) -> bool {
        self.is_labelled[cell as usize] && self.numbers[cell as usize] == NO_HUB
    }

    /// Holds elections until the regions are small, and returns the scores of the last one.
    fn add_elected_hubs(&mut self, run: &mut Run<impl Observer>) -> Result<Vec<f32>, Stop> {
        let (area, wanted) = (self.graph.size.area(), SAMPLE_DEPTH * self.labelled.len());
        let mut roots = self.labelled[..self.labelled.len() / CELLS_PER_ROOT].to_vec();
        let (mut sample, mut scores) = (Vec::new(), vec![0.0; area]);
        let mut rounds = 0;
        while self.fill(&mut sample, wanted, &mut roots)? {
            let winners;
            (scores, winners) = elect(&sample, &mut self.finder(), area, |cell| self.is_candidate(cell));
            if winners.is_empty() {
                break;
            }
            self.add_hubs(&winners, run)?;
            rounds += 1;
            if rounds <= TRIAL_ROUNDS
                && self.entries() as f32 > MOST_ROOM_FOR_TRIAL * self.most_entries as f32
            {
                return Err(Stop::declined(
                    "the map is mostly open ground, so preparing it would take too long",
                ));
            }
            sample.par_iter_mut().for_each(|region| {
                self.finder().prune(region, |cell| self.numbers[cell as usize] != NO_HUB);
                region.shrink_to_fit();
            });
        }
        Ok(scores)
    }

    /// Adds the regions of some of the `roots` until `sample` has the `wanted` cells, and says whether there were enough.
    fn fill(&self, sample: &mut Vec<Region>, wanted: usize, roots: &mut Vec<State>) -> Result<bool, Stop> {
        loop {
            let held: usize = sample.iter().map(Vec::len).sum();
            if held >= wanted || roots.is_empty() {
                return Ok(held >= wanted);
            }
            // The regions so far may be small by chance, so their number grows by no more than half.
            let count = ((wanted - held) * sample.len() / held.max(1)).min(sample.len() / 2).max(2);
            let mut new = roots.split_off(roots.len().saturating_sub(count));
            new.retain(|&root| self.is_candidate(root));
            self.sort_by_neighbourhood(&mut new);
            let find = |root| self.finder().find((root, Direction::Forward), &self.labels, self.packing);
            sample.extend(new.into_par_iter().map(find).collect::<Result<Vec<_>, _>>()?);
        }
    }

    /// Floods from `roots` that are near each other read the same labels, which are then still in the cache.
    fn sort_by_neighbourhood(&self, roots: &mut [State]) {
        roots.sort_by_cached_key(|&root| self.graph.position(root).map(|own| own / 32));
    }

    fn add_other_hubs(&mut self, scores: &[f32], run: &mut Run<impl Observer>) -> Result<(), Stop> {
        let mut others = self.labelled.clone();
        others.retain(|&cell| self.is_candidate(cell));
        others.sort_by(|&one, &other| scores[other as usize].total_cmp(&scores[one as usize]));
        let mut rest = &others[..];
        for rounds_left in (0..LAST_ROUNDS).rev() {
            let some =
                rest.split_off(..(others.len() >> rounds_left).max(64).min(rest.len())).unwrap_or_default();
            let hubs: Vec<_> = some.iter().copied().filter(|&cell| self.is_candidate(cell)).collect();
            self.add_hubs(&hubs, run)?;
        }
        Ok(())
    }

    /// One round. The more important `hubs` come first.
    fn add_hubs(&mut self, hubs: &[State], run: &mut Run<impl Observer>) -> Result<(), Stop> {
        if hubs.is_empty() {
            return Ok(());
        }
        for &hub in hubs {
            self.numbers[hub as usize] = self.bounds.len() as u32;
            self.bounds.push(BoundingBox::of(self.graph.position(hub)));
        }
        let mut hubs = hubs.to_vec();
        self.sort_by_neighbourhood(&mut hubs);
        let find = |&direction| hubs.par_iter().map(|&hub| self.addition(hub, direction)).collect();
        let mut additions: Vec<Vec<_>> =
            self.graph.directions().iter().map(find).collect::<Result<_, _>>()?;

        for (addition, &hub) in additions.iter_mut().flatten().zip(hubs.iter().cycle()) {
            let bounds = &mut self.bounds[self.numbers[hub as usize] as usize];
            *bounds = bounds.union(addition.bounds);
            for (_, entry) in &mut addition.entries {
                run.poll()?;
                entry.path += self.chains.len() as u32;
            }
            self.chains.append(&mut addition.chains);
        }
        while !self.has_room_for(&additions) {
            self.widen_spacing()?;
            for addition in additions.iter_mut().flatten() {
                addition.entries.retain(|&(cell, _)| self.is_labelled[cell as usize]);
            }
        }
        self.labels.par_iter_mut().zip(&additions).for_each(|(labels, additions)| {
            labels.insert(additions.iter().flat_map(|own| own.entries.iter().copied()));
        });
        Ok(())
    }

    fn addition(&self, hub: State, direction: Direction) -> Result<Addition, Stop> {
        let (mut finder, number) = (self.finder(), self.numbers[hub as usize]);
        let mut region = finder.find((hub, direction), &self.labels, self.packing)?;
        // The labels do not have the hubs of this round yet. The flood kept every tie, so this drops what they would have.
        finder.prune(&mut region, |cell| self.numbers[cell as usize] < number);
        let (chains, starts) = chains_of(&finder.tree(&region, |cell| self.is_labelled[cell as usize]));
        let mut bounds = BoundingBox::of(self.graph.position(hub));
        let labelled =
            region.iter().zip(starts).filter(|(settled, _)| self.is_labelled[settled.cell as usize]);
        let mut entries = Vec::with_capacity(labelled.clone().count());
        for (settled, path) in labelled {
            bounds = bounds.union(BoundingBox::of(self.graph.position(settled.cell)));
            entries
                .push((settled.cell, Entry { key: self.packing.key(settled.cost, number as usize), path }));
        }
        Ok(Addition { entries, chains, bounds })
    }

    fn entries(&self) -> usize {
        self.labels.iter().map(|own| own.entries.len()).sum()
    }

    fn has_room_for(&self, additions: &[Vec<Addition>]) -> bool {
        let entries = self.entries() + additions.iter().flatten().map(|own| own.entries.len()).sum::<usize>();
        entries <= self.most_entries && entries * size_of::<Entry>() + self.chains.len() <= self.most_bytes
    }

    fn widen_spacing(&mut self) -> Result<(), Stop> {
        self.spacing *= 2;
        if self.spacing > WIDEST_SPACING {
            return Err(Stop::declined(format!(
                "its labels do not fit in {} MB",
                self.most_bytes / 1_000_000
            )));
        }
        self.apply_spacing();
        Ok(())
    }

    fn apply_spacing(&mut self) {
        self.labelled.retain(|&cell| {
            self.is_labelled[cell as usize] =
                self.graph.position(cell).iter().any(|own| own % self.spacing == 0);
            self.is_labelled[cell as usize]
        });
        self.labels.iter_mut().for_each(|labels| labels.retain(|cell| self.is_labelled[cell as usize]));
    }
}
