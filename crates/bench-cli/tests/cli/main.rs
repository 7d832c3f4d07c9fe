//! The command line, run as a user runs it. One test program keeps linking short.

mod bench;
mod broken;
mod check;
mod compare;
mod conformance;
mod docs;
mod embedding;
mod evolve;
mod generate;
mod layers;
mod merge;
mod nothing_lost;
mod octile;
mod plugged_in;
mod replacing;
mod report;
mod sandbox;
mod scale;
mod scripted;
mod show;
mod solve;
mod stress;
mod suite;
mod validate;
mod verdicts;
mod zoo;
