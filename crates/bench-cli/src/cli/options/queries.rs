//! Which queries `solve` and `show` ask of a map that has no scenario.

use anyhow::Result;
use gridrace_core::Cell;
use gridrace_harness::{BoardFile, BoardFormat, DEFAULT_SEED, MapQueries};

use crate::cli::refuse_unused_seed;

#[derive(clap::Args)]
#[command(next_help_heading = "A .map file with no scenario")]
pub(crate) struct QueryOptions {
    /// The start of the only query: its column and its row, from 0
    #[arg(long, value_name = "X,Y", value_parser = cell, requires = "to", conflicts_with_all = ["count", "seed"])]
    from: Option<Cell>,
    /// Its goal
    #[arg(long, value_name = "X,Y", value_parser = cell, requires = "from")]
    to: Option<Cell>,
    /// Random queries on each map, without --from [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    count: Option<u64>,
    /// The seed of the random queries
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

fn cell(text: &str) -> Result<Cell, &'static str> {
    match text.split_once(',').map(|(x, y)| (x.trim().parse(), y.trim().parse())) {
        Some((Ok(column), Ok(row))) => Ok(Cell::new(row, column)),
        _ => Err("give a column and a row, each from 0, such as 12,7"),
    }
}

impl QueryOptions {
    /// `file` with these queries. They are refused unless it is a map of `format`.
    pub(crate) fn apply(&self, file: BoardFile, format: &BoardFormat) -> Result<BoardFile> {
        let queries =
            MapQueries { count: self.count, seed: self.seed, ends: self.from.zip(self.to).map(Into::into) };
        queries.refuse_unless(file.is_map(format))?;
        refuse_unused_seed(self.seed, !file.is_map(format))?;
        Ok(file.with_queries(queries))
    }
}
