//! The work behind each verb. An experiment gives records and may save files. It prints only progress and
//! warnings.

pub(crate) mod bench;
pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod conformance;
pub(crate) mod evolve;
mod findings;
pub(crate) mod init;
mod judging;
mod oracle;
pub(crate) mod reference;
mod sample;
pub(crate) mod solve;
pub(crate) mod stress;
pub(crate) mod suite;
pub(crate) mod time;
pub(crate) mod trace;
pub(crate) mod validate;
