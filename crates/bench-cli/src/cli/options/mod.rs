//! The flags that mean the same on every command.

mod boards;
mod format;
mod limits;
mod program;
mod queries;
mod values;

pub(crate) use self::{boards::*, format::*, limits::*, program::*, queries::*, values::*};
