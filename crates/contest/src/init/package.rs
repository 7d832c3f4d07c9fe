//! Finds the parts of a problem package, in the legacy format of Kattis or in the newer one of BAPCtools.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use gridrace_harness::{Comparison, read_text};
use gridrace_system::Context;
use itertools::Itertools;
use lazy_regex::regex_captures;
use walkdir::WalkDir;
use yaml_rust2::{Yaml, YamlLoader};

use crate::{CONFIGURATION, PackageFormat, TIME_LIMIT};

const VALIDATOR_FOLDERS: [&str; 2] = ["input_validators", "input_format_validators"];
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
const INPUT_ARGUMENTS: [&str; 2] = ["input_validator_flags", "input_validator_args"];
const OUTPUT_ARGUMENTS: [&str; 2] = ["output_validator_flags", "output_validator_args"];

/// Every path starts with the package's, as the user gave it.
pub(crate) struct ExistingPackage {
    pub root: PathBuf,
    pub samples: Vec<PathBuf>,
    pub tests: Vec<PathBuf>,
    pub validators: Vec<PathBuf>,
    /// For each group of tests, in order and with the samples first: the arguments of each validator.
    pub validator_arguments: Vec<Vec<Vec<String>>>,
    pub has_secret_groups: bool,
    pub checker: Option<PathBuf>,
    /// Whether the checker gives each output a score, as where no best answer is known.
    pub is_scored_by_checker: bool,
    /// For the checker, or else for the judge's own comparison.
    pub output_arguments: Vec<String>,
    pub statement: Option<PathBuf>,
    /// In seconds, and in mebibytes.
    pub time_limit: Option<f64>,
    pub memory: Option<u64>,
    /// The time limit is this many times the slowest accepted run, if it is not given.
    pub time_multiplier: f64,
}

impl ExistingPackage {
    pub(crate) fn is_at(path: &Path) -> bool {
        path.join(CONFIGURATION).is_file()
            || path.join("data/sample").is_dir() && path.join("submissions").is_dir()
    }

