//! The names of files that Linux, macOS and Windows can all hold and tell apart.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::Diagnostic;

const FORBIDDEN: [char; 8] = ['<', '>', ':', '"', '|', '?', '*', '\\'];

/// Returns whether Windows takes a name for that of a device, as it does whatever the ending.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = |kind| {
        let number = stem.strip_prefix(kind).unwrap_or_default();
        number.chars().count() == 1 && "0123456789¹²³".contains(number)
    };
    ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*stem) || is_port("com") || is_port("lpt")
}

/// Returns why some system could not hold a file of this name.
pub fn problem_with_name(name: &str) -> Option<Diagnostic> {
    let (problem, help) = match name.chars().find(|letter| FORBIDDEN.contains(letter) || letter.is_control()) {
        Some(letter) => (format!("has `{}` in it", letter.escape_default()), "rename it without < > : \" | ? * and \\"),
        None if name.ends_with(['.', ' ']) => ("ends with a full stop or a space".to_owned(), "rename it"),
        None if is_device(name) => {
            ("is that of a device".to_owned(), "rename it; con, prn, aux, nul, com1 and lpt1 are all taken")
        }
        None => return None,
    };
    Some(Diagnostic::error(format!("the name `{name}` {problem}, so Windows cannot hold it")).help(help))
}

/// Returns each of a pack's paths that has a problem, with that problem.
pub(crate) fn problems<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<(&'a str, Diagnostic)> {
    let mut spellings = BTreeMap::new();
    let mut clash_in = |path: &'a str| {
        let mut starts = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        starts.find_map(|start| {
            // macOS also ignores whether an accent is a letter of its own.
            let first = *spellings.entry(start.to_lowercase().nfc().collect::<String>()).or_insert(start);
            (first != start).then(|| {
                Diagnostic::error(format!("`{start}` and `{first}` differ only by case or by how an accent is written"))
                    .help("rename one of them; Windows or macOS would take them for one")
            })
        })
    };
    paths
        .filter_map(|path| Some((path, path.split('/').find_map(problem_with_name).or_else(|| clash_in(path))?)))
        .collect()
}
