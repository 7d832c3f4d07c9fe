//! The folder of a package as it is before a run, and the limits that it sets already.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use gridrace_harness::{KattisPackage, read_text};
use gridrace_system::{Context, files};
use itertools::Itertools;
use walkdir::WalkDir;

use crate::{
    CONFIGURATION, Configuration, MANIFEST, MANIFEST_VERSION, Manifest, Margins, PackageFormat, SAMPLES,
    SECRET, hash, released_configuration,
};

/// DOMjudge's file.
pub(crate) const TIME_LIMIT: &str = ".timelimit";

#[derive(Default)]
pub struct PackageFolder {
    cx: Context,
    pub(crate) root: PathBuf,
    /// The path of each of its files from `root`, with `/` between folders.
    pub(crate) paths: BTreeSet<String>,
    /// The files that `suite` wrote, and that are unedited.
    pub(crate) own: BTreeSet<String>,
    pub manifest: Option<Manifest>,
    pub configuration: Option<Configuration>,
    pub format: PackageFormat,
    /// The hash of each sample input that the user has deleted or edited, now or before.
    pub(crate) deleted_samples: BTreeMap<String, String>,
    /// Whether it holds a package that `suite` made.
    pub is_continued: bool,
    pub is_forced: bool,
}

impl PackageFolder {
    /// Refuses a folder that holds other work, unless `force` is set. `known` are the
    /// packages of every puzzle.
    pub fn open(
        cx: &Context,
        path: &Path,
        force: bool,
        puzzle: &str,
        texts: Option<&KattisPackage>,
        format: Option<PackageFormat>,
        known: &[KattisPackage],
    ) -> Result<Self> {
        let name = path.display();
        ensure!(path != "-" && (!path.exists() || path.is_dir()), "{name} is not a folder");
        let mut folder = Self::read(cx, path, force)?;
        let value = |key| folder.configuration.as_ref()?.get(key);
        let old_format =
            value("problem_format_version").map_or(Some(PackageFormat::Legacy), PackageFormat::named);
        let is_same_puzzle = match (&folder.manifest, texts) {
            (Some(manifest), _) => manifest.puzzle == puzzle,
            (None, Some(texts)) => value("uuid") == released_configuration(texts, "").get("uuid"),
            (None, None) => false,
        };
        let held_format = folder.configuration.as_ref().map(|_| old_format);
        folder.format = format.or(held_format.flatten()).unwrap_or_default();
        folder.is_continued = is_same_puzzle || folder.manifest.is_some();
        if let Some(Manifest { puzzle: old, .. }) = folder.manifest.as_ref().filter(|_| !is_same_puzzle) {
            let advice = "give --force, which keeps your files, added tests and submissions";
            ensure!(force, "{name} holds the package of `{old}`. To go on with it as `{puzzle}`, {advice}");
        }
        if path.exists() {
            files::make_empty_folder(path, force || folder.is_continued)?;
        }
        let (is_same, new) = (held_format.is_none_or(|held| held == Some(folder.format)), folder.format);
        ensure!(is_same, "{name} holds a package in another format: write the {new} one to a new folder");

        // A test that the user names as a sample or gives to `--add` is theirs, and `files_in` has made it an input.
        let is_named = |file: &str| file.starts_with("data/") && cx.is_input(&folder.path(file));
        let own = folder.paths.iter().filter(|file| folder.is_unedited(file, known) && !is_named(file));
        folder.own = own.cloned().collect();
        // A built-in puzzle's title and source are not those of any other.
        if !is_same_puzzle && texts.is_some() {
            folder.configuration.take_if(|_| folder.own.contains(CONFIGURATION));
        }
        folder.deleted_samples = folder.find_deleted_samples();

        Ok(folder)
    }

