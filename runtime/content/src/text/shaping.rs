//! Turning a paragraph's characters into glyphs, each from the first font that has it.

use std::ops::Range;
use std::rc::Rc;

use glam::Vec2;
use harfrust::{Buffer, Script, unicode};
use unicode_bidi::{Level, ParagraphBidiInfo};

use super::font::Font;

#[derive(Clone, Copy)]
pub struct Glyph {
    /// The index of its font among those that the text was laid out in.
    pub font: usize,
    pub id: u32,
    /// Where it is from the start of its line's baseline, in ems with +Y down.
    pub at: Vec2,
    /// Where its first character is in the paragraph, in bytes, and how far it moves the pen, in ems.
    pub(super) cluster: usize,
    pub(super) advance: f32,
}

/// Characters that have one font, one script and one direction.
struct Run {
    range: Range<usize>,
    font: usize,
    script: Script,
    level: Level,
}

pub(super) struct Paragraph<'a> {
    pub text: &'a str,
    fonts: &'a [Rc<Font>],
    runs: Vec<Run>,
    pub is_right_to_left: bool,
}

impl<'a> Paragraph<'a> {
    pub fn new(text: &'a str, fonts: &'a [Rc<Font>]) -> Self {
        let (bidi, mut runs) = (ParagraphBidiInfo::new(text, None), Vec::<Run>::new());
        for (at, character) in text.char_indices() {
            let (script, level, end) = (unicode::script(character.into()), bidi.levels[at], at + character.len_utf8());
            let last = runs.last().map(|run| run.font);
            // An accent or a joiner stays with its letter if it can, or they could not be shaped together.
            let with_letter = last.filter(|&font| script == Script::INHERITED && fonts[font].has(character));
            let font = with_letter.or_else(|| fonts.iter().position(|font| font.has(character))).or(last).unwrap_or(0);
            let is_neutral = |script| [Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(&script);
            match runs.last_mut().filter(|run| run.font == font && run.level == level) {
                Some(run) if is_neutral(run.script) => (run.script, run.range.end) = (script, end),
                Some(run) if is_neutral(script) || script == run.script => run.range.end = end,
                _ => runs.push(Run { range: at..end, font, script, level }),
            }
        }
        Self { text, fonts, runs, is_right_to_left: bidi.paragraph_level.is_rtl() }
    }

    /// Returns the glyphs of a part of the paragraph, from left to right.
    pub fn shape(&self, part: Range<usize>) -> Vec<Glyph> {
        let runs = &self.runs[self.runs.partition_point(|run| run.range.end <= part.start)..];
        let runs = &runs[..runs.partition_point(|run| run.range.start < part.end)];
        let levels: Vec<_> = runs.iter().map(|run| run.level).collect();
        let (mut glyphs, mut buffer, mut pen) = (Vec::new(), Buffer::new(), 0.0);
        for run in ParagraphBidiInfo::reorder_visual(&levels).into_iter().map(|index| &runs[index]) {
            let start = run.range.start.max(part.start);
            buffer.clear();
            buffer.push_str(&self.text[start..run.range.end.min(part.end)]);
            let scale = self.fonts[run.font].shape(&mut buffer, run.script, run.level.is_rtl());
            for (info, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
                let at = Vec2::new(pen + place.x_offset as f32 * scale, -(place.y_offset as f32) * scale);
                let advance = place.x_advance as f32 * scale;
                glyphs.push(Glyph {
                    font: run.font,
                    id: info.glyph_id,
                    at,
                    cluster: start + info.cluster as usize,
                    advance,
                });
                pen += advance;
            }
        }
        glyphs
    }
}
