//! Decoding textures, models, sounds and shaders from their bytes.
//!
//! It may use `files`, `data` and `diagnostic`.

pub mod glsl;
pub(crate) mod models;
pub mod pictures;
pub(crate) mod sounds;

use std::rc::Rc;
use std::sync::Arc;

use orrery_sim::Picture;

use self::models::Model;
use self::sounds::DecodedSound;
use crate::diagnostic::name::Text;
use crate::diagnostic::source::{self, Source};
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssetKind {
    Texture,
    Model,
    Sound,
    Shader,
}

impl AssetKind {
    pub(crate) fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Texture => &["png", "jpg", "jpeg"],
            Self::Model => &["glb", "gltf"],
            Self::Sound => &["wav", "ogg"],
            Self::Shader => &["glsl"],
        }
    }

    pub fn of(path: &str) -> Option<Self> {
        let ending = path.rsplit_once('.')?.1.to_lowercase();
        [Self::Texture, Self::Model, Self::Sound, Self::Shader]
            .into_iter()
            .find(|asset_kind| asset_kind.endings().contains(&&*ending))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Asset {
    Texture(Rc<Picture>),
    Model(Rc<Model>),
    Sound(Rc<DecodedSound>),
    Shader(Rc<Glsl>),
}

/// A pack's GLSL, which only a driver can judge in full.
#[derive(Debug)]
pub struct Glsl {
    pub source: Rc<Source>,
    /// The code to compile. It keeps the lines of the source, has no comments, and has a bound on its loops.
    pub code: String,
}

impl Asset {
    pub fn bytes(&self) -> usize {
        match self {
            Self::Texture(picture) => picture.rgba.len(),
            Self::Model(model) => model.bytes,
            Self::Sound(recording) => size_of_val(&*recording.frames),
            Self::Shader(glsl) => glsl.code.len(),
        }
    }
}

/// An asset's file, with a way to read the other files of its pack, to which a model may refer.
pub(crate) struct AssetFile<'a> {
    pub pack: &'a Text,
    pub path: &'a str,
    /// The asset's full name, with which the names of a model's parts start.
    pub name: &'a str,
    pub read: &'a dyn Fn(&str) -> Result<Arc<[u8]>>,
}

impl AssetFile<'_> {
    pub fn decode(&self) -> Result<Asset> {
        let bytes = (self.read)(self.path)?;
        let decode = || match AssetKind::of(self.path) {
            Some(AssetKind::Texture) => pictures::decode(&bytes).map(|picture| Asset::Texture(Rc::new(picture))),
            Some(AssetKind::Model) => models::decode(self, &bytes).map(|model| Asset::Model(Rc::new(model))),
            Some(AssetKind::Sound) => sounds::decode(bytes.clone()).map(|sound| Asset::Sound(Rc::new(sound))),
            _ => {
                let with_text = |text| Source::new(self.pack, self.path, text);
                let source =
                    with_text(source::decode(&bytes).map_err(|problem| problem.diagnostic(&with_text(String::new())))?);
                Ok(Asset::Shader(Rc::new(Glsl { code: glsl::bounded(&source)?, source })))
            }
        };
        // A decoder that fails on a damaged file must not end the game.
        let damaged = |_| Err(Diagnostic::error("the file is damaged").help("export it again"));
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode)).unwrap_or_else(damaged)
    }
}

/// Splits a name such as `ship.glb#2` into the model's file and the number.
pub(crate) fn part_of_model(name: &str) -> Option<(&str, usize)> {
    let (file, number) = name.rsplit_once('#').filter(|(file, _)| AssetKind::of(file) == Some(AssetKind::Model))?;
    Some((file, number.parse().ok()?))
}
