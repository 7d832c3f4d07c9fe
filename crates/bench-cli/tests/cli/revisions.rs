//! `compare --revisions`.
#![cfg(unix)]

use crate::external::sandbox;
use crate::paired_engines::engine_script;
use crate::sandbox::{GRIDRACE, Ran, Sandbox, fixture};

const GIT: &str = "git -c user.name=test -c user.email=test@example.com -c protocol.file.allow=always";

fn commit(sandbox: &Sandbox, tag: &str) {
    sandbox
        .shell(&format!("cd lib && git init -q && git add -A && {GIT} commit -qm {tag} && git tag {tag}"))
        .exits(0);
}

/// The engine in `lib` takes 10 s at the tag `slow`, and 5 s at `quick`.
fn repository() -> Sandbox {
    let sandbox = sandbox();
    sandbox
        .write("lib/.gitignore", "built.sh\ntarget\n")
        .write("lib/.gitattributes", "engine.sh export-ignore\n");
    for (tag, seconds) in [("slow", 10), ("quick", 5)] {
        commit(sandbox.write("lib/engine.sh", engine_script("right", seconds)), tag);
    }
    sandbox
}

fn keeps_access_times(sandbox: &Sandbox) -> bool {
    sandbox.shell("echo >probe && touch -a -d @0 probe && cat probe && test $(stat -c %X probe) != 0").code
        == 0
}

fn compare(sandbox: &Sandbox, flags: &str) -> Ran {
    let allow = if keeps_access_times(sandbox) { "" } else { " --allow-partial" };
    sandbox
        .shell(&format!("cd lib && gridrace compare ../pond.scen --samples 6 --out ../found {flags}{allow}"))
}

#[test]
fn two_revisions_are_compared_and_the_checkout_is_left_alone() {
    let sandbox = repository();
    sandbox.write("lib/engine.sh", engine_script("right", 7)).write("lib/untracked", "");
    let state = || sandbox.shell("find lib -type f -printf '%p %s %T@\\n' | sort").stdout;
    let (before, engine) = (state(), "--external 'lib=sh engine.sh'");
    compare(&sandbox, &format!("--revisions slow quick {engine}")).exits(0).says("OLD: slow (").says("0.500");
    compare(&sandbox, &format!("--revisions quick slow {engine}")).exits(1).says("1 slower");
    compare(&sandbox, &format!("--revisions slow {engine}"))
        .exits(0)
        .says("NEW: the working tree")
        .says("0.700");
    compare(&sandbox, "--revisions quick --external \"lib=sh $PWD/engine.sh\"").exits(1).says("1.400");
    let built = "--revisions quick --build 'cp engine.sh built.sh' --external 'lib=sh built.sh'";
    compare(&sandbox, built).exits(1).says("1.400");
    assert_eq!(state(), before);
    compare(&sandbox, &format!("--revisions fast {engine}")).exits(2).says("git knows no revision `fast`");
}

#[test]
fn a_revision_that_does_not_build_is_no_verdict() {
    let flags = "--revisions slow quick --build 'echo no luck >&2; grep -q =5 engine.sh' --external 'lib=sh engine.sh'";
    compare(&repository(), flags).exits(2).says("no verdict: OLD, slow (").says("no luck");
    compare(&repository(), &format!("{flags} --bisect")).exits(125);
}

#[test]
fn an_adapter_may_be_newer_than_the_revisions_or_outside_them() {
    let sandbox = repository();
    sandbox.write("lib/adapter.sh", ". ./engine.sh\n").write("outside.sh", ". ./engine.sh\n");
    let with =
        |adapter: &str| compare(&sandbox, &format!("--revisions quick slow --external 'lib={adapter}'"));
    with("sh adapter.sh").exits(1).says("2.000").says("adapter.sh was taken from the working tree");
    with("sh ../outside.sh").exits(1).says("2.000");
    let built = "--revisions quick slow --build 'cp adapter.sh built.sh' --external 'lib=sh built.sh'";
    compare(&sandbox, built).exits(1).says("2.000");
    compare(&sandbox, "--revisions quick slow --external \"lib=env OWN=$PWD sh -c 'sh \\$OWN/engine.sh'\"")
        .exits(1);
    sandbox.write("lib/binary", "\0");
    with("./binary").exits(2).says("no such file").says("--build");
    sandbox
        .write("outside.py", "import wrapper\n")
        .write("lib/src/wrapper.py", "import os\nos.system('sh engine.sh')\n");
    commit(&sandbox, "python");
    compare(&sandbox, "--revisions python --external 'lib=python3 ../outside.py'").exits(0).says("1 same");
}

#[test]
fn a_command_that_runs_neither_revision_is_no_verdict() {
    let sandbox = repository();
    sandbox.write("installed.sh", engine_script("right", 1));
    sandbox.write("lib/adapter.sh", format!(". {}", sandbox.path("installed.sh").display()));
    for command in ["sh ../installed.sh", "sh adapter.sh"] {
        let ran = compare(&sandbox, &format!("--revisions slow quick --external 'lib={command}'"));
        if keeps_access_times(&sandbox) {
            ran.exits(2).says("differ in engine.sh, but")
        } else {
            ran.exits(0).says("nothing shows")
        };
    }
    sandbox.write("lib/notes.md", "No code has changed.");
    compare(&sandbox, "--revisions quick --external 'lib=sh engine.sh'").exits(0);
}

#[test]
fn a_submodule_is_at_the_commit_that_the_revision_names() {
    let sandbox = repository();
    let script = format!(
        "git init -q outer && cd outer && {GIT} submodule -q add ../lib && {GIT} commit -qm quick
        git -C lib checkout -q slow && mkdir below && cd below
        gridrace compare ../../pond.scen --samples 6 --revisions HEAD --external 'lib=sh ../lib/engine.sh'"
    );
    sandbox.shell(&script).exits(1).says("2.000");
}

#[test]
fn a_source_file_is_compiled_from_each_revision() {
    let (sandbox, source) = (Sandbox::with_sample(), fixture("kattis/crate/solution.cpp"));
    commit(sandbox.write("lib/solution.cpp", &source), "right");
    sandbox.write("lib/solution.cpp", "int main() {}");
    let command = "cd lib && gridrace compare ../sample.in --revisions right --program solution.cpp";
    sandbox
        .shell(command)
        .exits(1)
        .says("NEW program")
        .says("reproduce: gridrace compare ../sample.in --revisions");
    assert!(!sandbox.path("lib/gridrace-findings").exists());
}

#[test]
fn with_no_command_the_builds_of_gridrace_are_compared() {
    let sandbox = repository();
    let build = format!("--build 'mkdir -p target/release && ln -s {GRIDRACE} target/release/mine'");
    let flags = "--revisions slow quick --engine astar --noise-floor 1000000";
    compare(&sandbox, &format!("{flags} {build}")).says("astar").says("Overall");
    compare(&sandbox, &format!("{flags} --build true")).exits(2).says("no executable in target/release");

    let listing = r#"{"puzzles": [{"name": "mine", "engines": [], "families": []}]}"#;
    let plug_in =
        format!("#!/bin/sh\n[ $1 = list ] && echo '{listing}' && exit\necho \"took over $*\"; exit 1\n");
    sandbox.write("lib/plug-in", plug_in);
    commit(&sandbox, "plug-in");
    let build = "--build 'install -D plug-in target/release/mine'";
    let ran = compare(&sandbox, &format!("--revisions plug-in {build}")).exits(1);
    ran.says("took over compare ../pond.scen --samples 6 --out ../found --builds /");
}
