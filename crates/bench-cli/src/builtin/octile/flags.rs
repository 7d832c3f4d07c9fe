//! The flags that choose a rule of movement, and the rule that given flags choose.

use anyhow::Result;
use gridrace_core::puzzles::octile::{Diagonals, Movement, Octile, StepCost};
use gridrace_harness::{Flag, FlagSettings};
use itertools::chain;

use crate::builtin::words::value_of;

/// Costs must leave room for a map of this many cells, which is more than `--exhaustive` ever makes.
const FEWEST_CELLS: usize = 1024;

/// They are applied in this order, so each can refuse what clashes with an earlier one.
pub(crate) fn octile_flags() -> [Flag<Octile>; 6] {
    let map = "The scenario's map, or a folder to find it in";
    let diagonal = "The length of a diagonal step, from 1 to 2 [default: the square root of 2]";
    let connectivity = "8 neighbours, or 4 with no diagonal steps [default: 8]";
    let corners = "Whether a diagonal step may pass a wall: `never`, `one` wall but not two, or `always` [default: never]";
    let step_cost = "Which cost a step pays: `enter` for the new cell, `mean` of both cells, or `area` of all four round a diagonal [default: enter]";
    let terrain = "The cost of each letter of a map, such as .=2,T=4,S=blocked";
    [
        Flag::with_value("map", "FILE", map, |octile: Octile, path| Ok(octile.with_map(path))).for_files(),
        Flag::with_value("diagonal", "LENGTH", diagonal, with_diagonal),
        Flag::with_value("connectivity", "4|8", connectivity, with_connectivity).with_default("8"),
        Flag::with_value("cut-corners", "WHEN", corners, with_cut_corners).with_default("never"),
        Flag::with_value("step-cost", "CELLS", step_cost, with_step_cost).with_default("enter"),
        Flag::with_value("terrain", "LETTER=COST,...", terrain, with_terrain),
    ]
}

type Changed = Result<Octile, String>;

fn with_diagonal(octile: Octile, length: &str) -> Changed {
    Ok(octile
        .with_diagonal(length.trim())
        .ok_or("give a decimal from 1 to 2 with at most 9 places, such as 1.5")?)
}

fn with_connectivity(octile: Octile, text: &str) -> Changed {
    let diagonals = value_of(text, &[("4", Diagonals::None), ("8", octile.movement().diagonals)])?;
    let movement = Movement { diagonals, ..octile.movement() };
    octile.with_movement(movement).map_err(|why| format!("{why}: leave out --diagonal"))
}

fn with_cut_corners(octile: Octile, text: &str) -> Changed {
    match (value_of(text, &Diagonals::BY_CUT_CORNERS)?, octile.movement()) {
        (Diagonals::CutNoCorner, _) => Ok(octile),
        (_, Movement { diagonals: Diagonals::None, .. }) => {
            Err("under --connectivity 4 no step is diagonal".to_owned())
        }
        (diagonals, movement) => Ok(octile.with_movement(Movement { diagonals, ..movement })?),
    }
}

fn with_step_cost(octile: Octile, text: &str) -> Changed {
    let movement = Movement { step_cost: value_of(text, &StepCost::BY_NAME)?, ..octile.movement() };
    octile.with_movement(movement).map_err(|why| format!("{why}: give `mean`, or leave out --cut-corners"))
}

fn with_terrain(octile: Octile, text: &str) -> Changed {
    let octile = octile.with_terrain(text.parse()?);
    let highest = octile.highest_cost(FEWEST_CELLS);
    if octile.legend().costs().iter().any(|cost| cost.get() > highest) {
        return Err(format!(
            "a path's cost could overflow: give costs of at most {highest}, or fewer decimals"
        ));
    }
    Ok(octile)
}

fn name_of<T: PartialEq>(value: T, values: &[(&'static str, T)]) -> &'static str {
    values.iter().find(|own| own.1 == value).unwrap_or(&values[0]).0
}

/// The name and the value of each flag that makes `movement`.
pub(crate) fn movement_settings(
    Movement { diagonals, step_cost }: Movement,
) -> [(&'static str, &'static str); 3] {
    let connectivity = if diagonals == Diagonals::None { "4" } else { "8" };
    [
        ("connectivity", connectivity),
        ("cut-corners", name_of(diagonals, &Diagonals::BY_CUT_CORNERS)),
        ("step-cost", name_of(step_cost, &StepCost::BY_NAME)),
    ]
}

/// The fewest flags that make `rules`.
pub(crate) fn flags_of(rules: &Octile) -> FlagSettings {
    let usual = movement_settings(Movement::default());
    let moves = movement_settings(rules.movement()).into_iter().filter(|own| !usual.contains(own));
    let diagonal = rules.chosen_diagonal().map(|length| ("diagonal", length.to_string()));
    let terrain = (!rules.legend().is_empty()).then(|| ("terrain", rules.legend().to_string()));
    let all = chain!(moves.map(|(name, value)| (name, value.to_owned())), diagonal, terrain);
    FlagSettings(all.map(|(name, value)| (name, Some(value))).collect())
}
