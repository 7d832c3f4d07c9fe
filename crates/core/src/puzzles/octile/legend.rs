//! What the letters of a map stand for.

use std::fmt;
use std::str::FromStr;

use super::{CellCost, Ground};
use crate::text::quoted;

/// The letters that are given a cost, or are blocked. All others keep their usual meanings.
///
/// It is written as `--terrain` takes it, such as `.=2,T=4,S=blocked`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legend(Vec<(u8, Ground)>);

impl Legend {
    /// Whether it names no letter.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each letter that it names, with its meaning.
    pub fn named(&self) -> impl Iterator<Item = (u8, Ground)> {
        self.0.iter().copied()
    }

    /// With `letter` as land of `cost`, or without one as blocked.
    pub fn with(mut self, letter: u8, cost: Option<CellCost>) -> Self {
        self.0.retain(|&(other, _)| other != letter);
        self.0.push((letter, cost.map_or(Ground::Blocked, Ground::Land)));
        self
    }

    /// What `letter` stands for. A small letter that is not named means what its capital does.
    pub fn ground(&self, letter: u8) -> Option<Ground> {
        let named = |letter| Some(self.named().find(|own| own.0 == letter)?.1);
        let capital = letter.to_ascii_uppercase();
        named(letter).or(named(capital)).or(match capital {
            b'.' | b'G' | b'S' | b'E' => Some(Ground::PLAIN),
            b'W' => Some(Ground::Water),
            b'@' | b'O' | b'T' => Some(Ground::Blocked),
            _ => None,
        })
    }

    /// The costs of `.` and of the named letters, each once, from the lowest.
    pub fn costs(&self) -> Vec<CellCost> {
        let grounds = self.named().map(|(_, ground)| ground).chain(self.ground(b'.'));
        let mut costs: Vec<_> = grounds.filter_map(Ground::cost).collect();
        costs.sort_unstable();
        costs.dedup();
        costs
    }
}

impl FromStr for Legend {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut legend, mut rest) = (Self::default(), text.trim());
        loop {
            // The letter comes off first, as it may be `,` or `=` itself.
            let entry =
                rest.split_at_checked(1).filter(|(letter, _)| letter.as_bytes()[0].is_ascii_graphic());
            let entry =
                entry.and_then(|(letter, after)| Some((letter, after.trim_start().strip_prefix('=')?)));
            let (name, after) =
                entry.ok_or("give one ASCII character and a cost for each, such as .=2,T=4,S=blocked")?;
            let (value, next) = after.split_once(',').unwrap_or((after, ""));
            let cost = Some(value.trim()).filter(|value| !value.eq_ignore_ascii_case("blocked"));
            let cost = cost.map(str::parse).transpose();
            let cost = cost
                .map_err(|rule| format!("`{name}` is given {}, but {rule}, or `blocked`", quoted(value)))?;
            if legend.named().any(|(letter, _)| letter == name.as_bytes()[0]) {
                return Err(format!("the letter `{name}` is named twice"));
            }
            (legend, rest) = (legend.with(name.as_bytes()[0], cost), next.trim_start());
            if rest.is_empty() {
                return Ok(legend);
            }
        }
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = |(letter, ground): (u8, Ground)| {
            format!(
                "{}={}",
                char::from(letter),
                ground.cost().map_or("blocked".to_owned(), |own| own.to_string())
            )
        };
        f.write_str(&self.named().map(entry).collect::<Vec<_>>().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_that_is_not_named_keeps_its_meaning() {
        let legend: Legend = " T = 4, W=1.5,S=Blocked,,=2,==3,g=7 ".parse().unwrap();
        assert_eq!(legend.to_string(), "T=4,W=1.5,S=blocked,,=2,==3,g=7");
        let costs =
            b"TtWS,=gG.@".map(|letter| legend.ground(letter).unwrap().cost().map_or(0.0, CellCost::get));
        assert_eq!(costs, [4.0, 4.0, 1.5, 0.0, 2.0, 3.0, 7.0, 1.0, 1.0, 0.0]);
        assert_eq!(legend.ground(b'X'), None);
        assert_eq!(Legend::default().ground(b'w'), Some(Ground::Water));
    }

    #[test]
    fn a_mistake_is_refused() {
        for text in ["", "T", "T=", "TT=2", "T=0", "T=2,T=3", "T=1,5", "é=2", "T=2;W=3", "T=2 W=3"] {
            assert!(text.parse::<Legend>().is_err(), "{text}");
        }
    }
}
