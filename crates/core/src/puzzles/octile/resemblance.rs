//! Tells from the start of a file whether it is a map, a scenario or neither.

/// How many lines are looked at, as a title may come first.
const FIRST_LINES: usize = 3;

/// In lower case and trimmed, without the blank ones.
fn lines_of(head: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(head).to_lowercase();
    text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect()
}

pub(super) fn is_map(head: &[u8]) -> bool {
    let mut lines = lines_of(head);
    lines.truncate(FIRST_LINES);
    let is_side = |line: &String| line.starts_with("height") || line.starts_with("width");
    let opens = |(index, line): (usize, &String)| {
        line.starts_with("type octile")
            || line.starts_with("type") && lines.get(index + 1).is_some_and(is_side)
    };
    lines.iter().enumerate().any(opens)
}

/// Maps and the benchmarks' other formats are recognized too, so that the reader can name them.
pub(super) fn of(head: &[u8]) -> usize {
    let all_lines = lines_of(head);
    let lines = &all_lines[..all_lines.len().min(FIRST_LINES)];
    let has_version = lines.iter().any(|line| line.starts_with("version"));
    let is_query =
        |line: &str| line.split_whitespace().count() >= 9 && (has_version || line.contains(".map"));
    let heading = lines.iter().position(|line| line.starts_with("version") || line.starts_with("voxel"));
    // A grid may have such a title too, but then its height, its width and its letters follow.
    let is_other_format = heading.is_some_and(|heading| {
        let words = all_lines.iter().skip(heading + 1).flat_map(|line| line.split_whitespace());
        !words.map(|word| word.starts_with(char::is_numeric)).take(3).eq([true, true, false])
    });

    if is_other_format || is_map(head) || lines.iter().any(|line| is_query(line)) {
        head.len()
    } else {
        usize::from(has_version)
    }
}