    fn read(cx: &Context, path: &Path, is_forced: bool) -> Result<Self> {
        let root = std::path::absolute(path)?;
        let walk = WalkDir::new(&root).follow_links(true).min_depth(1);
        let entries = walk.into_iter().filter_entry(|entry| entry.file_name() != ".git");
        let relative = |file: PathBuf| {
            Some(file.strip_prefix(&root).ok()?.iter().map(|part| part.to_string_lossy()).join("/"))
        };
        let paths = entries.flatten().map(|entry| entry.into_path()).filter(|file| file.is_file());
        let paths = paths.filter_map(relative).collect();
        let mut folder = Self { cx: cx.clone(), root, paths, is_forced, ..Self::default() };
        let cannot_read = |file: &str| format!("cannot read {}", path.join(file).display());
        let manifest = folder.text(MANIFEST).map(|text| serde_json::from_str(&text)).transpose();
        let manifest = manifest.or_else(|error| if is_forced { Ok(None) } else { Err(error) });
        folder.manifest = manifest.with_context(|| cannot_read(MANIFEST))?;
        let is_newer = folder.manifest.as_ref().is_some_and(|own| own.version > Some(MANIFEST_VERSION));
        ensure!(!is_newer, "{} was written by a later release of gridrace", path.display());
        let configuration = folder.text(CONFIGURATION).map(|text| Configuration::parse(&text)).transpose();
        folder.configuration = configuration.with_context(|| cannot_read(CONFIGURATION))?;
        Ok(folder)
    }

    /// Whoever deletes every test wants them made anew.
    fn find_deleted_samples(&self) -> BTreeMap<String, String> {
        let manifest = self.manifest.iter().filter(|_| self.test_files().any(|file| file.ends_with(".in")));
        let known = manifest.flat_map(|manifest| manifest.deleted_samples.iter().chain(&manifest.files));
        let is_deleted =
            |file: &str| file.starts_with(SAMPLES) && file.ends_with(".in") && !self.own.contains(file);
        known.filter(|(file, _)| is_deleted(file)).map(|(file, hash)| (file.clone(), hash.clone())).collect()
    }

    /// The relative path from the package to `path`, which stays the same when both are moved or checked out elsewhere.
    pub fn relative_path_to(&self, path: &Path) -> Option<String> {
        let existing = self.root.ancestors().find(|folder| folder.exists())?;
        let root = existing.canonicalize().ok()?.join(self.root.strip_prefix(existing).ok()?);
        Some(pathdiff::diff_paths(path.canonicalize().ok()?, root)?.to_string_lossy().into_owned())
    }

    /// A package of the first release has no manifest, so its files are known by their texts.
    fn is_unedited(&self, file: &str, known: &[KattisPackage]) -> bool {
        let Some(contents) = self.contents(file) else { return false };
        let memory = self.configuration.as_ref().and_then(|own| own.get("limits.memory")).unwrap_or_default();
        let is_text_of = |texts: &KattisPackage| {
            let configuration = released_configuration(texts, memory).to_string();
            let released = [
                (CONFIGURATION.to_owned(), &configuration[..]),
                ("problem_statement/problem.en.tex".to_owned(), texts.statement),
                (format!("input_validators/{}", texts.validator.0), texts.validator.1),
                (format!("submissions/accepted/{}", texts.solution.0), texts.solution.1),
            ];
            released.iter().any(|(path, text)| path == file && text.as_bytes() == contents)
        };
        self.manifest.as_ref().is_some_and(|own| own.files.get(file) == Some(&hash(&contents)))
            || known.iter().any(is_text_of)
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    /// The files whose paths start with `prefix`.
    pub fn files(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str).filter(move |path| path.starts_with(prefix))
    }

    pub fn test_files(&self) -> impl Iterator<Item = &str> {
        self.files(SAMPLES).chain(self.files(SECRET))
    }

    pub fn contents(&self, file: &str) -> Option<Vec<u8>> {
        fs::read(self.path(self.paths.get(file)?)).ok()
    }

