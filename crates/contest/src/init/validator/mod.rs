//! What a package's validator shows of the limits, when it is asked about boards at which one of them is pushed.

mod furthest;
mod letter_limits;
mod limits;
mod probing;
mod side_limits;

pub(crate) use self::{furthest::*, letter_limits::*, limits::*, probing::*, side_limits::*};
