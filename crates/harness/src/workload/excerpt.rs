//! `--buckets`, `--every` and `--shard`: the part of a file or a family that a workload takes.

use std::str::FromStr;

use anyhow::Result;
use derive_more::Display;
use itertools::chain;
use serde::{Deserialize, Serialize};

/// The default takes every board.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Excerpt {
    pub buckets: Option<Buckets>,
    /// Of the boards in those buckets it takes the first, and each that is this many later. Never 1.
    pub every: Option<u64>,
}

impl Excerpt {
    /// Given each board's number among those in the buckets, from 1: its number among those that are taken, if it is.
    pub fn number(self, number_in_buckets: u64) -> Option<u64> {
        let every = self.every.unwrap_or(1);
        (number_in_buckets - 1).is_multiple_of(every).then(|| number_in_buckets.div_ceil(every))
    }

    pub fn arguments(self) -> impl Iterator<Item = String> {
        let buckets = self.buckets.map(|buckets| ["--buckets".to_owned(), buckets.to_string()]);
        chain(buckets, self.every.map(|every| ["--every".to_owned(), every.to_string()])).flatten()
    }
}

/// A range of a scenario's buckets, with both ends.
#[derive(Clone, Copy, Display, PartialEq, Eq)]
#[display("{first}-{last}")]
pub struct Buckets {
    first: u64,
    last: u64,
}

impl Buckets {
    pub fn contains(self, bucket: u64) -> bool {
        (self.first..=self.last).contains(&bucket)
    }
}

impl FromStr for Buckets {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match [first, last].map(|end| end.trim().parse()) {
            [Ok(first), Ok(last)] if first <= last => Ok(Self { first, last }),
            _ => Err("give the first bucket and the last, such as 10-19, or one bucket"),
        }
    }
}

/// Share `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Serialize, Deserialize)]
#[display("{index}/{count}")]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    /// Whether the item with `number` is this shard's. Exactly one shard has each.
    pub fn has(self, number: u64) -> bool {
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
