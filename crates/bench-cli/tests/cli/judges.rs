//! A package as judges build, run and import it. `scripts/verify-packages` gives some to the real tools.
#![cfg(unix)]

use crate::blame::KATTIS_CHECKER;
use crate::packages::{files, script, small_quarry, suite};
use crate::problems::add_keys;
use crate::sandbox::{Sandbox, fixture};

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    files(sandbox, folder).into_keys().collect()
}

#[test]
fn a_python_package_lies_flat_behind_an_entry_point() {
    let sandbox = small_quarry();
    sandbox.write("ok.py", "from lib.deep import run\n").write("lib/deep/__init__.py", "from . import run\n");
    sandbox.write("lib/deep/run.py", script("from ..zero import ZERO\nimport Also\nanswer += ZERO"));
    sandbox.write("lib/zero.py", "ZERO = 0\n").write("Also.py", "").write("unused.py", "");
    suite(&sandbox, "--accepted ok.py").exits(0);
    assert_eq!(
        names(&sandbox, "p/submissions/accepted/ok"),
        ["__main__.py", "lib.deep.py", "lib.deep.run.py", "lib.zero.py", "own.Also.py", "script.ok.py"]
    );
    assert_eq!(sandbox.shell("rm -r lib; python3 p/submissions/accepted/ok <sample.in").stdout, "5\n");
}

#[test]
fn a_judge_can_compile_every_source_file_of_a_folder_at_once() {
    let sandbox = small_quarry();
    sandbox.write(
        "two.cpp",
        "#include \"a/x.cpp\"\n#include \"b/x.cpp\"\nint main() { printf(\"%d\\n\", a() + b()); }\n",
    );
    sandbox
        .write("a/x.cpp", "#include <cstdio>\nint a() { return -2; }\n")
        .write("b/x.cpp", "int b() { return 1; }\n");
    sandbox.write("split.rs", "mod util { pub mod all; } // mod none;\nfn main() { util::all::run() }\n");
    sandbox.write(
        "util/all.rs",
        fixture("examples/problems/quarry/reference.rs").replace("fn main(", "pub fn run("),
    );
    suite(&sandbox, "--wrong two.cpp --accepted split.rs").exits(0);
    assert_eq!(names(&sandbox, "p/submissions/accepted"), ["reference.rs", "split.rs"]);
    assert_eq!(sandbox.shell("g++ p/submissions/wrong_answer/two/*.cpp && ./a.out").exits(0).stdout, "-1\n");
}

#[test]
fn java_starts_in_main() {
    let sandbox = small_quarry();
    if sandbox.shell("javac -version").code != 0 {
        return eprintln!("skipped, as there is no javac");
    }
    sandbox.write(
        "two.java",
        "class Sol { public static void main(String[] a) { System.out.println(Aid.none()); } }",
    );
    sandbox.write("Aid.java", "class Aid { static int none() { return -1; } }");
    sandbox.write("both/Aid.java", "class Main { static int none = -1; }");
    sandbox.write(
        "both/Sol.java",
        "public class Sol { public static void main(String[] a) { System.out.println(Main.none); } }",
    );
    sandbox.run("stress sample.in --problem p.toml --seconds 3 -- both").exits(1).says("got `-1`");
    suite(&sandbox, "--wrong two.java").exits(0);
    let run = "javac -d out p/submissions/wrong_answer/two/*.java && java -cp out Main";
    assert_eq!(sandbox.shell(run).exits(0).stdout, "-1\n");
}

#[test]
#[cfg(target_os = "linux")]
fn submissions_run_as_they_lie_in_the_package_and_under_a_judges_rules() {
    let sandbox = small_quarry();
    let only_online = "#include <cstdio>\nint main() {\n#ifdef ONLINE_JUDGE\nputs(\"5\");\n#endif\n}\n";
    let reserving =
        "#include <cstdio>\nvolatile char room[1 << 30];\nint main() { printf(\"%d\", 5 + room[9]); }\n";
    sandbox.write("online.cpp", only_online).write("room.cpp", reserving);
    sandbox.write("beside.py", "print(open('five.txt').read())").write("five.txt", "5");
    add_keys(&sandbox, "checker = 'sh some.sh'");
    sandbox.write("some.sh", "grep -q '^-*[0-9]' $2");
    for program in ["online.cpp", "room.cpp", "beside.py"] {
        sandbox.run(&format!("stress sample.in --problem p.toml -- {program}")).exits(0);
        suite(&sandbox, &format!("--accepted {program}")).exits(1).says("run as a judge runs it");
    }
}

#[test]
fn what_a_judge_would_grade_otherwise_is_no_pass() {
    let sandbox = small_quarry();
    suite(&sandbox, "").exits(0);
    sandbox.write("p/data/secret/testdata.yaml", "output_validator_flags: float_tolerance 1\n");
    suite(&sandbox, "").exits(2).says("compare outputs as data/secret/testdata.yaml");
    sandbox.write("p/submissions/wrong_answer/crash.py", script("assert answer != -1"));
    suite(&sandbox, "").exits(1).says("MISFILED");
}

