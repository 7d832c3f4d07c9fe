//! Source files in place of commands. Only Rust is sure to be here, so `scripts/break-the-examples` tries the rest.
#![cfg(unix)]

use crate::sandbox::{Ran, Sandbox};

#[test]
fn a_source_is_compiled_once_for_each_content_of_it_and_of_its_modules() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("my sol.rs", "mod answer;\nfn main() { println!(\"{}\", answer::ANSWER) }");
    let run = |answer: u32| {
        sandbox.write("answer.rs", format!("pub const ANSWER: u32 = {answer};"));
        let mut command = sandbox.command("stress sample.in --seconds 1 --time-limit 100 -- 'my sol.rs'");
        let code = Ran::of(command.env("XDG_CACHE_HOME", sandbox.path("cache"))).code;
        (code, std::fs::read_dir(sandbox.path("cache/gridrace")).unwrap().count())
    };
    assert_eq!([run(16), run(17), run(16)], [(0, 1), (1, 2), (0, 2)]);
}

#[test]
fn the_command_of_a_finding_sees_an_edit_of_the_source() {
    let sandbox = Sandbox::with_sample();
    let answer = |answer: u32| sandbox.write("sol.rs", format!("fn main() {{ println!(\"{answer}\") }}"));
    answer(17);
    let ran = sandbox.run("compare sample.in --program 'echo 16' --program sol.rs --format json").exits(1);
    let replay = ran.json()["findings"][0]["command"].as_str().unwrap().to_owned();
    sandbox.shell(&replay).exits(1).says("got `17`");
    answer(16);
    sandbox.shell(&replay).exits(0);
}

#[test]
fn a_source_that_cannot_be_compiled_is_bad_usage() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("sol.rs", "fn main() { nothing }").write("sol.cpp", "");
    for command in
        ["stress sample.in --", "bench sample.in --program", "suite --puzzle crate --out p --wrong"]
    {
        sandbox.run(&format!("{command} sol.rs")).exits(2).says("cannot find value `nothing`");
    }
    Ran::of(sandbox.command("stress sample.in -- sol.cpp").env("PATH", "")).exits(2).says("needs `g++`");
}

#[test]
fn a_script_that_runs_by_itself_is_not_compiled() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("sol.py", "#!/bin/sh\necho 16\n");
    sandbox.shell("chmod +x sol.py && gridrace stress sample.in -- ./sol.py").exits(0);
}
