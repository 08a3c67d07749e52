//! Writing files, with errors in users' words.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::{Diagnostic, Result};

/// Makes the file's folder too.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    create_file(path)?.write_all(bytes).map_err(|error| cannot_write(path, &error))
}

pub fn create_file(path: &Path) -> Result<File> {
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| File::create(path))
        .map_err(|error| cannot_write(path, &error))
}

/// Changes no file that is there, and leaves none that was not. A pipe or a device is taken on trust: its reader
/// would notice.
pub fn check_writable(path: &Path) -> Result<()> {
    let failed = |error| cannot_write(path, &error);
    if path.is_file() || path.is_dir() {
        File::options().append(true).open(path).map(drop).map_err(failed)
    } else if path.symlink_metadata().is_err() {
        create_file(path).map(drop).and_then(|()| std::fs::remove_file(path).map_err(failed))
    } else {
        Ok(())
    }
}

/// The file holds either all that it did, or all of `bytes`, whenever the machine stops.
pub fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(Path::new("."));
    let replace = || {
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        draft.write_all(bytes)?;
        path.metadata().map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    replace().map_err(|error| cannot_write(path, &error))
}

/// The first of the paths for 1, 2, 3 and so on at which there is nothing.
pub fn first_free(numbered: impl Fn(u64) -> PathBuf) -> PathBuf {
    (1..).map(numbered).find(|path| !path.exists()).unwrap_or_default()
}

pub fn cannot_write(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {}", path.display(), error.kind()))
        .help("check the path, its permissions and the room on the disk")
}

pub fn check_is_new(folder: &Path) -> Result<()> {
    if folder.exists() && !folder.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Diagnostic::error(format!("`{}` is not an empty folder", folder.display())).help("name a new one"));
    }
    Ok(())
}
