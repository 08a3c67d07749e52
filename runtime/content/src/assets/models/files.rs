//! What a model's URIs lead to, which is never outside its pack's assets.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use base64::Engine;
use orrery_sim::Picture;

use super::{MAX_BYTES, bad_model};
use crate::assets::{AssetFile, pictures};
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::paths;

pub(super) struct ModelFiles<'a> {
    asset: &'a AssetFile<'a>,
    buffers: Vec<Arc<[u8]>>,
    spent: Cell<usize>,
}

impl<'a> ModelFiles<'a> {
    pub fn read(asset: &'a AssetFile<'a>, file: &gltf::Gltf) -> Result<Self> {
        let mut files = Self { asset, buffers: Vec::new(), spent: Cell::new(0) };
        for buffer in file.buffers() {
            let bytes = match buffer.source() {
                gltf::buffer::Source::Bin => {
                    file.blob.as_deref().ok_or_else(|| bad_model("has no binary part"))?.into()
                }
                gltf::buffer::Source::Uri(uri) => inline(uri).unwrap_or_else(|| (asset.read)(&files.resolve(uri)?))?,
            };
            files.spend(bytes.len())?;
            files.buffers.push(bytes);
        }
        Ok(files)
    }

    pub fn buffer(&self, buffer: &gltf::Buffer) -> Option<&[u8]> {
        self.buffers.get(buffer.index()).map(|bytes| &**bytes)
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

    /// Returns an image's name as a texture, and the picture itself if it lies in the model's own file.
    pub fn picture(&self, model: &str, image: &gltf::Image) -> Result<(Text, Option<Rc<Picture>>)> {
        let bytes = match image.source() {
            gltf::image::Source::View { view, .. } => {
                let bytes =
                    self.buffer(&view.buffer()).and_then(|bytes| bytes.get(view.offset()..)?.get(..view.length()));
                bytes.ok_or_else(|| bad_model("is cut off"))?.into()
            }
            gltf::image::Source::Uri { uri, .. } => match inline(uri) {
                Some(bytes) => bytes?,
                None => return Ok((format!("{}:{}", self.asset.pack, self.resolve(uri)?).into(), None)),
            },
        };
        let picture = pictures::decode(&bytes)?;
        self.spend(picture.rgba.len())?;
        Ok((format!("{model}#{}", image.index()).into(), Some(Rc::new(picture))))
    }

    fn resolve(&self, uri: &str) -> Result<String> {
        let relative = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let is_within = |path: &String| paths::is_asset(path) && !relative.starts_with('/') && !relative.contains(':');
        paths::resolve_relative(self.asset.path, &relative).filter(is_within).ok_or_else(|| {
            Diagnostic::error(format!("the model's URI `{uri}` leads out of the pack's assets"))
                .help("put that file beside the model, or export a .glb")
        })
    }
}

fn inline(uri: &str) -> Option<Result<Arc<[u8]>>> {
    let text = uri.strip_prefix("data:")?.split_once(";base64,").unwrap_or(("", "?")).1;
    Some(
        base64::engine::general_purpose::STANDARD
            .decode(text)
            .map(Into::into)
            .map_err(|_| bad_model("has a damaged data URI")),
    )
}
