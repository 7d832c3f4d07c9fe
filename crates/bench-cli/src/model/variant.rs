//! A setting of a puzzle's flags.

use std::fmt;

/// Puzzle flags as the user gave them: each a name, and a value unless it is a switch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Variant(pub(crate) Vec<(&'static str, Option<String>)>);

impl Variant {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The flags as they go on a command line.
    pub(crate) fn arguments(&self) -> Vec<String> {
        self.0
            .iter()
            .flat_map(|(name, value)| [format!("--{name}")].into_iter().chain(value.clone()))
            .collect()
    }
}

/// `costs=0,1,1 allow-repeat`, for the name of a workload.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |(name, value): &(&str, Option<String>)| {
            value.as_ref().map_or(name.to_string(), |value| format!("{name}={value}"))
        };
        f.write_str(&self.0.iter().map(word).collect::<Vec<_>>().join(" "))
    }
}
