//! Works out a format and its limits: from the inputs, and from a validator if there is one. It notes what it made up.

use anyhow::Result;
use gridrace_core::problem::InputFormat;
use itertools::Itertools;
use lazy_regex::regex_is_match;

use crate::{
    CELL_VALUES, CellDraft, FormatDraft, LETTERS, LimitSearch, MOST_BOARDS_KEY, Notes, Observed, Prober,
    SIZE_STEPS, Sample, Unchecked, add_order_rules, area_bound, bounds, find_shapes, guessed, narrowed,
    numbers_of, with_accepted_letters,
};

/// Formats that fit equally are compared on this many of the shortest inputs.
const INPUTS_FOR_SHAPES: usize = 6;

/// `are_tests` if `inputs` include a package's secret tests, whose extremes are then taken for limits.
pub(crate) fn draft_format(
    inputs: &[Sample],
    are_tests: bool,
    prober: Option<Prober<'_>>,
    notes: &mut Notes,
) -> Result<FormatDraft> {
    let shapes = find_shapes(inputs)?;
    let shortest =
        inputs.iter().sorted_by_key(|own| own.text.len()).take(INPUTS_FOR_SHAPES).cloned().collect_vec();
    let is_position = |draft: &FormatDraft, pair| {
        prober.is_none_or(|prober| !accepts_off_the_grid(prober, draft, &shortest, pair))
    };
    let score = |shape: &FormatDraft| {
        let search =
            LimitSearch::new(prober?, &narrowed(shape, &shortest, &is_position).ok()?, &shortest).ok()?;
        Some(search.sizes_accepted())
    };
    // A validator may be slow, so the search ends one shape after the first at which it accepts every size.
    let mut scores = Vec::new();
    for shape in shapes.iter().filter(|_| shapes.len() > 1) {
        let is_last = scores.contains(&Some(SIZE_STEPS.len()));
        scores.push(score(shape));
        if is_last {
            break;
        }
    }
    let best = scores.iter().position_min_by_key(|&score| std::cmp::Reverse(score)).unwrap_or(0);
    if let Some(other) = (best + 1..scores.len()).find(|&other| scores[other] == scores[best]) {
        notes.remark(
            "format",
            format!(
                "check this against the statement, as the samples also read as `{}`",
                shapes[other].outline()
            ),
        );
    }
    if inputs.iter().any(|input| regex_is_match!(r"\S[ \t\r]*\n[ \t\r]*\n\s*\S", &input.text)) {
        notes.could_not(
            "format",
            "the samples have blank lines, and the inputs that gridrace writes will not".to_owned(),
        );
    }
    let mut draft = narrowed(&shapes[best], inputs, &is_position)?;
    add_order_rules(&mut draft, inputs, prober, notes)?;
    let observed = Observed::new(&draft, inputs)?;
    let unchecked = match prober {
        Some(prober) => probe(prober, &mut draft, inputs, &observed, notes)?,
        None => {
            let names =
                draft.ranges.keys().map(String::as_str).chain([CELL_VALUES, MOST_BOARDS_KEY, LETTERS]);
            let all = names
                .cartesian_product([false, true])
                .map(|(name, is_most)| (name.to_owned(), is_most))
                .collect();
            let area = area_bound(&observed)
                .filter(|_| are_tests && draft.ranges.contains_key("H") && draft.ranges.contains_key("W"));
            draft.conditions.extend(area.map(|area| format!("H * W <= {area}")));
            note_unconfirmed_rules(&draft, are_tests, notes);
            all
        }
    };
    fill_in(&mut draft, &unchecked, are_tests, notes);
    write_area_for_no_limit(&mut draft, &observed.format);
    Ok(draft)
}

/// Whether the first of `pair` may be past the last row, so that the pair is no position.
fn accepts_off_the_grid(
    prober: Prober<'_>,
    draft: &FormatDraft,
    samples: &[Sample],
    [row, _]: [usize; 2],
) -> bool {
    let Ok(observed) = Observed::new(draft, samples) else { return false };
    let mut board = observed.boards().find(|board| !board.fields[row].values().is_empty()).cloned();
    board.iter_mut().for_each(|board| board.fields[row].values_mut()[0] = board.size().height as i64 + 1);
    prober.accepts(&observed.format, board)
}

fn probe(
    prober: Prober<'_>,
    draft: &mut FormatDraft,
    inputs: &[Sample],
    observed: &Observed,
    notes: &mut Notes,
) -> Result<Unchecked> {
    let (wider, are_letters_checked) =
        with_accepted_letters(prober, draft, &LimitSearch::new(prober, draft, inputs)?.maker.samples);
    let mut search = LimitSearch::new(prober, &wider, inputs)?;
    search.edges();
    let known_area = observed.boards().map(|board| board.size().area()).max().unwrap_or(0);
    search.sides(known_area)?;
    search.numbers()?;
    if search.adopt_formulas() {
        search.sides(known_area)?;
    }
    search.counts();
    if let Some(count) = search.boards() {
        let what = format!(
            "the validator accepts at most {count} large boards in one input, so it probably limits a total. Add that limit, such as \"sum(H * W) <= 100000\""
        );
        notes.could_not("where", what);
    }
    search.unchecked.extend((!are_letters_checked).then(|| (LETTERS.to_owned(), true)));
    *draft = search.found;
    Ok(search.unchecked)
}

