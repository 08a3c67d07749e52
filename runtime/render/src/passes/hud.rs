//! The HUD, and errors across the top of it. All is in pixels from the top left.

use glam::{Vec2, Vec3, Vec4};
use orrery_sim::hud::{Element, Paint, view_size};

use super::glyphs::{FontFace, Glyphs};
use super::quads::{CORNERS, QuadVertex, Quads};
use crate::gpu::Gpu;
use crate::gpu::device::Texture;
use crate::request::FrameRequest;

/// The distance between lines and down to the baseline, as multiples of the text's size.
const LINE_SPACING: f32 = 1.25;
const BASELINE: f32 = 0.97;
/// The size of errors' text, in points.
const ERROR_SIZE: f32 = 15.0;
/// The share of the view's height that errors may cover, so that the game stays in sight.
const MAX_ERROR_SHARE: f32 = 0.4;
/// The most characters that are drawn in one frame.
const MAX_CHARACTERS: usize = 100_000;

pub(crate) struct HudPainter<'a> {
    pub quads: &'a mut Quads,
    pub glyphs: &'a mut Glyphs,
    pub gpu: &'a mut Gpu,
}

impl HudPainter<'_> {
    pub fn add(&mut self, frame: &FrameRequest) {
        self.glyphs.tidy();
        let (mut elements, mut characters): (Vec<_>, _) = (frame.world.world.hud.elements.iter().collect(), 0);
        elements.sort_by_key(|element| element.layer);
        for element in elements.into_iter().filter(|element| element.color.w > 0.0) {
            characters += if let Paint::Text { text, .. } = &element.paint { text.len() } else { 0 };
            if characters <= MAX_CHARACTERS {
                self.add_element(frame, element);
            }
        }
        if !frame.errors.is_empty() {
            self.add_errors(frame);
        }
    }

    /// Writes one line across the middle of a view of this size.
    pub fn add_title(&mut self, title: &str, view: Vec2) {
        let size = (view.y / 12.0).min(1.4 * view.x / title.chars().count().max(1) as f32).round().max(1.0);
        let start = (view - Vec2::new(FontFace::Plain.width(title, size), size * LINE_SPACING)) / 2.0;
        self.write(FontFace::Plain, title, size, start, Vec4::new(0.85, 0.89, 0.96, 1.0));
    }

    fn add_element(&mut self, frame: &FrameRequest, element: &Element) {
        let view = view_size(frame.size.0 as f32 / frame.size.1 as f32);
        let scale = frame.size.1 as f32 / view.y;
        let (corner, extent) = (element.frame.corner(view) * scale, element.frame.size * scale);
        match &element.paint {
            Paint::Fill { radius, border } => {
                self.fill(corner.round(), (corner + extent).round(), radius * scale, border * scale, element.color)
            }
            Paint::Image(name) => {
                let texture = self.gpu.texture(frame.content, name);
                self.quad(Some(texture), [corner, extent], [Vec2::ZERO, Vec2::ONE], element.color, Vec4::splat(-2.0));
            }
            Paint::Text { text, size, align, shadow } => {
                let size = (size * scale).round().max(1.0);
                let lines = FontFace::Plain.wrap(text, size, if extent.x > 0.0 { extent.x } else { f32::INFINITY });
                let top = corner.y + (extent.y - lines.len() as f32 * size * LINE_SPACING) * align.y;
                for (row, line) in lines.iter().enumerate() {
                    let start = Vec2::new(
                        corner.x + (extent.x - FontFace::Plain.width(line, size)) * align.x,
                        top + row as f32 * size * LINE_SPACING,
                    );
                    if *shadow {
                        self.write(
                            FontFace::Plain,
                            line,
                            size,
                            start + (size / 16.0).ceil(),
                            Vec4::W * 0.6 * element.color.w,
                        );
                    }
                    self.write(FontFace::Plain, line, size, start, element.color);
                }
            }
        }
    }

    /// Draws errors across the top. Long lines wrap, and what does not fit is left to the terminal.
    fn add_errors(&mut self, frame: &FrameRequest) {
        let (size, width) = ((ERROR_SIZE * frame.density).round(), frame.size.0 as f32);
        let ink = |line: &str| match line.split(':').next() {
            Some("error") => Vec3::new(1.0, 0.55, 0.5),
            Some("help") => Vec3::new(0.6, 0.9, 0.67),
            _ => Vec3::splat(0.92),
        };
        let max_rows =
            ((frame.size.1 as f32 * MAX_ERROR_SHARE / (size * LINE_SPACING)) as usize).saturating_sub(1).max(2);
        let wrapped = frame.errors.lines().flat_map(|line| {
            FontFace::Mono.wrap(line, size, width - size).into_iter().map(move |row| (row, ink(line)))
        });
        let mut rows: Vec<_> = wrapped.take(max_rows + 1).collect();
        if rows.len() > max_rows {
            rows.truncate(max_rows - 1);
            rows.push(("... the log has the rest".to_owned(), ink("")));
        }
        let line_top = |row: usize| ((row as f32 + 0.4) * size * LINE_SPACING).round();
        self.fill(
            Vec2::ZERO,
            Vec2::new(width, line_top(rows.len()) + size / 2.0),
            0.0,
            0.0,
            Vec4::new(0.15, 0.025, 0.05, 0.9),
        );
        for (row, (line, ink)) in rows.iter().enumerate() {
            self.write(FontFace::Mono, line, size, Vec2::new(size / 2.0, line_top(row)), ink.extend(1.0));
        }
    }

    fn fill(&mut self, from: Vec2, to: Vec2, radius: f32, border: f32, color: Vec4) {
        let half = (to - from) / 2.0;
        let style =
            half.extend(radius.min(half.min_element())).extend(if border > 0.0 { border.max(1.0) } else { 0.0 });
        self.quad(None, [from, to - from], [-half, to - from], color, style);
    }

    /// Draws a line of text whose top left is at `start`.
    fn write(&mut self, face: FontFace, line: &str, size: f32, start: Vec2, color: Vec4) {
        let (mut pen, mut before) = (start + Vec2::Y * size * BASELINE, None);
        for character in line.chars() {
            let (kerning, advance) = face.advance(before.replace(character), character, size);
            pen.x += kerning;
            if let Some((at, glyph)) = self.glyphs.get(&mut self.gpu.device, face, character, size) {
                let extent = Vec2::new(glyph.width as f32, glyph.height as f32);
                let corner = pen.round() + Vec2::new(glyph.xmin as f32, -glyph.ymin as f32 - extent.y);
                self.quad(None, [corner, extent], [at, extent], color, Vec4::splat(-1.0));
            }
            pen.x += advance;
        }
    }

    /// Adds a quad. The place and the UVs are each a corner and an extent.
    fn quad(&mut self, texture: Option<Texture>, place: [Vec2; 2], uv: [Vec2; 2], color: Vec4, style: Vec4) {
        self.quads.add(
            texture,
            CORNERS.map(|at| QuadVertex::new((place[0] + place[1] * at).extend(0.0), uv[0] + uv[1] * at, color, style)),
        );
    }
}
