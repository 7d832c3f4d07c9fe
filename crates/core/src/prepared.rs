//! What an engine or a heuristic builds from a map before any query is known.

use std::any::{Any, type_name};
use std::fmt::Debug;
use std::sync::Arc;

use crate::Stop;

/// A table for one map, which all threads share. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Prepared {
    table: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

/// The result of preparing: a table, or `None` if the engine never needs one, or the reason that it stopped.
pub type Preparation = Result<Option<Prepared>, Stop>;

/// Where tables that take long to build are kept from one run of the program to the next.
pub trait TableFiles: Debug + Sync {
    /// Fills `table` with what was saved as `name`, and says whether that was there, whole and undamaged.
    fn load(&self, name: &str, table: &mut [u8]) -> bool;

    /// Keeps `table` as `name`, if it can. The name must change whenever the contents would.
    fn save(&self, name: &str, table: &[u8]);
}

impl Prepared {
    /// Wraps `table`, whose size in memory is `bytes`.
    pub fn new<T: Any + Send + Sync>(table: T, bytes: usize) -> Self {
        Self { table: Arc::new(table), bytes }
    }

    /// The table.
    ///
    /// # Panics
    /// If it was made as another type than `T`.
    pub fn table<T: Any + Send + Sync>(&self) -> Arc<T> {
        let table = Arc::clone(&self.table).downcast();
        table.unwrap_or_else(|_| panic!("the prepared table is not of type `{}`", type_name::<T>()))
    }

    /// The bytes that the table holds.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
