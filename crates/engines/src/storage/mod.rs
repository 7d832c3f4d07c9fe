//! The labels and the queues that the searches share.

mod dijkstra_queue;
mod heap;
mod labels;

pub(crate) use dijkstra_queue::DijkstraQueue;
pub use heap::Heap;
pub use labels::{Label, Labels};
pub(crate) use labels::{check_state_count, fits_narrow, search_by_label_width};
