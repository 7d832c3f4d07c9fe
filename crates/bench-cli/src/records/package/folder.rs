//! The folder of a package: what is in it before a run, and how the run's files replace that.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::configuration::{CONFIGURATION, Configuration, released_configuration};
use super::format::{PackageFormat, SAMPLES, SECRET};
use super::manifest::{MANIFEST, Manifest, hash};
use crate::model::{AnyPuzzle, KattisPackage, files_in, read_text};
use crate::system::files;
use crate::system::output::json;

/// What a run does to one file. A file of `suite`'s own that has no change is removed.
pub(crate) enum Change {
    /// Unless the user has edited the file.
    Write(Vec<u8>),
    /// The user's edits are in it. The file is `suite`'s only if it was so before.
    Update(Vec<u8>),
    /// The file is the user's from now on.
    HandOver(Vec<u8>),
    /// For a file that moves.
    Remove,
}

impl Change {
    fn contents(&self) -> Option<&Vec<u8>> {
        match self {
            Self::Write(new) | Self::Update(new) | Self::HandOver(new) => Some(new),
            Self::Remove => None,
        }
    }
}

pub(crate) type Changes = BTreeMap<String, Change>;

#[derive(Default)]
pub(crate) struct PackageFolder {
    root: PathBuf,
    /// The path of each of its files from `root`, with `/` between folders.
    paths: BTreeSet<String>,
    /// The files that `suite` wrote, and that are unedited.
    own: BTreeSet<String>,
    pub(crate) manifest: Option<Manifest>,
    pub(crate) configuration: Option<Configuration>,
    pub(crate) format: PackageFormat,
    /// The hash of each sample input that the user has deleted or edited, now or before.
    deleted_samples: BTreeMap<String, String>,
    /// Whether it holds a package that `suite` made.
    pub(crate) is_continued: bool,
    pub(crate) is_forced: bool,
}

impl PackageFolder {
    /// Refuses a folder that cannot be written or, unless `force` is set, that holds other work. `known` are the
    /// packages of every puzzle.
    pub(crate) fn open(
        path: &Path,
        force: bool,
        puzzle: &AnyPuzzle,
        format: Option<PackageFormat>,
        known: &[KattisPackage],
    ) -> Result<Self> {
        let name = path.display();
        ensure!(path != "-" && (!path.exists() || path.is_dir()), "{name} is not a folder");
        let mut folder = Self::read(path, force)?;
        let value = |key| folder.configuration.as_ref()?.get(key);
        let old_format =
            value("problem_format_version").map_or(Some(PackageFormat::Legacy), PackageFormat::named);
        let is_same_puzzle = match (&folder.manifest, &puzzle.extras.kattis) {
            (Some(manifest), _) => manifest.puzzle == puzzle.name,
            (None, Some(texts)) => value("uuid") == released_configuration(texts, "").get("uuid"),
            (None, None) => false,
        };
        let held_format = folder.configuration.as_ref().map(|_| old_format);
        folder.format = format.or(held_format.flatten()).unwrap_or_default();
        folder.is_continued = is_same_puzzle || folder.manifest.is_some();
        if let Some(Manifest { puzzle: old, .. }) = folder.manifest.as_ref().filter(|_| !is_same_puzzle) {
            ensure!(
                force,
                "{name} holds the package of `{old}`. To go on with it as `{}`, give --force, which keeps your files, \
                 added tests and submissions",
                puzzle.name
            );
        }
        if path.exists() {
            files::make_empty_folder(path, force || folder.is_continued)?;
        }
        ensure!(
            held_format.is_none_or(|held| held == Some(folder.format)),
            "{name} holds a package in another format: write the {} one to a new folder",
            folder.format
        );
        puzzle.problem().map(|problem| files_in(&problem.samples)).transpose()?;
        // A test that the user names as a sample or gives to `--add` is theirs, and `files_in` has made it an input.
        let is_named = |file: &str| file.starts_with("data/") && files::is_input(&folder.path(file));
        let own = folder.paths.iter().filter(|file| folder.is_unedited(file, known) && !is_named(file));
        folder.own = own.cloned().collect();
        // A built-in puzzle's title and source are not those of any other.
        if !is_same_puzzle && puzzle.problem().is_none() {
            folder.configuration.take_if(|_| folder.own.contains(CONFIGURATION));
        }
        folder.deleted_samples = folder.find_deleted_samples();
        folder.draft()?;
        Ok(folder)
    }

