//! The work behind each verb. An experiment takes puzzles and boards, gives records, and prints only progress.

pub(crate) mod bench;
pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod conformance;
pub(crate) mod evolve;
pub(crate) mod stress;
pub(crate) mod suite;
