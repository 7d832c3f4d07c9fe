//! What `bench` measured. Tables, JSON, CSV and pages are views of these records.

mod break_even;
mod grouping;
mod growth;
mod machine;
mod merging;
mod parts;
mod reporting;
mod schema;
mod storage;
mod verdict;

pub(crate) use self::storage::START_AGAIN;
pub(crate) use self::{break_even::*, parts::*};
pub use self::{grouping::*, growth::*, machine::*, merging::*, reporting::*, schema::*};
