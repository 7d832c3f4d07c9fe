//! A pass means that all that was asked for was tested.
#![cfg(unix)]

use serde_json::json;

use crate::external::{external, sandbox};
use crate::sandbox::{Ran, Sandbox, list};

const VERBS: [&str; 2] = ["check", "bench --counts-only"];

fn last_line(ran: &Ran) -> &str {
    ran.stdout.lines().last().unwrap()
}

#[test]
fn a_named_engine_may_decline_nothing_unless_that_is_allowed() {
    for verb in VERBS {
        let run =
            |flags| sandbox().run(&format!("{verb} pond.scen --engine astar {} {flags}", external("fussy")));
        let refused = run("").exits(2).says("it is tired").says("--allow-partial");
        assert!(last_line(&refused).contains("no verdict, as fussy declined"), "{refused:?}");
        assert!(last_line(&run("--allow-partial").exits(0)).contains("Not covered: fussy declined"));
        assert!(run("--allow-partial --format csv").exits(0).stderr.contains("Not covered: fussy declined"));
    }
}

#[test]
fn boards_that_no_engine_answers_are_no_pass_in_any_command() {
    let sandbox = sandbox();
    for verb in VERBS {
        sandbox
            .run(&format!("{verb} pond.scen --engine astar,dijkstra --max-expanded 0"))
            .exits(2)
            .says("no engine answered");
        sandbox
            .run(&format!("{verb} pond.scen --engine astar,dijkstra --max-expanded 0 --allow-partial"))
            .exits(0);
    }
    sandbox
        .run("bench pond.scen --counts-only --engine astar --max-expanded 1 --shard 1/1 --save 1.json")
        .exits(2);
    sandbox.run("merge 1.json").exits(2).says("astar ran out of budget");
    sandbox.run("merge 1.json --allow-partial").exits(0);
    sandbox.run("compare 1.json 1.json").exits(2);
}

#[test]
fn a_file_that_none_of_the_named_engines_serves_is_no_pass() {
    let sandbox = sandbox();
    sandbox.write("a.in", "1 2\nSE\n");
    for verb in VERBS {
        sandbox
            .run(&format!("{verb} pond.scen a.in --engine jps"))
            .exits(2)
            .says("no engine answered 1 of 7");
    }
}

#[test]
fn shards_that_all_have_nothing_are_no_pass() {
    for verb in VERBS {
        sandbox().run(&format!("{verb} pond.scen --buckets 9 --shard 1/2")).exits(2).says("no board");
        sandbox().run(&format!("{verb} pond.scen --shard 99/100")).exits(0);
    }
}

#[test]
fn what_the_default_set_adds_may_be_declined() {
    let ran = Sandbox::new().run("check --engine bitboard --every 20").exits(0).says("bitboard declined");
    assert!(last_line(&ran).ends_with("no findings.") && !ran.stdout.contains("octile"), "{ran:?}");
}

#[test]
fn a_length_too_coarse_to_tell_is_no_verdict() {
    for verb in VERBS {
        let run = |fault| sandbox().run(&format!("{verb} pond.scen --engine astar {}", external(fault)));
        run("whole").exits(2).says("too coarsely").says("two decimals");
        for fault in ["whole-with-path", "no-zeros", "terse"] {
            run(fault).exits(0);
        }
    }
}

#[test]
fn the_default_check_catches_the_bugs_of_real_libraries() {
    let faults = [
        "hopeful",
        "needs-a-step",
        "needs-two-steps",
        "fears-corners",
        "square",
        "one-word",
        "keeps-goal",
        "cuts",
    ];
    let engines = faults.map(external).join(" ");
    let check = format!("check --puzzle octile --engine jps {engines} {} --format json", external("right"));
    let summary = Sandbox::new().run(&check).exits(1).json();
    let mut culprits: Vec<_> =
        list(&summary["findings"]).iter().map(|own| own["culprit"].as_str().unwrap()).collect();
    culprits.sort_by_key(|culprit| faults.iter().position(|fault| fault == culprit));
    assert_eq!(culprits, faults);
}

#[test]
fn a_bare_check_has_every_tiny_map() {
    let boards =
        |flags| Sandbox::new().run(&format!("check --engine jps --format json {flags}")).exits(0).json();
    let (default, tiny) = (boards(""), boards("--puzzle octile --exhaustive 3x3"));
    assert_eq!(json!([default["engines"][0]["puzzle"], default["verdict"]]), json!(["octile", "passed"]));
    assert!(default["boards"].as_u64() > tiny["boards"].as_u64());
}
