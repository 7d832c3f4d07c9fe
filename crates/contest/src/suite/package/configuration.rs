//! `problem.yaml`. It is edited line by line, so that the user's own keys and comments stay.

use std::fmt;
use std::ops::Range;

use anyhow::{Result, ensure};
use gridrace_harness::KattisPackage;
use lazy_regex::regex_captures;
use xxhash_rust::xxh3::xxh3_128;

pub(crate) const CONFIGURATION: &str = "problem.yaml";
const LIMITS: &str = "limits";

/// A key is one of the top level, or one below it, such as `limits.memory`.
#[derive(Clone, Default)]
pub struct Configuration(Vec<String>);

impl Configuration {
    pub fn parse(text: &str) -> Result<Self> {
        let parsed = Self(text.lines().map(str::to_owned).collect());
        ensure!(
            parsed.get(LIMITS).is_none_or(str::is_empty),
            "`limits` is written on one line: put each limit on its own indented line below it"
        );
        Ok(parsed)
    }

    /// What follows `key` on its line, without quotes or a comment.
    pub fn get(&self, key: &str) -> Option<&str> {
        let (_, value) = self.0[self.lines_of(key)?.start].split_once(':')?;
        let quoted = regex_captures!(r#"^\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)')"#, value);
        Some(quoted.map_or(value.split(" #").next()?.trim(), |(_, double, single)| double.max(single)))
    }

    /// `value` is YAML.
    pub fn set(&mut self, key: &str, value: impl fmt::Display) {
        let value = value.to_string();
        if self.get(key) == Some(value.trim_matches('"')) {
            return;
        }
        let (replaced, indent) = match (self.lines_of(key), key.split_once('.')) {
            (Some(lines), _) => (lines.clone(), indent(&self.0[lines.start])),
            (None, Some((parent, _))) => {
                self.set(parent, "");
                let lines = self.lines_of(parent).expect("it was just set");
                let next = lines.start + 1;
                let mut depths = self.0[next..lines.end].iter().map(|line| indent(line));
                (next..next, depths.find(|&depth| depth > 0).unwrap_or(2))
            }
            (None, None) => {
                let end = self.lines_of(LIMITS).map_or(self.0.len(), |limits| limits.start);
                (end..end, 0)
            }
        };
        let line = format!("{:indent$}{}: {value}", "", key.rsplit('.').next().unwrap_or(key));
        self.0.splice(replaced, [line.trim_end().to_owned()]);
    }

    pub fn remove(&mut self, key: &str) {
        self.0.drain(self.lines_of(key).unwrap_or_default());
    }

    /// The line of `key`, and those of its value below.
    fn lines_of(&self, key: &str) -> Option<Range<usize>> {
        let (mut within, name, is_nested) = match key.rsplit_once('.') {
            Some((parent, name)) => (self.lines_of(parent)?, name, true),
            None => (0..self.0.len(), key, false),
        };
        let start = within.find(|&index| {
            let line = if is_nested { self.0[index].trim_start() } else { &self.0[index] };
            line.strip_prefix(name).is_some_and(|rest| rest.starts_with(':'))
        })?;
        let content =
            within.filter(|&index| !matches!(self.0[index].trim().chars().next(), None | Some('#')));
        let is_below = |&index: &usize| {
            indent(&self.0[index]) > indent(&self.0[start]) || self.0[index].starts_with("- ")
        };
        Some(start..content.take_while(is_below).last().unwrap_or(start) + 1)
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

impl fmt::Display for Configuration {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|line| writeln!(out, "{line}"))
    }
}

/// What the first release wrote for `package`, with `mebibytes` of memory. Its packages have no manifest.
pub(crate) fn released_configuration(package: &KattisPackage, mebibytes: &str) -> Configuration {
    let hash = xxh3_128(package.statement.as_bytes()) & !(0xf << 60);
    let uuid = uuid::Builder::from_custom_bytes(hash.to_be_bytes()).into_uuid();
    let title = serde_json::Value::from(package.title);
    let text = format!(
        "name: {title}\nuuid: {uuid}\nlicense: permission\nrights_owner: The gridrace project\n\
         validator_flags: case_sensitive\nlimits:\n  memory: {mebibytes}\n"
    );
    Configuration(text.lines().map(str::to_owned).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_sign_starts_a_comment_only_outside_quotes() {
        let configuration = Configuration::parse("a: \"Maze #2\" # mine\nb: 'No. #3'\nc: Maze #4\n").unwrap();
        assert_eq!(["a", "b", "c"].map(|key| configuration.get(key).unwrap()), ["Maze #2", "No. #3", "Maze"]);
    }

    #[test]
    fn only_the_keys_that_are_set_change() {
        let text = "# mine\nsource:\n  name: A\n  url: b\nlimits: # tight\n\n    memory: 64 # MiB\n    code: 9\nkeywords: x\n";
        let mut configuration = Configuration::parse(text).unwrap();
        configuration.set("limits.memory", 64);
        assert_eq!(configuration.to_string(), text);
        configuration.set("source", "\"C\"");
        configuration.set("limits.code", 10);
        configuration.set("limits.time_limit", 2);
        configuration.set("license", "cc0");
        configuration.remove("keywords");
        assert_eq!(
            configuration.to_string(),
            "# mine\nsource: \"C\"\nlicense: cc0\nlimits: # tight\n    time_limit: 2\n\n    memory: 64 # MiB\n    code: 10\n"
        );
        assert!(Configuration::parse("limits: {memory: 1}").is_err());
    }
}
