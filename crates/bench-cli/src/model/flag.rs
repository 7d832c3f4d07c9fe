//! Command-line flags that belong to one puzzle.

use std::fmt;

use anyhow::Result;

/// A flag that changes the puzzle `P`, on every command that takes `--puzzle`.
pub struct Flag<P> {
    pub(super) help: FlagHelp,
    pub(super) apply: Box<Apply<P>>,
}

type Apply<P> = dyn Fn(P, &str) -> Result<P, String> + Send + Sync;

#[derive(Clone, Copy)]
pub(crate) struct FlagHelp {
    pub(crate) name: &'static str,
    /// A switch has none.
    pub(crate) value_name: Option<&'static str>,
    pub(crate) text: &'static str,
    pub(crate) changes_rules: bool,
}

impl<P: 'static> Flag<P> {
    /// `--NAME VALUE`. `apply` gives the changed puzzle, or says what is wrong with the value.
    pub fn with_value(
        name: &'static str,
        value_name: &'static str,
        help: &'static str,
        apply: impl Fn(P, &str) -> Result<P, String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            help: FlagHelp { name, value_name: Some(value_name), text: help, changes_rules: true },
            apply: Box::new(apply),
        }
    }

    /// `--NAME`, with no value.
    pub fn switch(
        name: &'static str,
        help: &'static str,
        apply: impl Fn(P) -> P + Send + Sync + 'static,
    ) -> Self {
        let help = FlagHelp { name, value_name: None, text: help, changes_rules: true };
        Self { help, apply: Box::new(move |puzzle, _| Ok(apply(puzzle))) }
    }

    /// Says that the flag makes no rule variant, so that `.ans` files still hold under it.
    pub fn keeping_rules(self) -> Self {
        Self { help: FlagHelp { changes_rules: false, ..self.help }, ..self }
    }
}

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
