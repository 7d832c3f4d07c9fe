//! `--help`, completions, and the spellings that they leave out.

use crate::sandbox::{Ran, Sandbox};

fn help(verb: &str) -> String {
    Sandbox::new().run(&format!("{verb} --help")).exits(0).stdout
}

#[test]
fn every_verb_is_in_the_overview_and_has_an_example_within_100_columns() {
    let script = Sandbox::new().run("completions fish").exits(0).stdout;
    let offers = script.lines().filter(|line| line.contains("needs_command\" -f -a"));
    let verbs =
        offers.filter_map(|line| line.split('"').nth(3)).filter(|verb| !["help", "time"].contains(verb));
    let (verbs, overview) = (verbs.collect::<Vec<_>>(), help(""));
    assert!(verbs.len() > 10, "{script}");
    for verb in verbs {
        assert!(overview.contains(&format!("\n  {verb} ")), "{verb}");
        let help = help(verb);
        assert!(help.split_once("Example").unwrap().1.contains(&format!("gridrace {verb}")));
        assert!(help.lines().all(|line| line.chars().count() <= 100), "{verb}");
    }
    for text in [overview, Sandbox::new().run("list").exits(0).stdout] {
        assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
    }
}

#[test]
fn a_flag_that_makes_no_difference_is_hidden() {
    for (verb, hidden, shown) in [
        ("validate", "--costs", "--kattis"),
        ("stress", "--diagonal", "--costs"),
        ("suite", "--simd", "--threads"),
        ("merge", "--threads", "--verbose"),
        ("compare", "--programs", "--program "),
    ] {
        assert!(!help(verb).contains(hidden) && help(verb).contains(shown), "{verb}");
    }
}

#[cfg(unix)]
#[test]
fn program_is_spelled_alike_on_every_verb() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("my wrong.py", "print(-7)\n").write("right.sh", "echo 16");
    for verb in [
        "bench sample.in --samples 1",
        "stress sample.in --seconds 2",
        "compare sample.in --samples 6 --program 'sh right.sh'",
    ] {
        sandbox.run(&format!("{verb} --program 'my wrong.py'")).exits(1).says("-7");
    }
    sandbox.run("shrink sample.in --seconds 2 --program 'echo -7'").exits(0).says("wrong answer");
    sandbox.run("evolve --from sample.in --maximize time --steps 1 --program 'sh right.sh'").exits(0);
    sandbox.run("suite --puzzle crate --out p --program absent.cpp").exits(2).says("absent.cpp");
    sandbox.run("stress sample.in").exits(2).says("--program solution.cpp");
    sandbox.run("stress sample.in --program true -- true").exits(2);
    sandbox.run("compare sample.in --bisect --program true").exits(128).says("twice");
}

#[test]
fn verdicts_have_colour_only_where_it_is_wanted() {
    let sandbox = Sandbox::new();
    sandbox.write("right.in", "1 4\nS..E\n").write("wrong.in", "1 4\nS..E \n").write("wrong.ans", "1\n");
    for verb in ["bench --samples 1", "check", "validate"] {
        for (file, colour) in [("right.in", "\x1b[32m"), ("wrong.in", "\x1b[31m")] {
            let mut command = sandbox.command(&format!("{verb} {file}"));
            assert!(!Ran::of(command.env_remove("CLICOLOR_FORCE")).stdout.contains('\x1b'));
            let coloured = Ran::of(command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1")).stdout;
            assert!(coloured.lines().last().unwrap().contains(colour), "{coloured}");
        }
    }
}

#[test]
fn completions_offer_registered_names() {
    for shell in ["bash", "zsh", "fish"] {
        Sandbox::new()
            .run(&format!("completions {shell}"))
            .exits(0)
            .says("bidirectional")
            .says("snake")
            .says("allow-repeat");
    }
}
