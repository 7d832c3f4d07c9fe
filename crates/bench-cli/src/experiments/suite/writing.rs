//! The package's files. They are written in a folder beside the real one, and moved in when all is done.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::xxh3_128;

use super::selection::SecretTest;
use crate::model::{AnyPuzzle, KattisPackage};
use crate::system::files;
use crate::system::output::tell;
use crate::system::process::ProcessLimits;

/// These are replaced whole.
const TEST_FOLDERS: [&str; 2] = ["data/sample", "data/secret"];

pub(super) struct Destination {
    folder: PathBuf,
}

impl Destination {
    /// Refuses a folder that cannot be written or, unless `force` is set, that holds anything.
    pub(super) fn open(folder: &Path, force: bool) -> Result<Self> {
        ensure!(
            folder != "-" && (!folder.exists() || folder.is_dir()),
            "{} is not a folder",
            folder.display()
        );
        let opened = Self { folder: std::path::absolute(folder)? };
        if folder.exists() {
            files::make_empty_folder(folder, force)?;
        }
        let replaced = TEST_FOLDERS.iter().flat_map(|tests| WalkDir::new(folder.join(tests))).flatten();
        if let Some(input) = replaced.map(DirEntry::into_path).find(|path| files::is_input(path)) {
            bail!("{} is an input, and its folder would be replaced: move it", input.display());
        }
        opened.draft()?;
        Ok(opened)
    }

    /// An empty folder on the same file system. It lives only while files are written, so a run that is killed
    /// during its long search leaves none behind.
    fn draft(&self) -> Result<TempDir> {
        let parent = self.folder.parent().filter(|_| !self.folder.exists()).unwrap_or(&self.folder);
        files::make_folder(parent)?;
        TempDir::with_prefix_in(".gridrace-", parent)
            .with_context(|| format!("cannot write in {}", parent.display()))
    }

    /// The name of the secret test at `place`, without its extension.
    pub(super) fn stem(place: usize, secret: &SecretTest) -> String {
        format!("data/secret/{:02}-{}", place + 1, secret.name)
    }

    pub(super) fn write(
        self,
        puzzle: &AnyPuzzle,
        package: &KattisPackage,
        tests: &[SecretTest],
        limits: ProcessLimits,
        known_packages: &[KattisPackage],
    ) -> Result<()> {
        let mut contents = fixed_files(package, limits.memory).to_vec();
        contents.retain(|(name, _)| {
            let is_edited = self.is_edited(name, package, limits.memory, known_packages);
            if is_edited {
                let advice = "delete it to have it written anew";
                tell(format!("note: kept {name}, which is not as `suite` would write it; {advice}"));
            }
            !is_edited
        });
        let mut parts: Vec<String> = contents.iter().map(|file| file.0.clone()).collect();
        parts.extend(TEST_FOLDERS.map(str::to_owned));
        for (number, &(input, answers)) in (1..).zip(&puzzle.extras.samples) {
            let texts = [("in", input), ("ans", answers)];
            contents.extend(texts.map(|(kind, text)| (format!("data/sample/{number}.{kind}"), text.into())));
        }
        for (place, secret) in tests.iter().enumerate() {
            let (stem, purpose) = (Self::stem(place, secret), format!("{}.\n", secret.purpose));
            let texts = [("in", &secret.test.input), ("ans", &secret.test.answers), ("desc", &purpose)];
            contents.extend(texts.map(|(kind, text)| (format!("{stem}.{kind}"), text.clone())));
        }
        self.commit(self.draft()?.path(), &contents, &parts)
            .with_context(|| format!("cannot write {}", self.folder.display()))
    }

    /// Whether the folder has a file `name` that is not what gridrace writes for any puzzle.
    fn is_edited(
        &self,
        name: &str,
        package: &KattisPackage,
        memory: u64,
        known_packages: &[KattisPackage],
    ) -> bool {
        let Ok(saved) = fs::read(self.folder.join(name)) else { return false };
        let mebibytes =
            String::from_utf8_lossy(&saved).split_whitespace().last().and_then(|word| word.parse().ok());
        let saved_memory = mebibytes.map_or(memory, |size: u64| size.saturating_mul(1 << 20));
        // This puzzle's own memory limit stays as the file has it, unless the user gives another now.
        let keeps_memory = memory == ProcessLimits::default().memory;
        let replaceable =
            known_packages.iter().filter(|known| !(keeps_memory && known.statement == package.statement));
        let own = fixed_files(package, memory).into_iter();
        own.chain(replaceable.flat_map(|known| fixed_files(known, saved_memory)))
            .all(|(_, text)| saved != text.as_bytes())
    }

    /// A new folder appears in one step. In one that exists, only `parts` are replaced.
    fn commit(&self, draft: &Path, contents: &[(String, String)], parts: &[String]) -> std::io::Result<()> {
        let make_parent = |path: &Path| path.parent().map_or(Ok(()), fs::create_dir_all);
        let new = draft.join("new");
        fs::create_dir_all(new.join("data/sample"))?;
        for (name, text) in contents {
            make_parent(&new.join(name))?;
            fs::write(new.join(name), text)?;
        }
        if !self.folder.exists() {
            return fs::rename(new, &self.folder);
        }
        parts.iter().try_for_each(|part| make_parent(&self.folder.join(part)))?;
        for (number, part) in parts.iter().enumerate() {
            let target = self.folder.join(part);
            if target.exists() {
                fs::rename(&target, draft.join(format!("old-{number}")))?;
            }
            fs::rename(new.join(part), target)?;
        }
        Ok(())
    }
}

/// The name and text of each file that is not a test.
fn fixed_files(package: &KattisPackage, memory: u64) -> [(String, String); 4] {
    [
        ("problem.yaml".to_owned(), configuration(package, memory)),
        ("problem_statement/problem.en.tex".to_owned(), package.statement.to_owned()),
        (format!("input_validators/{}", package.validator.0), package.validator.1.to_owned()),
        (format!("submissions/accepted/{}", package.solution.0), package.solution.1.to_owned()),
    ]
}

fn configuration(package: &KattisPackage, memory: u64) -> String {
    // Released packages have 8 as their UUID's 17th digit. Clearing these bits keeps it so.
    let hash = xxh3_128(package.statement.as_bytes()) & !(0xf << 60);
    let uuid = uuid::Builder::from_custom_bytes(hash.to_be_bytes()).into_uuid();
    let title = serde_json::Value::from(package.title);
    let mebibytes = memory.div_ceil(1 << 20);
    format!(
        "name: {title}\nuuid: {uuid}\nlicense: permission\nrights_owner: The gridrace project\n\
         validator_flags: case_sensitive\nlimits:\n  memory: {mebibytes}\n"
    )
}
