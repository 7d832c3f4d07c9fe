//! The package's files. They are written in a folder beside the real one, and moved in when all is done.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use xxhash_rust::xxh3::xxh3_128;

use super::selection::SecretTest;
use crate::model::{AnyPuzzle, KattisPackage};
use crate::system::files;
use crate::system::process::ProcessLimits;

pub(super) struct Destination {
    folder: PathBuf,
    draft: TempDir,
}

impl Destination {
    /// Refuses a folder that holds anything, unless `force` is set.
    pub(super) fn open(folder: &Path, force: bool) -> Result<Self> {
        ensure!(!folder.exists() || folder.is_dir(), "{} is not a folder", folder.display());
        let folder = std::path::absolute(folder)?;
        let parent = if folder.exists() {
            files::make_empty_folder(&folder, force)?;
            &folder
        } else {
            folder.parent().unwrap_or(&folder)
        };
        files::make_folder(parent)?;
        let draft = TempDir::with_prefix_in(".gridrace-", parent);
        Ok(Self { draft: draft.with_context(|| format!("cannot write in {}", parent.display()))?, folder })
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
    ) -> Result<()> {
        let mut contents = vec![
            ("problem.yaml".to_owned(), configuration(package, limits)),
            ("problem_statement/problem.en.tex".to_owned(), package.statement.to_owned()),
            (format!("input_validators/{}", package.validator.0), package.validator.1.to_owned()),
            (format!("submissions/accepted/{}", package.solution.0), package.solution.1.to_owned()),
        ];
        let mut parts: Vec<String> = contents.iter().map(|file| file.0.clone()).collect();
        parts.extend(["data/sample", "data/secret"].map(str::to_owned));
        for (number, &(input, answers)) in (1..).zip(&puzzle.extras.samples) {
            let texts = [("in", input), ("ans", answers)];
            contents.extend(texts.map(|(kind, text)| (format!("data/sample/{number}.{kind}"), text.into())));
        }
        for (place, secret) in tests.iter().enumerate() {
            let (stem, purpose) = (Self::stem(place, secret), format!("{}.\n", secret.purpose));
            let texts = [("in", &secret.test.input), ("ans", &secret.test.answers), ("desc", &purpose)];
            contents.extend(texts.map(|(kind, text)| (format!("{stem}.{kind}"), text.clone())));
        }
        self.commit(&contents, &parts).with_context(|| format!("cannot write {}", self.folder.display()))
    }

    /// A new folder appears in one step. In one that exists, only `parts` are replaced.
    fn commit(&self, contents: &[(String, String)], parts: &[String]) -> std::io::Result<()> {
        let make_parent = |path: &Path| path.parent().map_or(Ok(()), fs::create_dir_all);
        let new = self.draft.path().join("new");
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
                fs::rename(&target, self.draft.path().join(format!("old-{number}")))?;
            }
            fs::rename(new.join(part), target)?;
        }
        Ok(())
    }
}

fn configuration(package: &KattisPackage, limits: ProcessLimits) -> String {
    // Released packages have 8 as their UUID's 17th digit. Clearing these bits keeps it so.
    let hash = xxh3_128(package.statement.as_bytes()) & !(0xf << 60);
    let uuid = uuid::Builder::from_custom_bytes(hash.to_be_bytes()).into_uuid();
    let title = serde_json::Value::from(package.title);
    let mebibytes = limits.memory.div_ceil(1 << 20);
    format!(
        "name: {title}\nuuid: {uuid}\nlicense: permission\nrights_owner: The gridrace project\n\
         validator_flags: case_sensitive\nlimits:\n  memory: {mebibytes}\n"
    )
}
