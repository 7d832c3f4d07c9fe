//! `merge`: joins the shards of one experiment.

use std::path::PathBuf;

use anyhow::Result;
use gridrace_harness::{Gap, Verdict};
use gridrace_race::{Merged, Results, merge};
use gridrace_system::{Context, tell};
use itertools::chain;

use crate::cli::{PartialOption, ResultsOutput};

/// Join the results that `bench --shard` saved
#[derive(clap::Args)]
#[command(after_help = "Example:
  gridrace bench --shard 1/2 --save 1.json
  gridrace bench --shard 2/2 --save 2.json
  gridrace merge 1.json 2.json --save all.json")]
pub(crate) struct Options {
    /// The saved shards, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    partial: PartialOption,
    #[command(flatten)]
    output: ResultsOutput,
}

impl Options {
    pub(crate) fn run(self, cx: &Context) -> Result<Verdict> {
        let shards = self.files.iter().map(|path| Results::load_named(cx, path));
        let Merged { results, gaps, unlike } = merge(shards.collect::<Result<_>>()?)?;
        self.output.save.iter().try_for_each(|path| Results::ensure_may_save_to(cx, path, false))?;
        if !unlike.is_empty() {
            let unlike = unlike.join("\n  ");
            tell(format!("warning: times from unlike machines or builds are not pooled\n  {unlike}"));
        }
        let drops_times = !results.counts_only && !unlike.is_empty();
        let unpooled =
            drops_times.then(|| Gap::incidental("the times, which are from unlike machines or builds"));
        let verdict = results.verdict(false).with_gaps(chain(gaps, unpooled));
        let verdict = verdict.allowing_partial(self.partial.allow_partial);
        self.output.print_and_save(cx, &results, &verdict)?;
        Ok(verdict)
    }
}
