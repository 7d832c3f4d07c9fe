//! Checks a Python script, and starts it from a folder that may hold no other folder.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use crate::{BuildError, Context, SourceCode};

/// The entry point of the package format.
pub(super) const LAUNCHER: &str = "__main__.py";

/// Prints the real interpreter, since a version manager's wrapper takes long to start. Then it checks and prints the
/// script, and each file beside it that is imported. `modulefinder` fails on a package with no `__init__.py`.
const CHECK: &str = r#"
import ast, pathlib, sys
sys.tracebacklimit = 0
print(sys.executable)
files = [pathlib.Path(sys.argv[1]).resolve()]
for file in files:
    print(file)
    compile(file.read_bytes(), str(file), "exec")
    for node in ast.walk(ast.parse(file.read_bytes())):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else []:
            level = getattr(node, "level", 0)
            path = file.parents[level - 1] if level else files[0].parent
            for part in (getattr(node, "module", None) or "").split(".") + alias.name.split("."):
                path /= part
                found = [path / "__init__.py", path.with_name(path.name + ".py")] if part else []
                files += [module for module in found if module.is_file() and module not in files]
"#;

pub(super) struct Checked {
    pub interpreter: PathBuf,
    /// The script, and the user's own modules that it imports.
    pub modules: Vec<PathBuf>,
}

pub(super) fn check(cx: &Context, code: &SourceCode) -> Result<Checked, BuildError> {
    let printed = code.run_compiler(cx, &code.then_files(["-I", "-W", "ignore", "-c", CHECK]));
    // The paths that the check had printed are no part of its error.
    let is_error = |line: &&str| !line.starts_with('/') || line.starts_with(&format!("{} ", code.name));
    let printed = printed.map_err(|error| match error {
        BuildError::Rejected(text) => BuildError::Rejected(text.lines().filter(is_error).join("\n")),
        other => other,
    })?;
    let mut paths = printed.lines().filter(|line| line.starts_with('/')).map(PathBuf::from);
    let interpreter = paths.next().map_or_else(|| code.compiler(), Ok)?;
    Ok(Checked { interpreter, modules: paths.inspect(|path| cx.protect(path)).collect() })
}

/// The text of a [`LAUNCHER`] that runs the file `script`. `modules` has the file of each module that Python would not
/// find by its name.
pub(super) fn launcher(script: &str, modules: &BTreeMap<String, String>) -> String {
    let parents = modules.keys().flat_map(|name| name.match_indices('.').map(|(end, _)| &name[..end]));
    let [packages, modules] = [serde_json::json!(parents.unique().collect_vec()), serde_json::json!(modules)];
    format!(
        r#"# Written by gridrace: judges start in this file, and take no folder inside a program.
def launch(script, modules, packages):
    import os, sys
    from importlib.machinery import ModuleSpec, SourceFileLoader

    here = os.path.dirname(os.path.abspath(__file__))

    class Finder:
        def find_spec(self, name, path=None, target=None):
            loader = SourceFileLoader(name, os.path.join(here, modules[name])) if name in modules else None
            return ModuleSpec(name, loader, is_package=name in packages) if loader or name in packages else None

    sys.meta_path.insert(0, Finder())
    with open(os.path.join(here, script), "rb") as file:
        code = compile(file.read(), script, "exec")
    exec(code, globals())


launch("{script}", {modules}, {packages})
"#
    )
}
