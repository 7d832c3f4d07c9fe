//! Saves results and reads them back. A file that contradicts itself is refused.
//!
//! A file is one JSON object, which is compressed if its name ends in `.gz`. While a large run goes on, further objects
//! are appended that hold only the new rows.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};
use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use gridrace_core::text::Input;
use gridrace_harness::{input_name, open_input};
use gridrace_system::{Context, json};
use itertools::chain;
use lazy_regex::regex_captures;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Deserializer, Value};

use crate::{BoardRow, FORMAT, Growth, Results, Row, RowStatus, WorkloadRecord, growths};

pub(crate) const START_AGAIN: &str = "To start again, delete it or save to another file";

/// The parts by which results of any format are known.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Outline {
    format: Value,
    partial: Value,
    merged_from: Value,
    workloads: Option<Vec<IgnoredAny>>,
    results: Option<IgnoredAny>,
}

impl Results {
    /// The saved form. The growth fits follow from the rest, so they are written and never read.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Saved<'a> {
            #[serde(flatten)]
            results: &'a Results,
            growth: Vec<Growth<'a>>,
        }
        json(&Saved { results: self, growth: growths(self) })
    }

    /// Writes the file at `path` whole.
    pub fn save(&self, cx: &Context, path: &Path) -> Result<()> {
        if cx.is_standard_output(path) {
            return cx.write(path, &self.to_json());
        }
        cx.write_bytes(path, &encoded(path, self.to_json())?)
    }

    /// Adds these rows to the unfinished results at `path`.
    pub(crate) fn append_to(&self, path: &Path) -> Result<()> {
        let append = || {
            let mut file = File::options().append(true).open(path)?;
            file.write_all(&encoded(path, json(self))?)?;
            file.sync_data()
        };
        append().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Adds the rows of `later`, whose findings and `resume` are those of the whole run so far.
    pub(crate) fn continue_with(&mut self, mut later: Self) -> Result<()> {
        (self.findings, self.resume) = (std::mem::take(&mut later.findings), later.resume.take());
        self.extend(later)
    }

    /// With what messages call the file.
    pub fn load_named(cx: &Context, path: &Path) -> Result<(String, Self)> {
        Ok((input_name(path), Self::load(cx, path)?))
    }

    /// The results saved at `path`, or on standard input for `-`.
    pub fn load(cx: &Context, path: &Path) -> Result<Self> {
        let (name, mut json) = (input_name(path), Vec::new());
        let damaged = || format!("{name} is damaged, or was not saved by `bench --save`");
        let unreadable = || format!("cannot read {name}");
        let mut input = decoded(open_input(cx, path)?).with_context(unreadable)?;
        // A wrong file may be huge, so only what starts as an object is read whole.
        let head = input.peek(4096).with_context(unreadable)?;
        ensure!(matches!(head.trim_ascii_start(), [b'{', ..]), "{}: it is not a JSON object", damaged());
        let torn_end = match input.read_to_end(&mut json) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(error),
            other => Ok(other.with_context(unreadable)?),
        };
        let reads = format!("this gridrace reads format {FORMAT}");
        // The version is read first, as a later format may have any shape.
        match Outline::deserialize(&mut Deserializer::from_slice(&json))
            .with_context(damaged)?
            .format
            .as_u64()
        {
            Some(FORMAT) => {}
            Some(later @ FORMAT..) => bail!("{name} is in format {later}, and {reads}: use a later release"),
            _ => bail!("{}: it has no `\"format\": {FORMAT}`", damaged()),
        }
        let mut objects = Deserializer::from_slice(&json);
        let mut results = Self::deserialize(&mut objects).with_context(damaged)?;
        if results.partial && results.resume.is_some() {
            // The run may have been killed while it appended the last.
            let mut appended = objects.into_iter().map_while(Result::ok);
            appended.try_for_each(|later| results.continue_with(later)).with_context(damaged)?;
            results.apply_reporting();
        } else {
            torn_end.with_context(damaged)?;
            objects.end().with_context(damaged)?;
        }
        results.verify().with_context(damaged)?;
        results.workloads.iter_mut().for_each(WorkloadRecord::restore_parts);
        Ok(results)
    }

    /// Fails if saving results to `path` could not be done, or would destroy something else. The work of an unfinished
    /// run may be replaced only by a run that `continues` it.
    pub fn ensure_may_save_to(cx: &Context, path: &Path, continues: bool) -> Result<()> {
        cx.ensure_writable(path)?;
        let name = path.display();
        if !cx.is_standard_output(path) && path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
        {
            let input = Input::open(path).and_then(decoded).with_context(|| format!("cannot read {name}"))?;
            let own = Outline::deserialize(&mut Deserializer::from_reader(BufReader::new(input)))
                .unwrap_or_default();
            let other = "holds something other than results, so --save leaves it alone: choose another file";
            ensure!(
                own.format.is_u64() && own.workloads.is_some() && own.results.is_some(),
                "{name} {other}"
            );
            let is_unfinished = own.partial == true
                && own.merged_from[0].is_null()
                && own.workloads.is_some_and(|all| !all.is_empty());
            let advice = "To go on with it, run its command with --resume";
            ensure!(continues || !is_unfinished, "{name} holds an unfinished run. {advice}. {START_AGAIN}");
        }
        Ok(())
    }

    pub fn verify(&self) -> Result<()> {
        for shard in self.shard.iter().chain(self.merged_from.iter().map(|origin| &origin.shard)) {
            ensure!((1..=shard.count).contains(&shard.index), "there is no shard {shard}");
        }
        let mut workloads = HashMap::new();
        for workload @ WorkloadRecord { puzzle, name, .. } in &self.workloads {
            workload.verify().with_context(|| format!("the workload {name:?} of {puzzle:?}"))?;
            let is_new = workloads.insert((puzzle, name), workload).is_none();
            ensure!(is_new, "{name:?} of {puzzle:?} comes twice");
        }
        let mut seen = HashSet::new();
        for row @ Row { puzzle, workload, engine, .. } in &self.results {
            let mut verify = || {
                let boards = workloads.get(&(puzzle, workload)).context("there is no such workload")?.boards;
                ensure!(seen.insert((puzzle, workload, engine)), "it comes twice");
                ensure!(row.boards == boards, "it has another number of boards than its workload");
                let counts = [row.solved, row.failed, row.common.as_ref().map(|own| own.boards)];
                ensure!(
                    counts.iter().all(|&count| count <= Some(boards)),
                    "it counts more boards than it has"
                );
                let has_samples = !row.samples_ns.is_empty();
                ensure!(row.median_ns.is_some() == has_samples, "a time needs samples, and samples a time");
                verify_times(row.status, [row.low_ns, row.median_ns, row.high_ns])
            };
            verify().with_context(|| format!("the row of {engine:?} on {workload:?}"))?;
        }
        for row @ BoardRow { puzzle, workload, engine, board, .. } in &self.per_board {
            let verify = || {
                ensure!(seen.contains(&(puzzle, workload, engine)), "its workload has no such row");
                verify_times(row.status, [row.low_ns, row.median_ns, row.high_ns])
            };
            verify().with_context(|| format!("{engine:?} on board {board} of {workload:?}"))?;
        }
        Ok(())
    }
}