    pub(crate) fn read(cx: &Context, root: &Path) -> Result<Self> {
        let configuration = yaml(cx, &root.join(CONFIGURATION))?;
        let kinds = [words(&configuration["type"]), words(&configuration["validation"])].concat();
        if let Some(kind) =
            kinds.iter().find(|kind| ["interactive", "multi-pass", "submit-answer"].contains(&kind.as_str()))
        {
            bail!("{} is {kind}, and gridrace runs a program once on a whole input", root.display());
        }
        let [samples, tests] =
            ["sample", "secret"].map(|folder| inputs_under(&root.join("data").join(folder)));
        ensure!(
            samples.len() + tests.len() > 0,
            "{} has no `.in` file in data/sample or data/secret: generate its tests first",
            root.display()
        );
        let validators =
            VALIDATOR_FOLDERS.iter().flat_map(|folder| programs_in(&root.join(folder))).collect_vec();
        let secret = WalkDir::new(root.join("data/secret"))
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .map(|entry| entry.into_path());
        let groups = secret
            .filter(|path| path.is_dir() && !entries(path).iter().any(|own| own.is_dir()))
            .collect_vec();
        let arguments_of = |group: &PathBuf| {
            let setting = setting(cx, root, group, INPUT_ARGUMENTS)?;
            anyhow::Ok(validators.iter().map(|validator| arguments_for(&setting, validator)).collect_vec())
        };
        let validator_arguments =
            [root.join("data/sample")].iter().chain(&groups).map(arguments_of).try_collect()?;

        let is_legacy = configuration["problem_format_version"]
            .as_str()
            .is_none_or(|version| version.starts_with("legacy"));
        let is_custom = !is_legacy || kinds.iter().any(|kind| kind == "custom");
        let in_older_folder = || programs_in(&root.join("output_validators")).into_iter().next();
        let checker = Some(root.join("output_validator"))
            .filter(|path| path.is_dir())
            .or_else(in_older_folder)
            .filter(|_| is_custom);
        let last_group = groups.last().cloned().unwrap_or_else(|| root.join("data/sample"));
        let output_arguments = [
            words(&configuration["validator_flags"]),
            words(&setting(cx, root, &last_group, OUTPUT_ARGUMENTS)?),
        ]
        .concat();

        let (limits, format) =
            (&configuration["limits"], if is_legacy { PackageFormat::Legacy } else { PackageFormat::V2025 });
        let multiplier = format.margin_keys()[0].split('.').fold(limits, |table, key| &table[key]);
        let in_file = |name: &str| fs::read_to_string(root.join(name)).ok();
        let in_properties = || {
            regex_captures!(r#"(?m)^\s*timelimit\s*=\s*["']?([\d.]+)"#, &in_file("domjudge-problem.ini")?)?
                .1
                .parse()
                .ok()
        };
        let statements =
            ["statement", "problem_statement"].iter().flat_map(|folder| entries(&root.join(folder)));
        let is_statement = |path: &PathBuf| {
            regex_captures!(r"^problem(?:\.[\w-]+)?\.(?:tex|md|pdf)$", &file_name(path)).is_some()
        };
        Ok(Self {
            root: root.to_owned(),
            samples,
            tests,
            validators,
            validator_arguments,
            has_secret_groups: !groups.is_empty(),
            checker,
            is_scored_by_checker: kinds.iter().any(|kind| kind == "score"),
            output_arguments,
            statement: statements
                .filter(is_statement)
                .min_by_key(|path| (!file_name(path).contains(".en."), file_name(path).ends_with(".pdf"))),
            time_limit: number(&limits["time_limit"])
                .or_else(|| in_file(TIME_LIMIT)?.trim().parse().ok())
                .or_else(in_properties),
            memory: number(&limits["memory"]).map(|memory| memory as u64),
            time_multiplier: number(multiplier)
                .filter(|own| (1.0..=1000.0).contains(own))
                .unwrap_or(format.margins().accepted),
        })
    }

    /// How the judge's own output validator compares under the package's flags.
    pub(crate) fn comparison(&self) -> Comparison {
        let flags = &self.output_arguments;
        let after = |flag: &str| {
            flags.iter().skip_while(|own| *own != flag && *own != "float_tolerance").nth(1)?.parse().ok()
        };
        let ignores_case = !flags.iter().any(|flag| flag == "case_sensitive");
        Comparison {
            ignores_case,
            absolute_error: after("float_absolute_tolerance"),
            relative_error: after("float_relative_tolerance"),
        }
    }
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The document in the file at `path`, or an empty one if there is no file.
fn yaml(cx: &Context, path: &Path) -> Result<Yaml> {
    let text = if path.is_file() { read_text(cx, path)? } else { String::new() };
    let documents =
        YamlLoader::load_from_str(&text).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// The value of either of `keys` for the tests in `group`, which is that of the nearest folder that sets it.
fn setting(cx: &Context, root: &Path, group: &Path, keys: [&str; 2]) -> Result<Yaml> {
    for (folder, file) in
        group.ancestors().take_while(|folder| *folder != root).cartesian_product(GROUP_FILES)
    {
        let settings = yaml(cx, &folder.join(file))?;
        if let Some(value) = keys.iter().map(|&key| &settings[key]).find(|value| !value.is_badvalue()) {
            return Ok(value.clone());
        }
    }
    Ok(Yaml::Null)
}

/// A `setting` has the arguments of every validator, or those of each by its name.
fn arguments_for(setting: &Yaml, validator: &Path) -> Vec<String> {
    let stem = validator.file_stem().unwrap_or_default().to_string_lossy();
    match setting {
        _ if validator.extension().is_some_and(|own| own == "ctd") => Vec::new(),
        Yaml::Hash(_) => {
            [&*stem, &file_name(validator), "flags"].iter().flat_map(|&key| words(&setting[key])).collect()
        }
        _ => words(setting),
    }
}

fn words(value: &Yaml) -> Vec<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.split_whitespace().map(str::to_owned).collect(),
        Yaml::Integer(number) => vec![number.to_string()],
        Yaml::Array(values) => values.iter().flat_map(words).collect(),
        _ => Vec::new(),
    }
}

fn number(value: &Yaml) -> Option<f64> {
    words(value).first()?.parse().ok()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| !file_name(path).starts_with('.')).sorted().collect()
}

/// Headers and notes often lie beside the programs.
fn programs_in(folder: &Path) -> Vec<PathBuf> {
    let is_program = |path: &PathBuf| {
        regex_captures!(r"(?:\.(?:h|hpp|md|txt|pyc)|~|__pycache__)$", &file_name(path)).is_none()
    };
    entries(folder).into_iter().filter(is_program).collect()
}

fn inputs_under(folder: &Path) -> Vec<PathBuf> {
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path());
    paths.filter(|path| path.extension().is_some_and(|own| own == "in") && path.is_file()).collect()
}
