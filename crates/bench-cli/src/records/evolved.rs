//! Why `evolve` ended with the board that it did.

pub(crate) enum Evolved {
    /// It has the highest score. The scores are as they are printed.
    Best { first: String, last: String, steps: u64 },
    /// An engine panicked on it, or two disagreed, as this sentence says.
    Faulty(String),
}
