use crate::sandbox::{Sandbox, fixture, list};

#[test]
fn known_answers_hold_for_a_folder_and_a_wrong_one_is_a_finding() {
    let sandbox = Sandbox::new();
    sandbox
        .write("cases/a.in", fixture("tests/cases/crate-small.in"))
        .write("cases/a.ans", fixture("tests/cases/crate-small.ans"));
    sandbox
        .write("cases/deep/b.in", fixture("samples/sliding-sample.in"))
        .write("cases/deep/b.ans", "\u{feff}11\r\n0\r\n-1\r\n382\r\n6807");
    sandbox.run("check cases").exits(0).says("305 held to an expected answer");
    sandbox
        .write("cases/deep/b.ans", "11 0 -1 383 6807")
        .run("check cases")
        .exits(1)
        .says("the expected answer is 383, but 382 is proved");
    sandbox.run("bench cases/deep --samples 1").exits(1).says("is 383");
    sandbox
        .write("cases/deep/b.ans", "11 0")
        .run("check cases")
        .exits(2)
        .says("b.ans has no answer for board 3");
    sandbox
        .write("cases/deep/b.ans", "11 0 -1 382 6807 1")
        .run("check cases")
        .exits(2)
        .says("more answers than");
    sandbox.run("check cases/a.in --costs 0,1,1").exits(0).says("a.ans: this file is not used");
}

#[test]
fn only_an_engine_that_was_not_named_may_decline() {
    let boards = "check --puzzle crate --size 40 --count 2";
    Sandbox::new().run(&format!("{boards} --engine literal,astar")).exits(2).says("literal declined 2 of 2");
    Sandbox::new().run(boards).exits(0).says("literal declined");
}

#[test]
fn every_tiny_board_passes_under_each_kind_of_variant() {
    Sandbox::new()
        .run("check --exhaustive 3x3")
        .exits(0)
        .says("crate: 10,252 boards")
        .says("sliding: 320 boards");
    for variant in ["--costs 0,0,0", "--costs 0,1,1 --allow-repeat", "--costs 1000,0,7"] {
        Sandbox::new().run(&format!("check --exhaustive 2x4 {variant}")).exits(0);
        Sandbox::new().run(&format!("check --size 9x12 --count 40 --audit {variant}")).exits(0);
    }
    Sandbox::new().run("check --exhaustive 4000000x4000000").exits(2).says("more than the limit");
}

#[test]
fn counters_do_not_depend_on_threads_and_shards_add_up() {
    let engines = |flags: &str| {
        Sandbox::new().run(&format!("check --size 24 --count 60 --format json {flags}")).exits(0).json()["engines"].clone()
    };
    let whole = engines("--threads 1");
    assert_eq!(whole, engines("--threads 5 --simd portable"));
    let shards = [1, 2, 3].map(|index| engines(&format!("--shard {index}/3")));
    for (place, row) in list(&whole).iter().enumerate() {
        for field in ["covered", "expanded"] {
            assert_eq!(
                row[field],
                shards.iter().map(|shard| shard[place][field].as_u64().unwrap()).sum::<u64>()
            );
        }
    }
}

#[test]
fn a_spent_budget_is_counted_and_is_no_finding() {
    let report = Sandbox::new()
        .run("check --puzzle crate --family open --size 60 --count 3 --max-expanded 2000 --format json")
        .exits(0)
        .json();
    assert_eq!(report["gaps"][0], "dijkstra ran out of budget on 3 of 3 crate boards");
    let dijkstra = &report["engines"][0];
    assert_eq!((&dijkstra["covered"], &dijkstra["out_of_budget"]), (&0.into(), &3.into()));
}
