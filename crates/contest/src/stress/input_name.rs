//! A name for each generated input, so that a test can say how to make it again.
//!
//! A name gives the same input only within one release, unlike a family, a size and a seed.

use std::str::FromStr;

use anyhow::{Result, ensure};
use derive_more::Display;
use gridrace_harness::{Board, Task, boards_of};
use gridrace_system::Context;

use crate::{InputSource, Scale};

#[derive(Clone, Copy, Display)]
#[display("{scale}:{index}")]
pub struct InputName {
    pub scale: Scale,
    pub index: u64,
}

impl InputName {
    /// As many of its boards as are valid, which may be none.
    pub fn boards(self, source: &InputSource<'_>) -> Result<Vec<Board>> {
        Ok(boards_of(&source.valid(self.scale, self.index)?))
    }

    /// The flags with which `gen` makes it.
    pub fn arguments(self, seed: u64) -> Vec<String> {
        vec!["--test".into(), self.to_string(), "--seed".into(), seed.to_string()]
    }

    /// The input that `suite` makes under this name and `seed`.
    pub fn text(self, cx: &Context, task: &Task, seed: u64) -> Result<String> {
        task.format.require_contest("--test")?;
        let boards = self.boards(&InputSource::up_to(cx, task, seed, None)?)?;
        ensure!(!boards.is_empty(), "the validator rejects every board of the test `{self}`");
        Ok(task.format.text(&boards))
    }
}

impl FromStr for InputName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let scales = [Scale::Small, Scale::Medium, Scale::Large, Scale::Record, Scale::Extreme];
        let parsed = text.split_once(':').and_then(|(name, index)| {
            let scale = scales.into_iter().find(|scale| scale.to_string() == name)?;
            Some(Self { scale, index: index.parse::<u32>().ok()?.into() })
        });
        parsed.ok_or("give small, medium, large, record or extreme, and a number, such as large:7")
    }
}
