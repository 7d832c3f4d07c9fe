//! What an engine or a heuristic builds from a map before any query is known.

use std::any::{Any, type_name};
use std::sync::Arc;

use crate::Stop;

/// A table for one map, which all threads share. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Prepared {
    table: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

/// The result of preparing: a table, `None` from whatever never needs one, or why there is none.
pub type Preparation = Result<Option<Prepared>, Stop>;

impl Prepared {
    /// `table`, which holds `bytes`.
    pub fn new<T: Any + Send + Sync>(table: T, bytes: usize) -> Self {
        Self { table: Arc::new(table), bytes }
    }

    /// The table.
    ///
    /// # Panics
    /// If it was made as another type than `T`.
    pub fn table<T: Any + Send + Sync>(&self) -> Arc<T> {
        let table = Arc::clone(&self.table).downcast();
        table.unwrap_or_else(|_| panic!("what was prepared is no `{}`", type_name::<T>()))
    }

    /// The bytes that the table holds.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
