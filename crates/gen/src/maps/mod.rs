//! Queries on a map that is given, and generated maps under a user's costs.

mod land_query;
mod like_queries;
mod map_queries;
mod regions;
mod repainting;

pub(crate) use land_query::land_query;
pub use like_queries::like_queries;
pub use map_queries::map_queries;
pub use repainting::repainted;
