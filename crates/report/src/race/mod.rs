//! What the experiments on engines found, as documents.

mod cautions;
mod check;
mod comparison;
mod each_board;
mod labels;
mod listing;
mod means;
mod results;
mod results_summary;
mod search_figures;
pub mod trackers;
mod user_labels;

pub(crate) use self::{cautions::*, labels::*, results::*, search_figures::*};
pub use self::{each_board::*, means::*, results_summary::*, user_labels::*};
