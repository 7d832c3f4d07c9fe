//! The `KEY=VALUE` parts of an engine's name.

use anyhow::{Result, bail, ensure};
use gridrace_core::Parameter;
use itertools::Itertools;
use serde::Serialize;

use crate::unknown;

/// A parameter, as `list` shows it.
#[derive(Clone, Serialize)]
pub struct ParameterSpec {
    /// A heuristic's is `heuristic.KEY` if the search has that key too.
    pub name: String,
    /// The value that holds unless another is given.
    pub default: String,
    pub range: String,
    pub help: &'static str,
}

impl ParameterSpec {
    /// `parameters` has those of a search before those of its heuristic.
    pub fn of_all(parameters: &[Parameter<'_>]) -> Vec<Self> {
        let spec = |(index, own): (usize, &Parameter<'_>)| {
            let is_taken = parameters[..index].iter().any(|earlier| earlier.name() == own.name());
            let name = format!("{}{}", if is_taken { "heuristic." } else { "" }, own.name());
            Self { name, default: own.value(), range: own.range(), help: own.help() }
        };
        parameters.iter().enumerate().map(spec).collect()
    }
}

/// The keys and values that a user typed.
pub(crate) struct Settings(pub Vec<(String, String)>);

impl Settings {
    /// Splits `name` into what names the engine and its heuristic, and the settings.
    pub(crate) fn split(name: &str) -> (String, Self) {
        (base_name(name), Self(settings(name).map(|(key, value)| (key.into(), value.into())).collect()))
    }

    /// Sets the `parameters` of the engine `name`, or says which key or value is wrong.
    pub(crate) fn apply(&self, name: &str, mut parameters: Vec<Parameter<'_>>) -> Result<()> {
        let (specs, name) = (ParameterSpec::of_all(&parameters), name.escape_debug());
        if let Some(key) = self.0.iter().map(|(key, _)| key).duplicates().next() {
            bail!("`{name}` sets `{}` twice", key.escape_debug());
        }
        for (key, value) in &self.0 {
            let Some(index) = specs.iter().position(|spec| spec.name == *key) else {
                ensure!(!specs.is_empty(), "`{name}` sets `{}`, but has no parameters", key.escape_debug());
                let keys = specs.iter().map(|spec| spec.name.as_str());
                return Err(unknown(&format!("parameter of `{name}`"), key, keys));
            };
            let (range, is_set) = (&specs[index].range, parameters[index].set(value));
            ensure!(is_set, "invalid value {value:?} for `{key}` in `{name}`: give {range}");
        }
        Ok(())
    }
}

/// The name of an engine, less its `KEY=VALUE` parts.
pub fn base_name(name: &str) -> String {
    name.split(':').filter(|part| !part.contains('=')).join(":")
}

/// The `KEY=VALUE` parts of an engine's name.
pub fn settings(name: &str) -> impl Iterator<Item = (&str, &str)> {
    name.split(':').filter_map(|part| part.split_once('='))
}

/// An engine's name without its value of `key`.
pub fn without_setting(name: &str, key: &str) -> String {
    name.split(':').filter(|part| part.split_once('=').is_none_or(|setting| setting.0 != key)).join(":")
}

/// The value that an engine's name gives to `key`.
pub fn setting<'a>(name: &'a str, key: &str) -> Option<&'a str> {
    settings(name).find(|setting| setting.0 == key).map(|(_, value)| value)
}
