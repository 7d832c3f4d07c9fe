use crate::sandbox::{Sandbox, fixture, list};

#[test]
fn boards_follow_from_the_seed() {
    let boards = |flags: &str| {
        Sandbox::new().run(&format!("gen --puzzle crate --size 12x30 --count 5 {flags}")).exits(0).stdout
    };
    assert_eq!(boards("--threads 1"), boards("--seed 1 --threads 3"));
    assert_ne!(boards(""), boards("--seed 2"));
}

#[test]
fn every_family_passes_validate_at_the_contest_sizes() {
    for (puzzle, sizes) in [("crate", "1x2,1x200,200x2,9x14,200"), ("sliding", "3,3x50,50x4,9x14,50")] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("gen --puzzle {puzzle} --size {sizes} --count 40 --out boards")).exits(0);
        assert_eq!(sandbox.run("validate boards").exits(0).stdout.matches("valid, 1 board").count(), 200);
    }
}

#[test]
fn filters_keep_what_they_say_or_give_up() {
    for (filter, impossible) in [("--solvable", 0), ("--unsolvable", 30)] {
        let boards = Sandbox::new()
            .run(&format!("gen --puzzle crate --size 9 --density 0.2 --count 30 {filter}"))
            .stdout;
        let answers = Sandbox::new().feed("solve", boards).exits(0).stdout;
        assert_eq!((answers.lines().count(), answers.matches("impossible").count()), (30, impossible));
    }
    Sandbox::new().run("gen --puzzle crate --size 1x2 --solvable").exits(2).says("gave up");
}

#[test]
fn requests_that_cannot_be_met_say_why() {
    let sandbox = Sandbox::new();
    sandbox.run("gen --puzzle sliding --family ring --size 3").exits(2).says("its smallest size is");
    sandbox.run("gen --puzzle sliding --size 1025").exits(2).says("past the limit of 1024");
    sandbox.run("gen --puzzle crate --family mase").exits(2).says("did you mean `maze`?");
    sandbox.run("gen --puzzle octile").exits(2).says("give --out");
    sandbox
        .write("work/notes.txt", "mine")
        .run("gen --puzzle crate --size 5 --out work")
        .exits(2)
        .says("--force");
    sandbox.run("gen --puzzle crate --size 5 --out work --force").exits(0);
    assert_eq!(sandbox.read("work/notes.txt"), "mine");
}

/// The default benchmark keeps its boards, so that saved results go on comparing. `mixed` may gain a family.
#[test]
fn the_default_boards_never_change() {
    let mut lines = String::new();
    for boards in ["", "--family mixed --size 4 --count 90 --seed 5"] {
        let bench = format!("bench {boards} --engine auto --samples 1 --format json");
        for workload in list(&Sandbox::new().run(&bench).exits(0).json()["workloads"]) {
            lines +=
                &(["puzzle", "name", "hash"].map(|field| workload[field].as_str().unwrap()).join(" ") + "\n");
        }
    }
    assert!(lines.lines().eq(fixture("tests/cases/default-boards.txt").lines()), "{lines}");
}

#[test]
fn a_mixture_has_a_board_of_every_family() {
    let sandbox = Sandbox::new();
    for puzzle in ["crate", "sliding"] {
        let listing = sandbox.run(&format!("list --puzzle {puzzle} --format json")).json();
        let families = list(&listing["puzzles"][0]["families"]);
        let boards = |family: &str, count| {
            sandbox
                .run(&format!("gen --puzzle {puzzle} --size 40 --family {family} --count {count}"))
                .exits(0)
                .stdout
        };
        let all = boards("mixed", families.len());
        assert_eq!(all, boards("all", families.len()));
        for family in families {
            assert!(
                all.contains(boards(family["name"].as_str().unwrap(), 1).trim_end_matches("0 0\n")),
                "{family}"
            );
        }
    }
}
