//! A TrueType or OpenType font, and the pictures of its glyphs.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use ab_glyph_rasterizer::{Rasterizer, point};
use glam::{UVec2, Vec2};
use harfrust::font::glyph::outline::{DrawMemory, DrawOptions, PathSink};
use harfrust::{Buffer, Direction, GlyphId, Script, ShapeOptions, ShapePlan, ShaperFont};
use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Result};

/// The most pixels along the side of a glyph's picture.
const MAX_GLYPH_SIDE: f32 = 2048.0;

pub struct Font {
    face: harfrust::Font,
    /// The size of its file.
    pub(crate) bytes: usize,
    /// How each script is shaped, from left to right or from right to left. Working that out is slow.
    plans: RefCell<FxHashMap<(Script, bool), ShapePlan>>,
}

impl std::fmt::Debug for Font {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "a font of {} glyphs", self.face.num_glyphs())
    }
}

/// How much a glyph covers each pixel, row by row from the top.
#[derive(Default)]
pub struct GlyphImage {
    /// Where its top left corner is from the pen, in pixels with +Y down.
    pub corner: Vec2,
    pub size: UVec2,
    pub coverage: Vec<u8>,
}

impl Font {
    /// Returns the font that text is in unless a pack brings its own.
    pub fn plain() -> Rc<Self> {
        static BYTES: &[u8] = include_bytes!("../../../../assets/fonts/DejaVuSansCondensed-Bold.ttf");
        thread_local!(static FONT: Rc<Font> = Font::built_in(BYTES));
        FONT.with(Rc::clone)
    }

    /// Returns the font of errors. Every web page downloads it, so it is cut down to Latin letters, by
    /// `pyftsubset --unicodes=20-7e,a0-17f,2010-2026 --no-hinting --name-IDs='*' --notdef-outline`.
    pub fn mono() -> Rc<Self> {
        static BYTES: &[u8] = include_bytes!("../../../../assets/fonts/DejaVuSansMono.ttf");
        thread_local!(static FONT: Rc<Font> = Font::built_in(BYTES));
        FONT.with(Rc::clone)
    }

    fn built_in(bytes: &'static [u8]) -> Rc<Self> {
        let face = harfrust::Font::new(bytes, 0).expect("the bundled fonts are sound");
        Rc::new(Self { face, bytes: bytes.len(), plans: RefCell::default() })
    }

    pub(crate) fn decode(bytes: Arc<[u8]>) -> Result<Self> {
        let face = harfrust::Font::new(bytes.to_vec(), 0).filter(|face| face.units_per_em() >= 16);
        let font = face.map(|face| Self { face, bytes: bytes.len(), plans: RefCell::default() });
        font.filter(Self::is_drawable).ok_or_else(|| {
            Diagnostic::error("the file is not a whole TTF or OTF font with outlines")
                .help("get the font again; one that is only pictures, as most emoji fonts are, cannot be drawn")
        })
    }

    /// Says whether it maps characters to glyphs that have a shape and a width.
    fn is_drawable(&self) -> bool {
        let is_sound = |glyph: GlyphId| {
            self.face.glyph_metrics().h_advance(glyph) > 0.0 && !self.outline(glyph, 1.0).curves.is_empty()
        };
        self.face.charmap().unicodes().take(4096).any(|(_, glyph)| is_sound(glyph))
    }

    pub fn has(&self, character: char) -> bool {
        self.face.charmap().map_unicode(character).is_some_and(|glyph| glyph != GlyphId::NOTDEF)
    }

    /// Replaces a buffer's characters by glyphs. Returns what turns their positions into ems.
    pub(super) fn shape(&self, buffer: &mut Buffer, script: Script, is_right_to_left: bool) -> f32 {
        let direction = if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight };
        buffer.set_direction(direction);
        buffer.set_script(Some(script));
        let mut plans = self.plans.borrow_mut();
        let plan = plans
            .entry((script, is_right_to_left))
            .or_insert_with(|| ShapePlan::new(&self.face, direction, Some(script), None, &[]));
        // It fails only where a font's rules run on past the shaper's own limits.
        if harfrust::shape(&ShaperFont::new(&self.face), buffer, ShapeOptions::new().plan(Some(plan))).is_err() {
            buffer.clear();
        }
        1.0 / f32::from(self.face.units_per_em())
    }

    fn outline(&self, glyph: GlyphId, size: f32) -> Outline {
        let scale = Vec2::new(size, -size) / f32::from(self.face.units_per_em());
        let mut outline = Outline { scale, ..Outline::default() };
        let glyphs = self.face.outline_glyphs();
        if glyphs.get(glyph).is_none_or(|it| it.draw(&DrawOptions::new(), DrawMemory::Scratch, &mut outline).is_err()) {
            outline.curves.clear();
        }
        outline
    }

    /// Draws a glyph at `size` pixels to the em. One that is damaged or far too large comes out empty.
    pub fn draw(&self, glyph: u32, size: f32) -> GlyphImage {
        let curves = self.outline(GlyphId::new(glyph), size).curves;
        let points = || curves.as_flattened().iter().copied();
        let corner = points().reduce(Vec2::min).unwrap_or_default().floor();
        let extent = points().reduce(Vec2::max).unwrap_or_default().ceil() - corner;
        if !extent.cmple(Vec2::splat(MAX_GLYPH_SIDE)).all() {
            return GlyphImage::default();
        }
        let (mut rasterizer, mut coverage) = (Rasterizer::new(extent.x as usize, extent.y as usize), Vec::new());
        for curve in &curves {
            let [from, leaving, arriving, to] = curve.map(|it| point(it.x - corner.x, it.y - corner.y));
            rasterizer.draw_cubic(from, leaving, arriving, to);
        }
        rasterizer.for_each_pixel(|_, covered| coverage.push((covered * 255.0).round() as u8));
        GlyphImage { corner, size: extent.as_uvec2(), coverage }
    }
}

/// A glyph's contours as cubic curves, in pixels.
#[derive(Default)]
struct Outline {
    scale: Vec2,
    curves: Vec<[Vec2; 4]>,
    /// Where the present contour starts, and where it has got to.
    start: Vec2,
    pen: Vec2,
}

impl Outline {
    fn add(&mut self, leaving: Vec2, arriving: Vec2, to: Vec2) {
        self.curves.push([std::mem::replace(&mut self.pen, to), leaving, arriving, to].map(|it| it * self.scale));
    }
}

impl PathSink for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        (self.start, self.pen) = (Vec2::new(x, y), Vec2::new(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add(self.pen, Vec2::new(x, y), Vec2::new(x, y));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let (control, to) = (Vec2::new(control_x, control_y), Vec2::new(x, y));
        self.add(self.pen.lerp(control, 2.0 / 3.0), to.lerp(control, 2.0 / 3.0), to);
    }

    fn curve_to(&mut self, leaving_x: f32, leaving_y: f32, arriving_x: f32, arriving_y: f32, x: f32, y: f32) {
        self.add(Vec2::new(leaving_x, leaving_y), Vec2::new(arriving_x, arriving_y), Vec2::new(x, y));
    }

    fn close(&mut self) {
        self.line_to(self.start.x, self.start.y);
    }
}
