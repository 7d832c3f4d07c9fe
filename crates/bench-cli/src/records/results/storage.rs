//! Saves results and reads them back. A file that contradicts itself is refused.

use std::collections::{HashMap, HashSet};
use std::io::{self, BufReader};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use gridrace_core::text::Input;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::growth::{Growth, growths};
use super::schema::{FORMAT, Results, RowStatus, WorkloadRecord};
use crate::system::output::json;

impl Results {
    /// The saved form. The growth fits follow from the rest, so they are written and never read.
    pub(crate) fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Saved<'a> {
            #[serde(flatten)]
            results: &'a Results,
            growth: Vec<Growth>,
        }
        json(&Saved { results: self, growth: growths(self) })
    }

    /// The results saved at `path`, or on standard input for `-`.
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let input = if path == Path::new("-") {
            Input::new("standard input", io::stdin())
        } else {
            Input::open(path).with_context(|| format!("cannot open {}", path.display()))?
        };
        let name = input.name().to_owned();
        let damaged = || format!("{name} is damaged, or was not saved by `bench --save`");
        // The version is read first, as a later format may have any shape.
        let json: Value = match serde_json::from_reader(BufReader::new(input)) {
            Err(error) if error.is_io() => bail!("cannot read {name}: {error}"),
            parsed => parsed.with_context(damaged)?,
        };
        match json.get("format").and_then(Value::as_u64) {
            Some(FORMAT) => {}
            Some(later @ FORMAT..) => {
                bail!(
                    "{name} is in format {later}, and this gridrace reads format {FORMAT}: use a later release"
                )
            }
            _ => bail!("{}: it has no `\"format\": {FORMAT}`", damaged()),
        }
        let results = Self::deserialize(json).with_context(damaged)?;
        results.verify().with_context(damaged)?;
        Ok(results)
    }

    pub(super) fn verify(&self) -> Result<()> {
        for shard in self.shard.iter().chain(self.merged_from.iter().map(|origin| &origin.shard)) {
            ensure!((1..=shard.count).contains(&shard.index), "there is no shard {shard}");
        }
        let mut workloads = HashMap::new();
        for workload @ WorkloadRecord { puzzle, name, .. } in &self.workloads {
            workload.verify().with_context(|| format!("the workload {name:?} of {puzzle:?}"))?;
            ensure!(
                workloads.insert((puzzle, name), workload).is_none(),
                "{name:?} of {puzzle:?} comes twice"
            );
        }
        let mut seen = HashSet::new();
        for row in &self.results {
            let mut verify = || {
                let workload =
                    workloads.get(&(&row.puzzle, &row.workload)).context("there is no such workload")?;
                ensure!(seen.insert((&row.puzzle, &row.workload, &row.engine)), "it comes twice");
                ensure!(row.boards == workload.boards, "it has another number of boards than its workload");
                ensure!(
                    row.median_ns.is_some() != row.samples_ns.is_empty(),
                    "a time needs samples, and samples a time"
                );
                verify_times(row.status, [row.low_ns, row.median_ns, row.high_ns])
            };
            verify().with_context(|| format!("the row of {:?} on {:?}", row.engine, row.workload))?;
        }
        for row in &self.per_board {
            let verify = || {
                ensure!(
                    seen.contains(&(&row.puzzle, &row.workload, &row.engine)),
                    "its workload has no such row"
                );
                verify_times(row.status, [row.low_ns, row.median_ns, row.high_ns])
            };
            verify()
                .with_context(|| format!("{:?} on board {} of {:?}", row.engine, row.board, row.workload))?;
        }
        Ok(())
    }
}

impl WorkloadRecord {
    fn verify(&self) -> Result<()> {
        let Self { boards, cells, hash, answers, .. } = self;
        ensure!(*boards == answers.len() as u64, "it has {boards} boards and {} answers", answers.len());
        ensure!((1..=*cells).contains(boards), "it has {boards} boards and {cells} cells");
        ensure!(answers.is_sorted_by(|one, next| one.board < next.board), "its answers are out of order");
        ensure!(
            hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()),
            "its hash is not 16 hexadecimal digits"
        );
        Ok(())
    }
}

fn verify_times(status: RowStatus, low_median_high: [Option<u64>; 3]) -> Result<()> {
    if low_median_high != [None; 3] {
        ensure!(status == RowStatus::Timed, "it has times, and its status is `{}`", status.name());
        ensure!(
            low_median_high[0].is_some() && low_median_high.is_sorted(),
            "its median is not within its interval"
        );
    }
    Ok(())
}
