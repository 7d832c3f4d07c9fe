//! The layout of `--help`: the verbs by use, and each verb's flags in groups.

use clap::Command;
use gridrace_harness::RegisteredPuzzle;
use itertools::Itertools;

const VERBS_BY_USE: [(&str, &[&str]); 4] = [
    ("Race engines", &["bench", "check", "report", "merge"]),
    ("Catch a regression", &["compare"]),
    ("Break a program, or set a problem", &["stress", "shrink", "evolve", "init", "suite", "validate"]),
    ("Other commands", &["gen", "solve", "show", "list", "completions"]),
];

/// Gives `program` the help that lists its verbs, which clap would put under one heading.
pub(super) fn with_overview(program: Command) -> Command {
    let (header, literal) = (program.get_styles().get_header(), program.get_styles().get_literal());
    let line = |&name: &&str| {
        let about = program.find_subcommand(name).and_then(Command::get_about).expect("it is a verb");
        format!("  {literal}{name:11}{literal:#}  {about}\n")
    };
    let group = |(title, verbs): (&str, &[&str])| {
        format!("{header}{title}:{header:#}\n{}", verbs.iter().map(line).join(""))
    };
    let groups = VERBS_BY_USE.map(group).join("\n").trim_end().to_owned();
    program.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}{{after-help}}"))
}

/// Whether the flags of `puzzle` make a difference to `verb`. Any other verb refuses them, and says why.
pub(super) fn shows_flags_of(verb: &str, puzzle: &RegisteredPuzzle) -> bool {
    match verb {
        "gen" => puzzle.adapt.is_some(),
        "list" | "suite" | "validate" => false,
        "stress" => puzzle.puzzle.format.contest.is_some(),
        _ => true,
    }
}

/// Every verb accepts the global flags. This hides them from the help of those that they make no difference to.
pub(super) fn hide_unused_globals(program: Command) -> Command {
    let globals = program.get_arguments().filter(|flag| flag.is_global_set()).cloned().collect_vec();
    program.mut_subcommands(|verb| {
        let used: &[&str] = match verb.get_name() {
            "bench" | "check" | "compare" | "evolve" | "shrink" | "solve" | "time" => &["threads", "simd"],
            "stress" | "suite" => &["threads"],
            _ => &[],
        };
        let unused = globals.iter().filter(|flag| !used.contains(&flag.get_id().as_str()));
        // A verb's own copy of a global flag takes its place.
        verb.args(unused.map(|flag| flag.clone().hide(true)))
    })
}
