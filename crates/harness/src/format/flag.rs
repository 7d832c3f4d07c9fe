//! Command-line flags that belong to one puzzle, and settings of them.

use std::fmt;

use anyhow::{Result, ensure};
use itertools::{Itertools, chain};

/// Why a program or an external engine sits out the rule variants of the default set.
pub const VARIANT_NOT_ASKED_FOR: &str = "it runs on a rule variant only if you give that variant's flags";

/// Refuses `flag` if it `is_given`, as what it asks for would not happen. `why` follows the word "as".
pub fn refuse_unused(is_given: bool, flag: &str, why: &str) -> Result<()> {
    ensure!(!is_given, "{flag} has no effect here, as {why}: leave it out");
    Ok(())
}

/// A flag that changes the puzzle `P`, on every command that takes `--puzzle`.
pub struct Flag<P> {
    pub(crate) spec: FlagSpec,
    pub(crate) apply: Box<Apply<P>>,
}

type Apply<P> = dyn Fn(P, &str) -> Result<P, String> + Send + Sync;

/// All of a [`Flag`] that does not depend on the type of its puzzle.
#[derive(Clone, Copy)]
pub struct FlagSpec {
    pub name: &'static str,
    /// A switch has none.
    pub value_name: Option<&'static str>,
    pub help: &'static str,
    pub changes_rules: bool,
    /// Whether the families make other boards under it.
    pub changes_boards: bool,
    /// Whether it only says how files are read.
    pub is_for_files: bool,
    /// The value that holds without it, if that can be typed.
    pub default: Option<&'static str>,
}

impl FlagSpec {
    fn new(name: &'static str, value_name: Option<&'static str>, help: &'static str) -> Self {
        Self {
            name,
            value_name,
            help,
            changes_rules: true,
            changes_boards: false,
            is_for_files: false,
            default: None,
        }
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
    pub fn for_files(self) -> Self {
        Self { spec: FlagSpec { is_for_files: true, ..self.spec }, ..self }.keeping_rules()
    }

    /// Says that the families make other boards under the flag, so that `gen` accepts it.
    #[doc(hidden)]
    pub fn changing_boards(self) -> Self {
        Self { spec: FlagSpec { changes_boards: true, ..self.spec }, ..self }
    }

    /// Gives the value that changes nothing, which every command then accepts.
    pub fn with_default(self, value: &'static str) -> Self {
        Self { spec: FlagSpec { default: Some(value), ..self.spec }, ..self }
    }
}

/// Puzzle flags as the user gave them: each a name, and a value unless it is a switch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FlagSettings(pub Vec<(&'static str, Option<String>)>);

impl FlagSettings {
    pub fn of(flags: &[(&'static str, Option<&str>)]) -> Self {
        Self(flags.iter().map(|&(name, value)| (name, value.map(str::to_owned))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The flags as they go on a command line.
    pub fn arguments(&self) -> Vec<String> {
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

/// A puzzle's own flags.
#[derive(Clone, Default)]
pub struct Flags {
    pub specs: Vec<FlagSpec>,
    pub given: FlagSettings,
    /// Those of the given ones that change the rules.
    pub variant: FlagSettings,
}

impl Flags {
    pub fn named(&self, name: &str) -> Option<&FlagSpec> {
        self.specs.iter().find(|spec| spec.name == name)
    }

    /// The given ones that `keep` passes, with their values.
    pub fn given_where(&self, keep: impl Fn(&FlagSpec, Option<&str>) -> bool) -> FlagSettings {
        let mut given = self.given.clone();
        given.0.retain(|(name, value)| self.named(name).is_some_and(|spec| keep(spec, value.as_deref())));
        given
    }

    /// Refuses the given ones that `is_unused` picks, unless they have their default values.
    pub fn refuse(&self, is_unused: fn(&FlagSpec) -> bool, why: &str) -> Result<()> {
        let unused = self.given_where(|own, text| is_unused(own) && (text.is_none() || text != own.default));
        refuse_unused(!unused.is_empty(), &unused.arguments().join(" "), why)
    }

    pub fn refuse_those_for_files(&self) -> Result<()> {
        self.refuse(|flag| flag.is_for_files, "it is for the boards of a file, and these are generated")
    }
}
