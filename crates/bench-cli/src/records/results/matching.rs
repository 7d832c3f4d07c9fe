//! Finds the same workloads in two files. A workload is known by its boards, wherever they lay.

use std::collections::HashSet;

use itertools::{Itertools, chain};

use super::schema::WorkloadRecord;

/// For each of `wanted`, the place of the one of `known` that has its boards and rules. None is taken twice, and where
/// several would do, a namesake is preferred.
pub(crate) fn match_workloads(wanted: &[&WorkloadRecord], known: &[&WorkloadRecord]) -> Vec<Option<usize>> {
    let by_hash = known
        .iter()
        .enumerate()
        .flat_map(|(place, own)| hashes(own).map(move |hash| (hash, place)))
        .into_group_map();
    let (mut places, mut taken) = (vec![None; wanted.len()], HashSet::new());
    for needs_name in [true, false] {
        for (record, place) in wanted.iter().zip(&mut places).filter(|(_, place)| place.is_none()) {
            let mut candidates = hashes(record).filter_map(|hash| by_hash.get(hash)).flatten().copied();
            *place = candidates.find(|&place| {
                let other = known[place];
                (!needs_name || other.name == record.name)
                    && other.has_boards_of(record)
                    && other.title() == record.title()
                    && taken.insert(place)
            });
        }
    }
    places
}

fn hashes(record: &WorkloadRecord) -> impl Iterator<Item = &String> {
    chain([&record.hash], &record.text_hash)
}
