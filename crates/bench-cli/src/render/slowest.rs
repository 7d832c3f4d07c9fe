//! What `evolve --maximize time` says at the end.

use crate::model::AnyPuzzle;
use crate::records::{Slowest, SlowestEnd};
use crate::system::process::Ending;
use crate::system::units::{counted, elapsed, ratio};

pub(crate) fn slowest_summary(
    puzzle: &AnyPuzzle,
    Slowest { boards, source, end, typical, tried }: &Slowest,
) -> String {
    let input =
        format!("{} of {}, from `{source}`", counted(boards.len() as u64, "board"), puzzle.size(&boards[0]));
    let (found, least) = match end {
        SlowestEnd::Finished(time) => (
            format!("time {} on {input}, the slowest of {}", elapsed(*time), counted(*tried, "board")),
            *time,
        ),
        SlowestEnd::Failed(run) if run.ending == Ending::TimeLimit => {
            (format!("time past the limit on {input}"), run.cpu_time)
        }
        SlowestEnd::StillRunning(time) => {
            return format!(
                "time over {} on {input}, where it still ran when the time was up",
                elapsed(*time)
            );
        }
        SlowestEnd::Failed(run) if run.ending == Ending::Exit(0) => {
            return format!("on {input}, the program printed nothing");
        }
        SlowestEnd::Failed(run) => {
            return format!("on {input}, the program ended with {}", run.describe_end());
        }
    };
    let Some(typical) = typical else { return found };
    let (over, factor) = (
        if matches!(end, SlowestEnd::Failed(_)) { "over " } else { "" },
        ratio(least.div_duration_f64(*typical)),
    );
    format!("{found}\nThat is {over}{factor} the CPU time of a typical random board, {}.", elapsed(*typical))
}
