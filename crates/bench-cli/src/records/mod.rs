//! What the experiments found, as plain data. `experiments` makes these records and `render` shows them.

mod results;
mod statistics;

pub(crate) use results::{
    BoardAnswer, BoardRow, Build, FORMAT, Growth, Machine, Merged, Ranking, Results, Row, RowStatus, TimedBy,
    WorkloadRecord, distinct, growths, merge, rankings,
};
pub(crate) use statistics::{RISK, fewest_samples, median, samples_outside};
