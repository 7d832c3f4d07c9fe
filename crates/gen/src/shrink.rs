//! Makes a failing board small enough to read.

use std::ops::ControlFlow;

use crate::Editor;

/// Simplifies `board` for as long as some edit keeps `still_fails` true. The predicate returns `Break` to
/// give up, as when time runs out, and the simplest board so far is returned.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use gridrace_core::{GridBoard, Size};
/// use gridrace_gen::{GridEditor, Request, crate_families, shrink};
///
/// let large = crate_families()[0].generate(&Request::new(Size::square(200)), 1, 0)?;
/// let small = shrink(&GridEditor::default(), large, |board| ControlFlow::Continue(board.walls().count() >= 2));
/// assert!(small.sketch().size().area() <= 6);
/// # Ok::<(), gridrace_gen::TooSmall>(())
/// ```
pub fn shrink<B: 'static>(
    editor: &dyn Editor<B>,
    mut board: B,
    mut still_fails: impl FnMut(&B) -> ControlFlow<(), bool>,
) -> B {
    // Edits that have just failed will mostly fail again, so the next board's candidates are tried from the
    // index of the last success. They are tried from the first again once that at most doubles the calls.
    let (mut skipped, mut calls_since_top) = (0, 0);
    loop {
        let mut found = None;
        for (index, candidate) in editor.simpler(&board).enumerate().skip(skipped) {
            calls_since_top += 1;
            match still_fails(&candidate) {
                ControlFlow::Continue(false) => continue,
                ControlFlow::Continue(true) => found = Some((index, candidate)),
                ControlFlow::Break(()) => skipped = 0,
            }
            break;
        }
        match found {
            Some((index, simpler)) => (skipped, board) = (index, simpler),
            None if skipped == 0 => return board,
            None => skipped = 0,
        }
        if calls_since_top >= 2 * skipped {
            (skipped, calls_since_top) = (0, 0);
        }
    }
}

/// Drops runs of `items`, ever shorter ones, for as long as `still_fails` stays true. When the predicate returns
/// `Break`, so does this, with the fewest items so far. It is never asked about an empty list.
///
/// ```
/// use std::ops::ControlFlow::Continue;
///
/// let needed = gridrace_gen::shorten((0..100).collect(), |items| Continue(items.contains(&7) && items.contains(&60)));
/// assert_eq!(needed, Continue(vec![7, 60]));
/// ```
pub fn shorten<T: Clone>(
    mut items: Vec<T>,
    mut still_fails: impl FnMut(&[T]) -> ControlFlow<(), bool>,
) -> ControlFlow<Vec<T>, Vec<T>> {
    let mut length = items.len() / 2;
    while length > 0 {
        let (mut start, before) = (0, items.len());
        while start + length <= items.len() && length < items.len() {
            let fewer = [&items[..start], &items[start + length..]].concat();
            match still_fails(&fewer) {
                ControlFlow::Continue(true) => items = fewer,
                ControlFlow::Continue(false) => start += length,
                ControlFlow::Break(()) => return ControlFlow::Break(items),
            }
        }
        // Dropping one item may have made an earlier one needless.
        if length > 1 || items.len() == before {
            length /= 2;
        }
    }
    ControlFlow::Continue(items)
}
