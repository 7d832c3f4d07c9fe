//! `suite` on a user's own problem, and a package over several runs.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;

use crate::problems::{SAMPLE, add_keys, quarry};
use crate::sandbox::{Ran, Sandbox, fixture};

/// Right, unless `fault` changes `answer`. It sees the input as `text`.
pub(crate) fn script(fault: &str) -> String {
    format!(
        "import sys\ntext = sys.stdin.read()\n_, _, charges, *rows = text.split()\n\
         cells = {{x + y * 1j: c for y, row in enumerate(rows) for x, c in enumerate(row) if c != '#'}}\n\
         front = seen = {{(p, int(charges)) for p in cells if cells[p] == 'S'}}\nanswer = 0\n\
         while front and all(cells[p] != 'G' for p, _ in front):\n    \
         steps = [(p + d, k) for p, k in front for d in (1, -1, 1j, -1j) if p + d in cells]\n    \
         front = {{(p, k - (cells[p] == 'o')) for p, k in steps if k or cells[p] != 'o'}} - seen\n    \
         seen, answer = seen | front, answer + 1\n\
         answer = answer if front else -1\n{fault}\nprint(answer)\n"
    )
}

pub(crate) fn small_quarry() -> Sandbox {
    let sandbox = quarry();
    sandbox.write("p.toml", sandbox.read("p.toml").replace("[1, 100]", "[1, 9]"));
    sandbox.write("even.py", script("answer += answer == 2"));
    sandbox
}

pub(crate) fn suite(sandbox: &Sandbox, flags: &str) -> Ran {
    sandbox.run(&format!("suite --problem p.toml --out p {flags}"))
}

pub(crate) fn files(sandbox: &Sandbox, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let listed = sandbox.shell(&format!("cd {folder} && find . -type f")).stdout;
    listed
        .lines()
        .map(|file| (file[2..].to_owned(), fs::read(sandbox.path(folder).join(file)).unwrap()))
        .collect()
}

fn uuid(sandbox: &Sandbox, folder: &str) -> String {
    sandbox
        .read(&format!("{folder}/problem.yaml"))
        .lines()
        .find(|line| line.starts_with("uuid: "))
        .unwrap()
        .to_owned()
}

#[test]
fn a_second_run_keeps_edits_boards_names_and_the_uuid() {
    for (format, statement, own) in [("legacy", "problem_statement", ""), ("2025-09", "statement", "7-own/")]
    {
        let sandbox = small_quarry();
        suite(&sandbox, &format!("--package-format {format} --seed 5 --wrong even.py"))
            .exits(0)
            .says("WA 0.");
        let (before, old_uuid) = (files(&sandbox, "p/data"), uuid(&sandbox, "p"));
        let statement = format!("p/{statement}/problem.en.tex");
        sandbox.write(&statement, "\\problemname{quarry}\nMy own \\emph{words}.\n");
        sandbox.write("p/problem.yaml", format!("# Mine\n{}", sandbox.read("p/problem.yaml")));
        sandbox
            .write("tricky.in", "1 9 7\r\nSoooooooG\r\n")
            .write("p/data/secret/dropped.in", "1 4 1\nSooG\n");
        sandbox.write("seven.py", script("answer += 'SoooooooG' in text"));
        suite(&sandbox, "--add tricky.in --wrong seven.py")
            .exits(0)
            .says(&format!("Only data/secret/{own}41-tricky breaks `seven.py`"));
        suite(&sandbox, "").exits(0).says("wrong_answer/even.py");

        let after = files(&sandbox, "p/data");
        assert!(before.iter().all(|(name, contents)| after.get(name) == Some(contents)));
        assert_eq!(after[&format!("secret/{own}41-tricky.in")], b"1 9 7\nSoooooooG\n");
        assert_eq!(after[&format!("secret/{own}dropped.ans")], b"-1\n");
        assert_eq!(uuid(&sandbox, "p"), old_uuid);
        assert!(
            sandbox.read(&statement).contains("My own")
                && sandbox.read("p/problem.txt").contains("My own words.")
        );
        assert!(sandbox.read("p/problem.yaml").starts_with("# Mine\n"));
        assert_eq!(
            files(&sandbox, "p/submissions/wrong_answer").into_keys().collect::<Vec<_>>(),
            ["even.py", "seven.py"]
        );

        suite(&sandbox, "--force --seed 6").exits(0);
        assert!(files(&sandbox, "p/data").contains_key(&format!("secret/{own}41-tricky.in")));
        sandbox.write(&format!("p/data/secret/{own}dropped.ans"), "3\n");
        suite(&sandbox, "").exits(1).says("the reference failed: it disagrees with").says("dropped.ans");
    }
}

