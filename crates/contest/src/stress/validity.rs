//! Keeps the boards of a drawn input that a problem's validator passes.

use anyhow::Result;
use gridrace_harness::{Case, MOST_DATASETS, boards_of};

use crate::{EDITS, InputSource, Scale};

impl InputSource<'_> {
    /// The valid boards of input number `index` of `scale`, which may be none.
    pub fn valid(&self, scale: Scale, index: u64) -> Result<Vec<Case>> {
        self.made_valid(self.draw(scale, index)?, scale, index)
    }

    /// As many of `cases` as a problem's validator passes together. If that is none, a board is grown in their place.
    pub(crate) fn made_valid(&self, cases: Vec<Case>, scale: Scale, index: u64) -> Result<Vec<Case>> {
        let valid = self.valid_part(cases)?;
        let grown = if valid.is_empty() { self.grown(scale, index)? } else { None };
        Ok(grown.map_or(valid, |board| vec![Case::from_source(EDITS, board)]))
    }

    pub(super) fn valid_part(&self, cases: Vec<Case>) -> Result<Vec<Case>> {
        let (cx, format, mut kept) = (self.cx, &self.task.format, Vec::new());
        if format.accepts(cx, &boards_of(&cases))? {
            return Ok(cases);
        }
        // A bound on a total only asks for fewer boards.
        let prefix =
            if cases.len() > MOST_DATASETS { format.accepted_prefix(cx, &boards_of(&cases))? } else { 0 };
        if prefix > MOST_DATASETS {
            return Ok(cases[..prefix].to_vec());
        }
        // Each costs a run of the validator.
        for case in cases.iter().take(if cases.len() > 1 { MOST_DATASETS } else { 0 }) {
            kept.extend(format.accepts(cx, std::slice::from_ref(&case.board))?.then(|| case.clone()));
        }
        kept.truncate(format.accepted_prefix(cx, &boards_of(&kept))?);
        Ok(kept)
    }
}
