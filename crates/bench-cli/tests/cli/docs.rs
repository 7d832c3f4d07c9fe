//! The manual's commands. A block marked `sh` is run as it stands. One marked `bash` needs minutes, other
//! machines or the user's own files, so it is only held to the flags that `--help` lists.

use std::fs;
use std::path::{Path, PathBuf};

use crate::sandbox::Sandbox;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let paths = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain(["README.md", "CHANGELOG.md"].map(|name| root.join(name)));
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Each fenced block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

#[test]
fn every_runnable_block_runs() {
    let mut ran = 0;
    for (name, page) in pages() {
        let sandbox = Sandbox::new();
        for (_, script) in blocks(&page).filter(|block| block.0 == "sh") {
            let result = sandbox.shell(&format!("set -eo pipefail\n{script}"));
            assert_eq!(result.code, 0, "{}\n{script}\n{}{}", name.display(), result.stdout, result.stderr);
            ran += 1;
        }
        if name.ends_with("guide-research.md") {
            let table = sandbox.read("times.tex");
            assert!(
                ["\nrooms & 10 & ", "\nmazes & 10 & ", "\\textbf{"].iter().all(|part| table.contains(part)),
                "{table}"
            );
            assert!(sandbox.read("figures/scatter-time-octile-jps.svg").contains("20 queries"));
        }
    }
    assert!(ran >= 10);
}

#[test]
fn every_flag_shown_exists() {
    let mut checked = 0;
    for (name, page) in pages() {
        for line in blocks(&page).flat_map(|(_, text)| text.lines()) {
            let is_command = |text: &&str| {
                text.split(' ')
                    .next()
                    .is_some_and(|verb| !verb.is_empty() && verb.chars().all(char::is_lowercase))
            };
            for command in line.split("gridrace ").skip(1).filter(is_command) {
                let mut words = command.split(['|', '\'', ';']).next().unwrap().split_whitespace();
                let help = Sandbox::new().run(&format!("{} --help", words.next().unwrap())).exits(0).stdout;
                for flag in words.take_while(|&word| word != "--").filter(|word| word.starts_with("--")) {
                    assert!(
                        help.split([' ', '\n', ',']).any(|known| known == flag),
                        "{}: {line}",
                        name.display()
                    );
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 50);
}

#[test]
fn every_link_leads_somewhere() {
    for (name, page) in pages() {
        let links = page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { name.clone() } else { name.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", name.display());
            if !anchor.is_empty() {
                let text = fs::read_to_string(target).unwrap().to_lowercase().replace('`', "");
                assert!(
                    text.contains(&format!("# {}\n", anchor.replace('-', " "))),
                    "{}: {link}",
                    name.display()
                );
            }
        }
    }
}
