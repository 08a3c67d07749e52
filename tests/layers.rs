//! Keeps the code in layers. Each crate's root has a table of its modules, and a module may use only those in the rows
//! below its own, so no circle can form.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The most files that may lie directly in a crate's `src`.
const MAX_LOOSE_FILES: usize = 12;

/// The text of each of a crate's source files, by its path within `src`.
type Sources = BTreeMap<PathBuf, String>;

/// Returns the `src` folder of each crate of the workspace.
fn source_folders() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manifest = fs::read_to_string(root.join("Cargo.toml")).unwrap();
    let members = manifest.lines().find(|line| line.starts_with("members = ")).unwrap();
    members.split('"').skip(1).step_by(2).chain(["."]).map(|member| root.join(member).join("src")).collect()
}

fn read_sources(folder: &Path) -> Sources {
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .map(|path| (path.strip_prefix(folder).unwrap().to_owned(), fs::read_to_string(&path).unwrap()))
        .collect()
}

/// Returns the row of each module in the table of a crate's root.
fn rows_of(root: &str) -> BTreeMap<&str, usize> {
    let cells = root.lines().filter_map(|line| line.strip_prefix("//! |")?.split('|').next());
    cells.enumerate().flat_map(|(row, cell)| cell.split('`').skip(1).step_by(2).map(move |name| (name, row))).collect()
}

/// Returns the first name of each path in a line that starts from the crate's root. A `{` gives an empty name.
fn names_from_root(line: &str, depth: usize) -> Vec<&str> {
    let code = line.split("//").next().unwrap();
    let prefixes = ["crate::".to_owned(), "super::".repeat(depth)];
    let paths =
        prefixes.iter().flat_map(|prefix| code.match_indices(prefix).map(|(at, found)| &code[at + found.len()..]));
    paths.map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()).collect()
}

/// Returns what breaks the layers of one crate.
fn problems_in(sources: &Sources) -> Vec<String> {
    let is_root = |path: &Path| path == "lib.rs" || path == "main.rs";
    let rows = rows_of(sources.iter().find(|(path, _)| is_root(path)).unwrap().1);
    let mut problems = Vec::new();
    if sources.keys().filter(|path| path.iter().count() == 1).count() > MAX_LOOSE_FILES {
        problems.push(format!("over {MAX_LOOSE_FILES} files lie directly in src; move some into a folder"));
    }
    for (path, text) in sources.iter().filter(|(path, _)| !is_root(path)) {
        let module = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        let Some(own_row) = rows.get(module) else {
            problems.push(format!("`{module}` is not in the table at the top of the crate's root"));
            continue;
        };
        // A module's own tests may use anything.
        let code =
            if path.ends_with("tests.rs") { "" } else { text.split("#[cfg(test)]\nmod tests {").next().unwrap() };
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        for (number, line) in (1..).zip(code.lines()) {
            let place = format!("{}:{number}", path.display());
            for name in names_from_root(line, depth).into_iter().filter(|name| *name != module) {
                match rows.get(name) {
                    Some(row) if row > own_row => {}
                    Some(_) => problems.push(format!("{place}: `{module}` uses `{name}`, which is not below it")),
                    None => problems.push(format!("{place}: name the module, not what the crate's root exports")),
                }
            }
            if line.starts_with("impl") && line.ends_with(" Game {") && module != "game" {
                problems.push(format!("{place}: `Game` has methods only in `game`"));
            }
        }
    }
    problems
}

#[test]
fn every_module_uses_only_those_below_it() {
    let folders = source_folders();
    assert!(folders.len() > 1);
    for folder in folders {
        let problems = problems_in(&read_sources(&folder));
        assert!(problems.is_empty(), "in {}:\n{}", folder.display(), problems.join("\n"));
    }
}

#[test]
fn each_kind_of_breach_is_found() {
    let problems_with = |path: &str, text: &str| {
        let root = "//! | `top` | |\n//! | `left`, `right` | |\n//! | `bottom` | |";
        problems_in(&[("lib.rs".into(), root.into()), (path.into(), text.into())].into())
    };
    assert_eq!(problems_with("left/a.rs", "use crate::bottom::B;\nuse super::A;\n// crate::top"), [""; 0]);
    for (path, text) in [
        ("left.rs", "use crate::top::T;"),
        ("left.rs", "use crate::right::R;"),
        ("left/mod.rs", "use super::top::T;"),
        ("left/a.rs", "let t = super::super::top::T;"),
        ("left.rs", "use crate::{bottom, top};"),
        ("left.rs", "use crate::Exported;"),
        ("left.rs", "impl Game {"),
        ("unlisted.rs", ""),
    ] {
        assert_eq!(problems_with(path, text).len(), 1, "{path}: {text}");
    }
}
