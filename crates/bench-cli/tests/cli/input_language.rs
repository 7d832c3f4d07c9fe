//! Problems with queries, conditions and grids of values, as the commands take them.
#![cfg(unix)]

use crate::problems::{add_keys, edit};
use crate::sandbox::{Sandbox, UNHURRIED, fixture};

/// The example `name`, whose reference prints 0.
fn example(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "p.toml",
        fixture(&format!("examples/problems/{name}/problem.toml")).replace("reference.cpp", "echo 0"),
    );
    sandbox.write("sample.in", fixture(&format!("examples/problems/{name}/sample.in")));
    sandbox
}

#[test]
fn a_mistake_in_the_language_names_its_line() {
    let mistakes = [
        ("repeat Q: r c", "repeat Q r c", 12, "as in `repeat Q: r c`"),
        ("repeat Q: r c", "repeat Z: r c", 12, "`Z` is not a known name"),
        ("sr sc\n", "sr sc k\n", 10, "`k` has no range"),
        ("sr sc\n", "sr sc A[3\n", 10, "found `A[3`"),
        ("grid\n", "grid H\n", 11, "as in `grid 2 N`"),
        ("H = [1, 40000]", "H = [1, \"W\"]", 14, "must be one number that comes earlier"),
        ("H = [1, 40000]", "H = [1, 2000000]", 14, "within 1 to 1000000"),
        ("\"H * W\"]", "\"H * \"]", 14, "expected a number or a name"),
        ("\"H * W\"]", "1e9]", 14, "`Q` may be past the limit"),
        ("\"H * W <= 40000\"", "", 14, "bound `H * W` in `where`"),
        ("= \".\",", "= \"x\",", 15, "`x` is not one of the grid's letters"),
        ("\"r c\"", "\"r c sr\"", 15, "the names of a row and a column"),
        ("H * W <= 40000", "H * W", 16, "compares nothing"),
        ("H * W <= 40000", "H * W < 1", 16, "no board within the ranges"),
        ("<= 40000\"", "<= 40000\", \"sum(r) < 9\"", 16, "a `sum` is over the boards"),
        ("<= 40000\"", "<= 40000\", \"solvable\"", 16, "needs the key `unsolvable`"),
        ("<= 40000\"", "<= 40000\", 'count(\".\") == 0'", 16, "finds no board"),
        ("wall = \"#\"", "values = [0, 9]", 19, "`floor` does not go with `values`"),
    ];
    for (old, new, line, cause) in mistakes {
        let sandbox = example("ferry");
        edit(&sandbox, old, new);
        sandbox.run("gen --problem p.toml").exits(2).says(&format!("line {line}: ")).says(cause);
    }
}

#[test]
fn a_fault_in_an_input_names_its_line() {
    let sandbox = example("ferry");
    let faults = [
        ("2 4\n", "4 2\n", "line 7, column 1, board 1: `r c` is 4 2, off the 3x5 grid"),
        ("1 2\n", "1 3\n", "line 2, column 1, board 1: `sr sc` is 1 3, on a `#`"),
        ("3 5 3", "3 5 16", "Q is 16, outside 1 to 15"),
        ("1 3\n", "", "the file ends before it gives r"),
    ];
    for (old, new, cause) in faults {
        sandbox
            .feed("validate --problem p.toml -", sandbox.read("sample.in").replace(old, new))
            .exits(1)
            .says(cause);
    }
    sandbox.run("gen --problem p.toml --size 201").exits(2).says("breaks `H * W <= 40000`");
}

#[test]
fn a_side_may_be_a_million_where_the_area_allows() {
    let sandbox = example("ferry");
    sandbox.write("p.toml", sandbox.read("p.toml").replace("40000", "1000000").replace("\"H * W\"]", "9]"));
    for (test, start) in [("extreme:1", "1 1000000 "), ("extreme:2", "1000000 1 "), ("large:0", "1000 1000 ")]
    {
        let input = sandbox.run(&format!("gen --problem p.toml --test {test}")).exits(0).stdout;
        assert!(input.starts_with(start), "{input:.30}");
        sandbox.write("long.in", input).run("validate --problem p.toml long.in").exits(0);
    }
}

