use serde_json::{Value, json};

use crate::sandbox::{Sandbox, list};

const SMALL: &str = "--puzzle crate --family random --size 12 --count 3 --samples 6";

#[test]
fn what_is_saved_is_what_is_printed_and_declining_is_no_time() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run(&format!("bench {SMALL} --costs 1,7,1000 --format json --save out.json")).exits(0);
    assert_eq!(ran.stdout, sandbox.read("out.json"));
    let saved = ran.json();
    assert_eq!([&saved["format"], &saved["partial"]], [&json!(1), &json!(false)]);
    let row = |engine| list(&saved["results"]).iter().find(|row| row["engine"] == engine).unwrap();
    let times = ["low_ns", "median_ns", "high_ns"].map(|field| row("astar")[field].as_u64().unwrap());
    assert!(times.is_sorted() && times[0] > 0);
    assert_eq!(list(&row("astar")["samples_ns"]).len(), 6);
    assert_eq!(
        [&row("bitboard")["status"], &row("bitboard")["median_ns"]],
        [&json!("declined"), &Value::Null]
    );
}

#[test]
fn a_path_that_cannot_be_saved_is_refused_before_the_run() {
    for path in ["no/folder.json", ".", "new/"] {
        let ran = Sandbox::new().run(&format!("bench {SMALL} --save {path}")).exits(2).says("cannot write");
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn rows_before_a_bad_board_are_kept_as_partial() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", "1 4\nS..E\n").write("b.in", "1 4\nS.E\n");
    sandbox.run("bench a.in b.in --puzzle crate --samples 1 --save out.json").exits(2).says("b.in");
    let saved = sandbox.read_json("out.json");
    assert_eq!((&saved["partial"], list(&saved["workloads"]).len()), (&json!(true), 1));
}

#[test]
fn each_board_has_a_row_and_the_rows_add_up() {
    let command = format!("bench {SMALL} --engine dijkstra,astar --per-board --format");
    let saved = Sandbox::new().run(&format!("{command} json")).exits(0).json();
    for total in list(&saved["results"]) {
        let own = list(&saved["per_board"]).iter().filter(|row| row["engine"] == total["engine"]);
        assert_eq!(total["expanded"], own.map(|row| row["expanded"].as_u64().unwrap()).sum::<u64>());
    }
    let csv =
        Sandbox::new().run(&format!("{command} csv")).exits(0).says("puzzle,workload,board,size,answer,");
    assert_eq!(csv.stdout.lines().count(), 1 + 3 * 2);
}

#[test]
fn a_sweep_finds_that_dijkstra_expands_in_proportion_to_the_area() {
    let command = "bench --puzzle crate --family open --size 16,32,64 --engine dijkstra --samples 1";
    let growth = &Sandbox::new().run(&format!("{command} --format json")).exits(0).json()["growth"][0];
    assert!((growth["expanded_exponent"].as_f64().unwrap() - 1.0).abs() < 0.15, "{growth}");
    Sandbox::new().run(command).says("Growth: crate");
}

#[test]
fn a_file_name_stays_text_in_markdown_and_latex() {
    let sandbox = Sandbox::new();
    sandbox.write("[a]_&$b.in", "1 4\nS..E\n");
    let print = |format| sandbox.run(&format!("bench '[a]_&$b.in' --samples 1 --format {format}")).exits(0);
    print("markdown").says("| :-- | :-- | --: |").says(r"| \[a\]\_\&\$b.in |");
    print("latex").says(r"\begin{tabular}{llrrrrr}").says(r"{[}a]\_\&\$b.in & ");
    assert!(print("text").stdout.lines().all(|line| line.chars().count() <= 100));
    for command in ["list", "check '[a]_&$b.in'"] {
        sandbox.run(&format!("{command} --format markdown")).exits(0).says("| engine |");
    }
}

#[cfg(unix)]
mod programs {
    use super::*;
    use crate::sandbox::GRIDRACE;

    /// A right solution that keeps each input's number of answers in `log`.
    fn logging_solution() -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("right", format!("'{GRIDRACE}' solve > answers; wc -l < answers >> log; cat answers"));
        sandbox
    }

    #[test]
    fn a_program_gets_what_its_contest_would_give_it() {
        for (boards, inputs) in [("crate --count 3", &["1"; 3][..]), ("sliding --count 31", &["30", "1"])] {
            let sandbox = logging_solution();
            let flags =
                "--family mixed --size 6 --engine astar --samples 1 --program 'sh right' --format json";
            let saved = sandbox.run(&format!("bench --puzzle {boards} {flags}")).exits(0).json();
            let row = &saved["results"][1];
            assert_eq!([&row["engine"], &row["timed_by"], &row["status"]], ["sh right", "process", "ok"]);
            assert_eq!(sandbox.read("log").split_whitespace().collect::<Vec<_>>(), inputs.repeat(2));
        }
    }

    #[test]
    fn a_program_that_is_wrong_or_crashes_is_a_finding_and_one_that_hangs_is_no_pass() {
        let bench = |flags| Sandbox::new().run(&format!("bench {SMALL} --engine astar {flags}"));
        bench("--program 'echo 99999'").exits(1).says("got `99999`").says("echo 99999 < gridrace-findings/");
        bench("--program false").exits(1).says("exit code 1");
        bench("--program 'sleep 60' --timeout 0.2").exits(2).says("sleep 60 ran out of budget");
        bench("--program ./absent").exits(2).says("cannot run");
        Sandbox::new().run("bench --program true").exits(2).says("give --puzzle");
    }

    #[test]
    fn an_interrupted_run_keeps_its_finished_rows() {
        let sandbox = logging_solution();
        sandbox.write("a.in", "1 4\nS..E\n").write("b.in", "1 5\nS..E.\n");
        // The program signals on the second workload, so the first is finished by then.
        sandbox.write(
            "stop",
            "cat > input; if grep -q '1 5' input; then kill -INT $(cat pid); sleep 60; fi; sh right < input",
        );
        let bench = format!(
            "echo $$ > pid; exec '{GRIDRACE}' bench a.in b.in --samples 1 --program 'sh stop' --save out.json"
        );
        let mut command = std::process::Command::new("sh");
        crate::sandbox::Ran::of(command.args(["-c", &bench]).current_dir(sandbox.path("")))
            .exits(130)
            .says("partial");
        let saved = sandbox.read_json("out.json");
        assert_eq!(saved["partial"], true);
        assert_eq!(
            list(&saved["workloads"]).iter().map(|workload| &workload["name"]).collect::<Vec<_>>(),
            ["a.in"]
        );
    }
}

