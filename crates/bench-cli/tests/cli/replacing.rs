//! A plug-in that uses names which gridrace has too, as any plug-in may once a release adds them.

use gridrace::engines::{Dijkstra, OnSpace};
use gridrace::generators::{Family, crate_enumeration, crate_families};
use gridrace::puzzles::crate_chucking::{CrateBoard, CrateChucking};
use gridrace::puzzles::sliding::Sliding;
use gridrace::*;
use serde_json::json;

use crate::broken::{Broken, Mismatched, WRONG_COST};
use crate::plugged_in;
use crate::sandbox::{Ran, Sandbox, fixture, list};

#[derive(Default)]
struct Declines;

impl Search for Declines {
    fn search(
        &mut self,
        _: &mut impl Space,
        _: &mut Run<impl Observer>,
        _: Option<&mut Vec<State>>,
    ) -> Outcome {
        Err(Stop::declined("it is the plug-in's"))
    }
}

/// Always the same corridor, of `width` cells.
fn corridor(name: &'static str, width: usize) -> Family<CrateBoard> {
    Family::new(name, "", Size::square(1), move |_, _| {
        let text = format!("1 {width}\nS{}E\n", ".".repeat(width - 2));
        text::read_grids(text::Input::text(text)).next().unwrap().unwrap().board
    })
}

/// What reaches this flag shows in its error, or else in the names of the workloads.
fn accept<P>(puzzle: P, value: &str) -> Result<P, String> {
    if value == "bad" { Err("the plug-in's".into()) } else { Ok(puzzle) }
}

fn registry() -> Registry<impl PuzzleList, impl SearchList> {
    let own = PuzzleEntry::new("own", "", Mismatched::default())
        .grid()
        .families([corridor("all", 2), corridor("long", 4)])
        .enumeration(crate_enumeration())
        .flag(Flag::with_value("pace", "ANY", "", accept))
        .flag(Flag::switch("files", "", |puzzle| puzzle));
    Registry::new()
        .search::<Broken<WRONG_COST>>("astar", "The plug-in's A*")
        .puzzle(own)
        .puzzle(
            PuzzleEntry::new("sliding", "The plug-in's sliding", Sliding::default())
                .flag(Flag::with_value("pace", "ANY", "", accept)),
        )
        .search::<Declines>("literal", "")
        .engine::<CrateChucking, OnSpace<CrateChucking, Broken<WRONG_COST>>>("bitboard", "")
        .engine::<Sliding, OnSpace<Sliding, Broken<WRONG_COST>>>("bitboard", "")
        .family::<CrateChucking>(corridor("maze", 5))
        .family::<CrateChucking>(corridor("later", 7).in_benchmark().opt_in())
}

#[test]
#[ignore = "an entry point for other tests"]
fn plugged_in_main() {
    plugged_in::main(|arguments| match arguments[0].strip_prefix("with-flag-") {
        Some(name) => {
            let flag = Flag::switch(name.to_owned().leak(), "", |puzzle| puzzle);
            let other = PuzzleEntry::new("crate", "", CrateChucking::default()).flag(flag);
            registry().puzzle(other).run(arguments)
        }
        None => registry().run(arguments),
    });
}

fn run_in(sandbox: &Sandbox, arguments: &str) -> Ran {
    plugged_in::run("replacing::plugged_in_main", sandbox, &format!("mine {arguments}"))
}

/// `crate.in` has the answer 16, and `sliding.in` starts with 11.
fn run(arguments: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox
        .write("crate.in", fixture("samples/crate-sample-1.in"))
        .write("sliding.in", fixture("samples/sliding-sample.in"));
    run_in(&sandbox, arguments)
}

#[test]
fn an_engine_replaces_the_built_in_one_but_not_within_auto() {
    for engine in ["astar", "bitboard"] {
        assert_eq!(run(&format!("solve crate.in --engine {engine}")).exits(0).stdout, "18\n");
    }
    // Under these costs `auto` goes on from `bitboard` to `astar`.
    for (costs, answer) in [("1,2,3", "16\n"), ("0,0,3", "6\n")] {
        assert_eq!(run(&format!("solve crate.in --costs {costs}")).exits(0).stdout, answer);
    }
    assert!(run("solve sliding.in").exits(0).stdout.starts_with("11\n"));
    run("check crate.in --engine astar").exits(1).says("astar answers 14, but the proof shows");
    assert!(registry().conformance("astar").unwrap_err().to_string().starts_with("astar answers 18"));
}

#[test]
fn the_built_in_literal_still_judges_the_space() {
    let conviction = "but built-in literal has a legal path of 4";
    run("check --puzzle own --exhaustive 1x4 --engine dijkstra").exits(1).says(conviction);
    run("check --puzzle own --family long")
        .exits(1)
        .says(conviction)
        .says("literal declined: it is the plug-in's");
    let own = PuzzleEntry::new("own", "", Mismatched::default()).families(crate_families());
    let failure =
        Registry::new().puzzle(own).search::<Declines>("literal", "").conformance("bucket").unwrap_err();
    assert!(failure.to_string().contains("built-in literal has a legal path"), "{failure}");
}

