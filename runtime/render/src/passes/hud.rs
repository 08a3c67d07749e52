//! The HUD, and errors across the top of it. All is in pixels from the top left.

use glam::{Affine2, Vec2, Vec3, Vec4};
use orrery_content::text::{Font, LINE_SPACING, Line, TextLayout};
use orrery_sim::hud::{Element, Image, Label, Paint, view_size};
use orrery_sim::material::{Sampling, Wrap};

use super::glyphs::{AtlasEntry, Glyphs};
use super::quads::{Brush, CORNERS, QuadVertex, Quads};
use crate::gpu::Gpu;
use crate::gpu::device::Texture;
use crate::gpu::uploads::Purpose;
use crate::request::FrameRequest;

/// The distance from the top of a line to its baseline, as a multiple of the text's size.
const BASELINE: f32 = 0.97;
/// The size of errors' text, in points.
const ERROR_SIZE: f32 = 15.0;
/// The share of the view's height that errors may cover, so that the game stays in sight.
const MAX_ERROR_SHARE: f32 = 0.4;
/// The most characters of one line of an error that are drawn.
const MAX_ERROR_LINE: usize = 4000;
/// The most characters that are drawn in one frame.
const MAX_CHARACTERS: usize = 100_000;

pub(crate) struct HudPainter<'a> {
    quads: &'a mut Quads,
    glyphs: &'a mut Glyphs,
    gpu: &'a mut Gpu,
    /// How the element that is being added is turned.
    turn: Affine2,
}

impl<'a> HudPainter<'a> {
    pub fn new(quads: &'a mut Quads, glyphs: &'a mut Glyphs, gpu: &'a mut Gpu) -> Self {
        Self { quads, glyphs, gpu, turn: Affine2::IDENTITY }
    }

    /// Shows what a camera has drawn, which is upside down in its texture.
    pub fn add_view(&mut self, picture: Texture, corner: Vec2, extent: Vec2) {
        self.quad(Some(picture), [corner, extent], [Vec2::Y, Vec2::new(1.0, -1.0)], Vec4::ONE, Vec4::splat(-2.0));
    }

    pub fn add(&mut self, frame: &FrameRequest) {
        self.glyphs.tidy();
        let (mut elements, mut characters): (Vec<_>, _) = (frame.world.world.hud.elements.iter().collect(), 0);
        elements.sort_by_key(|element| element.layer);
        for element in elements.into_iter().filter(|element| element.color.w > 0.0) {
            characters += if let Paint::Text(label) = &element.paint { label.text.len() } else { 0 };
            if characters <= MAX_CHARACTERS {
                self.add_element(frame, element);
            }
        }
        (self.quads.brush, self.turn) = Default::default();
        if !frame.errors.is_empty() {
            self.add_errors(frame);
        }
    }

    /// Writes one line across the middle of a view of this size.
    pub fn add_title(&mut self, title: &str, view: Vec2) {
        let size = (view.y / 12.0).min(1.4 * view.x / title.chars().count().max(1) as f32).round().max(1.0);
        let label = Label { text: title.into(), size, ..Label::default() };
        let layout = TextLayout::new(&label, Vec2::ZERO, vec![Font::plain()]);
        self.write(&layout, 1.0, view / 2.0, Vec2::splat(0.5), Vec4::new(0.85, 0.89, 0.96, 1.0));
    }

    fn add_element(&mut self, frame: &FrameRequest, element: &Element) {
        let view = view_size(frame.size.0 as f32 / frame.size.1 as f32);
        let scale = frame.size.1 as f32 / view.y;
        let (corner, extent) = (element.frame.corner(view) * scale, element.frame.size * scale);
        let [least, most] = frame.world.world.hud.visible_part(element.area, view).map(|it| (it * scale).round());
        // A long list has many rows out of sight. Text may reach out of its frame, and so may what is turned.
        let (degrees, pivot) = (element.rotation.0, (view * element.frame.anchor + element.rotation.1) * scale);
        let is_hidden = corner.cmpgt(most).any() || (corner + extent).cmplt(least).any();
        if is_hidden && degrees == 0.0 && !matches!(&element.paint, Paint::Text(label) if !label.fits) {
            return;
        }
        self.quads.brush = Brush { clip: element.area.map(|_| Vec4::from((least, most))), ..Brush::default() };
        self.turn = Affine2::from_angle(degrees.to_radians());
        self.turn.translation = pivot - self.turn.transform_vector2(pivot);
        match &element.paint {
            Paint::Fill { radius, border } => {
                self.fill(corner.round(), (corner + extent).round(), radius * scale, border * scale, element.color)
            }
            Paint::Image(image) => self.add_image(frame, image, [corner, extent], scale, element.color),
            Paint::Text(label) => {
                let layout = self.glyphs.layout(label, element.frame.size, frame.content.fonts_for(label));
                let point = corner + extent * label.align;
                let reach = layout.extent() * scale + layout.size * scale;
                if degrees == 0.0 && ((point - reach).cmpgt(most).any() || (point + reach).cmplt(least).any()) {
                    return;
                }
                if label.shadow {
                    let offset = ((layout.size * scale).round() / 16.0).ceil();
                    self.write(&layout, scale, point + offset, label.align, Vec4::W * 0.6 * element.color.w);
                }
                self.write(&layout, scale, point, label.align, element.color);
            }
        }
    }

