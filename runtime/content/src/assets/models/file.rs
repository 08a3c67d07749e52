//! A model's file: its JSON, its buffers, and what its URIs lead to, which is never outside its pack's assets.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use base64::Engine;
use indexmap::IndexSet;

use super::json::Json;
use super::{MAX_BYTES, bad_model, compression};
use crate::assets::AssetFile;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::paths;

/// The most things that are named as left out of one model.
const MAX_WARNINGS: usize = 20;

pub(super) struct ModelFile<'a> {
    pub asset: &'a AssetFile<'a>,
    pub json: Json<'a>,
    buffers: Vec<Arc<[u8]>>,
    /// What each compressed buffer view holds, once it has been needed.
    unpacked: Vec<OnceCell<Vec<u8>>>,
    spent: Cell<usize>,
    warnings: RefCell<IndexSet<(String, &'static str)>>,
}

/// Returns the JSON and the binary part of a `.glb`, or the JSON of a `.gltf`.
pub(super) fn split(bytes: &[u8]) -> Option<(serde_json::Value, Option<&[u8]>)> {
    fn chunk<'a>(bytes: &'a [u8], kind: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
        let (length, rest) = bytes.split_first_chunk()?;
        rest.strip_prefix(kind)?.split_at_checked(u32::from_le_bytes(*length) as usize)
    }
    let (text, binary) = match bytes.strip_prefix(b"glTF") {
        Some(rest) => {
            chunk(rest.get(8..)?, b"JSON").map(|(text, rest)| (text, chunk(rest, b"BIN\0").map(|it| it.0)))?
        }
        None => (bytes, None),
    };
    let text = String::from_utf8_lossy(text);
    Some((serde_json::from_str(text.trim_matches(['\u{feff}', '\0'])).ok()?, binary))
}

impl<'a> ModelFile<'a> {
    pub fn open(asset: &'a AssetFile<'a>, json: Json<'a>, binary: Option<&[u8]>) -> Result<Self> {
        let unpacked = vec![OnceCell::new(); json.get("bufferViews").list()?.len()];
        let mut file =
            Self { asset, json, buffers: Vec::new(), unpacked, spent: Cell::new(0), warnings: RefCell::default() };
        for buffer in json.get("buffers").list()? {
            let bytes = match buffer.get("uri").text() {
                // It stands for what is unpacked from another buffer.
                _ if compression::meshopt_of(buffer).get("fallback").flag()? => Arc::default(),
                Some(uri) => file.read_uri(uri)?,
                None if file.buffers.is_empty() => binary.unwrap_or_default().into(),
                None => Arc::default(),
            };
            file.spend(bytes.len())?;
            file.buffers.push(bytes);
        }
        Ok(file)
    }

    /// Returns the bytes of the buffer view that an index names, and the view's stride if it has one.
    pub fn view(&self, index: Json<'a>) -> Result<(&[u8], Option<usize>)> {
        let (index, view) = index.follow("bufferViews")?;
        let stride = view.get("byteStride").whole()?.filter(|&stride| stride > 0);
        let Some(packed) = compression::meshopt_of(view).given() else { return Ok((self.slice(view)?, stride)) };
        if let Some(bytes) = self.unpacked[index].get() {
            return Ok((bytes, stride));
        }
        self.spend(packed.get("count").required_whole()?.saturating_mul(packed.get("byteStride").required_whole()?))?;
        let bytes = compression::unpack_meshopt(packed, self.slice(packed)?)?;
        Ok((self.unpacked[index].get_or_init(|| bytes), stride))
    }

    fn slice(&self, view: Json<'a>) -> Result<&[u8]> {
        let buffer = &self.buffers[view.get("buffer").follow("buffers")?.0];
        let (offset, length) = (view.get("byteOffset").whole_or(0)?, view.get("byteLength").required_whole()?);
        buffer.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| bad_model("is cut off"))
    }

    /// Counts bytes before they are made: a small file can claim any number.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(bytes));
        if self.spent.get() > MAX_BYTES {
            Err(Diagnostic::error("the model takes over 512 MiB").help("simplify it"))
        } else {
            Ok(())
        }
    }

    pub fn spent(&self) -> usize {
        self.spent.get()
    }

    /// Records something that will not look as the file asks, with what to do about it.
    pub fn warn(&self, message: String, help: &'static str) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MAX_WARNINGS {
            warnings.insert((message, help));
        }
    }

    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.warnings
            .take()
            .into_iter()
            .map(|(text, help)| Diagnostic::new(Severity::Warning, text).help(help))
            .collect()
    }

    pub fn read_uri(&self, uri: &str) -> Result<Arc<[u8]>> {
        let Some(data) = uri.strip_prefix("data:") else { return (self.asset.read)(&self.resolve(uri)?) };
        let bytes =
            data.split_once(";base64,").and_then(|it| base64::engine::general_purpose::STANDARD.decode(it.1).ok());
        bytes.map(Into::into).ok_or_else(|| bad_model("has a damaged data URI"))
    }

    /// Returns the path in the pack that a URI leads to.
    pub fn resolve(&self, uri: &str) -> Result<String> {
        let relative = path_of(uri);
        let is_within = |path: &String| paths::is_asset(path) && !relative.starts_with('/') && !relative.contains(':');
        paths::resolve_relative(self.asset.path, &relative).filter(is_within).ok_or_else(|| {
            Diagnostic::error(format!("the model's URI `{uri}` leads out of the pack's assets"))
                .help("put that file beside the model, or export a .glb")
        })
    }
}

pub(super) fn path_of(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/")
}
