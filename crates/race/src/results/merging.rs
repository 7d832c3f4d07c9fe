//! Joins the shards of one experiment.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, bail, ensure};
use gridrace_harness::{CostRatios, Gap, SearchCounts};
use itertools::{Itertools, chain};

use crate::{
    BoardRow, Machine, Origin, PreparedMap, RISK, Results, Row, RowStatus, WorkloadRecord, add_break_even,
    add_costs, fewest_samples, grouped_in_order,
};

const UNLIKE: &str =
    "the shards ran on unlike machines or builds, so each one's times are only in its own file";
const IN_ONE_SHARD: &str = ", in one shard";
const SAME_INPUT: &str = "run every shard on the same input";
const RUN_AGAIN: &str = "run that shard again, and merge it with the others";
/// How many missing shards are named.
const MOST_NAMED: usize = 100;

pub struct Merged {
    pub results: Results,
    /// The shards and the boards that are lacking.
    pub gaps: Vec<Gap>,
    /// Each kind of machine and build, with its shards, if there is more than one.
    pub unlike: Vec<String>,
}

/// What one file has of a workload.
struct Part<'a> {
    file: &'a str,
    record: &'a WorkloadRecord,
    rows: Vec<&'a Row>,
    boards: Vec<&'a BoardRow>,
}

/// Joins `files`, each a name and its results. There must be at least one.
pub fn merge(mut files: Vec<(String, Results)>) -> Result<Merged> {
    files.sort_by_key(|(_, results)| results.shard.map(|shard| shard.index));
    let origins = origins(&files)?;
    let (mut gaps, unlike) = (gaps(&origins), unlike(&origins));
    // A file that the first release merged does not say which of its shards were cut short.
    if let ([(name, Results { partial: true, .. })], []) = (&files[..], &gaps[..]) {
        gaps.push(Gap::partial(format!("{name} is partial"), RUN_AGAIN));
    }
    let has_every_board = gaps.is_empty();
    let (first, machines) = (&files[0].1, origins.iter().map(|origin| &origin.machine));
    let mut results = Results {
        format: first.format,
        command: first.command.clone(),
        experiment: first.experiment.clone(),
        machine: machines.fold(first.machine.clone(), Machine::shared_with),
        build: first.build.clone(),
        merged_from: origins,
        counts_only: first.counts_only,
        ..Results::default()
    };

    let parts = files.iter().flat_map(|(name, shard)| {
        let mut boards = shard.per_board.iter().into_group_map_by(|row| (&row.puzzle, &row.workload));
        shard.by_workload().into_iter().map(move |(record, rows)| {
            let boards = boards.remove(&(&record.puzzle, &record.name)).unwrap_or_default();
            Part { file: name, record, rows, boards }
        })
    });
    let by_number = parts.into_group_map_by(|part| part.record.number);
    for (_, parts) in by_number.iter().sorted_by_key(|group| group.0) {
        let records = parts.iter().map(|part| (part.file, part.record)).collect_vec();
        let whole = join_workload(&records, has_every_board)?;
        // This finds what the first release's files do not record.
        let has_holes = whole.answers.last().is_some_and(|last| last.board != whole.boards);
        if has_holes && has_every_board && whole.parts.excerpt().is_empty() {
            let what = format!("{} {} lacks boards", whole.puzzle, whole.name);
            gaps.push(Gap::partial(what, "a shard was cut short or its input changed, so run them again"));
        }
        let rows = parts.iter().flat_map(|part| part.rows.iter().map(move |&row| (part, row)));
        let join = |own: &Vec<(&Part<'_>, &Row)>| {
            let are_alike = unlike.is_empty() || first.counts_only;
            let row = join_row(&own.iter().map(|own| own.1).collect_vec(), are_alike);
            let maps = if row.is_finished() { prepared_maps(own, are_alike) } else { Vec::new() };
            // The shards may have spelled the path in different ways.
            Row { workload: whole.name.clone(), ..row.with_preparation(maps, !has_every_board) }
        };
        let mut rows = grouped_in_order(rows, |&(_, row)| &row.engine).values().map(join).collect_vec();
        add_break_even(&mut rows);
        let boards = parts.iter().flat_map(|part| part.boards.iter().map(move |&board| (part, board)));
        results.per_board.extend(boards.sorted_by_key(|(_, board)| board.board).map(|(part, board)| {
            let is_own = |row: &&Row| row.engine == board.engine;
            let keeps_times =
                unlike.is_empty() && !rows.iter().find(is_own).is_some_and(|row| row.is_caching);
            // An older file has the range of the samples where they are too few for an interval.
            let samples = part.rows.iter().copied().find(is_own).map_or(0, |row| row.samples_ns.len());
            let keeps_interval = keeps_times && !(1..fewest_samples(RISK)).contains(&samples);
            let [low_ns, high_ns] = [board.low_ns, board.high_ns].map(|end| end.filter(|_| keeps_interval));
            let median_ns = board.median_ns.filter(|_| keeps_times);
            BoardRow { workload: whole.name.clone(), low_ns, median_ns, high_ns, ..board.clone() }
        }));
        results.results.extend(rows);
        results.workloads.push(whole);
    }

    let is_covered = |name: &str| results.results.iter().any(|row| row.engine == name && row.is_finished());
    // An older file's "no coverage" finding, which has no boards, is dropped if the engine finished in another shard.
    let findings = files.iter().flat_map(|(_, shard)| &shard.findings);
    results.findings =
        findings.filter(|finding| finding.boards > 0 || !is_covered(&finding.culprit)).cloned().collect();
    results.partial = !gaps.is_empty();
    results.verify().context("the shards do not fit together")?;
    Ok(Merged { results, gaps, unlike })
}

