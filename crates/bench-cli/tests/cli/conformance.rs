use gridrace::Registry;

use crate::sandbox::{Sandbox, list};

#[test]
fn every_registered_engine_conforms() {
    let listing = Sandbox::new().run("list --format json").json();
    let puzzles = list(&listing["puzzles"]);
    let engines =
        puzzles.iter().flat_map(|puzzle| ["engines", "suboptimal_engines"].map(|key| list(&puzzle[key])));
    let names: std::collections::BTreeSet<_> =
        engines.flatten().map(|engine| engine["name"].as_str().unwrap()).chain(["auto"]).collect();
    assert_eq!(names.len(), 22);
    for name in names {
        // The full tables take too long to build here, and the same code reads the small ones.
        let name = if name == "fifteen" { "fifteen:tiles=5" } else { name };
        let serves_only_maps = ["astar:landmarks", "jps", "subgoals", "transit", "hubs"].contains(&name);
        let serves_only_tiles = name.starts_with("fifteen") || name.starts_with("idastar");
        let least = if serves_only_tiles {
            8
        } else if serves_only_maps {
            300
        } else {
            700
        };
        assert!(Registry::new().conformance(name).unwrap() > least, "{name}");
    }
}

#[test]
fn an_engine_that_is_not_there_does_not_conform() {
    assert!(Registry::new().conformance("missing").unwrap_err().to_string().contains("no registered engine"));
}

#[test]
fn every_search_conforms_under_landmarks() {
    for engine in
        ["mm:landmarks", "nbs:landmarks:count=1", "bae:landmarks:side=smaller", "wastar:landmarks:w=1.1"]
    {
        assert!(Registry::new().conformance_on("octile", engine).unwrap() > 300, "{engine}");
    }
}

#[test]
fn one_puzzle_can_be_asked_for() {
    let registry = Registry::new();
    let each = ["crate", "sliding", "octile", "tiles"]
        .map(|puzzle| registry.conformance_on(puzzle, "greedy:zero").unwrap());
    assert_eq!(each.iter().sum::<u64>(), registry.conformance("greedy:zero").unwrap());
    let error = |puzzle, engine| registry.conformance_on(puzzle, engine).unwrap_err().to_string();
    assert!(error("crat", "astar").contains("did you mean `crate`"));
    assert!(error("crate", "wastar:w=0").contains("give a number from 1 to 1000"));
}