/// `json`, compressed if the name of `path` asks for that.
fn encoded(path: &Path, json: String) -> io::Result<Vec<u8>> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
        return Ok(json.into_bytes());
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(json.as_bytes())?;
    encoder.finish()
}

/// A compressed file is known by its first bytes, as standard input has no name and earlier releases ignored it.
fn decoded(mut input: Input) -> io::Result<Input> {
    let is_compressed = input.peek(2)? == [0x1f, 0x8b];
    Ok(if is_compressed { Input::new(input.name().to_owned(), MultiGzDecoder::new(input)) } else { input })
}

impl WorkloadRecord {
    /// An older file has some of a workload's parts only in its name, which a user may also have edited.
    fn restore_parts(&mut self) {
        let Self { name, parts, .. } = self;
        if parts.name() == *name {
            return;
        }
        let rest = name.strip_suffix(&parts.variant).unwrap_or(name).trim_end();
        let ending = regex_captures!(r"(?s)^(.*?)(?: buckets=([-\d]+))?(?: every=(\d+))?$", rest);
        let (_, source, buckets, every) = ending.unwrap_or_default();
        (parts.buckets, parts.every) =
            ((!buckets.is_empty()).then(|| buckets.to_owned()), every.parse().ok());
        let filters = regex_captures!(r"(?: density=(\S+))?(?: (un)?(solvable))?$", source);
        let (_, density, un, filter) = filters.filter(|_| parts.family.is_some()).unwrap_or_default();
        (parts.density, parts.solvable) =
            (density.parse().ok(), (!filter.is_empty()).then_some(un.is_empty()));
        parts.file = None;
        parts.file = (parts.name() != *name).then(|| source.to_owned());
    }

    fn verify(&self) -> Result<()> {
        let Self { boards, cells, hash, text_hash, file_hash, answers, gaps, .. } = self;
        ensure!(*boards == answers.len() as u64, "it has {boards} boards and {} answers", answers.len());
        ensure!((1..=*cells).contains(boards), "it has {boards} boards and {cells} cells");
        let most_gaps = gaps.unanswered.max(gaps.unconfirmed).max(gaps.held_without_proof);
        ensure!(most_gaps <= *boards, "it has {boards} boards, and lacks the answers of {most_gaps}");
        ensure!(answers.is_sorted_by(|one, next| one.board < next.board), "its answers are out of order");
        let is_hash = |hash: &String| hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        ensure!(chain!([hash], text_hash, file_hash).all(is_hash), "its hash is not 16 hexadecimal digits");
        Ok(())
    }
}

/// `times` are the low end, the median and the high end.
fn verify_times(status: RowStatus, times: [Option<u64>; 3]) -> Result<()> {
    if times != [None; 3] {
        ensure!(status == RowStatus::Timed, "it has times, and its status is `{status}`");
        let is_ordered = matches!(times, [None, Some(_), None]) || times[0].is_some() && times.is_sorted();
        ensure!(is_ordered, "its median is not within its interval");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use gridrace_harness::WorkloadParts;

    use super::*;

    #[test]
    fn the_parts_of_an_older_workload_come_from_its_name() {
        let restored = |name: &str, parts: WorkloadParts| {
            let mut record = WorkloadRecord { name: name.to_owned(), parts, ..Default::default() };
            record.restore_parts();
            assert_eq!(record.parts.name(), name);
            record.parts
        };
        let [family, size] = ["maze", "9x9"].map(|text| Some(text.to_owned()));
        let old = WorkloadParts { family, size, variant: "costs=0,1,1".to_owned(), ..Default::default() };
        let whole =
            WorkloadParts { density: Some(0.2), solvable: Some(false), every: Some(3), ..old.clone() };
        assert_eq!(restored("maze 9x9 density=0.2 unsolvable every=3 costs=0,1,1", old), whole);
        let parts = restored("old every=2/a.scen buckets=2-5", WorkloadParts::default());
        assert_eq!([parts.file.unwrap(), parts.buckets.unwrap()], ["old every=2/a.scen", "2-5"]);
    }
}
