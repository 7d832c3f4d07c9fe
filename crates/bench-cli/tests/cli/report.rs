//! `report`, as text. `scripts/render-report` checks that a browser paints it.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SWEEP: &str = "--puzzle crate --family open --size 8,16 --engine astar,bitboard";

/// A sandbox with `race.json`, and what that holds.
fn raced(boards: &str) -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    let results =
        sandbox.run(&format!("bench {boards} --samples 1 --format json --save race.json")).exits(0).json();
    (sandbox, results)
}

fn page(sandbox: &Sandbox, files: &str) -> String {
    sandbox.run(&format!("report {files} --out page.html")).exits(0);
    sandbox.read("page.html")
}

#[track_caller]
fn assert_has(page: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(page.contains(part), "no {part:?} in {page}"));
}

#[test]
fn the_page_has_every_part_and_refers_to_nothing_outside() {
    let (sandbox, results) = raced(SWEEP);
    let page = page(&sandbox, "race.json");
    assert_has(&page, &[">Ranking<", ">Times<", ">Work against time<", ">Scaling<", ">Performance profile<"]);
    assert_has(&page, &[SWEEP, "report race.json --out", results["build"]["rustc"].as_str().unwrap()]);
    for outside in ["<script", "<link", "src=", "url(", "@import", "href=", "NaN"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn charts_are_saved_with_the_colours_of_show_and_spare_other_work() {
    let (sandbox, _) = raced(SWEEP);
    sandbox.run("report race.json --svg charts").exits(0);
    assert_eq!(fs::read_dir(sandbox.path("charts")).unwrap().count(), 6);
    sandbox.feed("show --puzzle crate --engine astar --svg board.svg", "1 4\nS..E\n").exits(0);
    let charts = ["ranking-crate", "times-crate", "work-crate", "profile-crate", "scaling-time-crate-open"];
    for file in charts.map(|chart| format!("charts/{chart}.svg")).into_iter().chain(["board.svg".to_owned()])
    {
        assert_has(&sandbox.read(&file), &["<svg xmlns=", "fill=\"#0072b2\""]);
    }
    sandbox.run("report race.json --svg new --out new/index.html").exits(0);
    sandbox.run("report race.json --svg charts").exits(2).says("not empty");
    sandbox.run("report race.json race.json --svg charts --force").exits(0).says("12 charts");
}

#[test]
fn names_stay_text_everywhere() {
    const NAME: &str = "</svg><b x=\"&\u{1}";
    let (sandbox, results) = raced(SWEEP);
    let quoted = json!(NAME).to_string();
    let renamed = ["astar", "crate", "open"]
        .iter()
        .fold(results.to_string(), |text, name| text.replace(name, &quoted[1..quoted.len() - 1]));
    let mut results: Value = serde_json::from_str(&renamed).unwrap();
    results["findings"] = json!([{
        "puzzle": NAME, "culprit": NAME, "kind": "wrong answer", "message": NAME, "boards": 1,
        "board": NAME, "answers": [[NAME, NAME]], "file": NAME, "command": NAME,
    }]);
    sandbox.write("a&b.json", results.to_string());
    let page = page(&sandbox, "'a&b.json' race.json --svg charts");
    assert_has(
        &page,
        &["<h1>a&amp;b.json<", "<h1>race.json<", ">Findings<", "&lt;/svg&gt;&lt;b x=&quot;&amp;"],
    );
    assert!(!page.contains("<b x"));
    for entry in fs::read_dir(sandbox.path("charts")).unwrap() {
        let chart = fs::read_to_string(entry.unwrap().path()).unwrap();
        assert!(!chart.contains("<b x") && !chart.contains('\u{1}'), "{chart}");
    }
}

#[test]
fn what_is_missing_is_said() {
    let (sandbox, mut results) =
        raced("--puzzle crate --family open --size 4,60 --engine astar,literal --allow-partial");
    results["partial"] = json!(true);
    sandbox.write("partial.json", results.to_string());
    assert_has(
        &page(&sandbox, "partial.json"),
        &["results are partial", "literal declined 1 workload: brute"],
    );
    (results["workloads"], results["results"]) = (json!([]), json!([]));
    sandbox.write("empty.json", results.to_string());
    assert_has(&page(&sandbox, "empty.json"), &["No engine has a time"]);
}

#[test]
fn bad_input_writes_nothing_and_results_are_never_overwritten() {
    let (sandbox, results) = raced(SWEEP);
    sandbox.write("bad.json", "{").run("report race.json bad.json --out page.html").exits(2).says("bad.json");
    assert!(!sandbox.path("page.html").exists());
    sandbox.run("report race.json --out race.json").exits(2).says("is an input");
    assert_eq!(sandbox.read_json("race.json"), results);
}