/// Where each shard ran, in order, if the files are different shards of one experiment.
fn origins(files: &[(String, Results)]) -> Result<Vec<Origin>> {
    let (first_name, first) = &files[0];
    let mut found: BTreeMap<u64, (&str, Origin)> = BTreeMap::new();
    for (name, results) in files {
        let Results { machine, build, command, merged_from, shard, partial, .. } = results;
        let origin =
            |shard| Origin { shard, machine: machine.clone(), build: build.clone(), partial: *partial };
        let all = chain(shard.map(origin), merged_from.clone()).collect_vec();
        ensure!(!all.is_empty(), "{name} is not a shard: save each with `bench --shard I/N`");
        let (was, is) = (&first.build.version, &build.version);
        ensure!(was == is, "{first_name} is from gridrace {was}, and {name} from {is}");
        let (is_same, one) = (results.experiment == first.experiment, &first.command);
        ensure!(
            is_same,
            "{first_name} and {name} are shards of different experiments:\n  {one}\n  {command}"
        );
        for origin in all {
            let shard = origin.shard;
            let other = found.values().map(|(name, origin)| (name, origin.shard)).next();
            if let Some((other_name, other)) = other.filter(|(_, other)| other.count != shard.count) {
                bail!("{other_name} has shard {other} and {name} shard {shard}: give every run the same N");
            }
            if let Some((other_name, _)) = found.insert(shard.index, (name, origin)) {
                bail!("shard {shard} is repeated: it is in {other_name} and in {name}");
            }
        }
    }
    Ok(found.into_values().map(|(_, origin)| origin).collect())
}

fn gaps(origins: &[Origin]) -> Vec<Gap> {
    let count = origins[0].shard.count;
    let is_missing = |index: &u64| origins.binary_search_by_key(index, |origin| origin.shard.index).is_err();
    let missing = (1..=count).filter(is_missing).take(MOST_NAMED);
    let mut gaps = missing.map(|index| format!("shard {index}/{count} is missing")).collect_vec();
    let unnamed = count - (origins.len() + gaps.len()) as u64;
    gaps.extend((unnamed > 0).then(|| format!("{unnamed} more shards are missing")));
    let cut_short = origins.iter().filter(|origin| origin.partial);
    gaps.extend(cut_short.map(|origin| format!("shard {} is partial", origin.shard)));
    gaps.into_iter().map(|what| Gap::partial(what, RUN_AGAIN)).collect()
}

