//! The bundled fonts, and a texture of the glyphs that are in use.

use std::sync::LazyLock;

use fontdue::{Font, FontSettings, Metrics};
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::gpu::device::{Device, Texture, TextureFormat};

/// The width and height of the glyph atlas, in pixels.
const ATLAS_SIDE: u32 = 2048;
const MAX_SIZE: f32 = 1000.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum FontFace {
    Plain,
    Mono,
}

impl FontFace {
    /// Returns the font, which is parsed at its first use.
    pub fn font(self) -> &'static Font {
        fn parse(bytes: &[u8]) -> Font {
            Font::from_bytes(bytes, FontSettings { load_substitutions: false, ..FontSettings::default() })
                .expect("the bundled fonts are sound")
        }
        static PLAIN: LazyLock<Font> =
            LazyLock::new(|| parse(include_bytes!("../../../../assets/fonts/DejaVuSansCondensed-Bold.ttf")));
        static MONO: LazyLock<Font> =
            LazyLock::new(|| parse(include_bytes!("../../../../assets/fonts/DejaVuSansMono.ttf")));
        if self == Self::Plain { &PLAIN } else { &MONO }
    }

    /// Returns how far the pen moves, with the kerning after `before`.
    pub fn advance(self, before: Option<char>, character: char, size: f32) -> (f32, f32) {
        let kerning = before.and_then(|before| self.font().horizontal_kern(before, character, size));
        (kerning.unwrap_or(0.0), self.font().metrics(character, size).advance_width)
    }

    pub fn width(self, text: &str, size: f32) -> f32 {
        let befores = [None].into_iter().chain(text.chars().map(Some));
        befores
            .zip(text.chars())
            .map(|(before, character)| self.advance(before, character, size))
            .map(|(kerning, width)| kerning + width)
            .sum()
    }

    /// Breaks at spaces, and within a word that is too long by itself.
    pub fn wrap(self, text: &str, size: f32, width: f32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.replace('\t', "  ").lines() {
            let (mut line, mut used) = (String::new(), 0.0);
            for character in paragraph.chars() {
                used += self.advance(None, character, size).1;
                line.push(character);
                if used > width && character != ' ' && line.len() > character.len_utf8() {
                    let rest =
                        line.split_off(line.rfind(' ').map_or(line.len() - character.len_utf8(), |space| space + 1));
                    used = self.width(&rest, size);
                    lines.push(std::mem::replace(&mut line, rest).trim_end().to_owned());
                }
            }
            lines.push(line);
        }
        lines
    }
}

pub(crate) struct Glyphs {
    pub atlas: Texture,
    /// Where each glyph is in the atlas, by face, character and size in pixels.
    known: FxHashMap<(FontFace, char, u32), (Vec2, Metrics)>,
    /// Where the next glyph goes in the atlas, and the bottom of its row.
    next: UVec2,
    row_end: u32,
}

impl Glyphs {
    pub fn new(device: &mut Device) -> Self {
        let atlas = device.new_texture(TextureFormat::Red, (ATLAS_SIDE, ATLAS_SIDE), None);
        Self { atlas, known: FxHashMap::default(), next: UVec2::ZERO, row_end: 0 }
    }

    /// Empties the atlas once it is nearly full. Call it between frames.
    pub fn tidy(&mut self) {
        if self.row_end > ATLAS_SIDE * 3 / 4 {
            (self.known, self.next, self.row_end) = Default::default();
        }
    }

    /// Returns where a glyph is in the atlas, adding it if need be. None if there is no room for it.
    pub fn get(&mut self, device: &mut Device, face: FontFace, character: char, size: f32) -> Option<(Vec2, Metrics)> {
        let key = (face, character, size as u32);
        if let Some(&known) = self.known.get(&key) {
            return Some(known);
        }
        let metrics = face.font().metrics(character, size.min(MAX_SIZE));
        let extent = UVec2::new(metrics.width as u32, metrics.height as u32);
        let at = if self.next.x + extent.x > ATLAS_SIDE { UVec2::new(0, self.row_end) } else { self.next };
        self.row_end = self.row_end.max(at.y + extent.y).min(ATLAS_SIDE);
        if (at + extent).max_element() > ATLAS_SIDE {
            return None;
        }
        self.next = at.with_x(at.x + extent.x);
        let (_, coverage) = face.font().rasterize(character, size.min(MAX_SIZE));
        if !coverage.is_empty() {
            device.update_texture(self.atlas, at.into(), extent.into(), &coverage);
        }
        Some(*self.known.entry(key).or_insert((at.as_vec2(), metrics)))
    }
}
