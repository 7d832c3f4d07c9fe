//! The searches that run on any state space, a file for each.

mod astar;
mod bae;
mod best_first;
mod bidirectional;
mod bucket;
mod dijkstra;
mod greedy;
mod idastar;
mod mm;
mod nbs;
mod ties;
mod two_ends;
mod wastar;
mod zero_one;

pub use astar::AStar;
pub use bae::Bae;
pub use bidirectional::Bidirectional;
pub use bucket::Bucket;
pub use dijkstra::Dijkstra;
pub use greedy::Greedy;
pub use idastar::IdaStar;
pub use mm::Mm;
pub use nbs::Nbs;
pub(crate) use two_ends::{Queue, Side, TwoEnds};
pub use wastar::WeightedAStar;
pub use zero_one::ZeroOne;
