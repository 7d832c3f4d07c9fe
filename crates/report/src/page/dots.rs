//! A cloud of queries, thinned so that any number of them makes a small picture.

use indexmap::IndexMap;
use itertools::Itertools;
use maud::{Markup, html};

use crate::{Colour, Plot};

/// The fewest queries that a dot stands for, and its opacity. So a crowd still shows after thinning.
const SHADES: [(usize, f64); 3] = [(1, 0.45), (3, 0.7), (10, 1.0)];

/// At most `most` dots, and at least one, for the `points` of `engine`.
pub(crate) fn dots(plot: &Plot, engine: &str, points: &[(f64, f64)], most: usize, diameter: f64) -> Markup {
    let positions = &points.iter().map(|&point| plot.position(point)).collect_vec();
    let shade = |count: usize| SHADES.partition_point(|shade| shade.0 <= count) - 1;
    let shades = thinned(positions, most).into_iter().into_group_map_by(|&(_, count)| shade(count));
    html! {
        g fill="none" stroke=(Colour::of_engine(engine)) stroke-width=(diameter) stroke-linecap="round" {
            @for (shade, dots) in shades.into_iter().sorted_by_key(|shade| shade.0) {
                // Some viewers draw nothing for a line of no length.
                @let path: String = dots.iter().map(|((x, y), _)| format!("M{x} {y}h.1")).collect();
                path.dots stroke-opacity=(SHADES[shade].1) d=(path) {}
            }
        }
    }
}

/// The first position in each square of a grid, with the number in that square. The grid is the finest that leaves
/// at most `most`. A position far from all others has a square to itself, so an outlier is always kept.
fn thinned(positions: &[(f64, f64)], most: usize) -> Vec<((f64, f64), usize)> {
    let mut side = 1.5;
    loop {
        let mut squares = IndexMap::new();
        for &(x, y) in positions {
            squares.entry(((x / side) as u32, (y / side) as u32)).or_insert(((x, y), 0)).1 += 1;
        }
        if squares.len() <= most.max(1) {
            return squares.into_values().collect();
        }
        side *= 1.3;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_is_thinned_and_an_outlier_is_kept_where_it_is() {
        let mut positions =
            (0..100).cartesian_product(0..100).map(|(x, y)| (x as f64, y as f64)).collect_vec();
        positions.push((250.5, 30.0));
        let kept = thinned(&positions, 200);
        assert!((100..=200).contains(&kept.len()) && kept.contains(&((250.5, 30.0), 1)));
        assert_eq!(kept.iter().map(|dot| dot.1).sum::<usize>(), positions.len());
    }
}
