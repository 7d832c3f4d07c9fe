//! The charts of the page. Each kind has a file here, and a line in [`topics`].

mod cactus;
mod difficulty;
mod effort;
mod preparation;
mod profile;
mod ranking;
mod scaling;
mod scatter;
mod suboptimality;
mod sweep;
mod times;
mod work;

use gridrace_race::{PuzzleResults, Results, queries, rankings};
use itertools::Itertools;

use crate::{Chart, HALF_PAGE, PAGE, SeriesStyles};

pub(crate) use self::effort::*;

/// A section of the page: its heading, how to read its charts, and those.
pub(crate) type Topic = (&'static str, &'static str, Vec<Chart>);

/// The topics that `results` have something to show for. Together they draw about `most_dots` queries at most.
pub(crate) fn topics(results: &Results, styles: &SeriesStyles, most_dots: usize) -> Vec<Topic> {
    let (puzzles, rankings) = (results.by_puzzle(), rankings(results));
    let width = if puzzles.len() == 1 { PAGE } else { HALF_PAGE };
    let for_each_puzzle = |chart: fn(&PuzzleResults<'_>, &SeriesStyles, f64) -> Option<Chart>| {
        puzzles.iter().filter_map(|results| chart(results, styles, width)).collect()
    };

    let queries = queries(results);
    let per_query = puzzles.iter().filter_map(|own| Some((own, &queries.get(&own.puzzle)?[..])));
    let per_query = per_query.cartesian_product(Effort::BOTH).collect_vec();
    // Two topics share the dots.
    let most_dots = most_dots / (2 * per_query.len()).max(1);
    let input = |((results, queries), effort)| PerQuery { results, queries, effort, styles, most_dots };
    let inputs = || per_query.iter().copied().map(input);
    let profiles = puzzles.iter().filter_map(|own| {
        profile::chart(own, queries.get(&own.puzzle).map_or(&[], Vec::as_slice), styles, width)
    });
    let suboptimality = rankings.iter().filter_map(|ranking| suboptimality::chart(ranking, styles));
    let preparation = rankings.iter().flat_map(|ranking| preparation::charts(ranking, styles));
    let topics = [
        ("Ranking", ranking::GUIDE, rankings.iter().map(|one| ranking::chart(one, styles, width)).collect()),
        ("Parameter sweep", sweep::GUIDE, sweep::charts(results, styles)),
        ("Times", times::GUIDE, for_each_puzzle(|results, styles, _| times::chart(results, styles))),
        ("Work against time", work::GUIDE, for_each_puzzle(work::chart)),
        ("Scaling", scaling::GUIDE, scaling::charts(results, styles)),
        ("Performance profile", profile::GUIDE, profiles.collect()),
        ("Queries solved", cactus::GUIDE, inputs().filter_map(cactus::chart).collect()),
        ("Each query", difficulty::GUIDE, inputs().filter_map(difficulty::chart).collect()),
        ("Engine against engine", scatter::GUIDE, inputs().flat_map(scatter::charts).collect()),
        ("Cost against speed-up", suboptimality::GUIDE, suboptimality.collect()),
        ("Query time against preparation", preparation::GUIDE, preparation.collect()),
    ];
    topics.into_iter().filter(|(.., charts): &Topic| !charts.is_empty()).collect()
}
