//! The words that go with a picture, in the terminal and in SVG alike.

use gridrace_core::{Answer, Stop};
use gridrace_harness::{Failure, Replayed, Scene, Trace};
use gridrace_system::counted;
use itertools::chain;

const MOVES_PER_LINE: usize = 20;

/// How the search ended, in a few words.
pub(super) fn outcome(Trace { puzzle, attempt, path, .. }: &Trace) -> String {
    let cost = |answer| format!("cost {}", puzzle.format_answer(answer));
    match &attempt.outcome {
        Err(_) => "panicked".to_owned(),
        Ok(Err(Stop::Declined(_))) => "declined".to_owned(),
        Ok(Err(stop)) => stop.to_string(),
        Ok(Ok(Answer::Unsolvable)) => "no solution".to_owned(),
        Ok(Ok(answer)) if attempt.has_wrong_path() => format!("{}, wrong path", cost(*answer)),
        Ok(Ok(answer)) if attempt.path == Replayed::TooLong => cost(*answer),
        Ok(Ok(answer)) => format!("{} in {}", cost(*answer), counted(path.moves, "move")),
    }
}

/// `title`, with the outcome of a scene's only search.
pub(super) fn headline(title: &str, scene: &Scene) -> String {
    scene.traces.first().map_or_else(|| title.to_owned(), |trace| format!("{title}: {}", outcome(trace)))
}

pub(super) fn work(trace: &Trace) -> String {
    format!("{} expanded", counted(trace.attempt.counters.expanded, "state"))
}

/// The costs that each shade stands for, from the cheapest.
pub(super) fn cost_ranges(scene: &Scene) -> Vec<String> {
    let text = |&[least, most]: &[f64; 2]| {
        if least == most { least.to_string() } else { format!("{least} to {most}") }
    };
    scene.costs.iter().flat_map(|costs| &costs.ranges).map(text).collect()
}

/// The sentences below the panels.
pub(super) fn remarks(scene: &Scene) -> Vec<String> {
    let mut remarks = scene.details.remarks.clone();
    for trace @ Trace { attempt, explored, .. } in &scene.traces {
        let engine = &attempt.engine;
        remarks.extend(trouble(trace).map(|trouble| format!("{engine} {trouble}.")));
        if !attempt.is_optimal() {
            remarks.push(format!("{engine} is not optimal: its guarantee is {}.", attempt.guarantee));
        }
        if scene.numbers.is_some() {
            let moves =
                trace.first_moves.chunks(MOVES_PER_LINE).map(|moves| moves.join(" ")).collect::<Vec<_>>();
            let rest = (trace.path.moves > trace.first_moves.len() as u64).then(|| "…".to_owned());
            let whose = if scene.shows_search {
                format!("{engine} moves the blank:")
            } else {
                "The blank moves:".to_owned()
            };
            remarks.extend(chain!((!moves.is_empty()).then_some(whose), moves, rest));
        } else if scene.shows_search && attempt.counters.expanded > 0 && explored.is_empty() {
            remarks.push(format!("{engine} traced no cells, so its search is not drawn."));
        }
    }
    let lacks_piece = scene.traces.iter().any(|own| own.path.moves > 0 && own.path.footprint.is_empty());
    let general = [
        (
            lacks_piece && scene.numbers.is_none(),
            "The puzzle gives its piece no footprint, so the path is not drawn.",
        ),
        (scene.traces.is_empty(), "A path needs an engine, and a problem has none."),
        (scene.has_disagreement(), "The engines disagree: `check` says which is wrong."),
    ];
    chain(remarks, general.iter().filter(|(holds, _)| *holds).map(|&(_, text)| text.to_owned())).collect()
}

/// What [`outcome`] has no room for, as words that follow the engine's name.
fn trouble(Trace { puzzle, attempt, path, .. }: &Trace) -> Option<String> {
    Some(match (&attempt.outcome, &attempt.path) {
        (Err(Failure(_, panic)), _) => panic.clone(),
        (Ok(Err(stop @ Stop::Declined(_))), _) => stop.to_string(),
        (_, Replayed::Faulty(fault)) => format!("has a wrong path: {fault}"),
        (_, &Replayed::Legal(cost)) if attempt.has_wrong_path() => {
            format!("has a wrong path: it costs {}", puzzle.format_answer(Answer::Solved(cost)))
        }
        (_, Replayed::TooLong) => {
            format!("has a very long path, so the picture stops after {}", counted(path.moves, "move"))
        }
        _ => return None,
    })
}
