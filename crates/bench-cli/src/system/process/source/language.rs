//! The languages of source files, and how each is compiled.

use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Language {
    Go,
    Rust,
    Java,
    Python,
    C,
    Cpp,
}

/// How a program is built and run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rules {
    /// As on the sites where contestants practise, which define `ONLINE_JUDGE`.
    Usual,
    /// As problemtools, BAPCtools and DOMjudge treat a package's submission, with this many mebibytes.
    Package { memory: u64 },
}

/// In a folder of the cache.
pub(super) const EXECUTABLE: &str = "program";

const EXTENSIONS: [(&str, Language); 11] = [
    ("cpp", Language::Cpp),
    ("cc", Language::Cpp),
    ("cxx", Language::Cpp),
    ("c++", Language::Cpp),
    ("C", Language::Cpp),
    ("c", Language::C),
    ("rs", Language::Rust),
    ("go", Language::Go),
    ("java", Language::Java),
    ("py", Language::Python),
    ("py3", Language::Python),
];

impl Language {
    pub(super) const NAMES: &str = "C, C++, Go, Java, Python and Rust";

    pub(super) fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        EXTENSIONS.into_iter().find(|(known, _)| extension == *known).map(|(_, language)| language)
    }

    /// The names of the compilers that will do, the best first.
    pub(super) fn compilers(self, rules: Rules) -> &'static [&'static str] {
        match self {
            Self::Cpp => &["g++"],
            Self::C => &["gcc"],
            Self::Rust => &["rustc"],
            Self::Go => &["go"],
            Self::Java => &["javac"],
            Self::Python if rules == Rules::Usual => &["python3"],
            Self::Python => &["pypy3", "python3"],
        }
    }

    pub(super) fn flags(self, rules: Rules) -> &'static [&'static str] {
        match (self, rules) {
            (Self::Cpp, Rules::Usual) => &["-O2", "-std=gnu++20", "-DONLINE_JUDGE"],
            (Self::Cpp, _) => &["-O2", "-std=gnu++2b"],
            (Self::C, Rules::Usual) => &["-O2", "-std=gnu17", "-DONLINE_JUDGE"],
            (Self::C, _) => &["-O2", "-std=gnu17"],
            (Self::Rust, _) => &["-O", "--edition=2021", "--crate-name=program"],
            (Self::Go, _) => &["build"],
            (Self::Java, _) => &["-encoding", "UTF-8"],
            (Self::Python, _) => &[],
        }
    }
}