#[test]
fn plug_ins_may_share_a_flag_and_it_is_for_their_puzzles_alone() {
    let bench = "bench --size 5 --count 1 --engine dijkstra --samples 1 --format json";
    let workload = &run(&format!("{bench} --pace many --files")).json()["workloads"][0];
    assert_eq!([&workload["puzzle"], &workload["variant"]], ["own", "pace=many files"]);
    run("solve --puzzle own --pace bad").exits(2).says("the plug-in's");
    run("solve --puzzle crate --pace 1").exits(2).says("does not apply");
    assert!(run("solve sliding.in --pace any").exits(0).stdout.starts_with("11\n"));
}

#[test]
fn a_flag_that_has_another_meaning_is_refused_by_every_command() {
    let with_flag = |flag: &str, command: &str| {
        plugged_in::run("replacing::plugged_in_main", &Sandbox::new(), &format!("with-flag-{flag} {command}"))
    };
    let owners = [
        ("seconds", "gridrace"),
        ("threads", "gridrace"),
        ("problem", "gridrace"),
        ("map", "the puzzle `octile`"),
    ];
    for (flag, owner) in owners {
        for command in ["list", "solve --puzzle sliding", "--help"] {
            with_flag(flag, command)
                .exits(2)
                .says(&format!("`crate` has a flag --{flag}, and so has {owner}: give it another name"));
        }
    }
    with_flag("pace", "list").exits(2).says("--pace, and so has the puzzle `crate`");
    // The puzzle that had this flag is replaced.
    with_flag("costs", "list --puzzle crate").exits(0);
    run("bench --built-in-seconds 1").exits(2).says("unexpected argument");
}

#[test]
fn a_family_replaces_the_built_in_one_and_joins_mixed_unless_it_is_opt_in() {
    assert_eq!(run("gen --puzzle crate --family maze").stdout, "1 5\nS...E\n");
    assert_eq!(run("gen --puzzle own --family all --count 2").stdout, "1 2\nSE\n".repeat(2));
    for (family, joins) in [("mixed", [true, false]), ("all", [true, true]), ("later", [false, true])] {
        let boards =
            run(&format!("gen --puzzle crate --size 30 --count 40 --family {family}")).exits(0).stdout;
        assert_eq!(["1 5\nS...E\n", "1 7\nS.....E\n"].map(|board| boards.contains(board)), joins, "{family}");
    }
    let saved =
        run("bench --puzzle crate --size 30 --engine dijkstra --samples 1 --format json").exits(0).json();
    let families: Vec<_> = list(&saved["workloads"]).iter().map(|workload| &workload["family"]).collect();
    assert!(families.contains(&&json!("lure")) && !families.contains(&&json!("later")), "{families:?}");
}

#[test]
fn list_says_what_is_replaced() {
    let ran = run("list").exits(0).says("The plug-in's engine `astar` replaces the built-in one.");
    let ran = ran.says("The plug-in's puzzle `sliding` replaces");
    assert!(!ran.stdout.contains("Slide a 2x2 king") && !ran.stdout.contains("A* with ties"));
    let replaced = |puzzle: &str| {
        let listing = run(&format!("list --puzzle {puzzle} --format json")).json();
        let replaced = list(&listing["puzzles"][0]["replaces"]).iter();
        replaced.map(|it| it["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(replaced("crate"), "astar literal bitboard maze");
    assert_eq!(replaced("own"), "all astar literal");
    assert_eq!(replaced("sliding"), "sliding astar literal");
    assert!(!Sandbox::new().run("list --format json").stdout.contains("replaces"));
}

#[test]
fn two_plug_ins_of_one_name_and_reserved_names_are_refused() {
    let own = || PuzzleEntry::new("own", "", Mismatched::default());
    let flag = |name| Flag::switch(name, "", |puzzle| puzzle);
    let refusals: [(&dyn Fn(), &str); 9] = [
        (
            &|| _ = Registry::new().search::<Dijkstra>("astar", "").search::<Declines>("astar", ""),
            "`astar` is taken",
        ),
        (
            &|| {
                _ = Registry::new()
                    .puzzle(own().engine::<OnSpace<_, Declines>>("x", ""))
                    .search::<Dijkstra>("x", "")
            },
            "`x` is taken",
        ),
        (&|| _ = own().families([corridor("x", 2), corridor("x", 3)]), "`x` is taken"),
        (&|| _ = own().flag(flag("seconds")).flag(flag("seconds")), "`seconds` is taken"),
        (&|| _ = Registry::new().puzzle(own()).puzzle(own()), "`own` is taken"),
        (
            &|| _ = Registry::new().puzzle(PuzzleEntry::new("other", "", Sliding::default())),
            "already registered",
        ),
        (&|| _ = Registry::new().search::<Dijkstra>("auto", ""), "`auto` is taken"),
        (&|| _ = own().families([corridor("mixed", 2)]), "`mixed` is taken"),
        (&|| _ = own().flag(flag("puzzle")), "`puzzle` is taken"),
    ];
    for (register, complaint) in refusals {
        let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(register)).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains(complaint), "{complaint}");
    }
}
