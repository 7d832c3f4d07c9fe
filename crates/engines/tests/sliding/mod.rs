//! Boards for the sliding puzzle, and a solver that shares no code and no shortcut with the product.

pub(crate) mod naive;
pub(crate) mod random_boards;