fn unlike(origins: &[Origin]) -> Vec<String> {
    let kinds = grouped_in_order(origins, |Origin { machine, build, .. }| {
        format!("{machine}; {} build by rustc {}", build.profile, build.rustc)
    });
    let lines =
        kinds.iter().map(|(kind, all)| format!("{}: {kind}", all.iter().map(|own| own.shard).join(", ")));
    lines.filter(|_| kinds.len() > 1).collect()
}

/// Joins the `parts` of a workload, each with the name of its file, unless they were read from different input.
fn join_workload(parts: &[(&str, &WorkloadRecord)], has_every_board: bool) -> Result<WorkloadRecord> {
    let records = || parts.iter().map(|part| part.1);
    let sum = |hash: fn(&WorkloadRecord) -> &String| {
        let terms = records().flat_map(|part| u64::from_str_radix(hash(part), 16));
        format!("{:016x}", terms.fold(0, u64::wrapping_add))
    };
    let text_hash = sum(|part| part.text_hash.as_ref().unwrap_or(&part.hash));
    // A part from the first release has only the hash of its text, and then so has the whole.
    let is_by_cells = records().all(|part| part.text_hash.is_some());
    let (hash, text_hash) =
        if is_by_cells { (sum(|part| &part.hash), Some(text_hash)) } else { (text_hash, None) };

    let WorkloadRecord { name, .. } = parts[0].1;
    let mut file_hashes = parts.iter().filter_map(|(file, part)| Some((file, part.file_hash.as_ref()?)));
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
    let answers = records().flat_map(|part| part.answers.clone());
    Ok(WorkloadRecord {
        boards: records().map(|part| part.boards).sum(),
        cells: records().map(|part| part.cells).fold(0, u64::saturating_add),
        hash,
        text_hash,
        gaps: records().map(|part| part.gaps).sum(),
        file_hash: file_hash.filter(|_| !has_every_board),
        map: records().map(|part| part.map.clone()).all_equal_value().ok().flatten(),
        answers: answers.sorted_by_key(|answer| answer.board).collect(),
        ..parts[0].1.clone()
    })
}

/// The i-th samples of the shards add up to one sample of the whole workload. These sums are independent,
/// so their interval is as sound as one run's, which a sum of the shards' intervals would not be.
fn join_row(parts: &[&Row], are_alike: bool) -> Row {
    let worst = parts.iter().max_by_key(|row| row.status).expect("a row comes from some shard");

    let finished = || parts.iter().copied().filter(|_| worst.is_finished());
    let total = |counter: fn(&Row) -> Option<u64>| finished().filter_map(counter).reduce(u64::saturating_add);
    // Each shard has an instance of its own.
    let most = |figure: fn(&Row) -> Option<u64>| finished().filter_map(figure).max();

    let rounds = parts.iter().map(|row| row.samples_ns.len()).min().filter(|_| are_alike).unwrap_or(0);
    let sample = |round: usize| parts.iter().map(|row| row.samples_ns[round]).fold(0, u64::saturating_add);
    let caching = finished().find(|row| row.is_caching);
    Row {
        counts: finished().map(|row| row.counts.clone()).reduce(SearchCounts::plus).unwrap_or_default(),
        ratios: finished().map(|row| row.ratios).fold(CostRatios::default(), CostRatios::plus),
        reason: match worst.status {
            RowStatus::Timed if let Some(caching) = caching => caching.reason.clone(),
            RowStatus::Timed => (!are_alike).then(|| UNLIKE.to_owned()),
            RowStatus::Declined => worst.reason.clone(),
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
}

/// Each map that an engine prepared in any shard, once. `rows` are that engine's.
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

impl Machine {
    /// The description that fits both machines.
    fn shared_with(self, other: &Self) -> Self {
        let shared = |own: String, other: &str| if own == other { own } else { "various".to_owned() };
        Self {
            cpu: shared(self.cpu, &other.cpu),
            cores: self.cores.min(other.cores),
            os: shared(self.os, &other.os),
            arch: shared(self.arch, &other.arch),
            vector_level: shared(self.vector_level, &other.vector_level),
        }
    }
}
