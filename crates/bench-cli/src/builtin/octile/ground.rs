//! Generated maps under `--terrain`.

use std::sync::Arc;

use anyhow::Error;
use gridrace_core::Size;
use gridrace_core::puzzles::octile::{Ground, Octile};
use gridrace_gen::{octile_enumeration_of, repainted};
use gridrace_harness::{Board, BoardFormat, Draw};
use gridrace_system::Context;

/// With more costs than this, the default set of `check` would have too many maps of 2x2.
const MOST_COSTS_FOR_SQUARES: usize = 4;

/// Gives the families and the enumeration of `format` the user's own costs. If there are several, the weighted families
/// join the others.
pub(crate) fn generate_under_terrain(rules: &Octile, format: &mut BoardFormat) {
    let costs = rules.legend().costs();
    for family in &mut format.families {
        let (rules, is_only_by_name) = (Arc::new(rules.clone()), family.is_only_by_name() && costs.len() < 2);
        *family = family
            .clone()
            .only_by_name(is_only_by_name)
            .map(move |draw| with_terrain(draw, Arc::clone(&rules)));
    }
    format.standard.checked_exhaustively =
        Size::new(if costs.len() > MOST_COSTS_FOR_SQUARES { 1 } else { 2 }, 2);
    format.enumeration =
        Some(octile_enumeration_of(costs.into_iter().map(Ground::Land).collect()).map(Board::new));
}

fn with_terrain(draw: Draw, rules: Arc<Octile>) -> Draw {
    Arc::new(move |cx: &Context| {
        let query = repainted(draw(cx)?.typed(), rules.legend());
        rules.check_costs(query.map()).map_err(Error::msg)?;
        Ok(Board::new(query))
    })
}
