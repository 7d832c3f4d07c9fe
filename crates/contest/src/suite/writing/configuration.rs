//! What goes in `problem.yaml`.

use anyhow::{Result, ensure};
use gridrace_harness::{Comparison, KattisPackage};
use serde_json::Value;
use xxhash_rust::xxh3::Xxh3;

use super::statement;
use crate::{CONFIGURATION, Configuration, Package, PackageFolder, PackageFormat, released_configuration};

const UNKNOWN: &str = "unknown";
const PUBLIC_DOMAIN: &str = "public domain";
pub const LICENSES: [&str; 7] =
    [UNKNOWN, PUBLIC_DOMAIN, "cc0", "cc by", "cc by-sa", "educational", "permission"];

/// Each is as the package has it already, unless it is given.
#[derive(Debug)]
pub struct Rights {
    pub license: Option<String>,
    pub owner: Option<String>,
    pub source: Option<String>,
}

impl Rights {
    /// The configuration in `folder`, or a new one, with these rights. `texts` are those of a built-in puzzle.
    pub fn apply(&self, folder: &PackageFolder, texts: Option<&KattisPackage>) -> Result<Configuration> {
        let mut configuration = folder.configuration.clone().unwrap_or_default();
        // The first release named gridrace as the owner, which it is not.
        let claims_rights = texts.is_some_and(|texts| {
            configuration.get("rights_owner") == released_configuration(texts, "").get("rights_owner")
        });
        if folder.configuration.is_none() {
            if folder.format == PackageFormat::V2025 {
                configuration.set("problem_format_version", folder.format);
            }
            // They are filled in later, and stand first.
            ["name", "uuid"].into_iter().for_each(|key| configuration.set(key, ""));
        }
        if folder.configuration.is_none() || claims_rights {
            configuration.remove("rights_owner");
            texts
                .and_then(|texts| texts.source)
                .inspect(|&own| configuration.set("source", Value::from(own)));
            configuration.set("license", UNKNOWN);
        }
        self.license.as_ref().inspect(|license| configuration.set("license", license));
        for (key, text) in [("rights_owner", &self.owner), ("source", &self.source)] {
            text.as_deref().inspect(|&text| configuration.set(key, Value::from(text)));
        }
        let has = |key| configuration.get(key).is_some();
        let has_owner = ["rights_owner", "source", "author", "credits"].into_iter().any(has);
        match configuration.get("license").unwrap_or(UNKNOWN) {
            UNKNOWN => {}
            PUBLIC_DOMAIN => {
                ensure!(!has("rights_owner"), "a problem in the public domain has no rights owner")
            }
            license => ensure!(has_owner, "the licence `{license}` needs --rights-owner"),
        }
        Ok(configuration)
    }
}

impl Configuration {
    pub(crate) fn set_comparison(&mut self, comparison: Comparison) {
        match comparison.judge_flags().join(" ") {
            flags if flags.is_empty() => self.remove("validator_flags"),
            flags => self.set("validator_flags", flags),
        }
    }

    /// Adds what follows from `package`.
    pub(crate) fn complete(&mut self, package: &Package, title: &str, folder: &PackageFolder) {
        let (is_legacy, has_checker) =
            (package.format == PackageFormat::Legacy, package.helpers.checker.is_some());
        let is_new = folder.configuration.is_none();
        if !folder.is_users(CONFIGURATION) {
            self.set("name", Value::from(title));
        }
        if is_new {
            self.set("uuid", uuid(package, self));
        }
        // In the newer format a name with no language is the English one.
        let (languages, name) = (statement::languages(&package.statement, folder), self.get("name"));
        let name = name.filter(|name| !name.is_empty() && !name.starts_with('{'));
        if let Some(name) = name.filter(|_| !is_legacy && languages != ["en"]) {
            let name = Value::from(if folder.is_users(CONFIGURATION) { name } else { title });
            languages.iter().rev().for_each(|language| self.set(&format!("name.{language}"), &name));
        }
        let had_checker = folder.files(package.format.checker_folder()).any(|file| !folder.is_users(file));
        if is_legacy && has_checker {
            self.set("validation", "custom");
            // A judge would pass it to the checker.
            if self.get("validator_flags") == Some("case_sensitive") {
                self.remove("validator_flags");
            }
        } else if is_legacy
            && (is_new || had_checker || !folder.is_users(CONFIGURATION) && !folder.has_users_checker())
        {
            self.remove("validation");
            self.set_comparison(package.comparison);
        }
        self.set("limits.memory", package.memory.div_ceil(1 << 20));
        let output = package.tests.iter().map(|own| 2 * own.test.answers.len()).max().unwrap_or(0);
        if output > folder.output_limit() {
            self.set("limits.output", output.div_ceil(1 << 20) + 1);
        }
        if !is_legacy {
            let seconds = package.time_limit.time.as_secs_f64();
            // The limit must be a multiple of it.
            let resolution =
                self.get("limits.time_resolution").and_then(|own| own.parse().ok()).unwrap_or(1.0);
            if (seconds / resolution).fract() != 0.0 {
                self.set("limits.time_resolution", if seconds.fract() == 0.0 { 1.0 } else { seconds });
            }
            self.set("limits.time_limit", seconds);
        }
    }
}

/// It follows from all that the user chose, and from nothing that was timed or searched for.
fn uuid(package: &Package, configuration: &Configuration) -> uuid::Uuid {
    let mut hash = Xxh3::new();
    let Package { task, plan, helpers, solutions, .. } = package;
    hash.update(format!("{configuration} {} {plan} {helpers:?}", task.format.name).as_bytes());
    solutions.iter().flat_map(|solution| &solution.files).for_each(|(_, contents)| hash.update(contents));
    uuid::Builder::from_custom_bytes(hash.digest128().to_be_bytes()).into_uuid()
}
