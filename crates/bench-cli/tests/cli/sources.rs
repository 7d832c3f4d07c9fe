//! Source files in place of commands. Java is tried if it is here, and `scripts/break-the-examples` tries Go.
#![cfg(unix)]

use crate::sandbox::{Ran, Sandbox, UNHURRIED};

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

/// Runs `program`, which prints the `N` of the file `helper`, before and after that is edited.
fn sees_an_edit(files: &[(&str, &str)], program: &str, helper: &str, text: &str) {
    let sandbox = Sandbox::with_sample();
    files.iter().for_each(|(name, text)| _ = sandbox.write(name, text));
    for (answer, code) in [("16", 0), ("17", 1)] {
        sandbox.write(helper, text.replace('N', answer));
        sandbox
            .shell(&format!("CPLUS_INCLUDE_PATH=$PWD/lib gridrace stress sample.in {UNHURRIED} -- {program}"))
            .exits(code);
    }
}

#[test]
fn the_compiler_says_what_a_build_depends_on() {
    let rust = "mod util { pub mod k; } fn main() { println!(\"{}\", util::k::A) }";
    sees_an_edit(&[("a.rs", rust)], "a.rs", "util/k.rs", "pub const A: u8 = N;");
    let cpp = "#include <cstdio>\n#define OWN <own.h>\n#include OWN\nint main() { printf(\"%d\", A); }";
    sees_an_edit(&[("a.c++", cpp)], "a.c++", "lib/own.h", "const int A = N;");
    if Sandbox::new().shell("javac -version").code == 0 {
        let java = "class Sol { public static void main(String[] a) { System.out.println(Helper.A); } }";
        sees_an_edit(
            &[("in/a.java", java)],
            "in/a.java",
            "in/Helper.java",
            "class Helper { static final int A = N; }",
        );
    }
}

#[test]
fn a_language_that_is_not_supported_is_named() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("sol.kt", "fun main() {}");
    for name in ["sol.kt", "./sol.kt"] {
        sandbox.run(&format!("stress sample.in -- {name}")).exits(2).says("does not support `.kt` files");
    }
}

#[test]
fn a_compiler_that_never_ends_is_stopped() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("sol.c", "#include \"pipe.h\"\n");
    sandbox
        .shell("mkfifo pipe.h && timeout -s KILL 300 gridrace stress sample.in -- sol.c")
        .exits(2)
        .says("time limit");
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
