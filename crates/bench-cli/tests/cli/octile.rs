use crate::sandbox::Sandbox;

const MAP: &str = "type octile\nheight 4\nwidth 6\nmap\n..@..W\n.T...W\n....@@\nGS.@@.\n";
const QUERIES: [&str; 5] = ["0 0 2 2 4", "4 0 3 1 1.41421", "5 0 4 1 1.41421", "4 0 5 0 0", "2 2 2 2 0"];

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
fn lengths_are_exact_and_water_is_left_but_not_entered() {
    for engine in ["auto", "dijkstra", "bucket", "astar", "bidirectional", "literal"] {
        let ran = sandbox_with(&QUERIES).run(&format!("solve maps/pond.scen --engine {engine}")).exits(0);
        assert_eq!(ran.stdout, "4.00000000\n1.41421356\n1.41421356\nunreachable\n0.00000000\n", "{engine}");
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
fn a_saved_finding_opens_from_anywhere() {
    let sandbox = sandbox_with(&["0 0 2 2 8"]);
    let report = sandbox.run("check maps --format json").exits(1).json();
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
    sandbox.run("solve 'maps/my pond.map'").exits(2).says("this is a map");
    sandbox
        .write("elsewhere.scen", scenario(&QUERIES))
        .run("solve elsewhere.scen")
        .exits(2)
        .says("cannot open the map");
    sandbox.run("solve elsewhere.scen --map 'maps/my pond.map'").exits(0);
    sandbox.write("other.map", "type octile\nheight 1\nwidth 2\nmap\n..\n");
    sandbox.run("solve maps --map other.map").exits(2).says("is 6 wide and 4 high, but");
}
