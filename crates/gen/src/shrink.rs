//! Makes a failing board small enough to read.

use std::ops::ControlFlow;

use crate::Editor;

/// Simplifies `board` for as long as some edit keeps `still_fails` true. The predicate breaks to give up,
/// as when time runs out, and the simplest board so far is returned.
pub fn shrink<B: 'static>(
    editor: &dyn Editor<B>,
    mut board: B,
    mut still_fails: impl FnMut(&B) -> ControlFlow<(), bool>,
) -> B {
    loop {
        let mut simpler = None;
        for candidate in editor.simpler(&board) {
            match still_fails(&candidate) {
                ControlFlow::Continue(false) => continue,
                ControlFlow::Continue(true) => simpler = Some(candidate),
                ControlFlow::Break(()) => {}
            }
            break;
        }
        let Some(simpler) = simpler else { return board };
        board = simpler;
    }
}
