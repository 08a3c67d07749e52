//! The texts that are being shown, laid out, and a texture of the glyphs that are in use.

use std::rc::Rc;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use orrery_content::text::{Font, GlyphImage, TextLayout};
use orrery_sim::hud::Label;
use rustc_hash::FxHashMap;

use crate::gpu::device::{Device, Texture, TextureFormat};

/// The width and height of the glyph atlas, in pixels.
const ATLAS_SIDE: u32 = 2048;
/// The largest that a glyph is drawn, in pixels to the em.
const MAX_SIZE: f32 = 1000.0;
/// Glyphs are drawn at so many sizes for each pixel of size.
const SIZE_STEPS: f32 = 2.0;

/// A text, with the bits of its size and its frame, whether it must fit, and the addresses of its fonts.
type LayoutKey = (Arc<str>, [u32; 3], bool, Vec<*const Font>);

#[derive(Clone, Copy)]
pub(crate) struct AtlasEntry {
    pub in_atlas: Vec2,
    /// Where its top left corner is from the pen.
    pub corner: Vec2,
    pub extent: Vec2,
}

pub(crate) struct Glyphs {
    pub atlas: Texture,
    /// Each glyph in the atlas, by its font's address, its id and its size. Holding a font keeps its address its own.
    known: FxHashMap<(*const Font, u32, u32), (AtlasEntry, Rc<Font>)>,
    /// Where the next glyph goes in the atlas, and the bottom of its row.
    next: UVec2,
    row_end: u32,
    /// The layouts of this frame, and those of the last that have not been asked for again.
    layouts: [FxHashMap<LayoutKey, Rc<TextLayout>>; 2],
}

impl Glyphs {
    pub fn new(device: &mut Device) -> Self {
        let atlas = device.new_texture(TextureFormat::Red, (ATLAS_SIDE, ATLAS_SIDE), None);
        Self { atlas, known: FxHashMap::default(), next: UVec2::ZERO, row_end: 0, layouts: Default::default() }
    }

    /// Forgets the texts that are no longer shown, and empties the atlas once it is nearly full. Call it between frames.
    pub fn tidy(&mut self) {
        self.layouts[1] = std::mem::take(&mut self.layouts[0]);
        if self.row_end > ATLAS_SIDE * 3 / 4 {
            (self.known, self.next, self.row_end) = Default::default();
        }
    }

    pub fn layout(&mut self, label: &Label, frame: Vec2, fonts: Vec<Rc<Font>>) -> Rc<TextLayout> {
        let sizes = [label.size, frame.x, frame.y].map(f32::to_bits);
        let key = (label.text.clone(), sizes, label.fits, fonts.iter().map(Rc::as_ptr).collect());
        let [now, before] = &mut self.layouts;
        let make =
            |key: &LayoutKey| before.remove(key).unwrap_or_else(|| Rc::new(TextLayout::new(label, frame, fonts)));
        now.entry(key).or_insert_with_key(make).clone()
    }

    /// Returns where a glyph is in the atlas, adding it if need be. None if there is no room for it.
    pub fn get(&mut self, device: &mut Device, font: &Rc<Font>, glyph: u32, size: f32) -> Option<AtlasEntry> {
        let steps = (size.min(MAX_SIZE) * SIZE_STEPS).round();
        let key = (Rc::as_ptr(font), glyph, steps as u32);
        if let Some((known, _)) = self.known.get(&key) {
            return Some(*known);
        }
        let image = with_border(font.draw(glyph, steps / SIZE_STEPS));
        let at = if self.next.x + image.size.x > ATLAS_SIDE { UVec2::new(0, self.row_end) } else { self.next };
        self.row_end = self.row_end.max(at.y + image.size.y).min(ATLAS_SIDE);
        if (at + image.size).max_element() > ATLAS_SIDE {
            return None;
        }
        self.next = at.with_x(at.x + image.size.x);
        if !image.coverage.is_empty() {
            device.update_texture(self.atlas, at.into(), image.size.into(), &image.coverage);
        }
        let entry = AtlasEntry { in_atlas: at.as_vec2(), corner: image.corner, extent: image.size.as_vec2() };
        Some(self.known.entry(key).or_insert((entry, font.clone())).0)
    }
}

/// Puts a clear pixel all round a glyph, so that one that is turned takes nothing from its neighbours in the atlas.
fn with_border(image: GlyphImage) -> GlyphImage {
    let (size, width) = (image.size + 2, image.size.x as usize);
    let mut coverage = vec![0; size.element_product() as usize];
    for (row, pixels) in coverage.chunks_mut(width + 2).skip(1).zip(image.coverage.chunks(width.max(1))) {
        row[1..=width].copy_from_slice(pixels);
    }
    GlyphImage { corner: image.corner - 1.0, size, coverage }
}
