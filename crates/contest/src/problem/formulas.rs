//! Reads the formulas and the sets of letters in a problem file.

use anyhow::anyhow;
use gridrace_core::problem::{Expression, Formula, Interval, Names, Variable};
use gridrace_harness::unknown;
use gridrace_system::printable;
use itertools::Itertools;

use crate::{Located, Word};

/// The names that a formula may use at one place in the file.
pub(crate) struct Scope<'a> {
    pub variables: &'a [Variable],
    /// Those of them that are one known number there.
    pub usable: Vec<usize>,
    /// Completes "`K` cannot be used here: ".
    pub rule: &'static str,
    pub alphabet: &'a [u8],
    /// Every name of the format, for a better message.
    pub names: &'a [String],
}

impl Scope<'_> {
    /// `text` may have counts and sums. It is at the byte `at` of the file.
    pub(crate) fn condition(&self, text: &str, at: usize) -> Located<Formula> {
        let variable = |name: &str| match self.usable.iter().find(|&&own| self.variables[own].name == name) {
            Some(&variable) => Ok(variable),
            None if self.names.iter().any(|own| own == name) => {
                Err(format!("`{name}` cannot be used here: {}", self.rule))
            }
            None => {
                Err(unknown("name in the format", name, self.names.iter().map(String::as_str)).to_string())
            }
        };
        let formula = Formula::parse(text, Names { variable: &variable, alphabet: self.alphabet });
        formula.map_err(|cause| (at, anyhow!("in `{}`: {cause}", printable(text.trim()))))
    }

    /// The same, with neither.
    pub(crate) fn number(&self, text: &str, at: usize) -> Located<Formula> {
        let formula = self.condition(text, at)?;
        let is_plain = formula.tree.leaves().iter().all(|leaf| leaf.as_variable().is_some());
        if is_plain { Ok(formula) } else { Err((at, anyhow!("`count` and `sum` belong in `where`"))) }
    }

    /// The least and the most of what a message calls `name`.
    pub(crate) fn range(&self, name: &str, bounds: &[Word], at: usize) -> Located<[Formula; 2]> {
        let bound = |bound: &Word| {
            if let &Word::Number(value) = bound {
                Ok(value.into())
            } else {
                self.number(&bound.to_string(), at)
            }
        };
        let range: Option<[Formula; 2]> =
            bounds.iter().map(bound).try_collect::<_, Vec<_>, _>()?.try_into().ok();
        let range = range.filter(|range| !self.widest_range(range).is_empty());
        range.ok_or_else(|| (at, anyhow!("give `{name}` its least and then its most, such as [1, 100]")))
    }

    /// Bounds on all that `range` may hold, whatever the conditions.
    pub(crate) fn widest_range(&self, range: &[Formula; 2]) -> Interval {
        let mut widest: Vec<Interval> = Vec::new();
        for [least, most] in self.variables.iter().map(|own| &own.range).chain([range]) {
            let leaf = |leaf: &Expression| widest[leaf.as_variable().expect("a range has only numbers")];
            widest.push(Interval::new(least.tree.bounds(&leaf).least, most.tree.bounds(&leaf).most));
        }
        widest[self.variables.len()]
    }
}

/// The letters of a set such as `a-z0-9_`, in order. A dash that is not between two letters or digits is itself.
pub(crate) fn letter_set(text: &str, at: usize) -> Located<Vec<u8>> {
    let (mut letters, mut rest) = (Vec::new(), text.as_bytes());
    while let [first, tail @ ..] = rest {
        rest = match tail {
            [b'-', last, tail @ ..]
                if (*first..=*last).all(|own| own.is_ascii_alphanumeric()) && first < last =>
            {
                letters.extend(*first..=*last);
                tail
            }
            _ => {
                letters.push(*first);
                tail
            }
        };
    }
    match letters.iter().duplicates().next() {
        _ if letters.is_empty() || !letters.iter().all(u8::is_ascii_graphic) => {
            Err((at, anyhow!("letters are printable ASCII characters with no spaces, which {text:?} is not")))
        }
        Some(&letter) => Err((at, anyhow!("the letter `{}` is used twice", char::from(letter)))),
        None => Ok(letters),
    }
}

/// The reverse of [`letter_set`].
pub(crate) fn letter_set_text(letters: &[u8]) -> String {
    let runs = letters.chunk_by(|one, next| {
        one + 1 == *next && one.is_ascii_alphanumeric() && next.is_ascii_alphanumeric()
    });
    let text = |run: &[u8]| match *run {
        [first, _, _, .., last] => vec![first, b'-', last],
        _ => run.to_vec(),
    };
    runs.flat_map(text).map(char::from).collect()
}
