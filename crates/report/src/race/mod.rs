//! What the experiments on engines found, as documents.

mod cautions;
mod check;
mod comparison;
mod labels;
mod listing;
mod means;
mod results;
mod results_summary;
mod search_figures;
pub mod trackers;

pub(crate) use self::{cautions::*, labels::*, results::*, search_figures::*};
pub use self::{means::*, results_summary::*};
