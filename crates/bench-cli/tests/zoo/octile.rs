//! An external engine for Moving AI maps, with the fault that its argument names. It logs to files in its folder.

use std::io::{BufRead, Write};

type Point = (i32, i32);

fn log(file: &str, line: impl std::fmt::Display) {
    writeln!(std::fs::File::options().create(true).append(true).open(file).unwrap(), "{line}").unwrap();
}

/// Dijkstra's search. It gives the length and the cells of the path.
fn search(map: &[Vec<u8>], start: Point, goal: Point, cuts_corners: bool) -> Option<(f64, Vec<Point>)> {
    let terrain = |(x, y): Point| match map.get(y as usize).and_then(|row| row.get(x as usize)) {
        Some(b'.' | b'G' | b'S') => Some(true),
        Some(b'W') => Some(false),
        _ => None,
    };
    let own = Some(terrain(start)?);
    let mut parents = std::collections::HashMap::new();
    let mut open = std::collections::BTreeSet::from([(0f64.to_bits(), start, start)]);
    while let Some((length, here @ (x, y), parent)) = open.pop_first() {
        if *parents.entry(here).or_insert((length, parent)) != (length, parent) {
            continue;
        }
        if here == goal {
            let back = std::iter::successors(Some(goal), |cell| (*cell != start).then(|| parents[cell].1));
            return Some((f64::from_bits(length), back.collect::<Vec<_>>().into_iter().rev().collect()));
        }
        for (dx, dy) in (0..9).map(|step| (step % 3 - 1, step / 3 - 1)) {
            let (next, is_clear) = ((x + dx, y + dy), terrain((x + dx, y)) == own && terrain((x, y + dy)) == own);
            if terrain(next) == own && (is_clear || cuts_corners) && !parents.contains_key(&next) {
                open.insert(((f64::from_bits(length) + f64::from(dx * dx + dy * dy).sqrt()).to_bits(), next, here));
            }
        }
    }
    None
}

fn answer(fault: &str, map: &[Vec<u8>], start: Point, goal: Point) -> String {
    let Some((length, mut path)) = search(map, start, goal, fault.starts_with("cuts")) else {
        return "unreachable ns=1000 expanded=7 jumps=2".to_owned();
    };
    if fault == "leaps" {
        path = vec![start, goal];
    }
    // Only the ends and the turns.
    let step = |from: usize| (path[from + 1].0 - path[from].0, path[from + 1].1 - path[from].1);
    let turns = (0..path.len()).filter(|&at| at == 0 || at + 1 == path.len() || step(at - 1) != step(at));
    let path: String = turns.map(|at| format!(" {} {}", path[at].0, path[at].1)).collect();
    match fault {
        "terse" | "cuts" => format!("{length:.2}\r"),
        "whole" => format!("{length:.0}"),
        "whole-with-path" => format!("{length:.0} path{path}"),
        "no-zeros" => format!("{}", (length * 1e4).round() / 1e4),
        "long" => format!("{:.6}", length * 1.2),
        "boasts" => format!("{:.6} path{path}", length + 1.0),
        _ => format!("{length} ns=1000 expanded=7 jumps=2 path{path}"),
    }
}

/// The reply to the last of the queries that were `asked`, if `fault` changes it. Most are bugs of real libraries.
fn special_reply(fault: &str, map: &[Vec<u8>], asked: &[(Point, Point)]) -> Option<String> {
    let (&(start, goal), earlier) = asked.split_last()?;
    let (right, width, height) = (|| answer("", map, start, goal), map[0].len() as i32, map.len() as i32 - 1);
    let timed = |is_slow| right().replace("ns=1000", if is_slow { "ns=900000" } else { "ns=1000" });
    let is_lost = match fault {
        "fussy" => return (!earlier.is_empty()).then(|| "declined it is tired".to_owned()),
        "hopeful" => return right().starts_with("unreachable").then(|| "0.000".to_owned()),
        "remembers" => return Some(timed(!earlier.contains(&(start, goal)))),
        "remembers-six" => {
            return Some(timed(!earlier.iter().take(6).any(|&kept| kept == (start, goal))));
        }
        "has-no-clock" => return Some(right().replace("ns=1000", "ns=0")),
        "warms-up" => return Some(timed(earlier.len() < 6)),
        // As on a busy machine, the first of some new queries has to wait.
        "stalls" => {
            let follows_repeat = earlier.split_last().is_some_and(|(last, rest)| rest.contains(last));
            return Some(timed(follows_repeat && !earlier.contains(&(start, goal))));
        }
        "needs-a-step" => start == goal,
        "needs-two-steps" => (start.0 - goal.0).abs().max((start.1 - goal.1).abs()) == 1,
        "fears-corners" => goal == (width - 1, height - 1),
        "square" => start.0.max(goal.0) >= height,
        "narrow" => width >= 9,
        "one-word" => width == 33 || width == 65,
        "keeps-marks" => earlier.contains(&((0, 0), (2, 2))) && goal == (4, 0),
        "keeps-goal" => earlier.last().is_some_and(|last| last.1 == goal && last.0 != start && width > 3),
        _ => false,
    };
    is_lost.then(|| "unreachable".to_owned())
}

fn main() {
    let fault = std::env::args().nth(1).unwrap();
    log("processes", std::process::id());
    if fault == "starts-slowly" {
        std::thread::sleep(std::time::Duration::from_secs(2));
    }
    let (mut map, mut asked) = (Vec::new(), Vec::new());
    for line in std::io::stdin().lock().lines().map(Result::unwrap) {
        if let Some(path) = line.strip_prefix("map ") {
            log("maps", path);
            map = std::fs::read_to_string(path).unwrap().split('\n').skip(4).map(|row| row.into()).collect();
            match fault.as_str() {
                "picky" => println!("declined it is too wet"),
                "starts-slowly" => println!("ready"),
                _ => println!("ready ns=5000 bytes=64"),
            }
            continue;
        }
        let numbers: Vec<i32> = line.split(' ').skip(1).map(|word| word.parse().unwrap()).collect();
        let (start, goal) = ((numbers[0], numbers[1]), (numbers[2], numbers[3]));
        log("queries", &line);
        asked.push((start, goal));
        if let Some(reply) = special_reply(&fault, &map, &asked) {
            println!("{reply}");
            continue;
        }
        // These faults show on one start only, so the queries after it need a new process.
        match if start == (1, 0) { fault.as_str() } else { "" } {
            "crashes" => panic!("lost at the second cell"),
            "hangs" => {
                log("processes", std::process::Command::new("sleep").arg("600").spawn().unwrap().id());
                std::thread::sleep(std::time::Duration::from_secs(600));
            }
            "floods" => loop {
                print!("99999999");
            },
            "babbles" => println!("about three"),
            "repeats" => std::io::stdout().write_all(b"1\n1\n").unwrap(),
            _ => println!("{}", answer(&fault, &map, start, goal)),
        }
    }
    log("exits", "at the end of the input");
}
