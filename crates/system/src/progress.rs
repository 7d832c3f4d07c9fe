//! Shows how far a long run has come: as a bar on a terminal, and as a line now and then in a log.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle, WeakProgressBar};

use crate::{Context, grouped, tell};

/// The pause before the first line. Each later pause is twice as long, up to the longest.
const FIRST_PAUSE: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

impl Context {
    /// A bar of `length` steps, or a counter if that is not known. It clears itself when dropped.
    pub fn progress(&self, doing: &'static str, length: Option<u64>) -> ProgressBar {
        let amount = if length.is_some() { "[{bar:30}] {percent:>3}%" } else { "{human_pos}" };
        let style = ProgressStyle::with_template(&format!("{{prefix}} {amount} {{elapsed}} {{wide_msg}}"));
        let bar = if self.host.shows_progress { ProgressBar::no_length() } else { ProgressBar::hidden() };
        bar.unset_length();
        length.inspect(|&length| bar.set_length(length));
        let bar = bar.with_style(style.expect("both templates are valid").progress_chars("=> "));
        let bar = bar.with_prefix(doing).with_finish(ProgressFinish::AndClear);
        if self.host.shows_progress && !io::stderr().is_terminal() {
            let bar = bar.downgrade();
            thread::spawn(move || print_lines(&bar));
        }
        bar
    }
}

fn print_lines(bar: &WeakProgressBar) {
    let mut pause = FIRST_PAUSE;
    loop {
        thread::sleep(pause);
        let Some(bar) = bar.upgrade().filter(|bar| !bar.is_finished()) else { return };
        tell(line(&bar, bar.elapsed()));
        pause = (2 * pause).min(LONGEST_PAUSE);
    }
}

fn line(bar: &ProgressBar, elapsed: Duration) -> String {
    let share = bar.length().map(|length| (bar.position() as f64 / length.max(1) as f64).min(1.0));
    let done = share.map_or_else(|| grouped(bar.position()), |share| format!("{:.0}%", 100.0 * share));
    let left = share
        .and_then(|share| Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - share) / share).ok());
    let left =
        left.filter(|left| !left.is_zero()).map(|left| format!(", about {} left", HumanDuration(left)));
    let doing = format!("{} {}", bar.prefix().trim(), bar.message());
    format!(
        "progress: {done} after {}{} ({})",
        HumanDuration(elapsed),
        left.unwrap_or_default(),
        doing.trim()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_says_what_is_left_only_if_that_can_be_told() {
        let [bar, counter] = [Some(4), None].map(|length| Context::default().progress("checking", length));
        let line = |bar| line(bar, Duration::from_secs(10));
        assert_eq!(line(&bar), "progress: 0% after 10 seconds (checking)");
        [&bar, &counter].iter().for_each(|bar| bar.inc(1));
        bar.set_message("arena");
        assert_eq!(line(&bar), "progress: 25% after 10 seconds, about 30 seconds left (checking arena)");
        assert_eq!(line(&counter), "progress: 1 after 10 seconds (checking)");
    }
}
