//! Turns the king's steps into every slide of the statement.

use std::ops::ControlFlow;

use super::walker::Walker;
use super::{Slide, SlidingBoard};
use crate::{Direction, Sink};

/// Sends `moves` the fewest slides that make the king take `steps` from the start of `board`. It breaks at
/// a step that cannot be made, or when `moves` does.
pub fn spell_king_steps(
    board: &SlidingBoard,
    steps: impl IntoIterator<Item = Direction>,
    moves: Sink<'_, Slide>,
) -> ControlFlow<()> {
    let mut walker = Walker::default();
    walker.load(board);
    let mut king = walker.square(board.king());
    let mut open = board.open().map(|cell| walker.square(cell));
    for step in steps {
        let side = walker.side(king, step);
        let [[a0, a1], [b0, b1]] = open.map(|square| walker.routes(king, square, side));
        let pairings = [a0.zip(b1), a1.zip(b0)].into_iter().flatten();
        let Some((first, second)) = pairings.min_by_key(|(first, second)| first.len() + second.len()) else {
            return ControlFlow::Break(());
        };
        walk(&walker, open, [first, second], moves)?;
        moves(Slide::King(step))?;
        king = walker.step(king, step);
        open = walker.side(king, step.opposite());
    }
    ControlFlow::Continue(())
}

/// Walks each open square along its route, which is stored last square first.
fn walk(
    walker: &Walker,
    mut open: [usize; 2],
    mut routes: [Vec<usize>; 2],
    moves: Sink<'_, Slide>,
) -> ControlFlow<()> {
    while routes.iter().any(|route| !route.is_empty()) {
        let can_move = |which: &usize| routes[*which].last().is_some_and(|&next| next != open[1 - which]);
        let Some(which) = (0..2).find(can_move) else {
            // One has arrived in the other's way. It takes over the rest of that route, and is replaced.
            let blocked = usize::from(routes[0].is_empty());
            let in_the_way = routes[blocked].len() - 1;
            routes[1 - blocked] = routes[blocked].drain(..in_the_way).collect();
            continue;
        };
        let pawn = routes[which].pop().expect("a square that can move has a route");
        let towards_open = Direction::ALL.into_iter().find(|&way| walker.step(pawn, way) == open[which]);
        moves(Slide::Pawn(walker.cell(pawn), towards_open.expect("a route is made of neighbours")))?;
        open[which] = pawn;
    }
    ControlFlow::Continue(())
}
