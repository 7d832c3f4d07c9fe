//! Joins the shards of one experiment.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, bail, ensure};
use gridrace_harness::Gap;
use itertools::{Itertools, chain};

use crate::{
    BoardRow, Machine, Origin, Part, RISK, Results, Row, fewest_samples, grouped_in_order, join_records,
    join_rows,
};

const RUN_AGAIN: &str = "run that shard with --resume, and merge it with the others";
/// How many missing shards are named.
const MOST_NAMED: usize = 100;

pub struct Merged {
    pub results: Results,
    /// The shards and the boards that are lacking.
    pub gaps: Vec<Gap>,
    /// Each kind of machine and build, with its shards, if there is more than one.
    pub unlike: Vec<String>,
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
        sweeps: first.sweeps.clone(),
        ..Results::default()
    };

    let parts = files.iter().flat_map(|(name, shard)| {
        let mut boards = shard.per_board.iter().into_group_map_by(|row| (&row.puzzle, &row.workload));
        shard.by_workload().into_iter().map(move |(record, rows)| {
            let boards = boards.remove(&(&record.puzzle, &record.name)).unwrap_or_default();
            (Part { file: name, record, rows, has_single_boards: !boards.is_empty() }, boards)
        })
    });
    let by_number = parts.into_group_map_by(|(part, _)| part.record.number);
    for (_, parts) in by_number.into_iter().sorted_by_key(|group| group.0) {
        let (parts, boards): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let whole = join_records(&parts, has_every_board)?;
        // This finds what the first release's files do not record.
        let has_holes = whole.answers.last().is_some_and(|last| last.board != whole.boards);
        if has_holes && has_every_board && whole.parts.excerpt().is_empty() {
            let what = format!("{} {} lacks boards", whole.puzzle, whole.name);
            gaps.push(Gap::partial(what, "a shard was cut short or its input changed, so run them again"));
        }
        let rows = join_rows(&parts, unlike.is_empty() || first.counts_only, has_every_board);
        let boards =
            parts.iter().zip(boards).flat_map(|(part, all)| all.into_iter().map(move |own| (part, own)));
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
