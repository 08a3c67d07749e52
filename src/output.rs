//! Writing to the terminal and to the files that flags name. A closed pipe is no error.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use orrery_api::Console;
use orrery_content::{Diagnostic, Result, printable};

pub const HOW_TO_REPORT: &str = "please report it, with what a run with ORRERY_DEBUG=1 prints";

/// Scripts print to standard output; all else goes to standard error.
pub struct Terminal;

impl Console for Terminal {
    fn print(&self, line: &[u8]) {
        std::io::stdout().write_all(&[line, b"\n"].concat()).ok();
    }

    fn tell(&self, diagnostic: &Diagnostic) {
        tell(diagnostic);
    }
}

/// A line of a command's own report.
pub fn say(line: &str) {
    Terminal.print(printable(line).as_bytes());
}

/// A diagnostic, or its text.
pub fn tell(diagnostic: &impl std::fmt::Display) {
    std::io::stderr().write_all(format!("{diagnostic}\n").as_bytes()).ok();
}

/// A panic is caught and told in users' words. Rust's own are for those who ask.
pub fn hide_panics() {
    if std::env::var_os("ORRERY_DEBUG").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
}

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

pub fn cannot_write(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {}", path.display(), error.kind()))
        .help("check the path, its permissions and the room on the disk")
}
