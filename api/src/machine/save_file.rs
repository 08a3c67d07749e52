//! The file of a saved game: a line of JSON, and then the game's state, compressed. `docs/saving.md` describes it.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use orrery_content::{Diagnostic, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

/// The newest that this release reads, and the one that it writes.
const FORMAT: u64 = 1;
/// The most bytes of the first line, of the whole file, and of the state before it is compressed.
pub(crate) const MAX_HEADER: usize = 4 << 10;
pub const MAX_FILE: usize = 64 << 20;
const MAX_STATE: usize = 256 << 20;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SaveHeader {
    /// The number of the file's format.
    saved_game: u64,
    pub release: String,
    /// The name of the game's pack, and its `id`.
    pub game: String,
    pub id: Option<String>,
    pub tick: u64,
    pub scene: Option<String>,
    /// It is higher than that of each save that there was before it.
    pub number: u64,
    /// The mod that saved it, if one did.
    pub by: Option<String>,
    /// The size of the state before it is compressed.
    bytes: usize,
    /// A hash of the other fields and of the rest of the file.
    checksum: String,
}

/// Says what is wrong with a saved game. `problem` follows its name.
pub(crate) fn refusal(slot: &str, problem: &str, help: &str) -> Diagnostic {
    Diagnostic::error(format!("the saved game `{slot}` {problem}")).help(help)
}

pub(crate) fn damaged(slot: &str) -> Diagnostic {
    refusal(slot, "is damaged", "load another one, or get another copy")
}

impl SaveHeader {
    /// Reads the start of a file.
    pub fn read(slot: &str, file: &[u8]) -> Result<Self> {
        let line = serde_json::from_slice::<serde_json::Value>(first_line(file)).unwrap_or_default();
        match line["savedGame"].as_u64() {
            Some(format) if format > FORMAT => {
                let problem = format!("is in format {format}, and this Orrery reads up to format {FORMAT}");
                Err(refusal(slot, &problem, "use a newer Orrery, or a newer version of the game"))
            }
            _ => serde_json::from_value(line).map_err(|_| damaged(slot)),
        }
    }

    /// Says whether a file is from a newer Orrery.
    pub(crate) fn is_too_new(file: &[u8]) -> bool {
        let line = serde_json::from_slice::<serde_json::Value>(first_line(file)).unwrap_or_default();
        line["savedGame"].as_u64().is_some_and(|format| format > FORMAT)
    }

    fn checksum_with(&self, packed: &[u8]) -> String {
        let mut hasher = Xxh3::new();
        hasher.update(&serde_json::to_vec(&Self { checksum: String::new(), ..self.clone() }).unwrap_or_default());
        hasher.update(packed);
        format!("{:016x}", hasher.digest())
    }
}

/// Returns the first line of a file, with its end.
pub(crate) fn first_line(file: &[u8]) -> &[u8] {
    file[..file.len().min(MAX_HEADER)].split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default()
}

/// Returns a whole file.
pub fn pack(header: SaveHeader, state: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
    let packed = encoder.write_all(state).and_then(|()| encoder.finish()).unwrap_or_default();
    let mut header = SaveHeader { saved_game: FORMAT, bytes: state.len(), ..header };
    header.checksum = header.checksum_with(&packed);
    let file = [&serde_json::to_vec(&header).unwrap_or_default()[..], b"\n", &packed].concat();
    if state.len() > MAX_STATE || file.len() > MAX_FILE {
        let error = Diagnostic::error("the game is too large to save: it may take 256 MiB, and 64 MiB once compressed");
        return Err(error.help("look for objects or tables that keep piling up"));
    }
    Ok(file)
}

/// Checks a whole file, and returns its header and its state.
pub fn unpack(slot: &str, file: &[u8]) -> Result<(SaveHeader, Vec<u8>)> {
    let (header, packed) = (SaveHeader::read(slot, file)?, &file[first_line(file).len()..]);
    if file.len() > MAX_FILE || header.bytes > MAX_STATE {
        return Err(refusal(slot, "is larger than any that Orrery writes", "load another one"));
    }
    let mut state = Vec::new();
    let is_whole = header.checksum == header.checksum_with(packed)
        && ZlibDecoder::new(packed)
            .take(header.bytes as u64 + 1)
            .read_to_end(&mut state)
            .is_ok_and(|it| it == header.bytes);
    if is_whole { Ok((header, state)) } else { Err(damaged(slot)) }
}
