//! `--label`: the names that a paper gives to engines.

use anyhow::{Result, ensure};
use gridrace_harness::{base_name, settings, unknown};
use itertools::Itertools;

/// Each an engine's name, or that less some settings, and its label.
#[derive(Clone, Default)]
pub struct UserLabels(pub(crate) Vec<(String, String)>);

impl UserLabels {
    /// `given` are as `ENGINE=LABEL`. Both halves may hold `=`, so the longest name that fits one of `engines` is meant.
    pub fn new(given: &[String], engines: &[&str]) -> Result<Self> {
        let parse = |text: &String| {
            ensure!(text.contains('='), "give --label an engine and its label, such as astar='A*'");
            let mut splits = text.rmatch_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
            let split =
                splits.find(|(name, _)| engines.iter().any(|engine| other_settings(engine, name).is_some()));
            let name = text.rsplit_once('=').unwrap_or_default().0;
            let (name, label) =
                split.ok_or_else(|| unknown("engine of these results", name, engines.iter().copied()))?;
            ensure!(!label.trim().is_empty(), "--label gives `{name}` an empty label");
            Ok((name.to_owned(), label.to_owned()))
        };
        given.iter().map(parse).try_collect().map(Self)
    }

    /// The label of `engine`, followed by any of its settings that the label does not stand for.
    pub(crate) fn of(&self, engine: &str) -> Option<String> {
        let fitting = self.0.iter().filter_map(|(name, label)| Some((label, other_settings(engine, name)?)));
        let (label, rest) = fitting.rev().min_by_key(|(_, rest)| rest.len())?;
        Some(if rest.is_empty() { label.clone() } else { format!("{label} ({})", rest.join(", ")) })
    }
}

/// The settings that `engine` has besides those of `name`, if it is `name` but for those.
fn other_settings(engine: &str, name: &str) -> Option<Vec<String>> {
    let has_all = settings(name).all(|setting| settings(engine).contains(&setting));
    let others = settings(engine).filter(|setting| !settings(name).contains(setting));
    let others = others.map(|(key, value)| format!("{key}={value}"));
    (has_all && base_name(engine) == base_name(name)).then(|| others.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_serves_every_setting_unless_one_has_its_own() {
        let engines = ["astar", "wastar:w=2", "wastar:w=3", "astar:landmarks"];
        let labels =
            UserLabels::new(&["wastar:w=3=W=3", "wastar=WA*", "astar=A*"].map(str::to_owned), &engines)
                .unwrap();
        let expected = [Some("A*"), Some("WA* (w=2)"), Some("W=3"), None];
        assert_eq!(engines.map(|engine| labels.of(engine)), expected.map(|own| own.map(str::to_owned)));
        assert!(UserLabels::new(&["wastar:w=4=W".to_owned()], &engines).is_err());
    }
}
