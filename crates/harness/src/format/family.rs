//! Families of any format's boards.

use std::sync::Arc;

use anyhow::Result;
use gridrace_gen::{Family, Request};
use gridrace_system::Context;

use crate::Board;

/// What `--seed` is when it is not given.
pub const DEFAULT_SEED: u64 = 1;

/// A puzzle's families in turn, but for those that are opt-in. A seed's boards change when a release adds one.
pub const MIXED: &str = "mixed";

/// The same, with a plug-in's opt-in families too. One that is only used by name stays out.
pub const ALL: &str = "all";

/// The family of the boards that a problem's generator prints.
pub const GENERATOR: &str = "generator";

pub type AnyFamily = Family<Draw>;

/// Gives a family's board. A problem's generator is a program, so that may fail, or have to stop.
pub type Draw = Arc<dyn Fn(&Context) -> Result<Board> + Send + Sync>;

pub fn erased_family<B: Send + Sync + 'static>(family: Family<B>) -> AnyFamily {
    family.map(Board::new).map(|board| Arc::new(move |_: &Context| Ok(board.clone())) as Draw)
}

/// A board of `family`, if it can fill the size. A large one takes seconds, which a deadline must not wait for.
pub fn draw_board(
    cx: &Context,
    family: &AnyFamily,
    request: Request,
    seed: u64,
    index: u64,
) -> Result<Option<Board>> {
    const QUICK_AREA: usize = 1 << 18;
    let family = family.clone();
    let generate = move || family.generate(&request, seed, index).ok();
    let draw = if request.size.area() <= QUICK_AREA { generate() } else { cx.abandonable(generate)? };
    draw.map(|draw| draw(cx)).transpose()
}
