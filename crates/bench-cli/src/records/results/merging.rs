//! Joins the shards of one experiment.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::machine::Machine;
use super::schema::{BoardRow, Origin, Results, Row, RowStatus, WorkloadRecord};

const UNLIKE: &str =
    "the shards ran on unlike machines or builds, so each one's times are only in its own file";
/// How many missing shards are named.
const MOST_NAMED: usize = 100;

pub(crate) struct Merged {
    pub(crate) results: Results,
    /// What is lacking, a sentence each.
    pub(crate) gaps: Vec<String>,
    /// Each kind of machine and build, with its shards, if there is more than one.
    pub(crate) unlike: Vec<String>,
}

/// Joins `files`, each a name and its results. There must be at least one.
pub(crate) fn merge(mut files: Vec<(String, Results)>) -> Result<Merged> {
    files.sort_by_key(|(_, results)| results.shard.map(|shard| shard.index));
    let origins = origins(&files)?;
    let (gaps, unlike) = (gaps(&files, &origins), unlike(&origins));
    let (first, machines) = (&files[0].1, origins.iter().map(|origin| &origin.machine));
    let mut results = Results {
        format: first.format,
        partial: !gaps.is_empty(),
        command: first.command.clone(),
        experiment: first.experiment.clone(),
        machine: machines.fold(first.machine.clone(), Machine::shared_with),
        build: first.build.clone(),
        merged_from: origins,
        ..Results::default()
    };

    let parts = files.iter().flat_map(|(_, shard)| shard.workloads.iter().map(move |part| (shard, part)));
    for (_, parts) in parts.into_group_map_by(|(_, part)| part.number).iter().sorted_by_key(|group| group.0) {
        let whole = join_workload(parts.iter().map(|part| part.1))?;
        let rows: Vec<&Row> = parts.iter().flat_map(|(shard, workload)| shard.rows_of(workload)).collect();
        for engine in rows.iter().map(|row| &row.engine).unique() {
            let own: Vec<&Row> = rows.iter().copied().filter(|row| row.engine == *engine).collect();
            results.results.push(join_row(&own, unlike.is_empty()));
        }
        let boards = parts.iter().flat_map(|(shard, _)| &shard.per_board);
        let mut boards: Vec<BoardRow> =
            boards.filter(|row| row.puzzle == whole.puzzle && row.workload == whole.name).cloned().collect();
        boards.sort_by_key(|row| row.board);
        for row in boards.iter_mut().filter(|_| !unlike.is_empty()) {
            (row.low_ns, row.median_ns, row.high_ns) = (None, None, None);
        }
        results.per_board.extend(boards);
        results.workloads.push(whole);
    }

    let is_covered = |engine: &str| {
        results.results.iter().any(|row| row.engine == engine && row.status == RowStatus::Timed)
    };
    // A "no coverage" finding, which has no boards, is dropped if the engine finished in another shard.
    let findings = files.iter().flat_map(|(_, shard)| &shard.findings);
    results.findings =
        findings.filter(|finding| finding.boards > 0 || !is_covered(&finding.culprit)).cloned().collect();
    results.verify().context("the shards do not fit together")?;
    Ok(Merged { results, gaps, unlike })
}

/// Where each shard ran, in order, if the files are different shards of one experiment.
fn origins(files: &[(String, Results)]) -> Result<Vec<Origin>> {
    let (first_name, first) = &files[0];
    let mut found: BTreeMap<u64, (&str, Origin)> = BTreeMap::new();
    for (name, results) in files {
        let Results { machine, build, command, merged_from, .. } = results;
        let own = results.shard.map(|shard| Origin { shard, machine: machine.clone(), build: build.clone() });
        ensure!(
            own.is_some() || !merged_from.is_empty(),
            "{name} is no shard: save each with `bench --shard I/N`"
        );
        let (first_version, version) = (&first.build.version, &build.version);
        ensure!(
            version == first_version,
            "{first_name} is from gridrace {first_version}, and {name} from {version}"
        );
        if results.experiment != first.experiment {
            bail!(
                "{first_name} and {name} are shards of different experiments:\n  {}\n  {command}",
                first.command
            );
        }
        for origin in own.into_iter().chain(merged_from.iter().cloned()) {
            let shard = origin.shard;
            if let Some((other_name, other)) = found.values().next()
                && other.shard.count != shard.count
            {
                bail!("{other_name} has shard {} and {name} shard {shard}, of another split", other.shard);
            }
            if let Some((other_name, _)) = found.insert(shard.index, (name, origin)) {
                bail!("shard {shard} is repeated: it is in {other_name} and in {name}");
            }
        }
    }
    Ok(found.into_values().map(|(_, origin)| origin).collect())
}