    pub fn text(&self, file: &str) -> Option<String> {
        read_text(&self.cx, &self.path(self.paths.get(file)?)).ok()
    }

    /// Whether there is such a file, and the user wrote or edited it.
    pub fn is_users(&self, file: &str) -> bool {
        self.paths.contains(file) && !self.own.contains(file)
    }

    /// Whether any file of the test `stem` is the user's. A hint or a picture counts, as its test must not change.
    pub fn is_users_test(&self, stem: &str) -> bool {
        self.files(&format!("{stem}.")).any(|file| self.is_users(file))
    }

    /// Whether the user brought an output validator, beside which a judge would take no other.
    pub fn has_users_checker(&self) -> bool {
        let mut files = self.files("output_validator").peekable();
        files.peek().is_some() && files.all(|file| self.is_users(file))
    }

    /// Whether a judge executes `file`.
    pub fn is_script(file: &str) -> bool {
        file.ends_with("/build") || file.ends_with("/run")
    }

    /// The time limit of the package that is here, if the user set it.
    pub fn given_time_limit(&self) -> Result<Option<Duration>> {
        let in_yaml = || Some(self.configuration.as_ref()?.get("limits.time_limit")?.to_owned());
        let text = if self.format == PackageFormat::Legacy { self.text(TIME_LIMIT) } else { in_yaml() };
        let Some(text) = text else { return Ok(None) };
        let seconds = text.trim().parse().ok().filter(|&seconds| seconds > 0.0 && seconds < 1e8);
        let seconds = seconds.with_context(|| {
            format!("the package's time limit, `{}`, is not a positive number of seconds", text.trim())
        })?;
        let derived = self.manifest.as_ref().and_then(|manifest| manifest.derived_time_limit);
        Ok((derived != Some(seconds)).then(|| Duration::from_secs_f64(seconds)))
    }

    /// The margins of someone's package at `path`. They are the legacy ones if it cannot be read.
    pub(crate) fn margins_of(cx: &Context, path: &Path) -> Margins {
        let folder = Self::read(cx, path, true).unwrap_or_default();
        let version = folder.configuration.as_ref().and_then(|own| own.get("problem_format_version"));
        Self { format: version.and_then(PackageFormat::named).unwrap_or_default(), ..folder }.margins()
    }

    /// Those of the format, unless `problem.yaml` sets others.
    pub fn margins(&self) -> Margins {
        let (usual, keys) = (self.format.margins(), self.format.margin_keys());
        let [accepted, slow] = keys.map(|key| self.limit(key).filter(|own| (1.0..=1000.0).contains(own)));
        Margins { accepted: accepted.unwrap_or(usual.accepted), slow: slow.unwrap_or(usual.slow) }
    }

    /// In bytes.
    pub fn output_limit(&self) -> usize {
        /// That of a judge that is told none.
        const USUAL_MEBIBYTES: f64 = 8.0;
        (self.limit("output").unwrap_or(USUAL_MEBIBYTES) * f64::from(1 << 20)) as usize
    }

    fn limit(&self, key: &str) -> Option<f64> {
        self.configuration.as_ref()?.get(&format!("limits.{key}"))?.parse().ok()
    }

    /// In bytes.
    pub fn memory_limit(&self) -> Option<u64> {
        let mebibytes: u32 = self.configuration.as_ref()?.get("limits.memory")?.parse().ok()?;
        Some(u64::from(mebibytes.max(16)) << 20)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_has_the_margin_of_its_format_unless_it_sets_one() {
        let folder = files::scratch_folder().unwrap();
        for (text, accepted) in [
            ("name: a", 5.0),
            ("problem_format_version: 2025-09", 2.0),
            ("limits:\n  time_multiplier: 3", 3.0),
        ] {
            fs::write(folder.path().join(CONFIGURATION), text).unwrap();
            assert_eq!(PackageFolder::margins_of(&Context::default(), folder.path()).accepted, accepted);
        }
    }
}
