//! Command-line flags that belong to one puzzle.

use anyhow::Result;

/// Goes before the name of gridrace's own flag, on a puzzle that has a flag of that name.
pub(crate) const BUILT_IN_PREFIX: &str = "built-in-";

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
            spec: FlagSpec { name, value_name: Some(value_name), help, changes_rules: true },
            apply: Box::new(apply),
        }
    }

    /// `--NAME`, with no value.
    pub fn switch(
        name: &'static str,
        help: &'static str,
        apply: impl Fn(P) -> P + Send + Sync + 'static,
    ) -> Self {
        let spec = FlagSpec { name, value_name: None, help, changes_rules: true };
        Self { spec, apply: Box::new(move |puzzle, _| Ok(apply(puzzle))) }
    }

    /// Says that the flag makes no rule variant, so that `.ans` files still hold under it.
    pub fn keeping_rules(self) -> Self {
        Self { spec: FlagSpec { changes_rules: false, ..self.spec }, ..self }
    }
}
