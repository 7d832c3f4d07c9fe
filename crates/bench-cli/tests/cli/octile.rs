use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::sandbox::{Sandbox, list};

const MAP: &str = "type octile\nheight 4\nwidth 6\nmap\n..@..W\n.T...W\n....@@\nGS.@@.\n";
const QUERIES: [&str; 5] = ["0 0 2 2 4", "4 0 3 1 1.41421", "5 0 4 1 0", "4 0 5 0 0", "2 2 2 2 0"];

fn scenario(queries: &[&str]) -> String {
    queries.iter().fold("version 1.0\r\n".to_owned(), |text, query| {
        text + "\r\n0\tmaps/gone/my pond.map\t6 4\t" + query
    })
}

fn sandbox_with(queries: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("maps/my pond.map", MAP).write("maps/pond.scen", scenario(queries));
    sandbox
}

#[test]
fn lengths_are_exact_and_no_step_crosses_a_shore() {
    for engine in [
        "auto",
        "dijkstra",
        "bucket",
        "astar",
        "bidirectional",
        "literal",
        "jps",
        "subgoals",
        "transit",
        "hubs",
    ] {
        let ran = sandbox_with(&QUERIES).run(&format!("solve maps/pond.scen --engine {engine}")).exits(0);
        assert_eq!(ran.stdout, "4.00000000\n1.41421356\nunreachable\nunreachable\n0.00000000\n", "{engine}");
    }
}

#[test]
fn auto_prepares_as_much_as_the_queries_repay() {
    let weighted = "--terrain .=2";
    for (count, rules, expected) in [
        (3, "", "astar"),
        (4, "", "subgoals"),
        (100, "--connectivity 4", "subgoals"),
        (300, "--cut-corners one", "transit"),
        (5000, "", "hubs"),
        (50, weighted, "astar"),
        (100, weighted, "astar:landmarks"),
        (31_000, weighted, "hubs"),
    ] {
        let sandbox = sandbox_with(&vec![QUERIES[0]; count]);
        let engines = format!("--engine auto,{expected} {rules}");
        // A scenario is not read so far ahead, but the count of a map's own queries is known at once.
        let file = if count > 16_384 {
            format!("'maps/my pond.map' --count {count}")
        } else {
            "maps/pond.scen".to_owned()
        };
        let ran = sandbox.run(&format!("bench {file} {engines} --samples 1 --format json"));
        let results = ran.exits(0).json();
        let [auto, named] = [0, 1].map(|row| {
            ["prepared_bytes", "expanded", "generated"].map(|field| &results["results"][row][field])
        });
        assert_eq!(auto, named, "{count} queries");
    }
}

#[test]
fn a_length_is_held_to_the_precision_of_its_file() {
    sandbox_with(&QUERIES).run("check maps --audit").exits(0).says("5 held to an expected answer");
    let files = [
        (["4", "1.41"], 0),
        (["4", "1.42"], 1),
        (["4", "1.41421356"], 0),
        (["4.00001", "1.41421"], 1),
        (["4", "1.41421456"], 1),
        (["0", "1.41"], 1),
    ];
    for ([first, second], code) in files {
        sandbox_with(&[&format!("0 0 2 2 {first}"), &format!("4 0 3 1 {second}")])
            .run("check maps")
            .exits(code);
    }
}

#[test]
fn a_saved_finding_has_its_own_map() {
    let sandbox = sandbox_with(&["0 0 2 2 8"]);
    let report = sandbox.run("check maps --format json").exits(1).json();
    std::fs::remove_dir_all(sandbox.path("maps")).unwrap();
    sandbox
        .run(&format!("check {}", report["findings"][0]["file"]))
        .exits(1)
        .says("the expected answer is 8");
    assert_eq!(
        sandbox.run(&format!("solve {}", report["findings"][0]["file"])).exits(0).stdout,
        "4.00000000\n"
    );
}

