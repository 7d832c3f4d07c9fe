//! Command-line flags that belong to one puzzle, and settings of them.

use std::fmt;

use anyhow::{Result, ensure};
use itertools::{Itertools, chain};

/// Goes before the name of gridrace's own flag, on a puzzle that has a flag of that name.
pub(crate) const BUILT_IN_PREFIX: &str = "built-in-";

/// Why a program or an outside engine sits out the rule variants of the default set.
pub(crate) const VARIANT_NOT_ASKED_FOR: &str =
    "it runs on a rule variant only if you give that variant's flags";

/// Refuses `flag` if it `is_given`, as what it asks for would not happen. `why` follows the word "as".
pub(crate) fn refuse_unused(is_given: bool, flag: &str, why: &str) -> Result<()> {
    ensure!(!is_given, "{flag} has no effect here, as {why}: leave it out");
    Ok(())
}

/// A flag that changes the puzzle `P`, on every command that takes `--puzzle`.
pub struct Flag<P> {
    pub(super) spec: FlagSpec,
    pub(super) apply: Box<Apply<P>>,
}

type Apply<P> = dyn Fn(P, &str) -> Result<P, String> + Send + Sync;

/// All of a [`Flag`] that does not depend on the type of its puzzle.
#[derive(Clone, Copy)]
pub(crate) struct FlagSpec {
    pub(crate) name: &'static str,
    /// A switch has none.
    pub(crate) value_name: Option<&'static str>,
    pub(crate) help: &'static str,
    pub(crate) changes_rules: bool,
    /// Whether it only says how files are read.
    pub(crate) is_for_files: bool,
    /// The value that holds without it, if that can be typed.
    pub(crate) default: Option<&'static str>,
}

impl FlagSpec {
    fn new(name: &'static str, value_name: Option<&'static str>, help: &'static str) -> Self {
        Self { name, value_name, help, changes_rules: true, is_for_files: false, default: None }
    }
}

impl<P: 'static> Flag<P> {
    /// `--NAME VALUE`. `apply` gives the changed puzzle, or says what is wrong with the value.
    pub fn with_value(
        name: &'static str,
        value_name: &'static str,
        help: &'static str,
        apply: impl Fn(P, &str) -> Result<P, String> + Send + Sync + 'static,
    ) -> Self {
        Self { spec: FlagSpec::new(name, Some(value_name), help), apply: Box::new(apply) }
    }

    /// `--NAME`, with no value.
    pub fn switch(
        name: &'static str,
        help: &'static str,
        apply: impl Fn(P) -> P + Send + Sync + 'static,
    ) -> Self {
        Self { spec: FlagSpec::new(name, None, help), apply: Box::new(move |puzzle, _| Ok(apply(puzzle))) }
    }

    /// Says that the flag makes no rule variant, so that `.ans` files still hold under it.
    pub fn keeping_rules(self) -> Self {
        Self { spec: FlagSpec { changes_rules: false, ..self.spec }, ..self }
    }

    /// Says that the flag only changes how files are read, so that generated boards refuse it.
    pub(crate) fn for_files(self) -> Self {
        Self { spec: FlagSpec { is_for_files: true, ..self.spec }, ..self }.keeping_rules()
    }

    /// Gives the value that changes nothing, which every command then accepts.
    pub(crate) fn with_default(self, value: &'static str) -> Self {
        Self { spec: FlagSpec { default: Some(value), ..self.spec }, ..self }
    }
}

/// Puzzle flags as the user gave them: each a name, and a value unless it is a switch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FlagSettings(pub(crate) Vec<(&'static str, Option<String>)>);

impl FlagSettings {
    pub(super) fn of(flags: &[(&'static str, Option<&str>)]) -> Self {
        Self(flags.iter().map(|&(name, value)| (name, value.map(str::to_owned))).collect())
    }

    /// Those that `keep` passes, given each one's entry among `specs` and its value.
    pub(super) fn filtered(
        &self,
        specs: &[FlagSpec],
        keep: impl Fn(&FlagSpec, Option<&str>) -> bool,
    ) -> Self {
        let is_kept = |(name, value): &&(&str, Option<String>)| {
            specs.iter().any(|spec| spec.name == *name && keep(spec, value.as_deref()))
        };
        Self(self.0.iter().filter(is_kept).cloned().collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The flags as they go on a command line.
    pub(crate) fn arguments(&self) -> Vec<String> {
        let words = |(name, value): &(&str, Option<String>)| match value {
            Some(value) if value.starts_with('-') => vec![format!("--{name}={value}")],
            _ => chain([format!("--{name}")], value.clone()).collect(),
        };
        self.0.iter().flat_map(words).collect()
    }
}

/// `costs=0,1,1 allow-repeat`, for the name of a workload.
impl fmt::Display for FlagSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |(name, value): &(&str, Option<String>)| {
            value.as_ref().map_or(name.to_string(), |value| format!("{name}={value}"))
        };
        f.write_str(&self.0.iter().map(word).join(" "))
    }
}