#[test]
fn a_failure_shrinks_to_the_one_query_that_shows_it() {
    let sandbox = example("ferry");
    sandbox.write("wrong.sh", "awk 'NR > 2 && /^3 4$/ { wrong = 1 } END { print wrong + 0 }'");
    sandbox.run(&format!("stress --problem p.toml {UNHURRIED} -- sh wrong.sh")).exits(1);
    assert_eq!(sandbox.read("gridrace-stress/failure.in"), "3 4 1\n1 1\n....\n....\n....\n3 4\n");
}

#[test]
fn pictures_show_positions_and_values() {
    example("ferry").run("show --problem p.toml sample.in").exits(0).says(". @ ? . .").says("`?` marks r c.");
    let sandbox = example("ridge");
    sandbox.run("show --problem p.toml sample.in").exits(0).says("10 25 90 12");
    sandbox.run("show --problem p.toml sample.in --svg a.svg").exits(0);
    assert!(sandbox.read("a.svg").contains(">90</text>"));
}

#[test]
fn each_layout_of_values_is_what_it_claims() {
    let sandbox = example("ridge");
    let rows = |family: &str, seed: u32| -> Vec<Vec<i64>> {
        let text = sandbox
            .run(&format!("gen --problem p.toml --family {family} --size 6x7 --seed {seed}"))
            .exits(0)
            .stdout;
        text.lines().skip(1).map(|row| row.split(' ').map(|word| word.parse().unwrap()).collect()).collect()
    };
    let different = |rows: Vec<Vec<i64>>| std::collections::BTreeSet::from_iter(rows.concat());
    for seed in 1..4 {
        assert_eq!(different(rows("constant", seed)).len(), 1);
        assert_eq!(different(rows("distinct", seed)).len(), 42);
        assert_eq!(different(rows("maze", seed)).len(), 2);
        assert_eq!(different(rows("checkerboard", seed)).len(), 2);
        assert!((2..=4).contains(&different(rows("stripes", seed)).len()));
        assert!(different(rows("plateaus", seed)).len() <= 8);
        assert!(different(rows("extremes", seed)).is_subset(&[0, 1_000_000_000].into()));
    }
}

#[test]
fn a_named_family_keeps_its_boards() {
    let hash = |sandbox: &Sandbox, family: &str| {
        let text = sandbox
            .run(&format!("gen --problem p.toml --family {family} --size 9x14 --seed 3"))
            .exits(0)
            .stdout;
        text.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
    };
    let walls =
        ["random", "scatter", "open", "rooms", "maze", "braid", "spiral", "snake", "winding", "sealed"];
    let values =
        ["random", "constant", "ramp", "plateaus", "stripes", "checkerboard", "maze", "distinct", "extremes"];
    let all = |sandbox: Sandbox, families: &[&str]| {
        families.iter().fold(0, |all: u32, own| all.rotate_left(5) ^ hash(&sandbox, own))
    };
    let hashes = [
        all(crate::problems::quarry(), &walls),
        all(example("ferry"), &walls),
        all(example("ridge"), &values),
    ];
    assert_eq!(hashes, [0xdb6a79a7, 0x7eee8c73, 0xabcc3ea8]);
}

