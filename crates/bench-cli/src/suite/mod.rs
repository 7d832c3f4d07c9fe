//! A judge's test package: which tests go in it, and its files in Kattis's legacy format.

mod breaking;
mod crate_misreadings;
mod package;
mod selection;
mod writing;

pub(crate) use breaking::{break_all, first_failure};
pub(crate) use crate_misreadings::crate_misreadings;
pub use package::KattisPackage;
pub(crate) use selection::{MOST_TESTS, SecretTest, select};
pub(crate) use writing::Destination;
