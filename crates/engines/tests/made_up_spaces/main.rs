//! The generic engines, the proof and the audit, on graphs that no puzzle would make.

mod graph;
mod heap;
mod papers;
mod textbook;
