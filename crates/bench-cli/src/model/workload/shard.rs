//! One machine's share of the boards.

use std::str::FromStr;

use derive_more::Display;
use serde::{Deserialize, Serialize};

/// Share `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Serialize, Deserialize)]
#[display("{index}/{count}")]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    /// Whether the item with `number` is this shard's. Exactly one shard has each.
    pub(crate) fn has(self, number: u64) -> bool {
        number % self.count + 1 == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('/').map(|(index, count)| (index.parse(), count.parse())) {
            Some((Ok(index @ 1..), Ok(count))) if index <= count => Ok(Self { index, count }),
            _ => Err("a shard is I/N with I from 1 to N, such as 2/8"),
        }
    }
}
