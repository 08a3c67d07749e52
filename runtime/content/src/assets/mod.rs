//! Decoding textures, models, sounds, fonts and shaders from their bytes.
//!
//! It may use `text`, `files`, `data` and `diagnostic`.

pub mod glsl;
pub mod models;
pub mod pictures;
pub(crate) mod sounds;

use std::rc::Rc;
use std::sync::Arc;

use orrery_sim::Picture;

use self::models::Model;
use self::sounds::Sound;
use crate::diagnostic::name::Text;
use crate::diagnostic::source::{self, Source};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::Font;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssetKind {
    Texture,
    Model,
    Sound,
    Font,
    Shader,
}

impl AssetKind {
    pub(crate) fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Texture => &["png", "jpg", "jpeg", "webp", "tga", "bmp", "gif", "hdr"],
            Self::Model => &["glb", "gltf"],
            Self::Sound => &["wav", "ogg", "mp3", "flac"],
            Self::Font => &["ttf", "otf", "ttc"],
            Self::Shader => &["glsl"],
        }
    }

    /// Lists the endings, as in ".glb or .gltf".
    pub(crate) fn listed_endings(self) -> String {
        match self.endings() {
            [others @ .., last] if !others.is_empty() => format!(".{} or .{last}", others.join(", .")),
            only => format!(".{}", only.concat()),
        }
    }

    pub fn of(path: &str) -> Option<Self> {
        let ending = path.rsplit_once('.')?.1.to_lowercase();
        [Self::Texture, Self::Model, Self::Sound, Self::Font, Self::Shader]
            .into_iter()
            .find(|asset_kind| asset_kind.endings().contains(&&*ending))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Asset {
    Texture(Rc<Picture>),
    Model(Rc<Model>),
    Sound(Rc<Sound>),
    Font(Rc<Font>),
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
            Self::Texture(picture) => pictures::bytes_of(picture),
            Self::Model(model) => model.bytes,
            Self::Sound(sound) => sound.length * size_of::<[f32; 2]>(),
            Self::Font(font) => font.bytes,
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
            Some(AssetKind::Texture) => {
                let decode =
                    if self.path.to_lowercase().ends_with(".tga") { pictures::decode_tga } else { pictures::decode };
                decode(&bytes).map(|picture| Asset::Texture(Rc::new(picture)))
            }
            Some(AssetKind::Font) => Font::decode(bytes.clone()).map(|font| Asset::Font(Rc::new(font))),
            Some(AssetKind::Model) => models::decode(self, &bytes).map(|model| Asset::Model(Rc::new(model))),
            Some(AssetKind::Sound) => Sound::open(bytes.clone()).map(|sound| Asset::Sound(Rc::new(sound))),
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
