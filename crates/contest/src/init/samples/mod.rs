//! What sample inputs show of their problem: first the shape of the format, and then what it holds.

mod candidate;
mod naming;
mod narrowing;
mod observing;
mod shape;

pub(crate) use self::{narrowing::*, observing::*, shape::*};
