//! The languages of source files, and how each is compiled.

use std::hash::Hash;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Language {
    Go,
    Rust,
    Java,
    Python,
    C,
    Cpp,
}

/// How a program is built and run.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum BuildRules {
    /// As on the sites where contestants practise, which define `ONLINE_JUDGE`.
    #[default]
    Usual,
    /// As problemtools, BAPCtools and DOMjudge treat a package's submission, with this many mebibytes.
    Package { memory: u64 },
}

/// In a folder of the cache.
pub(crate) const EXECUTABLE: &str = "program";

impl Language {
    pub(crate) const NAMES: &str = "C, C++, Go, Java, Python and Rust";

    pub(crate) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Self::Cpp),
            "c" => Some(Self::C),
            "rs" => Some(Self::Rust),
            "go" => Some(Self::Go),
            "java" => Some(Self::Java),
            "py" | "py3" => Some(Self::Python),
            _ => None,
        }
    }

    /// The names of the compilers that will do, the best first.
    pub(crate) fn compilers(self, rules: BuildRules) -> &'static [&'static str] {
        match self {
            Self::Cpp => &["g++"],
            Self::C => &["gcc"],
            Self::Rust => &["rustc"],
            Self::Go => &["go"],
            Self::Java => &["javac"],
            Self::Python if rules == BuildRules::Usual => &["python3"],
            Self::Python => &["pypy3", "python3"],
        }
    }

    pub(crate) fn flags(self, rules: BuildRules) -> &'static [&'static str] {
        match (self, rules) {
            (Self::Cpp, BuildRules::Usual) => &["-O2", "-std=gnu++20", "-DONLINE_JUDGE"],
            (Self::Cpp, _) => &["-O2", "-std=gnu++2b"],
            (Self::C, BuildRules::Usual) => &["-O2", "-std=gnu17", "-DONLINE_JUDGE"],
            (Self::C, _) => &["-O2", "-std=gnu17"],
            (Self::Rust, _) => &["-O", "--edition=2021", "--crate-name=program"],
            (Self::Go, _) => &["build"],
            (Self::Java, _) => &["-encoding", "UTF-8"],
            (Self::Python, _) => &[],
        }
    }
}
