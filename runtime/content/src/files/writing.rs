//! Writing files, with errors in users' words.

use std::fs::{File, Metadata};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};

/// Writes a file, and makes its folder. Whenever the machine stops or the disk fills, the file holds either all that it
/// did or all of `bytes`. A pipe or a device, such as `/dev/stdout`, is simply written to.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || match path.metadata() {
        Ok(old) if !old.is_file() => File::create(path)?.write_all(bytes),
        old => replace(&link_target(path), bytes, old.ok()),
    };
    write().map_err(|error| cannot_write(path, &error))
}

/// Returns what a link leads to, even if there is no such file yet. Replacing the link itself would cut it.
fn link_target(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}

fn replace(path: &Path, bytes: &[u8], old: Option<Metadata>) -> std::io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(bytes)?;
    // Waiting for the disk is slow, and is needed only where there is something to lose.
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
        draft.as_file().sync_all()?;
    }
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Changes no file that is there, and leaves none that was not. A pipe or a device is taken on trust: its reader
/// would notice.
pub fn check_writable(path: &Path) -> Result<()> {
    let failed = |error| cannot_write(path, &error);
    if path.is_file() || path.is_dir() {
        File::options().append(true).open(path).map(drop).map_err(failed)
    } else if path.symlink_metadata().is_err() {
        write_file(path, b"").and_then(|()| std::fs::remove_file(path).map_err(failed))
    } else {
        Ok(())
    }
}

/// Opens the file to lock in place of `path`, which is itself replaced with each write.
pub fn open_lock(path: &Path) -> std::io::Result<File> {
    std::fs::create_dir_all(path.with_file_name(""))?;
    File::options().create(true).append(true).open(path.with_extension("lock"))
}

/// Returns the first of the paths for 1, 2, 3 and so on at which there is nothing.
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