#[test]
fn trackers_get_the_times_and_the_counters() {
    let sandbox = Sandbox::new();
    let flags = "--puzzle crate --family maze --size 9 --engine astar,bitboard --costs 1,7,1000 --samples 6 --save s.json";
    let run = |format| {
        let printed = sandbox
            .run(&format!("bench {flags} --format {format}"))
            .exits(2)
            .says("bitboard declined")
            .json();
        let saved = sandbox.read_json("s.json");
        let row = list(&saved["results"]).iter().find(|row| row["engine"] == "astar").unwrap().clone();
        (printed, format!("crate / {} / astar", row["workload"].as_str().unwrap()), row)
    };
    let (printed, name, row) = run("bencher");
    assert_eq!(printed.as_object().unwrap().len(), 1, "the engine that declined has no figures");
    for (figure, field) in [("value", "median_ns"), ("lower_value", "low_ns"), ("upper_value", "high_ns")] {
        assert_eq!(printed[&name]["latency"][figure].as_f64().unwrap(), row[field].as_f64().unwrap());
    }
    assert_eq!(printed[&name]["expanded"], serde_json::json!({"value": row["expanded"].as_f64()}));
    assert_eq!(run("bencher-v1").0[&name][0]["measures"]["expanded"], printed[&name]["expanded"]);
    let (printed, name, row) = run("github-benchmark");
    for (figure, unit, field) in [("time", "ns", "median_ns"), ("generated", "count", "generated")] {
        let entry =
            list(&printed).iter().find(|entry| entry["name"] == format!("{name} / {figure}")).unwrap();
        assert_eq!((entry["unit"].as_str(), entry["value"].as_f64()), (Some(unit), row[field].as_f64()));
    }
}

#[test]
fn the_default_set_fits_two_screens_and_verbose_has_every_row() {
    let run =
        |flags| Sandbox::new().run(&format!("bench --size 28 --count 1 --samples 1 {flags}")).exits(0).stdout;
    let (summary, verbose) = (run(""), run("--verbose"));
    assert!(summary.lines().count() <= 70 && verbose.lines().count() > 150, "{summary}");
    assert!(["Ranking", "Try next"].iter().all(|part| summary.contains(part)), "{summary}");
    assert!(verbose.contains("expanded") && verbose.contains("Ranking: sliding"));
    for text in [summary, verbose] {
        assert!(text.lines().last().unwrap().contains("the engines agreed on every answer"));
    }
}

#[test]
fn the_verdict_claims_agreement_only_where_there_were_answers_to_compare() {
    for (engines, verdict) in [
        ("astar,bucket", "the engines agreed on every answer."),
        ("astar", "no wrong answer was found."),
        ("astar,greedy", "no wrong answer was found."),
        (
            "astar,bucket,greedy",
            "the optimal engines agreed on every answer, and the others kept their guarantees.",
        ),
    ] {
        let printed = Sandbox::new().run(&format!("bench {SMALL} --engine {engines}")).exits(0).stdout;
        assert!(printed.ends_with(&format!("Checked 3 boards: {verdict}\n")), "{printed}");
    }
}

#[test]
fn a_tree_of_maps_is_summed_up_by_folder_with_its_preparation() {
    let sandbox = Sandbox::new();
    for set in ["rooms", "maze"] {
        sandbox
            .run(&format!("gen --puzzle octile --family {set} --size 12 --count 3 --out sets/{set}"))
            .exits(0);
    }
    let bench = "bench sets --engine astar,jps,greedy --must-expand --per-board --samples 1 --save s.json";
    let summary = sandbox
        .run(bench)
        .exits(0)
        .says("preparation time")
        .says("cost over the optimal")
        .says("must expand");
    assert!(!summary.stdout.contains(".scen"), "{}", summary.stdout);
    sandbox.run(&format!("{bench} --verbose")).exits(0).says("Each board").says("queries to repay");
}