#[test]
fn each_test_names_the_command_that_makes_it() {
    let sandbox = small_quarry();
    let counted = sandbox.read("p.toml").replace("boards = \"one\"", "boards = \"counted\"\nmost-boards = 3");
    sandbox.write("p.toml", counted.replace("reference.rs", "cksum"));
    suite(&sandbox, "")
        .exits(2)
        .says("needs an accepted source file")
        .says("0 of 40 secret tests are unsolvable");
    suite(&sandbox, "--allow-partial").exits(0).says("Not covered");
    let tests = files(&sandbox, "p/data/secret");
    assert_eq!(tests.len(), 3 * 40);
    for stem in tests.keys().filter_map(|name| name.strip_suffix(".desc")) {
        let description = sandbox.read(&format!("p/data/secret/{stem}.desc"));
        let made = sandbox.shell(description.split_once("Made by: ").unwrap().1).exits(0).stdout;
        assert_eq!(made.as_bytes(), tests[&format!("{stem}.in")], "{description}");
        assert!(!stem.ends_with("sealed") || made.starts_with("3\n") && made.matches("\n9 9 ").count() == 3);
    }
}

#[test]
fn a_seed_gives_the_same_bytes_and_another_its_own_uuid() {
    let sandbox = small_quarry();
    for (folder, seed) in [("a", 1), ("b", 1), ("c", 2)] {
        let flags = format!("--out {folder} --seed {seed} --time-limit 2.5 --package-format 2025-09");
        sandbox.run(&format!("suite --problem p.toml {flags}")).exits(0);
    }
    assert!(files(&sandbox, "a") == files(&sandbox, "b"));
    assert_ne!(uuid(&sandbox, "a"), uuid(&sandbox, "c"));
    sandbox.run("suite --problem p.toml --out a").exits(0).says("2.5 s, as given");
    assert!(sandbox.read("a/problem.yaml").contains("  time_limit: 2.5\n  time_resolution: 2.5\n"));
    sandbox.shell("python3 -m zipfile -e a/quarry-domjudge.zip z").exits(0);
    assert_eq!(sandbox.read("z/.timelimit"), "2.5\n");
    assert!(sandbox.read("z/problem.txt").contains("Sample input 1"));
    sandbox.run("suite --problem p.toml --out a --package-format legacy").exits(2).says("another format");
}

#[test]
fn rights_are_unknown_unless_flags_say_otherwise() {
    let sandbox = small_quarry();
    suite(&sandbox, "--license cc0").exits(2).says("--rights-owner");
    suite(&sandbox, "").exits(0);
    assert!(sandbox.read("p/problem.yaml").contains("license: unknown\nvalidator_flags"));
    suite(&sandbox, "--license 'cc by' --rights-owner 'A: \"B\" #1' --source Cup").exits(0);
    let expected = "license: cc by\nvalidator_flags: case_sensitive\nrights_owner: \"A: \\\"B\\\" #1\"\nsource: \"Cup\"\n";
    assert!(sandbox.read("p/problem.yaml").contains(expected));
    suite(&sandbox, "--license 'public domain'").exits(2).says("no rights owner");
}

#[test]
fn solutions_are_filed_by_their_verdicts() {
    let sandbox = small_quarry();
    sandbox.write("right.py", script("")).write("crash.py", script("assert answer != 2"));
    sandbox.write("mixed.py", script("assert answer != 2\nanswer += answer == 1"));
    sandbox.write("stuck.py", script("while 'SoG' in text: pass")).write("quick.py", script("# Quick"));
    sandbox.write("stuck.in", "1 3 9\nSoG\n");
    let flags =
        "--accepted 'python3 right.py' --wrong crash.py --wrong mixed.py --slow stuck.py --slow quick.py";
    let ran = suite(
        &sandbox,
        &format!("{flags} --add stuck.in --seconds 0.2 --time-limit 3 --package-format 2025-09"),
    );
    ran.exits(1).says("SURVIVED").says("`quick.py` is not in submissions/").says("1 finding");
    let filed =
        ["accepted/reference.rs", "accepted/right.py", "rejected/mixed.py", "run_time_error/crash.py"];
    let filed = [&filed[..], &["submissions.yaml", "time_limit_exceeded/stuck.py"]].concat();
    assert_eq!(files(&sandbox, "p/submissions").into_keys().collect::<Vec<_>>(), filed);
}

#[test]
fn a_found_test_replaces_a_spare_one_only_in_a_new_package() {
    let sandbox = small_quarry();
    suite(&sandbox, "").exits(0);
    sandbox.shell("cksum p/data/*/*.in >known").exits(0);
    // Each is wrong on every input that the package does not have.
    sandbox.write(
        "new.sh",
        "in=$(cat); grep -q \"^$(echo \"$in\" | cksum) \" known && echo \"$in\" | python3 right.py",
    );
    sandbox.write("right.py", script(""));
    let before = files(&sandbox, "p/data");
    suite(&sandbox, "--wrong 'sh new.sh' --seconds 600")
        .exits(0)
        .says("data/secret/41-found")
        .says("41 secret");
    assert!(
        before
            .iter()
            .all(|(name, contents)| fs::read(sandbox.path("p/data").join(name)).unwrap() == *contents)
    );
    assert!(
        sandbox
            .read("p/data/secret/41-found.desc")
            .contains("stress --problem p.toml --seed 1 --program 'sh new.sh'")
    );
    sandbox
        .run("suite --problem p.toml --out q --wrong 'sh new.sh' --seconds 600")
        .exits(0)
        .says("40-found")
        .says("40 secret");
}

