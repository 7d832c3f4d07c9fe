//! `suite`, and the package that it writes.
#![cfg(unix)]

use std::fs;

use crate::sandbox::Sandbox;

fn secret_files(sandbox: &Sandbox, package: &str) -> Vec<(std::ffi::OsString, Vec<u8>)> {
    let entries = fs::read_dir(sandbox.path(package).join("data/secret")).unwrap().map(Result::unwrap);
    let mut files: Vec<_> =
        entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect();
    files.sort();
    files
}

#[test]
fn a_seed_gives_one_valid_package_and_force_keeps_other_work() {
    let sandbox = Sandbox::without_compiler();
    sandbox.run("suite --puzzle sliding --out new --threads 1").exits(0);
    sandbox.run("validate new").exits(0);
    sandbox.write("old/notes.txt", "mine");
    sandbox.run("suite --puzzle sliding --out old").exits(2).says("--force");
    sandbox.run("suite --puzzle sliding --out old --force --threads 3").exits(0);
    assert_eq!(sandbox.read("old/notes.txt"), "mine");
    assert_eq!(secret_files(&sandbox, "new").len(), 3 * 40);
    assert!(secret_files(&sandbox, "new") == secret_files(&sandbox, "old"));
}

#[test]
fn force_deletes_nothing_through_a_link() {
    let sandbox = Sandbox::without_compiler();
    sandbox.write("mine/a.in", "precious").write("old/data/secret/notes.txt", "");
    std::os::unix::fs::symlink(sandbox.path("mine"), sandbox.path("old/data/secret/linked")).unwrap();
    sandbox.run("suite --puzzle sliding --out old --force").exits(2).says("mend or move it");
    assert_eq!(sandbox.read("mine/a.in"), "precious");
}

#[test]
fn the_worst_case_is_in_it() {
    let sandbox = Sandbox::without_compiler();
    sandbox
        .run("suite --puzzle sliding --out p")
        .exits(0)
        .says("`solution.cpp` was not run")
        .says("5 s is a guess");
    let files = secret_files(&sandbox, "p");
    let (_, sealed) = files.iter().find(|(name, _)| name.to_string_lossy().ends_with("-sealed.in")).unwrap();
    assert_eq!(String::from_utf8_lossy(sealed).matches("50 50\n").count(), 30);
    assert_eq!(sandbox.feed("solve", sealed).stdout, "-1\n".repeat(30));
}

#[test]
fn a_survivor_and_a_failing_accepted_program_are_findings() {
    let right = format!("{} solve", shell_words::quote(crate::sandbox::GRIDRACE));
    let flags =
        format!("--seconds 0.1 --time-limit 100 --wrong {} --accepted true", shell_words::quote(&right));
    let ran = Sandbox::without_compiler().run(&format!("suite --puzzle sliding --out p {flags}"));
    ran.exits(1).says("SURVIVED").says("FAILED").says("2 findings");
}

#[test]
fn a_program_that_cannot_start_leaves_nothing_written() {
    let sandbox = Sandbox::without_compiler();
    sandbox.run("suite --puzzle sliding --out p --wrong ./missing").exits(2).says("cannot run");
    assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 0);
}
