//! Progress bars. They draw on standard error, and only if that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of `length` steps, or a counter if that is not known. It clears itself when dropped.
pub(crate) fn bar(doing: &'static str, length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{prefix} [{bar:30}] {percent:>3}% {elapsed} {wide_msg}"),
        None => (ProgressBar::no_length(), "{prefix} {human_pos} {elapsed} {wide_msg}"),
    };
    let style =
        ProgressStyle::with_template(template).expect("both templates are valid").progress_chars("=> ");
    bar.with_style(style).with_prefix(doing).with_finish(ProgressFinish::AndClear)
}
