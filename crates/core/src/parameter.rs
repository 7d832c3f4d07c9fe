//! The settings of an engine or a heuristic, which a user gives as `NAME:KEY=VALUE`.

use std::ops::RangeInclusive;
use std::str::FromStr;

/// A field of an engine or a heuristic that the user may set. Its default is what `Default` gave it.
#[derive(Debug)]
pub struct Parameter<'a> {
    name: &'static str,
    help: &'static str,
    field: Field<'a>,
}

#[derive(Debug)]
enum Field<'a> {
    Number(&'a mut f64, RangeInclusive<f64>),
    Whole(&'a mut usize, RangeInclusive<usize>),
    Choice(&'a mut &'static str, &'static [&'static str]),
}

impl<'a> Parameter<'a> {
    /// A real number within `range`.
    pub fn number(
        name: &'static str,
        help: &'static str,
        field: &'a mut f64,
        range: RangeInclusive<f64>,
    ) -> Self {
        Self { name, help, field: Field::Number(field, range) }
    }

    /// A whole number within `range`.
    pub fn whole(
        name: &'static str,
        help: &'static str,
        field: &'a mut usize,
        range: RangeInclusive<usize>,
    ) -> Self {
        Self { name, help, field: Field::Whole(field, range) }
    }

    /// One of `words`.
    pub fn choice(
        name: &'static str,
        help: &'static str,
        field: &'a mut &'static str,
        words: &'static [&'static str],
    ) -> Self {
        Self { name, help, field: Field::Choice(field, words) }
    }

    /// The `KEY`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The description that `gridrace list` prints.
    pub fn help(&self) -> &'static str {
        self.help
    }

    /// What the field holds now.
    pub fn value(&self) -> String {
        match &self.field {
            Field::Number(value, _) => value.to_string(),
            Field::Whole(value, _) => value.to_string(),
            Field::Choice(value, _) => value.to_string(),
        }
    }

    /// What it may hold, in words: `a number from 1 to 1000`.
    pub fn range(&self) -> String {
        match &self.field {
            Field::Number(_, range) => format!("a number from {} to {}", range.start(), range.end()),
            Field::Whole(_, range) => format!("a whole number from {} to {}", range.start(), range.end()),
            Field::Choice(_, [others @ .., last]) if !others.is_empty() => {
                format!("{} or {last}", others.join(", "))
            }
            Field::Choice(_, words) => words.concat(),
        }
    }

    /// Sets the field to `text`, and says whether that was in its [range](Self::range).
    #[must_use]
    pub fn set(&mut self, text: &str) -> bool {
        fn within<T: FromStr + PartialOrd>(text: &str, range: &RangeInclusive<T>) -> Option<T> {
            text.parse().ok().filter(|value| range.contains(value))
        }
        match &mut self.field {
            Field::Number(field, range) => within(text, range).map(|value| **field = value),
            Field::Whole(field, range) => within(text, range).map(|value| **field = value),
            Field::Choice(field, words) => {
                words.iter().find(|word| **word == text).map(|word| **field = word)
            }
        }
        .is_some()
    }
}
