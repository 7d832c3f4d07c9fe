//! Chooses the next hubs: the cells that most of the paths with no hub yet pass. Any choice is exact, and a good one
//! keeps the labels short.
//!
//! The paths are a sample, from a few roots (Delling, Goldberg, Pajor and Werneck 2014). A cell near a root is on many
//! paths only because of the sample, so a path counts for a cell by how far along it the cell lies (Geisberger, Sanders
//! and Schultes 2008). The cells of one corridor then all score well, and one of them is enough. So each path votes for
//! just the best cell on it, and those with most votes win. That chooses many hubs at once, which can then be worked on
//! side by side.

use std::cmp::Reverse;

use gridrace_core::State;

use super::region::{Region, RegionFinder};

/// The winners have this share of all votes. With a higher one there are fewer rounds, and longer labels.
const WINNING_SHARE: f32 = 0.33;
/// A cell that is in many regions would be in many labels, so its votes are divided by their number, plus this much
/// so that none wins by luck.
const PRIOR_REGIONS: f32 = 4.0;

/// The cells that fail `is_candidate` get no votes. Returns the score of each cell, and the winners, best first.
pub(super) fn elect(
    sample: &[Region],
    finder: &mut RegionFinder,
    cells: usize,
    is_candidate: impl Fn(State) -> bool,
) -> (Vec<f32>, Vec<State>) {
    let (mut scores, mut regions) = (vec![0.0; cells], vec![PRIOR_REGIONS; cells]);
    let weight = |cost: u64| if cost == 0 { 0.0 } else { 1.0 / cost as i64 as f32 };
    for region in sample {
        let (tree, mut beyond) = (finder.tree(region, |_| true), vec![0.0; region.len()]);
        for (index, settled) in region.iter().enumerate().rev() {
            let paths = beyond[index] + weight(settled.cost);
            beyond[tree[index].parent as usize] += paths;
            scores[settled.cell as usize] += paths * settled.cost as i64 as f32;
            regions[settled.cell as usize] += 1.0;
        }
    }
    for (cell, (score, regions)) in (0..).zip(scores.iter_mut().zip(&regions)) {
        *score = if is_candidate(cell) { *score / regions } else { 0.0 };
    }

    let (mut votes, mut costs) = (vec![0.0f32; cells], vec![0.0; cells]);
    for settled in sample.iter().flatten() {
        let own = u64::from(scores[settled.cell as usize].to_bits()) << 32 | u64::from(settled.cell);
        let best = finder.highest_on_the_way(settled, own) as State as usize;
        costs[settled.cell as usize] = settled.cost as i64 as f32;
        votes[best] += costs[best] * weight(settled.cost);
    }
    let mut winners: Vec<_> = (0..cells).filter(|&cell| votes[cell] > 0.0 && scores[cell] > 0.0).collect();
    let mut wanted = WINNING_SHARE * winners.iter().map(|&cell| votes[cell]).sum::<f32>();
    winners.sort_by_cached_key(|&cell| Reverse((votes[cell] / regions[cell]).to_bits()));
    let is_wanted = |&cell: &usize| {
        wanted -= votes[cell];
        wanted + votes[cell] > 0.0
    };
    let winners = winners.into_iter().take_while(is_wanted).map(|cell| cell as State).collect();
    (scores, winners)
}
