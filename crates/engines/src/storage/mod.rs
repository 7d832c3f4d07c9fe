//! The labels and the queues that the searches share.

mod bit_tree;
mod bucket_ring;
mod dijkstra_queue;
mod heap;
mod huge_pages;
mod labels;
mod layers;

pub(crate) use bucket_ring::BucketRing;
pub(crate) use dijkstra_queue::DijkstraQueue;
pub use heap::Heap;
pub(crate) use huge_pages::{release_spare_room, reserve_in_huge_pages};
pub use labels::{Label, Labels};
pub(crate) use labels::{check_state_count, search_by_label_width};
pub(crate) use layers::Layers;
