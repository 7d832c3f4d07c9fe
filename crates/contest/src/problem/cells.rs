//! Reads the `[cells]` of a problem file.

use anyhow::anyhow;
use gridrace_core::problem::{CellKind, Formula, FreeLetters, InputFormat, Letters};
use itertools::Itertools;
use toml::Spanned;

use crate::{CellKeys, Located, Scope, Word, fail_at, is_set, letter_set, start_of};

/// With the conditions that a count has if its bounds are not constants, each with its byte in the file.
pub(crate) fn cell_kind(
    cells: &Spanned<CellKeys>,
    scope: &Scope<'_>,
) -> Located<(CellKind, Vec<(String, usize)>)> {
    let keys = cells.get_ref();
    let of_roles = [
        ("floor", start_of(&keys.floor)),
        ("start", start_of(&keys.start)),
        ("goal", start_of(&keys.goal)),
        ("others", start_of(&keys.others)),
        ("border", start_of(&keys.border)),
        ("open-corners", start_of(&keys.open_corners)),
    ];
    let of_letters = [
        ("letters", start_of(&keys.letters)),
        ("letters-used", start_of(&keys.letters_used)),
        ("each-letter", start_of(&keys.each_letter)),
    ];
    let refuse = |others: &[(&str, Option<usize>)], chosen: &str| {
        let given =
            others.iter().find_map(|&(key, at)| Some((at?, anyhow!("`{key}` does not go with `{chosen}`"))));
        given.map_or(Ok(()), Err)
    };
    match (&keys.values, &keys.letters, &keys.floor) {
        (Some(values), ..) => {
            refuse(&[&of_roles[..], &of_letters].concat(), "values")?;
            Ok((numbers(keys, values, scope)?, Vec::new()))
        }
        (_, Some(letters), _) => {
            refuse(&[&of_roles[..], &[("wall", start_of(&keys.wall))]].concat(), "letters")?;
            Ok((
                CellKind::Free(free_letters(
                    keys,
                    letter_set(letters.get_ref(), letters.span().start)?,
                    scope,
                )?),
                Vec::new(),
            ))
        }
        (.., Some(floor)) => refuse(&of_letters, "floor").and_then(|()| roles(keys, floor, scope)),
        _ => fail_at(cells, "give the `floor` of a grid with walls, or else its `values` or its `letters`"),
    }
}

fn numbers(keys: &CellKeys, values: &Spanned<Vec<Word>>, scope: &Scope<'_>) -> Located<CellKind> {
    let range = scope.range("values", values.get_ref(), values.span().start)?;
    let wall = keys.wall.as_ref().map(|wall| match wall.get_ref().to_string().parse() {
        Ok(number) if !scope.widest_range(&range).range().contains(&number) => Ok(number),
        _ => fail_at(wall, "in a grid of `values`, the `wall` is a whole number outside them"),
    });
    Ok(CellKind::Numbers { wall: wall.transpose()?, range })
}

fn free_letters(keys: &CellKeys, letters: Vec<u8>, scope: &Scope<'_>) -> Located<FreeLetters> {
    let used = keys.letters_used.as_ref().map(|key| {
        let used = scope.number(&key.get_ref().to_string(), key.span().start)?;
        let (counts, all) = (scope.widest_range(&[used.clone(), used.clone()]), letters.len());
        if counts.least >= 1 && counts.most <= all as i128 {
            Ok(used)
        } else {
            fail_at(key, format!("`{used}` must be within 1 to {all}, the number of letters"))
        }
    });
    let each =
        keys.each_letter.as_ref().map(|key| scope.range("each-letter", key.get_ref(), key.span().start));
    Ok(FreeLetters {
        used: used.transpose()?.unwrap_or_else(|| Formula::from(letters.len() as i64)),
        each: each.transpose()?.unwrap_or_else(|| [0, InputFormat::MOST_VALUES as i64].map(Formula::from)),
        letters,
    })
}

fn roles(
    keys: &CellKeys,
    floor: &Spanned<Word>,
    scope: &Scope<'_>,
) -> Located<(CellKind, Vec<(String, usize)>)> {
    let mut taken = Vec::new();
    let mut letter = |text: String, at: usize| match *text.as_bytes() {
        [letter] if taken.contains(&letter) => Err((at, anyhow!("the letter `{text}` is used twice"))),
        [letter] if letter.is_ascii_graphic() => Ok(*taken.push_mut(letter)),
        _ => Err((at, anyhow!("a cell is one printable ASCII character, which {text:?} is not"))),
    };
    let mut of_key = |key: &Spanned<Word>| letter(key.get_ref().to_string(), key.span().start);
    let floor = of_key(floor)?;
    let [wall, start, goal] =
        [&keys.wall, &keys.start, &keys.goal].map(|key| key.as_ref().map(&mut of_key).transpose());
    let (wall, ends, mut others, mut conditions) = (wall?, [start?, goal?], Vec::new(), Vec::new());
    // The order of a table's keys means nothing, so it must not change a seed's boards.
    for (key, bounds) in
        keys.others.iter().flat_map(Spanned::get_ref).sorted_by_key(|other| other.0.get_ref())
    {
        let (name, at) = (key.get_ref(), key.span().start);
        let range = scope.range(name, bounds, at)?;
        let (least @ 0.., most) = scope.widest_range(&range).range().into_inner() else {
            return fail_at(key, format!("a board cannot have fewer than 0 of `{key}`"));
        };
        others.push((letter(name.clone(), at)?, least as usize..=most as usize));
        if range.iter().any(|bound| bound.tree.variables().count() > 0) {
            conditions.push((
                format!("{} <= {} <= {}", range[0], count_of(others[others.len() - 1].0), range[1]),
                at,
            ));
        }
    }
    let (has_border, has_open_corners) = (is_set(&keys.border), is_set(&keys.open_corners));
    match &keys.border {
        Some(border) if has_border && wall.is_none() => fail_at(border, "a border needs a `wall`"),
        _ => Ok((
            CellKind::Roles(Letters { floor, wall, ends, others, has_border, has_open_corners }),
            conditions,
        )),
    }
}

/// The formula for how many cells have `letter`.
pub(crate) fn count_of(letter: u8) -> String {
    let quote = if letter == b'"' { '\'' } else { '"' };
    format!("count({quote}{}{quote})", char::from(letter))
}
