//! The tuned engines for grid maps.
//!
//! [`Hubs`] sees a map as a plain graph, and so takes any costs. The others need equal costs, and rest on one fact: a
//! shortest path then needs to bend only at the [corners] of obstacles, and between two of them it goes diagonally and
//! then straight. They see a map only as the [legal steps](grid) of its cells. So water needs no case of its own: to each
//! terrain, the other is an obstacle.

#[cfg(test)]
mod agreement;
#[doc(hidden)]
pub mod break_even;
mod canonical;
mod corners;
mod every_cell;
mod grid;
mod heading;
mod hubs;
mod jps;
mod jump_points;
mod map_table;
mod query_graph;
mod rays;
mod steps;
mod subgoal_graph;
mod subgoals;
mod transit;
mod waypoints;

pub use hubs::Hubs;
pub use jps::Jps;
pub use subgoals::Subgoals;
pub use transit::Transit;
