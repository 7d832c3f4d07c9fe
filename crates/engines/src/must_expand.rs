//! The fewest states that any admissible front-to-end search could expand.
//!
//! Under consistent bounds such a search must expand u forward or v backward whenever fF(u), fB(v) and
//! gF(u) + gB(v) are all below the optimal cost C (Eckerle et al. 2017). The smallest set that covers those pairs
//! is a threshold: for some t, the forward states with f < C and g < t, and the backward states with f < C and
//! g < C - t (Shaham et al. 2017).

use gridrace_core::{Cost, Observer, Run, Space, Stop};

use crate::generic::{Queue, Side, TwoEnds};

/// Two labels, and an entry in a queue or in a list of the expanded states, with room to grow.
const BYTES_PER_STATE: usize = 96;

/// The fewest expansions with which a search from one end or both can prove the answer, if it knows no more of
/// the lower bounds than that they are admissible. It takes an A* from each end.
///
/// It declines a space with no predecessors, or with bounds that are not consistent.
pub fn must_expand(space: &mut impl Space, run: &mut Run<impl Observer>) -> Result<u64, Stop> {
    if !space.shape().is_consistent() {
        return Err(Stop::declined("the bounds are not consistent"));
    }
    if space.shape().is_solvable() == Some(false) {
        return Ok(0);
    }
    space.fit_in(run.max_memory(), BYTES_PER_STATE);
    let (mut ends, mut open) = (<TwoEnds>::default(), <[Queue; 2]>::default());
    ends.begin(space, false, run, |side, node| open[side as usize].push(side.f(space, node), node))?;
    let mut expanded = [Vec::new(), Vec::new()];
    for side in Side::BOTH {
        let open = &mut open[side as usize];
        while let Some(f) = open.least(side, &ends, run).filter(|&f| f < ends.best) {
            let node = open.take(run);
            expanded[side as usize].push((f, node.g));
            ends.expand(side, node, space, run, |space, next| open.push(side.f(space, next), next))?;
        }
    }
    if space.is_full() {
        return Err(run.out_of_memory());
    }
    let optimal = ends.best;
    let [forward, backward] = expanded.map(|states| {
        let mut costs: Vec<Cost> = states.into_iter().filter(|&(f, _)| f < optimal).map(|(_, g)| g).collect();
        costs.sort_unstable();
        costs
    });
    // The best threshold is the g of the first forward state that is left out, or else C.
    let thresholds = forward.iter().chain([&optimal]).enumerate();
    let cover = |(below, t): (usize, &Cost)| below + backward.partition_point(|&g| g < optimal - t);
    Ok(thresholds.map(cover).fold(usize::MAX, usize::min) as u64)
}
