//! The files of an export, while they are still in memory.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;
use std::sync::Arc;

use orrery_content::{Content, Diagnostic, Pack, Result, on_disk, writing};
use orrery_player::ExportRecord;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// The comment of an export's zip. It tells that from any other file, which an export must not replace.
const ZIP_COMMENT: &str = "Exported by Orrery";

const LICENCES: [(&str, &str); 3] = [
    ("licences/orrery.txt", include_str!("../../LICENSE")),
    ("licences/fonts.txt", include_str!("../../assets/fonts/LICENSE.txt")),
    ("licences/libraries.txt", include_str!("../../THIRD-PARTY.txt")),
];

#[derive(Default)]
pub struct FileSet {
    /// The bytes of each file, by its path with `/` between folders.
    pub files: BTreeMap<String, Arc<[u8]>>,
    /// The path of the file that is a program, if one is.
    pub program: Option<String>,
}

/// Returns the folder of a pack in an export.
pub fn folder_of(content: &Content, pack: &str) -> String {
    format!("{}/{pack}", if content.is_mod(pack) { "mods" } else { "packs" })
}

/// Says whether a pack is the `std` that comes with the program.
pub fn is_bundled_std(pack: &Pack) -> bool {
    pack.is_bundled() && *pack.name == *"std"
}

impl FileSet {
    /// Returns a game with its libraries and mods, but for the bundled `std`.
    pub fn of_game(content: &Content, debug: bool) -> Result<Self> {
        let mut set = Self::default();
        for pack in content.packs().iter().filter(|pack| !is_bundled_std(pack)) {
            set.add_pack(&folder_of(content, &pack.name), pack, |_| true)?;
        }
        set.add(ExportRecord::PATH, ExportRecord::new(&content.main().name, debug).to_json());
        Ok(set)
    }

    pub fn add(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.files.insert(path.to_owned(), bytes.as_ref().into());
    }

    /// Adds those of a pack's files whose paths pass a test. Its tests are left out.
    pub fn add_pack(&mut self, folder: &str, pack: &Pack, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
        for file in pack.contents(|path| !path.starts_with("tests/") && is_wanted(path)) {
            let (path, bytes) = file?;
            self.files.insert(format!("{folder}/{path}"), bytes);
        }
        Ok(())
    }

    pub fn add_licences(&mut self) {
        LICENCES.iter().for_each(|(path, text)| self.add(path, text));
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        self.files.iter().try_for_each(|(path, bytes)| writing::write_file(&on_disk(folder, path), bytes))?;
        #[cfg(unix)]
        if let Some(program) = self.program.as_ref().map(|path| on_disk(folder, path)) {
            std::fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o755))
                .map_err(|error| writing::cannot_write(&program, &error))?;
        }
        Ok(())
    }

    /// Returns a zip of the files, with `prefix` before each path. The same files always give the same bytes.
    pub fn zip(&self, prefix: &str) -> Result<Vec<u8>> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        let written = writer.set_comment(ZIP_COMMENT).and_then(|()| {
            for (path, bytes) in &self.files {
                let mode = if self.program.as_ref() == Some(path) { 0o755 } else { 0o644 };
                let options = SimpleFileOptions::default().system(zip::System::Unix).unix_permissions(mode);
                writer.start_file(format!("{prefix}{path}"), options)?;
                writer.write_all(bytes)?;
            }
            writer.finish()
        });
        written.map(Cursor::into_inner).map_err(|error| Diagnostic::error(format!("cannot make the zip: {error}")))
    }
}

/// Checks that a zip may be written: there is no such file, or it is an earlier export's.
pub fn check_zip_is_replaceable(path: &Path) -> Result<()> {
    let Ok(file) = std::fs::File::open(path) else { return Ok(()) };
    if ZipArchive::new(file).is_ok_and(|zip| zip.comment() == ZIP_COMMENT.as_bytes()) {
        return Ok(());
    }
    let error = Diagnostic::error(format!("`{}` is in the way, and is not an earlier export", path.display()));
    Err(error.help("move it, or give -o another name"))
}
