//! Finds the file that a `require` names.

use std::path::{Path, PathBuf};

pub const EXTENSIONS: [&str; 2] = ["lua", "luau"];

/// The canonical path of the module that `request` means in the file `from`.
pub fn resolve(from: &Path, request: &str) -> Option<PathBuf> {
    let stem = if request.starts_with("./") || request.starts_with("../") {
        from.parent()?.join(request)
    } else if let Some(qualified) = request.strip_prefix('@') {
        let (pack, module) = qualified.split_once('/')?;
        in_library(&find_pack(from, pack)?, module)
    } else {
        in_library(from.ancestors().find(|folder| is_pack(folder))?, request)
    };
    EXTENSIONS.iter().find_map(|extension| stem.with_added_extension(extension).canonicalize().ok())
}

fn in_library(pack: &Path, module: &str) -> PathBuf {
    pack.join("lib").join(module.replace('.', "/"))
}

/// The nearest pack above or beside `from` whose folder bears that name.
fn find_pack(from: &Path, name: &str) -> Option<PathBuf> {
    from.ancestors().flat_map(|folder| [folder.join(name), folder.join("mods").join(name)]).find(|path| is_pack(path))
}

fn is_pack(folder: &Path) -> bool {
    folder.join("pack.toml").is_file()
}
