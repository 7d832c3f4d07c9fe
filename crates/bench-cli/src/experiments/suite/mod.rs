//! A judge's test package: which tests go in it, and its files in Kattis's legacy format.

mod breaking;
mod selection;
mod writing;

pub(crate) use breaking::{break_all, first_failure};
pub(crate) use selection::{MOST_TESTS, select};
pub(crate) use writing::Destination;
