//! What `bench` measured. Tables, JSON, CSV and pages are views of these records.

mod break_even;
mod grouping;
mod growth;
mod machine;
mod merging;
mod schema;
mod storage;
mod verdict;

pub(crate) use self::break_even::*;
pub use self::{grouping::*, growth::*, machine::*, merging::*, schema::*};
