//! Joins what was measured on parts of one workload: its shards, or the slices that `bench` takes one after another.

use anyhow::{Result, bail};
use gridrace_harness::{CostRatios, SearchCounts};
use itertools::Itertools;

use crate::{
    MemoryShortage, PreparedMap, Results, Row, RowStatus, WorkloadRecord, add_break_even, add_costs,
    grouped_in_order, sum_of_hashes,
};

const UNLIKE: &str =
    "the shards ran on unlike machines or builds, so each one's times are only in its own file";
const IN_ONE_SHARD: &str = ", in one shard";
const SAME_INPUT: &str = "run every shard on the same input";

/// Some boards of a workload, and their rows.
pub(crate) struct Part<'a> {
    /// What messages call the results that it is from.
    pub file: &'a str,
    pub record: &'a WorkloadRecord,
    pub rows: Vec<&'a Row>,
    /// Whether its boards have rows of their own, in which case none are set apart as common.
    pub has_single_boards: bool,
}

impl Results {
    /// Adds the rows of `later`, which starts with more boards of the last workload or with a later one.
    pub(crate) fn extend(&mut self, mut later: Self) -> Result<()> {
        let has_single_boards = !later.per_board.is_empty();
        self.per_board.append(&mut later.per_board);
        for (record, rows) in later.by_workload() {
            let Some(last) = self.workloads.pop_if(|last| last.number == record.number) else {
                self.workloads.push(record.clone());
                self.results.extend(rows.into_iter().cloned());
                continue;
            };
            let earlier = self.results.split_off(self.results.len().saturating_sub(rows.len()));
            let parts = [
                Part {
                    file: "the first boards",
                    record: &last,
                    rows: earlier.iter().collect(),
                    has_single_boards,
                },
                Part { file: "the later ones", record, rows, has_single_boards },
            ];
            self.workloads.push(join_records(&parts, false)?);
            let rows = join_rows(&parts, true, false);
            for row in rows.iter().filter(|row| row.is_caching) {
                let own = self.per_board.iter_mut().filter(|own| own.is_of(row));
                own.for_each(|own| (own.low_ns, own.median_ns, own.high_ns) = (None, None, None));
            }
            self.results.extend(rows);
        }
        Ok(())
    }
}