#[test]
fn a_statement_keeps_its_language_its_pictures_and_its_markdown() {
    let sandbox = small_quarry();
    let markdown = "# Brottet\n\n1 ≤ H\n\n![karta](bilder/karta.png)\n";
    sandbox.write("text/brott.sv.md", markdown);
    add_keys(&sandbox, "statement = 'text/brott.sv.md'");
    suite(&sandbox, "--package-format 2025-09").exits(1).says("`bilder/karta.png`, which is missing");
    sandbox.write("text/bilder/karta.png", "a picture").write("bilder/karta.png", "another");
    sandbox.write("text/brott.sv.md", format!("{markdown}![annan](../bilder/karta.png)\n"));
    suite(&sandbox, "").exits(1).says("both be stored as `bilder/karta.png`");
    sandbox.write("text/brott.sv.md", markdown);
    suite(&sandbox, "").exits(0);
    assert_eq!(names(&sandbox, "p/statement"), ["bilder/karta.png", "problem.sv.md", "problem.sv.tex"]);
    assert_eq!(sandbox.read("p/statement/problem.sv.md"), markdown);
    assert!(sandbox.read("p/statement/problem.sv.tex").contains("1 \\(\\le\\) H"));
    assert!(sandbox.read("p/problem.yaml").contains("name:\n  sv: \"Brottet\"\n"));
}

#[test]
fn a_pdf_gets_a_latex_statement_that_shows_it() {
    let sandbox = small_quarry();
    sandbox.write("text.pdf", b"%PDF-\xff\r\n");
    add_keys(&sandbox, "statement = 'text.pdf'\nlanguage = 'pt-BR'");
    suite(&sandbox, "").exits(0);
    assert!(sandbox.read("p/problem_statement/problem.pt-BR.tex").contains("{original.pdf}"));
    assert_eq!(files(&sandbox, "p")["problem_statement/original.pdf"], b"%PDF-\xff\r\n");
}

#[test]
fn the_archive_has_what_domjudge_reads() {
    let sandbox = small_quarry();
    sandbox
        .write("split.py", script("import slip\nassert answer != -1\nanswer += answer > 3"))
        .write("slip.py", "");
    let unpacked = |flags: &str| {
        suite(&sandbox, flags).exits(0);
        sandbox
            .shell("rm -rf z; python3 -m zipfile -e p/*.zip z && python3 -m zipfile -l p/*.zip")
            .exits(0)
            .stdout
    };
    let listing = unpacked("--package-format 2025-09 --wrong split.py");
    let entry_points = sandbox.read_json("z/submissions.json");
    let (folder, details) = entry_points.as_object().unwrap().iter().next().unwrap();
    assert!(sandbox.path("p/submissions/rejected/split").is_dir() && !listing.contains("rejected/"));
    assert!(listing.contains(&format!("\n{folder} ")) && details["entry_point"] == "__main__.py");
    assert!(sandbox.read("z/problem.yaml").contains("validator_flags: case_sensitive"));
    assert!(sandbox.read("z/domjudge-problem.ini").contains("externalid = \"quarry\""));

    add_keys(&sandbox, "checker = 'sh check.sh'");
    sandbox.write("check.sh", KATTIS_CHECKER);
    assert!(unpacked("").contains("output_validators/checker/run"));
    assert!(sandbox.read("z/problem.yaml").contains("validation: custom"));
}

#[test]
fn the_packages_own_validators_and_limits_are_obeyed() {
    let sandbox = small_quarry();
    sandbox.write("padded.py", script("print(' ' * 1500000)"));
    suite(&sandbox, "--accepted padded.py").exits(0);
    sandbox.write("p/problem.yaml", sandbox.read("p/problem.yaml") + "  time_multiplier: 20\n");
    sandbox.write("p/input_validators/tall.py", "exit(43 if input().startswith('1 ') else 42)");
    suite(&sandbox, "").exits(1).says("tall.py refuses data/").says("20 times the slowest");
}

#[test]
fn files_that_a_macro_or_a_condition_names_go_along() {
    let sandbox = small_quarry();
    let cpp =
        "#ifdef ONLINE_JUDGE\n#define OWN \"in/a.h\"\n#else\n#define OWN \"in/b.h\"\n#endif\n#include OWN\n";
    let header = "#include <cstdio>\nint main() { puts(\"-1\"); }\n";
    sandbox.write("by.cpp", cpp).write("in/a.h", header).write("in/b.h", header);
    sandbox
        .write("with.rs", "include!(\"in/all.rs\");\n")
        .write("in/all.rs", sandbox.read("reference.rs").replace("//!", "//"));
    sandbox.write("whole/__main__.py", "__import__('Core')").write("whole/Core.py", script(""));
    suite(&sandbox, "--wrong by.cpp --accepted with.rs --accepted whole").exits(0);
    assert_eq!(names(&sandbox, "p/submissions/accepted/with"), ["all.rs.inc", "with.rs"]);
}

#[test]
fn a_slow_script_needs_pypy_for_a_verdict() {
    let sandbox = small_quarry();
    crate::problems::edit(&sandbox, "reference.rs", "right.py");
    sandbox.write("right.py", script("")).write("stuck.py", script("while text == '1 3 9\\nSoG\\n': pass"));
    sandbox.write("stuck.in", "1 3 9\nSoG\n");
    let without_pypy = "mkdir bin && ln -s $(python3 -c 'import sys; print(sys.executable)') bin/python3 && \
        ln -s $(command -v gridrace) bin && PATH=$PWD/bin gridrace suite --problem p.toml --out p";
    let ran = sandbox.shell(&format!("{without_pypy} --slow stuck.py --add stuck.in --time-limit 1"));
    ran.exits(2).says("install `pypy3`");
}