    fn read(path: &Path, is_forced: bool) -> Result<Self> {
        let root = std::path::absolute(path)?;
        let entries = WalkDir::new(&root)
            .follow_links(true)
            .min_depth(1)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git");
        let relative = |file: PathBuf| {
            Some(file.strip_prefix(&root).ok()?.iter().map(|part| part.to_string_lossy()).join("/"))
        };
        let paths = entries.flatten().map(|entry| entry.into_path()).filter(|file| file.is_file());
        let paths = paths.filter_map(relative).collect();
        let mut folder = Self { root, paths, is_forced, ..Self::default() };
        let cannot_read = |file: &str| format!("cannot read {}", path.join(file).display());
        let manifest = folder.text(MANIFEST).map(|text| serde_json::from_str(&text)).transpose();
        folder.manifest = manifest
            .or_else(|error| if is_forced { Ok(None) } else { Err(error) })
            .with_context(|| cannot_read(MANIFEST))?;
        ensure!(
            !folder.manifest.as_ref().is_some_and(Manifest::is_newer),
            "{} was written by a later release of gridrace",
            path.display()
        );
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

    pub(crate) fn has_deleted_sample_with(&self, input: &str) -> bool {
        self.deleted_samples.values().contains(&hash(input.as_bytes()))
    }

    pub(crate) fn has_deleted_sample_at(&self, stem: &str) -> bool {
        self.deleted_samples.contains_key(&format!("{stem}.in"))
    }

    /// The relative path from the package to `path`, which stays the same when both are moved or checked out elsewhere.
    pub(crate) fn relative_path_to(&self, path: &Path) -> Option<String> {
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
        self.manifest.as_ref().is_some_and(|manifest| manifest.has(file, &contents))
            || known.iter().any(is_text_of)
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    /// The files whose paths start with `prefix`.
    pub(crate) fn files(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str).filter(move |path| path.starts_with(prefix))
    }

    pub(crate) fn test_files(&self) -> impl Iterator<Item = &str> {
        self.files(SAMPLES).chain(self.files(SECRET))
    }

    pub(crate) fn contents(&self, file: &str) -> Option<Vec<u8>> {
        fs::read(self.path(self.paths.get(file)?)).ok()
    }

    pub(crate) fn text(&self, file: &str) -> Option<String> {
        read_text(&self.path(self.paths.get(file)?)).ok()
    }

    /// Whether there is such a file, and the user wrote or edited it.
    pub(crate) fn is_users(&self, file: &str) -> bool {
        self.paths.contains(file) && !self.own.contains(file)
    }

    /// Whether any file of the test `stem` is the user's. A hint or a picture counts, as its test must not change.
    pub(crate) fn is_users_test(&self, stem: &str) -> bool {
        self.files(&format!("{stem}.")).any(|file| self.is_users(file))
    }

    /// Whether the user brought an output validator, beside which a judge would take no other.
    pub(crate) fn has_users_checker(&self) -> bool {
        let mut files = self.files("output_validator").peekable();
        files.peek().is_some() && files.all(|file| self.is_users(file))
    }

    /// Whether `change` would replace the user's work, and so is not made.
    pub(crate) fn refuses(&self, file: &str, change: &Change) -> bool {
        matches!(change, Change::Write(new) if self.is_users(file) && self.contents(file).as_ref() != Some(new))
    }

    /// The contents of each file, once `changes` are made.
    pub(crate) fn after(&self, changes: &Changes) -> BTreeMap<String, Vec<u8>> {
        let contents = |file: &String| match changes.get(file).filter(|change| !self.refuses(file, change)) {
            Some(change) => change.contents().cloned(),
            None if !self.is_dropped(file, changes) => self.contents(file),
            _ => None,
        };
        let files = self.paths.iter().chain(changes.keys()).unique().filter(|&file| file != MANIFEST);
        files.filter_map(|file| Some((file.clone(), contents(file)?))).collect()
    }

    fn is_dropped(&self, file: &str, changes: &Changes) -> bool {
        changes.get(file).map_or(self.own.contains(file), |change| matches!(change, Change::Remove))
    }

    /// Makes `changes`. All is written aside first, and a new folder appears in one step.
    pub(crate) fn save(&self, changes: &Changes, mut manifest: Manifest) -> Result<()> {
        let mut written = Vec::new();
        for (file, change) in changes {
            let Some(new) = change.contents() else { continue };
            // An edited file is `suite`'s again if the edit is undone. One that the user made never is.
            let was_written = self.manifest.as_ref().is_some_and(|old| old.files.contains_key(file));
            let is_written = matches!(change, Change::Write(_)) && (was_written || !self.is_users(file));
            if is_written || matches!(change, Change::Update(_)) && self.own.contains(file) {
                manifest.record(file, new);
            }
            if !self.refuses(file, change) && self.contents(file).as_ref() != Some(new) {
                written.push((file.as_str(), &new[..]));
            }
        }
        manifest.deleted_samples.clone_from(&self.deleted_samples);
        let manifest = json(&manifest);
        written.push((MANIFEST, manifest.as_bytes()));
        let dropped = self.paths.iter().filter(|file| self.is_dropped(file, changes));
        self.commit(&self.draft()?.path().join("new"), &written, dropped)
            .with_context(|| format!("cannot write {}", self.root.display()))
    }

    /// An empty folder on the same file system. It lives only while files are written, so a run that is killed
    /// during its long search leaves none behind.
    fn draft(&self) -> Result<TempDir> {
        let parent = self.root.parent().filter(|_| !self.root.exists()).unwrap_or(&self.root);
        files::make_folder(parent)?;
        TempDir::with_prefix_in(".gridrace-", parent)
            .with_context(|| format!("cannot write in {}", parent.display()))
    }

    fn commit<'a>(
        &self,
        draft: &Path,
        written: &[(&str, &[u8])],
        dropped: impl Iterator<Item = &'a String>,
    ) -> io::Result<()> {
        let make_parent = |path: &Path| path.parent().map_or(Ok(()), fs::create_dir_all);
        fs::create_dir_all(draft.join(SAMPLES))?;
        for (file, contents) in written {
            make_parent(&draft.join(file))?;
            fs::write(draft.join(file), contents)?;
            #[cfg(unix)]
            if Self::is_script(file) {
                fs::set_permissions(draft.join(file), std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
            }
        }
        if !self.root.exists() {
            return fs::rename(draft, &self.root);
        }
        written.iter().try_for_each(|(file, _)| make_parent(&self.path(file)))?;
        written.iter().try_for_each(|(file, _)| fs::rename(draft.join(file), self.path(file)))?;
        for path in dropped.map(|file| self.path(file)) {
            fs::remove_file(&path)?;
            // A judge refuses an empty group. Only an empty folder can be removed.
            let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        Ok(())
    }

    /// Whether a judge executes `file`.
    pub(crate) fn is_script(file: &str) -> bool {
        file.ends_with("/build") || file.ends_with("/run")
    }
}
