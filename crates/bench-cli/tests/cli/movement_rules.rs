//! `--connectivity`, `--cut-corners`, `--terrain` and `--step-cost`.
#![cfg(unix)]

use serde_json::Value;

use crate::sandbox::{Sandbox, fixture, list};

const MAP: &str = "type octile\nheight 3\nwidth 5\nmap\n.@S..\n@.SW.\n..@..\n";
const RULES: [&str; 4] = [
    "--connectivity 4",
    "--cut-corners one --step-cost mean --terrain .=2,S=0.125,W=7",
    "--cut-corners always --diagonal 1.4 --terrain S=5",
    "--step-cost area --terrain G=3,S=9",
];

/// `engine.py` is the example. `fixed.py FROM TO` is one that takes `TO` wherever it is told `FROM`.
fn sandbox() -> Sandbox {
    let (sandbox, example) = (Sandbox::new(), fixture("examples/python/astar.py"));
    let fixed = example.replace("Grid(rest)", "Grid(rest.replace(*sys.argv[1:]))");
    sandbox.write("park.map", MAP).write("fixed.py", fixed).write("engine.py", example);
    sandbox
}

fn hints(summary: &Value) -> Vec<&str> {
    list(&summary["findings"]).iter().map(|finding| finding["hint"].as_str().unwrap_or("none")).collect()
}

#[test]
fn each_flag_changes_the_length_as_it_says() {
    let sandbox = sandbox();
    for (query, flags, length) in [
        ("0,0 --to 1,1", "", "unreachable"),
        ("0,0 --to 1,1", "--cut-corners one", "unreachable"),
        ("0,0 --to 1,1", "--cut-corners always", "1.41421356"),
        ("0,2 --to 1,1", "", "2.00000000"),
        ("0,2 --to 1,1", "--cut-corners one --diagonal 1", "1.00000000"),
        ("2,1 --to 3,0", "--terrain W=1", "1.41421356"),
        ("2,1 --to 3,0", "--terrain W=1 --connectivity 4", "2.00000000"),
        ("1,1 --to 2,1", "--terrain S=2.5", "2.50000000"),
        ("2,1 --to 1,1", "--terrain S=2.5", "1.00000000"),
        ("2,1 --to 1,1", "--terrain S=2.5 --step-cost mean", "1.75000000"),
        ("2,1 --to 3,0", "--terrain S=3,W=2 --step-cost area --diagonal 1", "2.25000000"),
        ("1,1 --to 3,0", "--terrain S=blocked", "unreachable"),
    ] {
        let ran = sandbox.run(&format!("solve park.map --from {query} {flags}")).exits(0);
        assert_eq!(ran.stdout.trim_end(), length, "{query} {flags}");
    }
}

#[test]
fn proofs_audits_and_the_example_engine_hold_under_each_rule() {
    let sandbox = sandbox();
    for rule in RULES {
        for boards in
            ["park.map", "--size 9x11 --count 40", "--family patches,roads,noise --size 12 --count 3"]
        {
            let engines = "--engine all --external 'python=python3 engine.py' --allow-partial";
            sandbox.run(&format!("check {boards} {rule} --audit {engines}")).exits(0).says("no findings");
        }
        sandbox.run(&format!("check --exhaustive 2x2 {rule}")).exits(0);
    }
    sandbox.run("check --exhaustive 1x2 --terrain S=3").exits(0).says("Checked 22 boards");
    sandbox
        .run("check --terrain .=blocked,T=2 --solvable --size 6 --count 5")
        .exits(0)
        .says("Checked 5 boards");
}

#[test]
fn an_engine_that_needs_equal_costs_declines_others() {
    for engine in ["jps", "subgoals", "transit"] {
        let ran = sandbox().run(&format!("solve park.map --engine {engine} --terrain S=2"));
        ran.exits(2).says("every cell to cost the same");
    }
}

#[test]
fn a_finding_names_the_rule_that_an_engine_follows() {
    let sandbox = sandbox();
    for (given, change, advice) in [
        ("", "=never =always", "give --cut-corners always"),
        ("", "=never =one", "give --cut-corners one"),
        ("", "=8 =4", "give --connectivity 4"),
        ("", "=1.4142135623730951 =1.4", "give --diagonal 1.4"),
        ("--connectivity 4", "=4 =8", "leave out --connectivity 4"),
        ("--terrain G=4", "=enter =mean", "give --step-cost mean"),
        ("--cut-corners always", "=always =one", "give --cut-corners one in place of --cut-corners always"),
    ] {
        let engine = format!("--engine mine --external 'mine=python3 fixed.py {change}' --format json");
        let summary = sandbox
            .run(&format!("check --puzzle octile --size 9 --count 60 {given} {engine}"))
            .exits(1)
            .json();
        assert!(hints(&summary).iter().all(|hint| hint.ends_with(advice)), "{change}: {:?}", hints(&summary));
        sandbox.shell(list(&summary["findings"])[0]["command"].as_str().unwrap()).exits(1);
    }
}