#[test]
fn the_exported_validators_and_checker_judge_as_gridrace_does() {
    let sandbox = small_quarry();
    sandbox
        .write("rules.py", "import sys\nsys.exit('SG' in sys.stdin.read())\n")
        .write("words.txt", "50% & more\n");
    sandbox.write("check.sh", "[ \"$(tr -d + <\"$2\")\" = \"$(cat \"$3\")\" ]");
    add_keys(
        &sandbox,
        "validator = 'rules.py'\nchecker = 'sh check.sh'\nstatement = 'words.txt'\nsamples = ['sample.in']",
    );
    suite(&sandbox, "").exits(0);
    assert_eq!(sandbox.read("p/data/sample/1.in"), SAMPLE);
    assert_eq!(
        sandbox.read("p/problem_statement/problem.en.tex"),
        "\\problemname{quarry}\n\n50\\% \\& more\n"
    );
    sandbox.shell("g++ -o strict p/input_validators/validate.cpp").exits(0);
    sandbox.shell("for test in p/data/*/*.in; do ./strict <$test; [ $? = 42 ] || exit 1; done").exits(0);
    for invalid in [
        "1 3 11\nS.G\n",
        "1 3 01\nS.G\n",
        "1 3 1 \nS.G\n",
        "1 3 1\nS.G",
        "1 3 1\nS.G\n\n",
        "1 3 1\nSSG\n",
        "1 3 1\nSxG\n",
        "",
    ] {
        sandbox.write("invalid", invalid).shell("./strict <invalid").exits(43);
    }
    sandbox.shell("p/input_validators/rules/run <sample.in").exits(42);
    sandbox.shell("echo SG | p/input_validators/rules/run").exits(43);
    let check = |output| {
        sandbox.shell(&format!(
            "echo {output} | p/output_validators/checker/run sample.in p/data/sample/1.ans ./"
        ))
    };
    check("+5").exits(42);
    check("6").exits(43);
}

#[test]
fn a_package_of_the_first_release_is_continued_without_its_claim_to_the_rights() {
    let sandbox = Sandbox::new();
    sandbox.write("p/problem.yaml", fixture("tests/cases/released-problem.yaml"));
    sandbox.write("p/data/secret/01-old.in", "1 4\nS..E\n").write("p/data/secret/01-old.desc", "Old.\n");
    let old_uuid = uuid(&sandbox, "p");
    sandbox.run("suite --puzzle crate --out p").exits(0).says("1 secret test");
    assert_eq!(
        (uuid(&sandbox, "p"), sandbox.read("p/data/secret/01-old.desc")),
        (old_uuid, "Old.\n".to_owned())
    );
    let configuration = sandbox.read("p/problem.yaml");
    assert!(
        configuration.contains("license: unknown")
            && configuration.contains("source: ")
            && !configuration.contains("owner")
    );
}

#[test]
fn a_second_run_keeps_all_of_an_edited_solution_and_a_linked_folder() {
    let sandbox = small_quarry();
    sandbox
        .write("split.py", script("import os, slip\nanswer += answer == slip.AT"))
        .write("slip.py", "AT = 2\n");
    suite(&sandbox, "--wrong split.py").exits(0);
    sandbox.write("p/submissions/wrong_answer/split/slip.py", "AT = 1\n");
    sandbox.shell("mv p/problem_statement texts && ln -s ../texts p/problem_statement").exits(0);
    sandbox.write("texts/problem.en.tex", "\\problemname{quarry}\nMine.\n");
    suite(&sandbox, "").exits(0);
    assert!(sandbox.path("p/submissions/wrong_answer/split/split.py").is_file());
    assert_eq!(sandbox.read("p/submissions/wrong_answer/split/slip.py"), "AT = 1\n");
    assert!(sandbox.read("texts/problem.en.tex").contains("Mine."));
}

#[test]
fn the_answer_that_the_user_chose_among_several_stays() {
    let sandbox = small_quarry();
    sandbox.write("check.sh", "[ \"$(tr -d + <\"$2\")\" = \"$(tr -d + <\"$3\")\" ]");
    add_keys(&sandbox, "checker = 'sh check.sh'\nsamples = ['sample.in']");
    sandbox.write("own.in", "1 9 7\nSoooooooG\n").write("own.ans", "+8\n");
    suite(&sandbox, "--package-format 2025-09 --add own.in").exits(0);
    assert!(sandbox.read("p/data/valid_output/test_group.yaml").contains("case_sensitive"));
    sandbox.write("p/data/sample/1.ans", "+5\n");
    for _ in 0..2 {
        suite(&sandbox, "").exits(0);
        assert_eq!(sandbox.read("p/data/secret/7-own/41-own.ans"), "+8\n");
        assert_eq!(sandbox.read("p/data/sample/1.ans"), "+5\n");
    }
}