/// The record of all the `parts`, unless they were read from different input.
pub(crate) fn join_records(parts: &[Part<'_>], has_every_board: bool) -> Result<WorkloadRecord> {
    let records = || parts.iter().map(|part| part.record);
    let sum = |hash: fn(&WorkloadRecord) -> &String| {
        sum_of_hashes(records().flat_map(|part| u64::from_str_radix(hash(part), 16)))
    };
    let text_hash = sum(|part| part.text_hash.as_ref().unwrap_or(&part.hash));
    // A part from the first release has only the hash of its text, and then so has the whole.
    let is_by_cells = records().all(|part| part.text_hash.is_some());
    let (hash, text_hash) =
        if is_by_cells { (sum(|part| &part.hash), Some(text_hash)) } else { (text_hash, None) };

    let WorkloadRecord { name, .. } = parts[0].record;
    let mut file_hashes = parts.iter().filter_map(|part| Some((part.file, part.record.file_hash.as_ref()?)));
    let first = file_hashes.next();
    if let Some((one, file_hash)) = first
        && let Some((other, _)) = file_hashes.find(|other| other.1 != file_hash)
    {
        bail!("{name} changed between the runs that saved {one} and {other}: {SAME_INPUT}");
    }
    let file_hash =
        first.map(|(_, hash)| hash.clone()).filter(|_| records().all(|part| part.file_hash.is_some()));
    if has_every_board && file_hash.as_ref().is_some_and(|whole| *whole != hash) {
        bail!("{name} changed between the shards' runs: {SAME_INPUT}");
    }
    let expected =
        records().flat_map(|part| u64::from_str_radix(part.expected_hash.as_ref()?, 16).ok()).collect_vec();
    let answers = records().flat_map(|part| part.answers.clone());
    Ok(WorkloadRecord {
        boards: records().map(|part| part.boards).sum(),
        cells: records().map(|part| part.cells).fold(0, u64::saturating_add),
        hash,
        text_hash,
        expected_hash: (!expected.is_empty()).then(|| sum_of_hashes(expected)),
        gaps: records().map(|part| part.gaps).sum(),
        file_hash: file_hash.filter(|_| !has_every_board),
        map: records().map(|part| part.map.clone()).all_equal_value().ok().flatten(),
        answers: answers.sorted_by_key(|answer| answer.board).collect(),
        ..parts[0].record.clone()
    })
}

/// A row for each engine. Times are kept only if the parts ran on machines that `are_alike`.
pub(crate) fn join_rows(parts: &[Part<'_>], are_alike: bool, has_every_board: bool) -> Vec<Row> {
    let join = |own: Vec<(&Part<'_>, &Row)>| {
        let row = join_row(&own.iter().map(|own| own.1).collect_vec(), are_alike);
        let maps = if row.is_finished() { prepared_maps(&own, are_alike) } else { Vec::new() };
        // A part in which no engine ran out of budget has only common boards.
        let common = own.iter().filter_map(|&(part, row)| match part.lacks_answers() {
            true => row.common.as_deref(),
            false => Some(row),
        });
        let common = common.collect_vec();
        let is_known = parts
            .iter()
            .all(|part| !part.has_single_boards && part.rows.iter().all(|row| row.tells_common_boards()));
        let has_common = is_known && parts.iter().any(Part::lacks_answers) && !common.is_empty();
        // The shards may have spelled the path in different ways.
        let named = |row| Row { workload: parts[0].record.name.clone(), ..row };
        let common = has_common.then(|| Box::new(named(join_row(&common, are_alike))));
        Row { common, ..named(row).with_preparation(maps, !has_every_board) }
    };
    let rows = parts.iter().flat_map(|part| part.rows.iter().map(move |&row| (part, row)));
    let mut rows = grouped_in_order(rows, |&(_, row)| &row.engine).into_values().map(join).collect_vec();
    add_break_even(&mut rows);
    rows
}

impl Part<'_> {
    fn lacks_answers(&self) -> bool {
        self.rows.iter().any(|row| row.status == RowStatus::OutOfBudget || row.common.is_some())
    }
}

/// The i-th samples of the parts add up to one sample of the whole workload. These sums are independent,
/// so their interval is as sound as one run's, which a sum of the parts' intervals would not be.
fn join_row(parts: &[&Row], are_alike: bool) -> Row {
    let worst = parts.iter().rev().max_by_key(|row| row.status).expect("a row comes from some part");

    let finished = || parts.iter().copied().filter(|_| worst.is_finished());
    let total = |counter: fn(&Row) -> Option<u64>| finished().filter_map(counter).reduce(u64::saturating_add);
    // Each part has an instance of its own.
    let most = |figure: fn(&Row) -> Option<u64>| finished().filter_map(figure).max();

    let rounds = parts.iter().map(|row| row.samples_ns.len()).min().filter(|_| are_alike).unwrap_or(0);
    let sample = |round: usize| parts.iter().map(|row| row.samples_ns[round]).fold(0, u64::saturating_add);
    let caching = finished().find(|row| row.is_caching);
    let sum = |counts: Option<Vec<u64>>| counts?.into_iter().reduce(u64::saturating_add);
    let alike = || parts.iter().filter(|row| row.status == worst.status);
    Row {
        solved: sum(parts.iter().map(|row| row.solved()).collect()),
        failed: sum(alike().map(|row| row.failed).collect()),
        memory_shortage: alike().filter_map(|row| row.memory_shortage).reduce(MemoryShortage::plus),
        counts: finished().map(|row| row.counts.clone()).reduce(SearchCounts::plus).unwrap_or_default(),
        ratios: finished().map(|row| row.ratios).fold(CostRatios::default(), CostRatios::plus),
        reason: match worst.status {
            RowStatus::Timed if let Some(caching) = caching => caching.reason.clone(),
            RowStatus::Timed => (!are_alike).then(|| UNLIKE.to_owned()),
            RowStatus::Declined => worst.reason.clone(),
            _ if worst.solved.is_some() => {
                alike().find(|row| row.failed.is_none()).and_then(|row| row.reason.clone())
            }
            // A program's reason, or an older file's, may count only one shard's boards.
            _ => worst.reason.as_ref().map(|why| why.replace(IN_ONE_SHARD, "") + IN_ONE_SHARD),
        },
        boards: parts.iter().map(|row| row.boards).sum(),
        expanded: total(|row| row.expanded).filter(|_| parts.iter().all(|row| row.expanded.is_some())),
        generated: total(|row| row.generated),
        queue_operations: total(|row| row.queue_operations),
        memory_bytes: most(|row| row.memory_bytes),
        is_caching: caching.is_some(),
        cost: finished().map(|row| row.cost).fold(None, add_costs),
        coarse_lengths: parts.iter().map(|row| row.coarse_lengths).fold(0, u64::saturating_add),
        samples_ns: (0..rounds).map(sample).collect(),
        slow_first_pass_ns: most(|row| row.slow_first_pass_ns)
            .and(total(|row| row.slow_first_pass_ns.or(row.median_ns))),
        status: worst.status,
        timed_by: parts.iter().map(|row| row.timed_by).max().unwrap_or_default(),
        ..worst.blank()
    }
    .with_estimate()
    .with_count_of_failures()
}

/// Each map that an engine prepared in any part, once. `rows` are that engine's.
fn prepared_maps(rows: &[(&Part<'_>, &Row)], are_alike: bool) -> Vec<PreparedMap> {
    let maps_of = |&(part, row): &(&Part<'_>, &Row)| {
        if !row.prepared_maps.is_empty() || row.prepare_ns.or(row.prepared_bytes).is_none() {
            return row.prepared_maps.clone();
        }
        // An older file has only its total. Its boards are on one map that has a name, or else on maps of their own.
        let map = part.record.map.clone().unwrap_or_else(|| part.record.hash.clone());
        vec![PreparedMap { map, ns: row.prepare_ns, bytes: row.prepared_bytes }]
    };
    // Noise only adds time, so the quickest preparation stands.
    let maps = rows.iter().flat_map(maps_of).sorted_by_key(|map| (map.map.clone(), map.ns));
    let maps = maps.dedup_by(|one, other| one.map == other.map);
    maps.map(|map| PreparedMap { ns: map.ns.filter(|_| are_alike), ..map }).collect()
}