    /// Draws an image as up to nine quads, of which the corners keep their size: a unit for each pixel.
    fn add_image(&mut self, frame: &FrameRequest, image: &Image, [corner, extent]: [Vec2; 2], scale: f32, color: Vec4) {
        let texture = self.gpu.texture(frame.content, &image.name, Purpose::Sprite);
        let whole =
            frame.content.texture(&image.name).map_or(Vec2::ONE, |it| Vec2::new(it.width as f32, it.height as f32));
        let [x, y, width, height] = image.region.unwrap_or([0.0, 0.0, whole.x, whole.y]);
        // A region is read from the middles of its outer pixels, and with no mipmaps, so that its neighbours do not show.
        let inset = if image.region.is_some() && !image.is_nearest { 0.5 } else { 0.0 };
        let is_part = image.region.is_some() || image.slice != [0.0; 4];
        if is_part || image.is_nearest {
            self.quads.brush.sampling =
                Sampling { is_nearest: [image.is_nearest; 2], skips_mipmaps: is_part, wrap: [Wrap::Clamp; 2] };
        }
        let (near, far) = (Vec2::from_slice(&image.slice), Vec2::from_slice(&image.slice[2..]));
        let zoom = (extent / (near + far).max(Vec2::splat(1e-3))).min_element().min(scale);
        let places = [corner, corner + near * zoom, corner + extent - far * zoom, corner + extent];
        let (first, last) = (Vec2::new(x, y), Vec2::new(x + width, y + height));
        let uvs = [first, first + near, last - far, last].map(|it| it.max(first + inset).min(last - inset) / whole);
        for (column, row) in (0..3).flat_map(|column| (0..3).map(move |row| (column, row))) {
            let [place, uv] = [places, uvs].map(|edges| {
                let from = Vec2::new(edges[column].x, edges[row].y);
                [from, Vec2::new(edges[column + 1].x, edges[row + 1].y) - from]
            });
            if place[1].min_element() > 0.0 {
                self.quad(Some(texture), place, uv, color, Vec4::splat(-2.0));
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
        let mut rows_of = |text: &str| {
            let label =
                Label { text: text.chars().take(MAX_ERROR_LINE).collect::<String>().into(), size, ..Label::default() };
            let fonts = vec![Font::mono(), Font::plain()];
            let (layout, ink) = (self.glyphs.layout(&label, Vec2::X * (width - size), fonts), ink(text));
            (0..layout.lines.len().max(1)).map(move |row| (layout.clone(), row, ink))
        };
        let mut rows: Vec<_> = frame.errors.lines().flat_map(&mut rows_of).take(max_rows + 1).collect();
        if rows.len() > max_rows {
            rows.truncate(max_rows - 1);
            rows.extend(rows_of("... the log has the rest").take(1));
        }
        let line_top = |row: usize| ((row as f32 + 0.4) * size * LINE_SPACING).round();
        self.fill(
            Vec2::ZERO,
            Vec2::new(width, line_top(rows.len()) + size / 2.0),
            0.0,
            0.0,
            Vec4::new(0.15, 0.025, 0.05, 0.9),
        );
        for (row, (layout, index, ink)) in rows.iter().enumerate() {
            if let Some(line) = layout.lines.get(*index) {
                self.write_line(layout, line, size, Vec2::new(size / 2.0, line_top(row)), ink.extend(1.0));
            }
        }
    }

    fn fill(&mut self, from: Vec2, to: Vec2, radius: f32, border: f32, color: Vec4) {
        let half = (to - from) / 2.0;
        let style =
            half.extend(radius.min(half.min_element())).extend(if border > 0.0 { border.max(1.0) } else { 0.0 });
        self.quad(None, [from, to - from], [-half, to - from], color, style);
    }

    /// Draws a text at `scale` pixels to a unit. `align` says which point of it, and of each line, goes at `point`.
    fn write(&mut self, layout: &TextLayout, scale: f32, point: Vec2, align: Vec2, color: Vec4) {
        let (size, top) = (layout.size * scale, point.y - layout.extent().y * scale * align.y);
        for (row, line) in layout.lines.iter().enumerate() {
            let start = Vec2::new(point.x - line.width * size * align.x, top + row as f32 * size * LINE_SPACING);
            self.write_line(layout, line, size, start, color);
        }
    }

    /// Draws a line whose top left is at `start`, at `size` pixels to the em.
    fn write_line(&mut self, layout: &TextLayout, line: &Line, size: f32, start: Vec2, color: Vec4) {
        for glyph in &line.glyphs {
            let found = self.glyphs.get(&mut self.gpu.device, &layout.fonts[glyph.font], glyph.id, size);
            if let Some(AtlasEntry { in_atlas, corner, extent }) = found {
                let pen = (start + (glyph.at + Vec2::Y * BASELINE) * size).round();
                self.quad(None, [pen + corner, extent], [in_atlas, extent], color, Vec4::splat(-1.0));
            }
        }
    }

    /// Adds a quad. The place and the UVs are each a corner and an extent.
    fn quad(&mut self, texture: Option<Texture>, place: [Vec2; 2], uv: [Vec2; 2], color: Vec4, style: Vec4) {
        let point = |at| self.turn.transform_point2(place[0] + place[1] * at).extend(0.0);
        self.quads.add(texture, CORNERS.map(|at| QuadVertex::new(point(at), uv[0] + uv[1] * at, color, style)));
    }
}
