use gridrace::Registry;

use crate::sandbox::Sandbox;

#[test]
fn every_registered_engine_conforms() {
    let listing = Sandbox::new().run("list --format json").json();
    let puzzles = listing["puzzles"].as_array().unwrap();
    let engines = puzzles.iter().flat_map(|puzzle| puzzle["engines"].as_array().unwrap());
    let names: std::collections::BTreeSet<_> =
        engines.map(|engine| engine["name"].as_str().unwrap()).chain(["auto"]).collect();
    assert_eq!(names.len(), 8);
    for name in names {
        assert!(Registry::new().conformance(name).unwrap() > 700, "{name}");
    }
}

#[test]
fn an_engine_that_is_not_there_does_not_conform() {
    assert!(Registry::new().conformance("missing").unwrap_err().to_string().contains("no registered engine"));
}
