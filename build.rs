//! Embeds the bundled packs and the templates of new ones, each as a list of `Bundle`s.

use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::WalkDir;

fn main() {
    embed("scripts", "bundles.rs");
    embed("assets/templates", "templates.rs");
}

fn embed(source: &str, output: &str) {
    println!("cargo::rerun-if-changed={source}");
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it")).join(source);
    let packs = visible(&root, 1).filter(|folder| folder.join("pack.toml").is_file());
    let bundles: String = packs.map(|folder| bundle(source, &folder)).collect();
    let output = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join(output);
    fs::write(output, format!("&[\n{bundles}]\n")).expect("the build folder can be written");
}

fn bundle(source: &str, folder: &Path) -> String {
    let file = |file: PathBuf| {
        let parts: Vec<_> = file.iter().skip(folder.iter().count()).map(|part| part.to_string_lossy()).collect();
        let from_root = format!("/{source}/{}/{}", name(folder), parts.join("/"));
        format!("({:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {from_root:?}))),\n", parts.join("/"))
    };
    let files: String = visible(folder, usize::MAX).filter(|path| path.is_file()).map(file).collect();
    format!("Bundle {{ name: {:?}, files: &[\n{files}] }},\n", name(folder))
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Sorted, and without hidden files.
fn visible(root: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(root).min_depth(1).max_depth(depth).sort_by_file_name().into_iter();
    walk.filter_entry(|entry| !name(entry.path()).starts_with('.')).flatten().map(walkdir::DirEntry::into_path)
}
