//! What a paper shows: budgets, sweeps, single queries, and charts without what a page puts round them.

use itertools::Itertools;
use serde_json::Value;

use crate::sandbox::{Sandbox, list};

/// With twenty queries on a map of rooms, in `set`.
fn rooms() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .shell("gridrace gen --puzzle octile --family rooms --size 40 --out one && mv one/*.map rooms.map")
        .exits(0);
    sandbox.run("gen rooms.map --count 20 --out set").exits(0);
    sandbox
}

/// The cells of a report's CSV, after its header.
fn table(sandbox: &Sandbox, arguments: &str) -> Vec<Vec<String>> {
    let csv = sandbox.run(&format!("report {arguments} --format csv")).exits(0).stdout;
    csv.lines().skip(1).map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

fn expansions(results: &Value, engine: &str) -> Vec<u64> {
    let rows = list(&results["per_board"]).iter().filter(|row| row["engine"] == engine);
    rows.map(|row| row["expanded"].as_u64().unwrap()).collect()
}

#[test]
fn under_a_budget_the_means_are_over_the_queries_that_all_solved() {
    let sandbox = rooms();
    let free = sandbox
        .run("bench set --engine astar,dijkstra --counts-only --per-board --format json")
        .exits(0)
        .json();
    let counts = ["astar", "dijkstra"].map(|engine| expansions(&free, engine));
    // Halfway between two counts, so that it does not matter how the last expansion is counted.
    let budget =
        counts[1].iter().sorted().tuple_windows().skip(12).find(|(one, next)| *next - *one > 3).unwrap().0
            + 2;
    let common = (0..20).filter(|&query| counts.iter().all(|own| own[query] < budget)).collect_vec();
    let means = counts
        .each_ref()
        .map(|own| common.iter().map(|&query| own[query] as f64).sum::<f64>() / common.len() as f64);
    let solved = counts.each_ref().map(|own| own.iter().filter(|&&count| count < budget).count().to_string());

    let bench = |flags: &str| {
        sandbox.run(&format!("bench set --max-expanded {budget} --allow-partial {flags}")).exits(0)
    };
    bench("--engine astar,dijkstra --samples 1 --save timed.json").says("queries solved");
    for number in 1..=2 {
        bench(&format!("--engine astar,dijkstra --counts-only --shard {number}/2 --save {number}.json"));
    }
    sandbox.run("merge 1.json 2.json --allow-partial --save merged.json").exits(0);
    for engine in ["astar", "dijkstra"] {
        bench(&format!("--engine {engine} --counts-only --per-board --save {engine}.json"));
    }
    for files in ["timed.json", "merged.json", "astar.json dijkstra.json"] {
        let row = table(&sandbox, &format!("{files} --metric expanded")).remove(0);
        assert_eq!(
            (&row[2], &row[5..]),
            (&common.len().to_string(), &means.map(|mean| mean.to_string())[..]),
            "{files}"
        );
        assert_eq!(table(&sandbox, &format!("{files} --metric solved"))[0][5..], solved, "{files}");
    }
    assert!(table(&sandbox, "timed.json")[0][5..].iter().all(|time| time.parse::<f64>().is_ok()));
    sandbox.run("report timed.json --metric solved").exits(0).says(&format!("[{}]", solved[0]));

    // An engine that solves nothing must not take away the others' means.
    bench("--engine astar,dijkstra --counts-only --per-board --save both.json");
    let mut both = sandbox.read_json("both.json");
    for table in ["results", "per_board"] {
        let rows = list(&both[table]).iter().filter(|row| row["engine"] == "astar").cloned();
        let stuck = rows
            .update(|row| (row["engine"], row["status"]) = ("idastar".into(), "out of budget".into()))
            .collect_vec();
        both[table].as_array_mut().unwrap().extend(stuck);
    }
    let row = table(sandbox.write("stuck.json", both.to_string()), "stuck.json").remove(0);
    assert_eq!(row[5..], [means[0].to_string(), means[1].to_string(), "out of budget".to_owned()]);

    // Two runs without single queries cannot tell which ones both solved.
    bench("--engine dijkstra --counts-only --save alone.json");
    sandbox.run("report astar.json alone.json").exits(0).says("out of budget").says("--per-board");
    sandbox.run("report dijkstra.json --svg figures").exits(0);
    assert!(
        sandbox.read("figures/cactus-work-octile.svg").contains(&format!("dijkstra: {} within", solved[1]))
    );
}

#[test]
fn a_sweep_has_a_row_for_each_value_and_a_chart_from_counts_alone() {
    let sandbox = rooms();
    let bench = "bench set --counts-only --engine astar,wastar,wastar:landmarks";
    sandbox.run(&format!("{bench} --sweep w=10,1.5,2 --save sweep.json")).exits(0).says("\n1.5 ");
    let rows = table(&sandbox, "sweep.json");
    assert_eq!(rows.iter().map(|row| &row[1]).collect_vec(), ["w=1.5", "w=2", "w=10"]);
    sandbox
        .run("bench set --counts-only --engine astar,wastar:w=2,wastar:landmarks:w=2 --save named.json")
        .exits(0);
    assert_eq!(rows[1][2..], table(&sandbox, "named.json")[0][2..]);
    assert_eq!(table(&sandbox, "named.json --by w"), [rows[1].clone()]);
    let json = sandbox.run("report sweep.json --format json").exits(0).json();
    assert_eq!(json[1]["wastar"].as_f64(), rows[1][6].parse().ok());
    assert_eq!(table(&sandbox, "sweep.json --by map")[0].len(), 5 + 7);

    sandbox
        .run("report sweep.json --svg figures --label wastar=WA* --format markdown")
        .exits(0)
        .says("| w | astar | WA\\* |");
    let chart = sandbox.read("figures/sweep-work-w-octile.svg");
    assert!([">w<", ">mean states expanded<", ">WA*<"].iter().all(|text| chart.contains(text)), "{chart}");

    sandbox.run(&format!("{bench} --sweep weight=1,2")).exits(2).says("`weight` is not a known parameter");
    sandbox.run(&format!("{bench} --sweep w=2,x")).exits(2).says("invalid value");
    sandbox.run(&format!("{bench} --sweep w")).exits(2).says("such as w=");
    sandbox.run("report sweep.json --by v").exits(2).says("map, folder, query, w");
    sandbox.run("report sweep.json --label wstar=W").exits(2).says("not a known engine");
}

#[test]
fn each_query_is_exported_with_its_map_its_ends_and_the_engines_cost() {
    let sandbox = Sandbox::new();
    sandbox.write("park.map", "type octile\nheight 2\nwidth 4\nmap\n....\n....\n");
    sandbox.write("park.scen", "version 1\n7\tpark.map\t4\t2\t3\t1\t0\t1\t3.000\n");
    sandbox.run("bench park.scen --engine astar --counts-only --per-board --save race.json").exits(0);
    let csv = sandbox.run("report race.json --by query --format csv").exits(0).stdout;
    let (header, row) = csv.lines().collect_tuple().unwrap();
    let cell = |name| header.split(',').zip(row.split(',')).find(|cell| cell.0 == name).unwrap().1;
    assert_eq!(
        ["map", "start_x", "start_y", "goal_x", "goal_y", "cost"].map(cell),
        ["park", "3", "1", "0", "1", "3.0"]
    );
    sandbox.run("bench park.scen --engine astar --counts-only --save race.json").exits(0);
    sandbox.run("report race.json --by query").exits(2).says("--per-board");
}

#[test]
fn figures_are_bare_and_keep_each_engines_look_and_a_page_has_no_absolute_path() {
    let sandbox = rooms();
    let (folder, mut looks) = (sandbox.path("set").display().to_string(), Vec::new());
    for engines in ["wastar:w=10,astar,wastar:w=2", "mm,wastar:w=3,wastar:w=4,wastar:w=2,nbs,greedy,bae"] {
        let file = sandbox.path("race.json").display().to_string();
        sandbox
            .run(&format!("bench {folder} --engine {engines} --samples 1 --per-board --save {file}"))
            .exits(0);
        sandbox.run(&format!("report {file} --svg figures --force --out page.html")).exits(0);
        let (page, chart) = (sandbox.read("page.html"), sandbox.read("figures/profile-octile.svg"));
        assert!(page.contains("rooms.map.scen") && !page.contains(folder.trim_end_matches("/set")));
        assert!(
            chart.contains(">queries solved<") && !chart.contains("font-weight") && !chart.contains("rx=")
        );
        let (before, after) = chart.rsplit_once(">wastar:w=2<").unwrap();
        looks.push(before.rsplit_once("<path").unwrap().1.to_owned());
        assert_eq!(after.contains(">wastar:w=10<"), engines.contains("w=10"));
    }
    assert_eq!(looks[0], looks[1]);
    assert!(sandbox.read("figures/scatter-work-octile-nbs.svg").contains(">nbs: states expanded<"));
}
