//! Compares output with answers as a judge does: token by token, whatever the white space.

use derive_more::Display;

/// The first token at which a program's output differs from the answers.
#[derive(Display)]
#[display("answer {}: expected {expected}, got {actual}", index + 1)]
pub(crate) struct Difference {
    /// The place of the token, from 0.
    pub(crate) index: usize,
    expected: String,
    actual: String,
}

/// Where `output` first differs from `expected`, if it does. Letter case counts.
pub(crate) fn first_difference(expected: &str, output: &[u8]) -> Option<Difference> {
    let pairs = tokens(expected.as_bytes()).zip(tokens(output)).take_while(|pair| *pair != (None, None));
    let (index, (expected, actual)) = pairs.enumerate().find(|(_, (expected, actual))| expected != actual)?;
    Some(Difference { index, expected: shown(expected), actual: shown(actual) })
}

/// The tokens, then `None` for ever.
fn tokens(text: &[u8]) -> impl Iterator<Item = Option<&[u8]>> {
    let words =
        text.split(|byte| byte.is_ascii_whitespace() || *byte == b'\x0b').filter(|word| !word.is_empty());
    words.map(Some).chain(std::iter::repeat(None))
}

fn shown(token: Option<&[u8]>) -> String {
    const LONGEST: usize = 40;
    let Some(token) = token else { return "the end of the output".to_owned() };
    let cut = if token.len() > LONGEST { "..." } else { "" };
    format!("`{}{cut}`", token[..token.len().min(LONGEST)].escape_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_white_space_is_forgiven() {
        let compare =
            |output: &[u8]| first_difference("12\nimpossible\n", output).map(|found| found.to_string());
        assert_eq!(compare(b" 12\t\x0bimpossible\r\n\n"), None);
        assert_eq!(compare(b"012 impossible").unwrap(), "answer 1: expected `12`, got `012`");
        assert_eq!(compare(b"12 Impossible").unwrap(), "answer 2: expected `impossible`, got `Impossible`");
        assert_eq!(compare(b"12").unwrap(), "answer 2: expected `impossible`, got the end of the output");
        assert_eq!(
            compare(b"12 impossible \xff\x1b").unwrap(),
            "answer 3: expected the end of the output, got `\\xff\\x1b`"
        );
    }
}
