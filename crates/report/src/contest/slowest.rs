//! What `evolve --maximize time` says at the end.

use gridrace_contest::{Slowest, SlowestEnd};
use gridrace_harness::{BoardFormat, FaultKind};
use gridrace_system::{counted, elapsed, ratio};

pub fn slowest_summary(format: &BoardFormat, slowest: &Slowest) -> String {
    let Slowest { boards, source, end, typical, tried } = slowest;
    let input = format!("{} of {}, from `{source}`", counted(boards.len(), "board"), format.size(&boards[0]));
    let tried = counted(*tried, "board");
    let (found, over, least) = match *end {
        SlowestEnd::Finished(time) => {
            (format!("time {} on {input}, the slowest of {tried}", elapsed(time)), "", time)
        }
        SlowestEnd::TimeLimit(limit) => (format!("time past the limit on {input}"), "over ", limit),
        SlowestEnd::StillRunning(time) => {
            let time = elapsed(time);
            return format!("time over {time} on {input}, where it still ran when the time was up");
        }
        SlowestEnd::Failed(ref fault) if fault.kind == FaultKind::WrongAnswer => {
            return format!("on {input}, the program printed nothing");
        }
        SlowestEnd::Failed(ref fault) => return format!("on {input}, {fault}"),
    };
    let Some(typical) = *typical else { return found };
    let (factor, typical) = (ratio(least.div_duration_f64(typical)), elapsed(typical));
    format!("{found}\nThat is {over}{factor} the CPU time of a typical random board, {typical}.")
}