fn gaps(files: &[(String, Results)], origins: &[Origin]) -> Vec<String> {
    let count = origins[0].shard.count;
    let is_missing = |index: &u64| origins.binary_search_by_key(index, |origin| origin.shard.index).is_err();
    let missing = (1..=count).filter(is_missing).take(MOST_NAMED);
    let mut gaps = missing.map(|index| format!("shard {index}/{count} is missing")).collect_vec();
    let unnamed = count - (origins.len() + gaps.len()) as u64;
    gaps.extend((unnamed > 0).then(|| format!("{unnamed} more shards are missing")));
    let cut_short = files.iter().filter(|(_, results)| results.partial);
    gaps.extend(cut_short.map(|(name, _)| format!("{name} is partial")));
    gaps
}

fn unlike(origins: &[Origin]) -> Vec<String> {
    let kind = |Origin { machine, build, .. }: &Origin| {
        format!("{machine}; {} build by rustc {}", build.profile, build.rustc)
    };
    let kinds = origins.iter().map(kind).unique().collect_vec();
    let with_shards = |wanted: &String| {
        let own = origins.iter().filter(|origin| kind(origin) == *wanted);
        format!("{}: {wanted}", own.map(|origin| origin.shard).join(", "))
    };
    kinds.iter().filter(|_| kinds.len() > 1).map(with_shards).collect()
}

fn join_workload<'a>(mut parts: impl Iterator<Item = &'a WorkloadRecord>) -> Result<WorkloadRecord> {
    let mut whole = parts.next().expect("a workload comes from some shard").clone();
    let hash = |workload: &WorkloadRecord| u64::from_str_radix(&workload.hash, 16);
    for part in parts {
        whole.hash = format!("{:016x}", hash(&whole)?.wrapping_add(hash(part)?));
        whole.boards += part.boards;
        whole.cells = whole.cells.saturating_add(part.cells);
        whole.answers.extend(part.answers.iter().cloned());
    }
    whole.answers.sort_by_key(|answer| answer.board);
    Ok(whole)
}

/// The i-th samples of the shards add up to one sample of the whole workload. These sums are independent,
/// so their interval is as sound as one run's, which a sum of the shards' intervals would not be.
fn join_row(parts: &[&Row], are_alike: bool) -> Row {
    let worst = parts.iter().max_by_key(|row| row.status).expect("a row comes from some shard");
    let is_finished = worst.status == RowStatus::Timed;
    let total = |counter: fn(&Row) -> Option<u64>| {
        parts.iter().filter_map(|row| counter(row)).reduce(u64::saturating_add).filter(|_| is_finished)
    };
    let rounds = parts.iter().map(|row| row.samples_ns.len()).min().filter(|_| are_alike).unwrap_or(0);
    let sample = |round: usize| parts.iter().map(|row| row.samples_ns[round]).fold(0, u64::saturating_add);
    let row = Row {
        reason: match worst.status {
            RowStatus::Timed => (!are_alike).then(|| UNLIKE.to_owned()),
            RowStatus::Declined => worst.reason.clone(),
            _ => worst.reason.as_ref().map(|reason| format!("{reason}, in one shard")),
        },
        boards: parts.iter().map(|row| row.boards).sum(),
        expanded: total(|row| row.expanded),
        generated: total(|row| row.generated),
        queue_operations: total(|row| row.queue_operations),
        memory_bytes: parts.iter().filter_map(|row| row.memory_bytes).max().filter(|_| is_finished),
        ..Row::clone(worst)
    };
    row.with_samples((0..rounds).map(sample).collect())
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
