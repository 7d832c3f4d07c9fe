//! A page is made to be shared, so it names files without the author's folders.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gridrace_race::Results;
use itertools::{Itertools, chain};
use lazy_regex::regex_replace_all;

/// Cuts every absolute path in `results` down to the last parts that tell it from the others. It gives each engine's
/// new name.
pub(super) fn shorten_paths(results: &mut Results) -> HashMap<String, String> {
    let files = results.workloads.iter().flat_map(|own| &own.parts.file).map(String::as_str).collect_vec();
    let folders = files.iter().filter_map(|file| Path::new(file).parent()).unique().collect_vec();
    // Tables group the workloads by their folders, if there are several.
    let files = short_names(&files, if folders.len() > 1 { 2 } else { 1 }, last_parts);
    let folders = folders.iter().filter(|own| own.is_absolute() && own.parent().is_some());
    let folders = folders.map(|own| own.join("").display().to_string()).sorted().rev().collect_vec();
    let engines = results.results.iter().map(|row| row.engine.as_str()).collect_vec();
    let engines = short_names(&engines, 1, |command, parts| {
        let words = shell_words::split(command).unwrap_or_default();
        let short = words.iter().map(|word| without_folders(&last_parts(word, parts))).collect_vec();
        if short == words { command.to_owned() } else { shell_words::join(short) }
    });
    // The known folders go first, as their names may hold spaces.
    let shorten = |text: &mut String| {
        *text = without_folders(&folders.iter().fold(text.clone(), |text, folder| text.replace(folder, "")));
    };

    let mut names = HashMap::new();
    for workload in &mut results.workloads {
        workload.parts.file = workload.parts.file.as_ref().map(|file| files[file].clone());
        names.insert(workload.name.clone(), workload.parts.name());
        workload.name = workload.parts.name();
        workload.arguments.iter_mut().for_each(|word| *word = last_parts(word, 1));
        chain(&mut workload.arguments, &mut workload.reference).for_each(shorten);
    }
    let rename = |workload: &mut String, engine: &mut String| {
        (*workload, *engine) = (names[workload].clone(), engines[engine].clone())
    };
    for row in &mut results.results {
        rename(&mut row.workload, &mut row.engine);
        chain(&mut row.reason, &mut row.break_even_against).for_each(shorten);
    }
    results.per_board.iter_mut().for_each(|row| rename(&mut row.workload, &mut row.engine));
    for own in &mut results.findings {
        let files =
            chain!(&mut own.first_seen, &mut own.file, &mut own.original_file, &mut own.shrink_command);
        let said = chain!(&mut own.request, &mut own.reply, own.answers.iter_mut().map(|(engine, _)| engine));
        chain!([&mut own.culprit, &mut own.message, &mut own.command], files, said).for_each(shorten);
    }
    shorten(&mut results.command);
    engines
}

/// Each of `names` as `shortened` gives it for the fewest parts, from `least`, that keep them all apart.
pub(super) fn short_names(
    names: &[&str],
    least: usize,
    shortened: fn(&str, usize) -> String,
) -> HashMap<String, String> {
    let names = || names.iter().unique();
    let most = names().map(|name| name.len()).max().unwrap_or(0);
    let parts = (least..=most).find(|&parts| names().map(|name| shortened(name, parts)).all_unique());
    names()
        .map(|&name| (name.to_owned(), parts.map_or_else(|| name.to_owned(), |parts| shortened(name, parts))))
        .collect()
}

/// The last `count` parts of `path`, if it is absolute and has more.
pub(super) fn last_parts(path: &str, count: usize) -> String {
    let parts = Path::new(path).components();
    if Path::new(path).is_absolute() {
        PathBuf::from_iter(parts.tail(count)).display().to_string()
    } else {
        path.to_owned()
    }
}

/// `text` with only the last part of each absolute path in it. One with spaces is found if a shell's quotes are round it.
pub(super) fn without_folders(text: &str) -> String {
    let text = regex_replace_all!(r"(['=])/(?:[^/']+/)+([^/']+/?')", text, "$1$2");
    regex_replace_all!(r#"(^|[\s=:'"`(])/(?:[^\s/:'"]+/)+([^\s/'"])"#, &text, "$1$2").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_loses_its_folders_and_nothing_else() {
        let command = "/opt/bin/gridrace bench /data/sets/dao/ '/my maps/old/a.scen' --shard 1/2 --external 'x=python3 /src/x.py'";
        assert_eq!(
            without_folders(command),
            "gridrace bench dao/ 'a.scen' --shard 1/2 --external 'x=python3 x.py'"
        );
    }

    #[test]
    fn each_path_of_a_list_loses_its_folders() {
        assert_eq!(
            without_folders("PYTHONPATH=/src/a:/lib/b https://host/c"),
            "PYTHONPATH=a:b https://host/c"
        );
    }

    #[test]
    fn paths_keep_what_tells_them_apart() {
        let names = short_names(&["/data/old/dao/a", "/data/new/dao/a", "b"], 1, last_parts);
        assert_eq!(names.values().sorted().collect_vec(), ["b", "new/dao/a", "old/dao/a"]);
    }
}
