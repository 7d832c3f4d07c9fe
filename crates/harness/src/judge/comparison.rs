//! Compares an output with the answers as a judge does: token by token, whatever the white space.

use itertools::{Itertools, chain};

use crate::shortened;

/// By default the tokens must be the same.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub ignores_case: bool,
    /// A number passes if it is within either of these.
    pub absolute_error: Option<f64>,
    pub relative_error: Option<f64>,
}

impl Comparison {
    /// The flags that make a judge's own output validator compare in this way.
    pub fn judge_flags(self) -> Vec<String> {
        let errors = [
            ("float_absolute_tolerance", self.absolute_error),
            ("float_relative_tolerance", self.relative_error),
        ];
        let errors =
            errors.into_iter().filter_map(|(flag, error)| Some([flag.to_owned(), error?.to_string()]));
        chain((!self.ignores_case).then(|| "case_sensitive".to_owned()), errors.flatten()).collect()
    }

    /// The index of the token at which `output` first differs from `expected`, if it does, and how.
    pub(crate) fn first_difference(self, expected: &str, output: &[u8]) -> Option<(usize, String)> {
        let mut pairs =
            tokens(expected.as_bytes()).zip(tokens(output)).take_while(|pair| *pair != (None, None));
        let differs = |&(expected, actual): &(Option<&[u8]>, Option<&[u8]>)| {
            expected != actual
                && expected.zip(actual).is_none_or(|(expected, actual)| !self.forgives(expected, actual))
        };
        let (index, pair) = pairs.find_position(differs)?;
        Some((index, difference(index, pair.into())))
    }

    fn forgives(self, expected: &[u8], actual: &[u8]) -> bool {
        let number =
            |token| str::from_utf8(token).ok()?.parse::<f64>().ok().filter(|number| number.is_finite());
        let is_near = number(expected).zip(number(actual)).is_some_and(|(expected, actual)| {
            let mut errors =
                chain(self.absolute_error, self.relative_error.map(|error| error * expected.abs()));
            errors.any(|error| (expected - actual).abs() <= error)
        });
        is_near || self.ignores_case && expected.eq_ignore_ascii_case(actual)
    }
}

/// Says that the answer at `index` is not the first of `tokens` but the second. `None` is the end of the output.
pub(crate) fn difference(index: usize, tokens: [Option<&[u8]>; 2]) -> String {
    let shown = |token: &[u8]| {
        format!("`{}`", shortened(&token.escape_ascii().take(99).map(char::from).join(""), 40))
    };
    let [expected, actual] = tokens.map(|token| token.map_or("the end of the output".to_owned(), shown));
    format!("answer {}: expected {expected}, got {actual}", index + 1)
}

/// The tokens, then `None` for ever.
fn tokens(text: &[u8]) -> impl Iterator<Item = Option<&[u8]>> {
    let words = text.split(|byte| byte.is_ascii_whitespace() || *byte == b'\x0b');
    words.filter(|word| !word.is_empty()).map(Some).chain(std::iter::repeat(None))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_white_space_is_forgiven() {
        let compare =
            |output: &[u8]| Some(Comparison::default().first_difference("12\nimpossible\n", output)?.1);
        assert_eq!(compare(b" 12\t\x0bimpossible\r\n\n"), None);
        assert_eq!(compare(b"012 impossible").unwrap(), "answer 1: expected `12`, got `012`");
        assert_eq!(compare(b"12 Impossible").unwrap(), "answer 2: expected `impossible`, got `Impossible`");
        assert_eq!(compare(b"12").unwrap(), "answer 2: expected `impossible`, got the end of the output");
        let too_long = compare(b"12 impossible \xff\x1b").unwrap();
        assert_eq!(too_long, "answer 3: expected the end of the output, got `\\xff\\x1b`");
    }

    #[test]
    fn case_and_small_errors_are_forgiven_only_if_asked() {
        let lenient =
            Comparison { ignores_case: true, absolute_error: Some(0.01), relative_error: Some(0.001) };
        let passes = |output: &str| lenient.first_difference("Yes 0.5 1000", output.as_bytes()).is_none();
        assert!(passes("YES 0.509 1.0009e3") && passes("yes .5 1000"));
        assert!(
            !passes("Yes 0.511 1000")
                && !passes("Yes 0.5 1001.1")
                && !passes("Yes nan 1000")
                && !passes("No 0.5 1000")
        );
    }
}
