//! Checks Luau scripts in strict mode against a definitions file, following `require`.
//!
//! Exit status: 0 all well; 1 a finding; 2 wrong usage, invalid definitions or nothing to check.

mod luau;
mod require;

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use walkdir::{DirEntry, WalkDir};

use luau::Findings;

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    match run(&arguments) {
        Ok(findings) if findings.is_empty() => ExitCode::SUCCESS,
        Ok(findings) => {
            println!("{}", describe(&findings));
            ExitCode::from(1)
        }
        Err(message) => {
            eprintln!("{message}");
            ExitCode::from(2)
        }
    }
}

fn run(arguments: &[PathBuf]) -> Result<Findings, String> {
    let Some((definitions, roots @ [_, ..])) = arguments.split_first() else {
        return Err("usage: typecheck DEFINITIONS.d.luau FILE_OR_FOLDER...".into());
    };
    let mut files = Vec::new();
    for root in roots {
        files.extend(scripts_under(root).map_err(|error| format!("{}: {error}", root.display()))?);
    }
    if files.is_empty() {
        return Err("found no .lua or .luau file to check".into());
    }
    luau::check(definitions, &files).map_err(|findings| describe(&findings))
}

/// The paths are canonical, so that a module is the same one whether it is listed or required.
fn scripts_under(root: &Path) -> std::io::Result<Vec<PathBuf>> {
    let is_tests = |entry: &DirEntry| entry.file_type().is_dir() && entry.file_name() == "tests";
    let mut scripts = Vec::new();
    for entry in WalkDir::new(root.canonicalize()?).sort_by_file_name().into_iter().filter_entry(|e| !is_tests(e)) {
        let path = entry?.into_path();
        if is_script(&path) {
            scripts.push(path.canonicalize()?);
        }
    }
    Ok(scripts)
}

fn is_script(path: &Path) -> bool {
    path.is_file()
        && require::EXTENSIONS.iter().any(|extension| path.extension() == Some(extension.as_ref()))
        && !path.to_string_lossy().ends_with(".d.luau")
}

fn describe(findings: &Findings) -> String {
    let here = env::current_dir().and_then(|folder| folder.canonicalize()).unwrap_or_default();
    let lines = findings.iter().map(|luau::Finding { path, line, message }| {
        format!("{}:{line}: {}", path.strip_prefix(&here).unwrap_or(path).display(), message.replace('\n', "\n    "))
    });
    lines.collect::<Vec<_>>().join("\n")
}
