//! `--sweep`: one parameter at several values, in every engine that has it.

use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use crate::{ALL, Task, setting, unknown};

#[derive(Clone)]
pub struct Sweep {
    pub key: String,
    values: Vec<String>,
}

impl FromStr for Sweep {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, values) = text.split_once('=').unwrap_or_default();
        let values = values.split(',').map(|value| value.trim().to_owned()).unique().collect_vec();
        let is_plain = |word: &str| !word.is_empty() && !word.contains([':', '=']);
        if !is_plain(key.trim()) || !values.iter().all(|value| is_plain(value)) {
            return Err("give a parameter and its values, such as w=1.5,2,3");
        }
        Ok(Self { key: key.trim().to_owned(), values })
    }
}

impl Sweep {
    /// The engines `named`, with each replaced by all of its variants under `sweeps`.
    pub fn apply_all<'a>(
        sweeps: &[Self],
        named: &[String],
        tasks: impl Iterator<Item = &'a Task>,
    ) -> Result<Vec<String>> {
        if let Some(key) = sweeps.iter().map(|sweep| &sweep.key).duplicates().next() {
            bail!("--sweep has `{key}` twice: give all of its values at once");
        }
        let tasks = tasks.unique_by(|task| task.format.title()).collect_vec();
        sweeps.iter().try_fold(named.to_vec(), |named, sweep| sweep.apply(&named, &tasks))
    }

    /// An engine that lacks the parameter, or whose name sets it, stays as it is.
    fn apply(&self, named: &[String], tasks: &[&Task]) -> Result<Vec<String>> {
        let Self { key, values } = self;
        let engines = |name: &str| {
            tasks.iter().flat_map(|task| &task.puzzle).flat_map(|own| own.engine(name)).collect_vec()
        };
        let free_keys = |name: &str| {
            let keys = engines(name).into_iter().flat_map(|engine| engine.parameters).map(|own| own.name);
            keys.filter(|key| setting(name, key).is_none()).collect_vec()
        };
        let keys = named.iter().flat_map(|name| free_keys(name)).collect_vec();
        // A wrong name has an error of its own, which comes later.
        if !keys.contains(key) && named.iter().all(|name| name == ALL || !engines(name).is_empty()) {
            ensure!(
                !keys.is_empty(),
                "--sweep needs an engine in --engine that has the parameter `{key}`, and does not set it"
            );
            return Err(unknown("parameter of these engines", key, keys.iter().map(String::as_str)));
        }
        let variants = |name: &String| match free_keys(name).contains(key) {
            true => values.iter().map(|value| format!("{name}:{key}={value}")).collect(),
            false => vec![name.clone()],
        };
        Ok(named.iter().flat_map(variants).collect())
    }
}
