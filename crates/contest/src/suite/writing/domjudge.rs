//! The archive that DOMjudge imports. Its importer reads parts of both formats, so this is a mixture of the two.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};

use anyhow::Result;
use gridrace_system::{Context, entry_point, files};
use itertools::Itertools;
use serde_json::{Map, json};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{CONFIGURATION, Configuration, Package, PackageFolder, PackageFormat, TIME_LIMIT};

type Files = BTreeMap<String, Vec<u8>>;

impl Package {
    pub fn archive_name(&self) -> String {
        files::portable_name(&format!("{}-domjudge.zip", self.task.format.name))
    }
}

/// `files` and `configuration` are those of the package's folder.
pub(super) fn contents(package: &Package, mut files: Files, configuration: Configuration) -> Files {
    files.retain(|file, _| file.contains('/') || !file.ends_with(".zip"));
    if package.format == PackageFormat::V2025 {
        files = as_legacy(package, files, configuration);
    }
    // Without this the problem is named after the archive.
    let name = files::portable_name(package.task.format.name);
    let properties = format!("externalid = \"{name}\"\nshort-name = \"{name}\"\n");
    files.entry("domjudge-problem.ini".to_owned()).or_insert(properties.into());
    let entry_points = entry_points(&files);
    files.entry("submissions.json".to_owned()).or_insert(entry_points.into());
    files
}

/// DOMjudge reads no `output_validator_args` and knows no verdict `rejected`. Before version 9 it finds a checker and a
/// time limit only where the legacy format has them.
fn as_legacy(package: &Package, files: Files, mut configuration: Configuration) -> Files {
    let (legacy, limit) = (PackageFormat::Legacy, package.time_limit.time);
    let checker = [package.format, legacy].map(|format| format!("{}/", format.checker_folder()));
    let submissions = package.solutions.iter().filter(|own| own.program.is_ok()).flat_map(|solution| {
        let folders = ["rejected", solution.earned_folder(limit, legacy)];
        let names = solution.files.iter().map(|(name, _)| name);
        names.map(move |name| folders.map(|folder| format!("submissions/{folder}/{name}")))
    });
    let moves = submissions.chain([checker.clone()]).collect_vec();
    let moved = |file: String| {
        moves.iter().find_map(|[from, to]| Some(format!("{to}{}", file.strip_prefix(from)?))).unwrap_or(file)
    };
    let mut files: Files = files.into_iter().map(|(file, contents)| (moved(file), contents)).collect();
    ["problem_format_version", "type"].into_iter().for_each(|key| configuration.remove(key));
    if files.keys().any(|file| file.starts_with(&checker[1])) {
        configuration.set("validation", "custom");
    } else {
        configuration.set_comparison(package.comparison);
    }
    files.insert(CONFIGURATION.to_owned(), configuration.to_string().into());
    files.insert(TIME_LIMIT.to_owned(), format!("{}\n", limit.as_secs_f64()).into());
    files
}

/// Unless it is told, DOMjudge starts a script in whichever file it was given first, and Java in `Main`.
fn entry_points(files: &Files) -> String {
    let names = files.keys().filter(|file| file.starts_with("submissions/")).filter_map(|file| {
        let (folder, name) = file.rsplit_once('/')?;
        Some((if folder.matches('/').count() == 1 { file.clone() } else { format!("{folder}/") }, name))
    });
    let submissions = names.into_group_map().into_iter().sorted();
    let details = submissions
        .filter_map(|(path, names)| Some((path, json!({ "entry_point": entry_point(names.into_iter())? }))));
    format!("{:#}\n", json!(details.collect::<Map<_, _>>()))
}

/// DOMjudge finds a submission of several files by its folder's own entry.
pub(super) fn zipped(cx: &Context, files: &Files) -> Result<Vec<u8>> {
    let (mut zip, mut folders) = (ZipWriter::new(Cursor::new(Vec::new())), BTreeSet::new());
    let options = |mode| SimpleFileOptions::default().unix_permissions(mode);
    for (file, contents) in files {
        for (end, _) in file.match_indices('/').filter(|&(end, _)| folders.insert(&file[..end])) {
            zip.add_directory(&file[..end], options(0o755))?;
        }
        let mode = if PackageFolder::is_script(file) { 0o755 } else { 0o644 };
        zip.start_file(file, options(mode).compression_level(Some(1)))?;
        zip.write_all(contents)?;
        cx.go_on()?;
    }
    Ok(zip.finish()?.into_inner())
}
