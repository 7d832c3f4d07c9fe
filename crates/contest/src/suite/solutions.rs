//! The solutions of a package: the reference, those that the user gives now, and those that it holds already.

use std::path::Path;

use anyhow::Result;
use gridrace_system::{BuildError, Context, NamedFile, Program, files};
use itertools::Itertools;
use rayon::prelude::*;

use crate::{Manifest, PackageFolder, Role, Solution, TestSuite, hash};

impl TestSuite<'_> {
    /// The accepted ones come first. Each is built from a copy in `scratch`, as it will lie in the package.
    pub(crate) fn solutions(
        &self,
        cx: &Context,
        reference: &Program,
        scratch: &Path,
    ) -> Result<Vec<Solution>> {
        let folder = self.folder;
        let mut given = vec![match self.materials.texts().map(|texts| texts.solution) {
            Some((name, text)) => Solution {
                files: vec![(name.to_owned(), text.into())],
                origin: Some(Solution::BUILT_IN.to_owned()),
                ..Solution::new(name.to_owned(), Role::Accepted, Ok(reference.clone()))
            },
            None => from_program(cx, Role::Accepted, reference, folder)?,
        }];
        for &(role, program) in self.solutions {
            let solution = from_program(cx, role, program, folder)?;
            if !given.iter().any(|other| other.role == role && is_same_source(other, &solution)) {
                given.push(solution);
            }
        }
        let (mut held, mut solutions) = (held_solutions(cx, folder)?, Vec::new());
        // The first manifest has no origins, but the reference always had its own name.
        let is_old = folder.is_continued && folder.manifest.as_ref().is_none_or(Manifest::is_first_version);
        let is_copy = |old: &&mut Solution| old.role == Role::Accepted && old.entry() == given[0].entry();
        if let Some(copy) = held.iter_mut().find(is_copy).filter(|_| is_old) {
            copy.origin.clone_from(&given[0].origin);
        }
        let mut unstored = Vec::new();
        for mut new in given {
            if !take_place(&mut new, &mut held, &solutions) {
                unstored.push(solutions.len());
            }
            solutions.push(new);
        }
        solutions.extend(held);
        let build = |(index, solution): (usize, &mut Solution)| {
            build_as_judged(cx, solution, &scratch.join(index.to_string()), self.limits.memory)
        };
        let built: Vec<_> = solutions.par_iter_mut().enumerate().map(build).collect();
        built.into_iter().collect::<Result<()>>()?;
        unstored.into_iter().for_each(|index| solutions[index].files.clear());
        solutions.sort_by_key(|solution| solution.role);
        Ok(solutions)
    }
}

/// Gives `new` the place of its own earlier copy among those `held`, or else a name that is free. It has no place if the
/// user has edited that copy.
fn take_place(new: &mut Solution, held: &mut Vec<Solution>, placed: &[Solution]) -> bool {
    // A copy of unknown origin may lack files that it needs, and nothing is lost if the new one has all that it has.
    let is_part = |old: &Solution| !old.is_pinned && texts(old).iter().all(|text| texts(new).contains(text));
    let is_earlier = |old: &Solution| {
        old.role == new.role && old.origin.as_ref().map_or_else(|| is_part(old), |_| old.origin == new.origin)
    };
    if let Some(index) = held.iter().position(|old| is_same_source(old, new)) {
        let Solution { files, old_folder, is_pinned, origin, .. } = held.remove(index);
        // The copy is still that of the source that it was made from.
        new.origin = origin.or(new.origin.take());
        (new.files, new.old_folder, new.is_pinned) = (files, old_folder, is_pinned);
        return true;
    }
    let name_of = |solution: &Solution| solution.files.first().map_or("", |file| stem(&file.0)).to_owned();
    let mut wanted = name_of(new);
    match held.iter().position(is_earlier) {
        Some(index) if held[index].is_pinned => return false,
        Some(index) => {
            let old = held.remove(index);
            let folder = old.old_folder.as_deref().unwrap_or_default();
            new.earlier_copy =
                old.files.iter().map(|(name, _)| format!("submissions/{folder}/{name}")).collect();
            wanted = name_of(&old);
        }
        None => {}
    }
    let names = (1..).map(|turn| if turn == 1 { wanted.clone() } else { format!("{wanted}-{turn}") });
    for name in names {
        new.files = renamed(&new.files, &name);
        if new.files.is_empty() || held.iter().chain(placed).all(|other| other.entry() != new.entry()) {
            break;
        }
    }
    true
}