/// Widens each limit that nothing has confirmed to a guess, unless a package's tests show it.
fn fill_in(draft: &mut FormatDraft, unchecked: &Unchecked, are_tests: bool, notes: &mut Notes) {
    let mut note = |key: &'static str, what: &str| {
        if are_tests {
            notes.remark(key, format!("taken from the tests: {what}"));
        } else {
            notes.guess(key, what.to_owned());
        }
    };
    let lowest_side =
        if matches!(&draft.cells, CellDraft::Roles(letters) if letters.has_border) { 3 } else { 1 };
    let most_used = if let CellDraft::Free { used: Some(used), letters, .. } = &draft.cells {
        Some((used.clone(), letters.len()))
    } else {
        None
    };
    let has = |name: &str, is_most: bool| unchecked.contains(&(name.to_owned(), is_most));
    let widen = |name: &str, range: &mut [String; 2]| {
        for side in (0..2).filter(|&side| has(name, side == 1) && !are_tests) {
            let known = numbers_of(&bounds(&range[side], &range[side]));
            let cap = most_used.as_ref().filter(|used| used.0 == name).map_or(i64::MAX, |used| used.1 as i64);
            range[side] = guessed(known, if ["H", "W"].contains(&name) { lowest_side } else { 1 })[side]
                .min(cap)
                .to_string();
        }
        has(name, false) || has(name, true)
    };
    let names =
        draft.ranges.iter_mut().filter_map(|(name, range)| widen(name, range).then_some(name)).join(", ");
    if !names.is_empty() {
        note("ranges", &format!("the limits of {names}"));
    }
    match &mut draft.cells {
        CellDraft::Numbers { range, .. } if has(CELL_VALUES, false) || has(CELL_VALUES, true) => {
            widen(CELL_VALUES, range);
            note("values", "the limits of a cell");
        }
        CellDraft::Free { .. } if has(LETTERS, true) => note("letters", "that there are no other letters"),
        CellDraft::Roles(letters) if has(LETTERS, true) && !letters.others.is_empty() => {
            note("others", "which other letters there are, and how many of each")
        }
        _ => {}
    }
    if draft.boards != "one" && has(MOST_BOARDS_KEY, true) {
        draft.most_boards =
            if are_tests { draft.most_boards } else { guessed([draft.most_boards as i64; 2], 1)[1] as usize };
        note("most-boards", "the most boards in an input");
    }
}

/// The rules that only the inputs suggest.
fn note_unconfirmed_rules(draft: &FormatDraft, are_tests: bool, notes: &mut Notes) {
    let source = if are_tests { "test" } else { "sample" };
    if !draft.positions.is_empty() {
        let guess = "these numbers are taken to be a row and a column, as they lie on the grid";
        let advice = "If they are plain numbers, give them ranges instead";
        notes.remark("positions", format!("{guess} in every {source}. {advice}"));
    }
    match &draft.cells {
        CellDraft::Roles(letters) => {
            let rules = [
                (letters.has_border, "border", "there is a wall all round the grid"),
                (letters.has_open_corners, "open-corners", "the top left and bottom right cells are floor"),
            ];
            for (_, key, rule) in rules.into_iter().filter(|rule| rule.0) {
                let advice = format!("Delete `{key}` if the statement does not promise that");
                notes.remark(key, format!("in every {source}, {rule}. {advice}"));
            }
        }
        CellDraft::Free { used: Some(_), .. } => {
            let guess = "this is the number of different letters";
            let advice = "Delete `letters-used` and `each-letter` if that is chance";
            notes.remark("letters-used", format!("in every {source}, {guess}. {advice}"))
        }
        CellDraft::Numbers { wall: Some(_), .. } => {
            let guess = "this is taken to be a wall, as it is far from the other values";
            let advice = "If it is not, delete `wall` and widen `values`";
            notes.remark("wall", format!("{guess} in every {source}. {advice}"))
        }
        _ => {}
    }
}

/// A count with no limit of its own reads better as the area than as a large number.
fn write_area_for_no_limit(draft: &mut FormatDraft, format: &InputFormat) {
    if let CellDraft::Free { each: Some([_, most]), .. } = &mut draft.cells
        && *most == InputFormat::MOST_VALUES.to_string()
    {
        *most = format.sides().iter().join(" * ");
    }
}