#[test]
fn bad_scenarios_say_what_is_wrong() {
    sandbox_with(&["0 0 6 0 7"])
        .run("solve maps")
        .exits(2)
        .says("line 3, column 33, board 1: the goal at x 6, y 0 is off the map");
    sandbox_with(&["0 0 3 0 x"]).run("solve maps").exits(2).says("expected the length");
    let sandbox = sandbox_with(&QUERIES);
    sandbox
        .write("elsewhere.scen", scenario(&QUERIES))
        .run("solve elsewhere.scen")
        .exits(2)
        .says("cannot open the map");
    sandbox.run("solve elsewhere.scen --map 'maps/my pond.map'").exits(0);
    sandbox.write("other.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
    sandbox.run("solve maps --map other.map").exits(2).says("is 6 wide and 4 high, but");
}

fn map(rows: &[&str]) -> String {
    format!("type octile\nheight {}\nwidth {}\nmap\n{}\n", rows.len(), rows[0].len(), rows.join("\n"))
}

/// A sandbox with `a.map` and `a.scen`. A query is the ends and the length.
fn on_map(rows: &[&str], queries: &[&str]) -> Sandbox {
    let line = |query| format!("0\ta.map\t{}\t{}\t{query}\n", rows[0].len(), rows.len());
    let sandbox = Sandbox::new();
    sandbox
        .write("a.map", map(rows))
        .write("a.scen", "version 1\n".to_owned() + &queries.iter().map(line).collect::<String>());
    sandbox
}

#[test]
fn the_letter_e_is_land() {
    assert_eq!(on_map(&[".E.e."], &["0 0 4 0 4"]).run("solve a.scen").exits(0).stdout, "4.00000000\n");
}

#[test]
fn a_step_and_both_its_corners_are_of_one_terrain() {
    let cases = [
        (["WW.", "WW."], "0 0 2 0 0", "unreachable\n"),
        (["WW", ".W"], "0 0 1 1 2", "2.00000000\n"),
        (["..", "W."], "0 0 1 1 2", "2.00000000\n"),
        (["WW", "WW"], "0 0 1 1 1.41", "1.41421356\n"),
        (["@.", ".."], "0 0 0 0 0", "unreachable\n"),
    ];
    for (rows, query, length) in cases {
        let sandbox = on_map(&rows, &[query]);
        assert_eq!(sandbox.run("solve a.scen").exits(0).stdout, length, "{rows:?}");
        sandbox.run("check a.scen --audit").exits(0);
    }
}

#[test]
fn rows_across_word_boundaries_are_read_alike_with_and_without_spaces() {
    for width in [63, 64, 65, 129] {
        let rows = [".".repeat(width - 2) + "@W", "g".repeat(width - 1) + "w"];
        let last = width - 1;
        let queries =
            [format!("0 0 {} 1 0", last - 1), format!("{last} 0 {last} 1 0"), format!("0 1 {last} 1 0")];
        let sandbox = on_map(&[&rows[0], &rows[1]], &queries.each_ref().map(String::as_str));
        let lengths = format!("{}.41421356\n1.00000000\nunreachable\n", last - 1);
        assert_eq!(sandbox.run("solve a.scen").exits(0).stdout, lengths);
        sandbox.write("a.map", sandbox.read("a.map").replace('@', " @ "));
        assert_eq!(sandbox.run("solve a.scen").exits(0).stdout, lengths);
    }
}

#[test]
fn lengths_that_are_no_evidence_get_one_note_and_no_finding() {
    let blocked = on_map(&[".@.", "..."], &["0 0 1 0 1", "1 0 2 0 1", "1 0 1 0 0", "0 0 0 1 1"]);
    let zeros = on_map(&["...", "..."], &["0 0 2 0 0", "0 0 1 1 0"]);
    for (sandbox, note) in [(&blocked, "blocked cell"), (&zeros, "every length is 0")] {
        for command in ["check a.scen", "bench a.scen --samples 1"] {
            assert_eq!(sandbox.run(command).exits(0).stderr.matches(note).count(), 1, "{command}");
        }
    }
    blocked.run("check a.scen").says("1 held to an expected answer");
    assert_eq!(blocked.run("solve a.scen").stdout, "unreachable\n".repeat(3) + "1.00000000\n");
}

#[test]
fn maps_are_found_in_a_tree_like_hog2s_and_in_a_folder() {
    let sandbox = Sandbox::new();
    let scenarios = [
        ("dao/a", "maps/dao/a.map", "dao/a"),
        ("cities/b", "b.map", "cities/b"),
        ("mapf/even/c", "c.map", "mapf/c"),
        // The path that it gives holds the same map at another scale.
        ("scaled/d", "maps/original/d.map", "scaled/d"),
        ("moved/e", "maps/other/e.map", "other/e"),
    ];
    for (scenario, name, place) in scenarios {
        sandbox
            .write(&format!("scenarios/{scenario}.map.scen"), format!("version 1\n0 {name} 3 1 0 0 2 0 2\n"));
        sandbox.write(&format!("maps/{place}.map"), map(&["..."]));
    }
    sandbox.write("maps/original/d.map", map(&[".."])).write("maps/moved/e.map", map(&[".."]));
    sandbox.run("check scenarios").exits(0).says("5 held");
    std::fs::rename(sandbox.path("maps"), sandbox.path("elsewhere")).unwrap();
    sandbox.run("check scenarios").exits(2).says("cannot open the map");
    sandbox.run("check scenarios --map elsewhere").exits(0).says("5 held");
    sandbox.run("check scenarios/dao --map elsewhere/dao").exits(0).says("1 held");
}

#[test]
fn a_scenario_on_standard_input_gets_the_map_that_it_names() {
    let sandbox = on_map(&[".@."], &[]);
    sandbox.write("real/a.map", map(&["..."]));
    let scenario = format!("version 1\n0 {} 3 1 0 0 2 0 2\n", sandbox.path("real/a.map").display());
    assert_eq!(sandbox.feed("solve", scenario).stdout, "2.00000000\n");
}

#[test]
fn the_benchmarks_other_formats_are_named() {
    let files = [
        ("version 2\n512\t512\n2\ta b\n", "a `version 2` scenario"),
        ("version 2\nheight 3\nwidth 5\ncost 1 octile\npatch a.patch\n", "a `version 2` scenario"),
        ("My queries\nversion 2\nheight 3\nwidth 5\n", "a `version 2` scenario"),
        ("version 1\n0 a.map 5 3 0 0 4\n", "a query has 9 fields"),
        ("voxel 8 9 7\n1 2 3\n1 2 4\n", "voxel map (`.3dmap`)"),
        ("version 1\nA1.3dmap\n1 2 3 4 5 6 7.5 1.005\n", "3D scenario (`.3dscen`)"),
    ];
    for (text, name) in files {
        Sandbox::new().feed("check -", text).exits(2).says(name);
    }
    on_map(&["."], &["0 0 0 0 0"]).write("a.map", files[4].0).run("solve a.scen").exits(2).says(files[4].1);
    assert_eq!(Sandbox::new().feed("solve", "Version 2\n2 3\nS..\nE..\n").stdout, "6\n");
}

const BENCH: &str = "bench a.scen --engine astar --samples 1";
const QUERIES_ON_OPEN_MAP: [&str; 3] = ["0 0 2 0 2", "0 0 1 0 1", "0 0 0 1 1"];

#[test]
fn a_hash_follows_the_cells_and_not_the_path() {
    let [one, other] = [(); 2].map(|()| on_map(&["...", "..."], &QUERIES_ON_OPEN_MAP));
    one.run(&format!("{BENCH} --save one.json")).exits(0);
    let compare = |code, verdict| {
        one.write("other.json", other.run(&format!("{BENCH} --format json")).stdout);
        one.run("compare one.json other.json").exits(code).says(verdict);
    };
    compare(0, "1 same");
    other.write("a.map", map(&["...", "..@"]));
    compare(2, "1 other boards");
    let saved = one.run(&format!("{BENCH} --map ./a.map --format json")).json();
    assert_eq!(
        saved["workloads"][0]["arguments"],
        json!(["--puzzle", "octile", "--map", "./a.map", "a.scen"])
    );
}

#[test]
fn results_of_the_first_release_still_compare_and_merge() {
    let sandbox = on_map(&["...", "..."], &QUERIES_ON_OPEN_MAP);
    // It hashed each query as a file of its own, and had neither of the other hashes.
    let text = |query: &str| {
        format!(
            "version 1\n0\t{}\t3\t2\t{}\n",
            sandbox.path("a.map").canonicalize().unwrap().display(),
            query.replace(' ', "\t")
        )
    };
    let released_hash = |workload: &Value| {
        let numbers = list(&workload["answers"]).iter().map(|answer| answer["board"].as_u64().unwrap());
        let hashes = numbers.map(|number| {
            xxh3_64_with_seed(text(QUERIES_ON_OPEN_MAP[number as usize - 1]).as_bytes(), number)
        });
        format!("{:016x}", hashes.fold(0, u64::wrapping_add))
    };
    for (flags, file) in [("", "old.json"), ("--shard 1/2", "1.json")] {
        let mut saved = sandbox.run(&format!("{BENCH} {flags} --format json")).json();
        saved["workloads"][0]["hash"] = json!(released_hash(&saved["workloads"][0]));
        saved["workloads"][0].as_object_mut().unwrap().retain(|field, _| !field.ends_with("_hash"));
        sandbox.write(file, saved.to_string());
    }
    sandbox.run(&format!("{BENCH} --save new.json")).exits(0);
    sandbox.run(&format!("{BENCH} --shard 2/2 --save 2.json")).exits(0);
    sandbox.run("merge 1.json 2.json --save merged.json").exits(0);
    for files in ["old.json new.json", "new.json old.json", "merged.json old.json", "merged.json new.json"] {
        sandbox.run(&format!("compare {files}")).exits(0).says("1 same");
    }
}