/// A command is run as it is, since no judge will.
fn build_as_judged(cx: &Context, solution: &mut Solution, folder: &Path, memory: u64) -> Result<()> {
    let Some(entry) = solution.entry() else { return Ok(()) };
    files::write_all_in(folder, &solution.files)?;
    let submission = Program::submission(&folder.join(entry), memory)?;
    let judged = submission.build(cx).map(|()| submission);
    // What the user names now must at least compile where it is.
    if let (Err(_), Ok(given), false) = (&judged, &solution.program, solution.is_built_in()) {
        given.build(cx)?;
    }
    let folder = format!("{}/", folder.display());
    solution.program = judged.map_err(|error| error.map(|text| text.replace(&folder, "")));
    Ok(())
}

fn from_program(cx: &Context, role: Role, program: &Program, folder: &PackageFolder) -> Result<Solution> {
    let (files, origin) = (submission_files(cx, program)?, folder.relative_path_to(&program.path()));
    if files.is_empty() {
        program.build(cx)?;
    }
    Ok(Solution { files, origin, ..Solution::new(program.to_string(), role, Ok(program.clone())) })
}

/// Several files, or a Java class, get a folder of their own. A command has none.
fn submission_files(cx: &Context, program: &Program) -> Result<Vec<NamedFile>> {
    let exported = program.export(cx)?;
    let mut files = if exported.is_submission { exported.files } else { Vec::new() };
    if files.len() > 1 || files.first().is_some_and(|file| file.0.ends_with(".java")) {
        let folder = files::portable_name(&program.path().file_stem().unwrap_or_default().to_string_lossy());
        files.iter_mut().for_each(|file| file.0 = format!("{folder}/{}", file.0));
    }
    Ok(files)
}

/// What comes before the extension of `path`, or else its first folder.
fn stem(path: &str) -> &str {
    &path[..path.find('/').or(path.rfind('.')).unwrap_or(path.len())]
}

/// `files` with `name` as the stem of their entry.
fn renamed(files: &[NamedFile], name: &str) -> Vec<NamedFile> {
    files.iter().map(|(path, text)| (path.replacen(stem(path), name, 1), text.clone())).collect()
}

fn is_same_source(one: &Solution, other: &Solution) -> bool {
    !one.files.is_empty() && texts(one) == texts(other)
}

/// The hashes of its files.
fn texts(solution: &Solution) -> Vec<String> {
    solution.files.iter().map(|(_, contents)| hash(contents)).sorted().collect()
}

fn held_solutions(cx: &Context, folder: &PackageFolder) -> Result<Vec<Solution>> {
    let files =
        folder.files("submissions/").filter(|file| !file.contains("/.") && !file.contains("/__pycache__/"));
    let files =
        files.filter_map(|file| Some((file, file.splitn(3, '/').skip(1).collect_tuple::<(&str, &str)>()?)));
    let entries = files.chunk_by(|&(_, (verdict, name))| (verdict, name.split('/').next().unwrap_or(name)));
    let mut solutions = Vec::new();
    for ((verdict, entry), files) in &entries {
        if Solution::is_note(entry) {
            continue;
        }
        let (files, name) = (files.collect_vec(), format!("submissions/{verdict}/{entry}"));
        let unbuilt = Err(BuildError::Unavailable("it is not built yet".to_owned()));
        let contents =
            files.iter().filter_map(|&(file, (_, name))| Some((name.to_owned(), folder.contents(file)?)));
        let mut solution = Solution {
            files: contents.collect(),
            origin: folder.manifest.as_ref().and_then(|manifest| manifest.origins.get(entry).cloned()),
            old_folder: Some(verdict.to_owned()),
            is_pinned: files.iter().any(|(file, _)| folder.is_users(file)),
            ..Solution::new(name, Role::of_folder(verdict), unbuilt)
        };
        if !solution.is_pinned && folder.manifest.as_ref().is_some_and(Manifest::is_first_version) {
            let programs = files.iter().map(|(file, _)| Program::new([folder.path(file)])).try_collect()?;
            add_entry_point(cx, &mut solution, programs);
        }
        solutions.push(solution);
    }
    // If it moved, it could land on its namesake.
    let namesakes =
        solutions.iter().filter_map(|solution| Some(solution.entry()?.to_owned())).duplicates().collect_vec();
    for solution in &mut solutions {
        solution.is_pinned |= namesakes.iter().any(|name| solution.entry() == Some(name));
    }
    Ok(solutions)
}

/// Under the first manifest a folder was written with nothing to say where it starts. That is in the one of its
/// `files` that uses the others.
fn add_entry_point(cx: &Context, solution: &mut Solution, files: Vec<Program>) {
    let Some(entry) = solution.entry().filter(|entry| solution.files[0].0 != *entry) else { return };
    let layouts =
        files.iter().filter_map(|file| submission_files(cx, file).ok()).map(|files| renamed(&files, entry));
    let has_every_file =
        |new: &Vec<NamedFile>| solution.files.iter().all(|old| new.iter().any(|file| file.0 == old.0));
    solution.files = layouts.into_iter().find(has_every_file).unwrap_or_else(|| solution.files.clone());
}