#[test]
fn only_solvable_boards_are_used_if_the_file_says_so() {
    let sandbox = example("ridge");
    edit(&sandbox, "echo 0", "sh reference.sh");
    edit(&sandbox, "[cells]", "where = [\"solvable\"]\n[cells]");
    sandbox.write("reference.sh", "read h w k; [ $h = 2 ] && echo -1 || echo 0");
    sandbox.run("stress --problem p.toml --size 4 --seconds 3 --allow-partial -- echo 0").exits(0);
    sandbox.run("validate --problem p.toml sample.in").exits(1).says("`solvable`");

    edit(&sandbox, "H = [1, 300], W = [1, 300]", "H = [1, 4], W = [1, 4]");
    edit(&sandbox, "samples = [\"sample.in\"]", "absolute-error = 0.5");
    let said = sandbox.run("suite --problem p.toml --out p --allow-partial").exits(0).stdout;
    assert!(!said.contains("unsolvable"), "{said}");
    assert!(sandbox.read("p/problem.yaml").contains("case_sensitive float_absolute_tolerance 0.5"));
    let validate = |input: &str| sandbox.shell(&format!("echo {input} | sh p/input_validators/solvable/run"));
    validate("2 1 0").exits(43);
    validate("3 1 0").exits(42);
}

#[test]
fn inputs_grow_from_the_samples_under_a_strict_validator() {
    let sandbox = example("ridge");
    // No family draws a board that has both of these.
    add_keys(&sandbox, "validator = \"sh strict.sh\"");
    sandbox.write("strict.sh", "awk '/^7001 / { a = 1 } / 7002$/ { b = 1 } END { exit !(a && b) }'");
    sandbox.write("sample.in", "2 3 5\n7001 1 2\n3 4 7002\n");
    sandbox.write("wrong.sh", "read h w k; echo $((h > 4 && w > 4))");
    let ran = sandbox
        .run(&format!("stress --problem p.toml --size 12 {UNHURRIED} -- sh wrong.sh"))
        .exits(1)
        .says("from `edits`");
    assert!(ran.stdout.contains("on a board of 5x5"), "{}", ran.stdout);
    let grown = |threads| {
        sandbox.run(&format!("gen --problem p.toml --test small:9 --threads {threads}")).exits(0).stdout
    };
    assert_eq!(grown(1), grown(2));
}

#[test]
fn outputs_are_compared_as_the_file_says() {
    let sandbox = example("ridge");
    edit(&sandbox, "echo 0", "echo Yes 1.0");
    let stress = |output: &str| {
        sandbox.run(&format!("stress sample.in --problem p.toml --seconds 2 -- echo {output}"))
    };
    stress("YES 1.0").exits(1);
    add_keys(&sandbox, "ignore-case = true\nabsolute-error = 0.01");
    stress("YES 1.004").exits(0);
    stress("YES 1.02").exits(1);
}

#[test]
fn the_most_boards_come_early_even_if_a_validator_bounds_their_total() {
    let sandbox = example("ridge");
    edit(&sandbox, "[cells]", "boards = \"counted\"\nmost-boards = 500\n[cells]");
    add_keys(&sandbox, "validator = \"sh -c '[ $(wc -w) -le 20000 ]'\"");
    let input = sandbox.run("gen --problem p.toml --test small:7").exits(0).stdout;
    assert!(input.starts_with("500\n"), "{input:.20}");
}

#[test]
fn an_empty_output_is_right_only_with_no_queries_or_if_the_file_says_so() {
    let sandbox = example("ferry");
    edit(&sandbox, "echo 0", "true");
    edit(&sandbox, "Q = [1,", "Q = [0,");
    sandbox.write("none.in", "1 1 0\n1 1\n.\n");
    let stress = |file: &str, program: &str| {
        sandbox.run(&format!("stress {file} --problem p.toml --seconds 2 -- {program}"))
    };
    stress("none.in", "true").exits(0);
    stress("none.in", "echo 1").exits(1).says("expected the end of the output");
    stress("sample.in", "true").exits(1).says("it printed nothing");
    sandbox.write("each.sh", "read h w q; seq $q");
    edit(&sandbox, "\"true\"", "\"sh each.sh\"");
    sandbox.run("evolve --problem p.toml --maximize time --size 3 --steps 5 -- sh each.sh").exits(0);
    edit(&sandbox, "sh each.sh", "true");
    add_keys(&sandbox, "may-print-nothing = true");
    stress("sample.in", "true").exits(0);
}
