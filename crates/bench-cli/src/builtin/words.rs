//! Flags whose value is one of a few words.

use itertools::Itertools;

pub(super) fn value_of<T: Copy>(text: &str, values: &[(&str, T)]) -> Result<T, String> {
    let found = values.iter().find(|own| own.0.eq_ignore_ascii_case(text.trim()));
    found
        .map(|own| own.1)
        .ok_or_else(|| format!("give {}", values.iter().map(|own| format!("`{}`", own.0)).join(" or ")))
}