#[test]
fn a_bug_besides_the_rule_does_not_hide_it() {
    let sandbox = sandbox();
    sandbox.write(
        "fixed.py",
        sandbox.read("fixed.py").replace("if start not in", "if start == goal or start not in"),
    );
    let engine = "--engine mine --external 'mine=python3 fixed.py =8 =4'";
    sandbox.write("field.map", format!("type octile\nheight 9\nwidth 9\nmap\n{}", ".........\n".repeat(9)));
    let ran = sandbox.run(&format!("check field.map {engine}")).exits(1);
    ran.says("on all but ").says("give --connectivity 4");
}

#[test]
fn an_engine_that_is_simply_wrong_gets_no_hint_and_its_costs_are_flattened() {
    let sandbox = sandbox();
    let greedy = sandbox.read("engine.py").replace("self.cheapest = min(", "self.cheapest = max(");
    sandbox.write("greedy.py", greedy);
    let engine = "--engine mine --external 'mine=python3 greedy.py' --format json";
    let summary = sandbox.run(&format!("check --family noise --size 12 --count 30 {engine}")).exits(1).json();
    assert_eq!(hints(&summary), ["none"]);
    let finding = &summary["findings"][0];
    let rows = finding["board"].as_str().unwrap().lines().skip(4).take_while(|line| !line.contains(' '));
    assert!(rows.flat_map(str::chars).count() <= 8, "{finding:#}");
    sandbox.shell(finding["command"].as_str().unwrap()).exits(1);
}

#[test]
fn a_scenario_of_another_rule_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("field.map", "type octile\nheight 2\nwidth 3\nmap\n...\n...\n");
    for (length, hint) in [("3", "give --connectivity 4"), ("2.236068", "any-angle"), ("1.9", "none")] {
        sandbox.write("field.scen", format!("version 1\n0 field.map 3 2 0 0 2 1 {length}\n"));
        let summary = sandbox.run("check field.scen --format json").exits(1).json();
        assert!(hints(&summary)[0].contains(hint), "{summary:#}");
        sandbox.run("check field.scen --connectivity 4").exits(0).says("the lengths are not used");
    }
}

#[test]
fn weighted_maps_are_saved_evolved_shared_out_and_drawn() {
    let sandbox = sandbox();
    sandbox.run("gen --puzzle octile --family noise --size 9 --count 5 --out plain").exits(0);
    sandbox.run("gen --puzzle octile --family noise --size 9 --count 5 --out own --terrain T=2.5").exits(0);
    assert!(sandbox.read("own/octile-noise-9x9-1.map").contains('T'));
    for (folder, flags) in [("plain", ""), ("own", "--terrain T=2.5")] {
        let bench = |boards: &str| {
            sandbox.run(&format!("bench {boards} {flags} --counts-only --format json")).exits(0).json()
        };
        let generated = &bench("--family noise --size 9 --count 1")["workloads"][0];
        let saved = &bench(&format!("{folder}/octile-noise-9x9-1.map.scen"))["workloads"][0];
        assert!(saved["hash"].is_string() && saved["hash"] == generated["hash"], "{folder}");
    }
    sandbox
        .run("evolve --puzzle octile --terrain T=4 --maximize expanded:astar --size 8 --steps 200 --out hard.map.scen")
        .exits(0);
    sandbox.run("check hard.map.scen --terrain T=4 --prove").exits(0);
    for shard in 1..=2 {
        sandbox
            .run(&format!("bench park.map {} --counts-only --shard {shard}/2 --save {shard}.json", RULES[1]))
            .exits(0);
    }
    assert_eq!(
        sandbox.run("merge 1.json 2.json --format json").exits(0).json()["workloads"][0]["boards"],
        100
    );
    let show = "show park.map --from 4,0 --to 4,2 --terrain S=3,W=8";
    sandbox.run(show).exits(0).says("@ . : + ↓").says("Costs: `.` 1, `:` 3, `+` 8.");
    sandbox.run(&format!("{show} --svg park.svg")).exits(0);
    assert_eq!(sandbox.read("park.svg").matches("opacity=").count(), 2);
}

#[test]
fn a_bad_rule_is_refused() {
    let sandbox = sandbox();
    sandbox.write("swamp.map", MAP.replace('S', "X"));
    sandbox.write("wide.map", format!("type octile\nheight 1\nwidth 4000\nmap\n{}\n", "S.".repeat(2000)));
    for (arguments, message) in [
        ("park.map --connectivity 6", "give `4` or `8`"),
        ("park.map --cut-corners yes", "`never` or `one` or `always`"),
        ("park.map --connectivity 4 --cut-corners one", "no step is diagonal"),
        ("park.map --connectivity 4 --diagonal 1.5", "leave out --diagonal"),
        ("park.map --cut-corners one --step-cost area", "cannot be used when corners may be cut"),
        ("park.map --terrain S=0", "above 0"),
        ("park.map --terrain S=1.0001", "3 decimals"),
        ("park.map --terrain S=1000000,T=0.001", "could overflow"),
        ("wide.map --terrain S=20000,T=0.001", "could overflow"),
        ("swamp.map", "--terrain 'X=2'"),
    ] {
        sandbox.run(&format!("check {arguments}")).exits(2).says(message);
    }
    sandbox.run("check swamp.map --terrain X=2").exits(0);
}
