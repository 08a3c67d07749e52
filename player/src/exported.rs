//! The file that says which game an export holds.

use std::path::Path;

use orrery_content::{Diagnostic, Result, on_disk};
use serde::{Deserialize, Serialize};

use crate::session::run_args::{Edition, RunArgs};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct ExportRecord {
    format: u64,
    pub pack: String,
    /// Whether the game was exported with `--debug`.
    #[serde(default)]
    debug: bool,
}

impl ExportRecord {
    /// Where the record lies in an export. A program with this file beside it is that game, and no longer `orrery`.
    pub const PATH: &str = "packs/export.json";

    pub fn new(pack: &str, debug: bool) -> Self {
        Self { format: FORMAT, pack: pack.to_owned(), debug }
    }

    /// Reads the record of the export in a folder, given the bytes of its file.
    pub fn read(folder: &Path, bytes: &[u8]) -> Result<Self> {
        serde_json::from_slice(bytes).ok().filter(|record: &Self| record.format == FORMAT).ok_or_else(|| {
            let path = on_disk(folder, Self::PATH);
            Diagnostic::error(format!("`{}` is damaged, or from a newer Orrery", path.display()))
                .help("export the game again")
        })
    }

    pub fn to_json(&self) -> String {
        format!("{}\n", serde_json::json!(self))
    }

    /// Makes `args` play the export in a folder.
    pub fn apply(&self, folder: &Path, args: &mut RunArgs) {
        (args.packs.pack, args.packs.mods_folder) = (folder.join("packs").join(&self.pack), Some(folder.join("mods")));
        args.edition = if self.debug { Edition::DebugExport } else { Edition::Export };
    }
}
