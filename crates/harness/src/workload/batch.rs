//! Cuts a stream of boards into pieces that fit in memory.

use gridrace_core::Size;

use crate::{BoardFormat, Case, Cases};

/// Cases that are held in memory together, and the error that ended their stream.
#[derive(Default)]
pub struct Batch {
    pub cases: Vec<Case>,
    /// The size of the board with the most cells.
    pub largest: Size,
    pub error: Option<anyhow::Error>,
}

/// Groups `cases` into batches of about `cells` cells, and at least one board.
pub fn batches(format: &BoardFormat, mut cases: Cases, cells: usize) -> impl Iterator<Item = Batch> {
    // A tiny board counts as this many cells, since it still has its allocations.
    const LEAST_WEIGHT: usize = 512;
    std::iter::from_fn(move || {
        let (mut batch, mut weight) = (Batch::default(), 0);
        while weight < cells && batch.error.is_none() {
            match cases.next() {
                Some(Ok(case)) => {
                    let size = format.size(&case.board);
                    weight += size.area().max(LEAST_WEIGHT);
                    batch.largest = std::cmp::max_by_key(batch.largest, size, |size| size.area());
                    batch.cases.push(case);
                }
                Some(Err(error)) => (batch.error, cases) = (Some(error), Box::new(std::iter::empty())),
                None => break,
            }
        }
        (weight > 0 || batch.error.is_some()).then_some(batch)
    })
}
