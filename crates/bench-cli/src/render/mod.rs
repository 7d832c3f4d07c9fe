//! Records as text, tables, pages and pictures. Nothing here runs or measures anything.
//!
//! A record that takes `--format` implements [`View`], in a file named after it. `pictures` draws boards, and
//! `report` makes the page of charts.

mod cautions;
mod check;
mod comparison;
mod document;
mod escape;
mod finding;
mod labels;
mod latex;
mod layout;
mod listing;
mod means;
mod package;
pub(crate) mod pictures;
mod problem_file;
mod report;
mod results;
mod results_summary;
mod search_figures;
mod slowest;
mod stress;
mod style;
mod suite;
mod table;
pub(crate) mod trackers;
mod uncertainty;

pub(crate) use document::{Document, View};
pub(crate) use means::MeansView;
pub(crate) use package::{LICENSES, Rights, package_changes};
pub(crate) use problem_file::problem_file;
pub(crate) use report::HtmlReport;
pub(crate) use results_summary::results_summary;
pub(crate) use slowest::slowest_summary;
pub(crate) use stress::StressView;
pub(crate) use style::paint;
pub(crate) use suite::suite_summary;
pub(crate) use table::{Table, WIDTH};
