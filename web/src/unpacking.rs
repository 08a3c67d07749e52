//! Puts the packs of a zip that `orrery export` or `orrery serve` made into the file system.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{Cursor, Read};
use std::path::Path;

use orrery_content::{Bundle, Diagnostic, FileProblem, Result, Save};

/// Where the game lies, in the layout of an export for a desktop.
pub const GAME_FOLDER: &str = "/game";
/// In a zip of changes, this file lists the paths that have gone, as JSON.
const DELETED: &str = "deleted.json";

#[derive(Default)]
pub struct Unpacked {
    /// The packs that a desktop's program has built in. They last as long as the page.
    pub bundles: Vec<Bundle>,
    /// A save for each other file.
    pub saves: Vec<Save>,
}

pub fn unpack(zip: &[u8]) -> Result<Unpacked> {
    read_and_write(zip).map_err(|error| {
        Diagnostic::error(format!("the game's files are damaged: {error}")).help("load the page again")
    })
}

fn read_and_write(zip: &[u8]) -> Result<Unpacked, Box<dyn Error>> {
    let (mut archive, mut saves) = (zip::ZipArchive::new(Cursor::new(zip))?, Vec::new());
    let mut bundled = BTreeMap::<String, Vec<(&str, &[u8])>>::new();
    for index in 0..archive.len() {
        let (mut entry, mut bytes) = (archive.by_index(index)?, Vec::new());
        entry.read_to_end(&mut bytes)?;
        let path = entry.name()?.to_string();
        if let Some((pack, inner)) = path.strip_prefix("bundled/").and_then(|rest| rest.split_once('/')) {
            bundled.entry(pack.to_owned()).or_default().push((inner.to_owned().leak(), bytes.leak()));
        } else if path == DELETED {
            for path in serde_json::from_slice::<Vec<String>>(&bytes)? {
                remove(&path);
                saves.extend(save_of(&path, &[]).map(|it| Save { text: Err(FileProblem::Missing), bytes: None, ..it }));
            }
        } else {
            write(&Path::new(GAME_FOLDER).join(&path), &bytes)?;
            saves.extend(save_of(&path, &bytes));
        }
    }
    let bundles = bundled.into_iter().map(|(name, files)| Bundle { name: name.leak(), files: files.leak() });
    Ok(Unpacked { bundles: bundles.collect(), saves })
}

/// Returns the save of a file whose path is like `packs/NAME/behaviours/ship.lua`.
fn save_of(path: &str, bytes: &[u8]) -> Option<Save> {
    let (pack, inner) = path.split_once('/')?.1.split_once('/')?;
    orrery_content::Content::check_path(inner).ok()?;
    Some(Save::new(pack.into(), inner.to_owned(), bytes))
}

pub fn write(file: &Path, bytes: &[u8]) -> std::io::Result<()> {
    file.parent().map(std::fs::create_dir_all).transpose()?;
    std::fs::write(file, bytes)
}

/// Removes a file, and then each folder that is left empty. The page may never have had the file.
fn remove(path: &str) {
    let file = Path::new(GAME_FOLDER).join(path);
    std::fs::remove_file(&file).ok();
    file.ancestors().skip(1).try_for_each(std::fs::remove_dir).ok();
}
