//! Breaking text into lines, and fitting it into a frame. It is done in a font's own units, and never in pixels, so the
//! result is the same on every screen.

use std::ops::Range;
use std::rc::Rc;

use glam::Vec2;
use orrery_sim::hud::Label;

use super::font::Font;
use super::shaping::{Glyph, Paragraph};

/// The distance between lines, as a multiple of the text's size.
pub const LINE_SPACING: f32 = 1.25;
const SOFT_HYPHEN: char = '\u{ad}';
/// A text that must fit is tried at each of these shares of its size. Past the last it is cut short.
const SHRINKING: [f32; 7] = [1.0, 0.92, 0.84, 0.76, 0.68, 0.59, 0.5];
/// A line may be this many ems too wide, so that a text still fits the width that it was measured at.
const SLACK: f32 = 0.01;

pub struct Line {
    pub glyphs: Vec<Glyph>,
    /// Its width in ems.
    pub width: f32,
}

impl Line {
    fn of(glyphs: Vec<Glyph>) -> Self {
        Self { width: glyphs.iter().fold(0.0, |width, glyph| width + glyph.advance), glyphs }
    }

    /// Adds a hyphen or an ellipsis where the reading ends.
    fn end_with(&mut self, mut mark: Self, is_right_to_left: bool) {
        if is_right_to_left {
            std::mem::swap(self, &mut mark);
        }
        self.glyphs.extend(mark.glyphs.iter().map(|glyph| Glyph { at: glyph.at + Vec2::X * self.width, ..*glyph }));
        self.width += mark.width;
    }
}

pub struct TextLayout {
    pub fonts: Vec<Rc<Font>>,
    pub lines: Vec<Line>,
    /// The size that it is drawn at, which is less than was asked for if it had to shrink.
    pub size: f32,
}

impl TextLayout {
    /// Lays a text out in a frame of this width and height. With a width of 0 it neither wraps nor shrinks. There must
    /// be at least one font.
    pub fn new(label: &Label, frame: Vec2, fonts: Vec<Rc<Font>>) -> Self {
        let text = label.text.replace('\t', "  ");
        let paragraphs: Vec<_> = text.lines().map(|line| Measured::new(line, &fonts)).collect();
        let (hyphen, ellipsis) = (|| Measured::new("-", &fonts).whole(), || Measured::new("…", &fonts).whole());
        let hyphen_width = if text.contains(SOFT_HYPHEN) { hyphen().width } else { 0.0 };
        let room = |size: f32| if frame.x > 0.0 { frame.x / size + SLACK } else { f32::INFINITY };
        let rows_at = |size: f32| -> Vec<_> {
            paragraphs
                .iter()
                .flat_map(|it| it.wrap(room(size), hyphen_width).into_iter().map(move |row| (it, row)))
                .collect()
        };
        let must_fit = label.fits && frame.x > 0.0;
        let most_rows =
            |size: f32| if must_fit { ((frame.y / (size * LINE_SPACING)) as usize).max(1) } else { usize::MAX };
        let fits = |size: &f32| {
            let rows = rows_at(*size);
            rows.len() <= most_rows(*size).max(paragraphs.len()) && rows.iter().all(|(_, row)| !row.splits_word)
        };
        let mut sizes = SHRINKING.iter().map(|share| label.size * share);
        let smallest = label.size * SHRINKING[SHRINKING.len() - 1];
        let size = if must_fit { sizes.find(fits).unwrap_or(smallest) } else { label.size };

        let (rows, most_rows) = (rows_at(size), most_rows(size).max(paragraphs.len()));
        let line = |(number, (measured, row)): (usize, &(&Measured, Row))| {
            let (mut range, mut mark) = (row.range.clone(), row.is_hyphenated.then(hyphen));
            if number == most_rows && rows.len() > most_rows {
                range.end = measured.end_within(range.start, room(size) - mark.insert(ellipsis()).width).min(range.end);
            }
            let mut line = if range.len() == measured.paragraph.text.len() {
                measured.whole()
            } else {
                Line::of(measured.paragraph.shape(range))
            };
            mark.into_iter().for_each(|mark| line.end_with(mark, measured.paragraph.is_right_to_left));
            line
        };
        let lines = (1..).zip(&rows).take(most_rows).map(line).collect();
        Self { lines, size, fonts }
    }

    /// Returns the width of the widest line, and the height of all.
    pub fn extent(&self) -> Vec2 {
        let width = self.lines.iter().map(|line| line.width).fold(0.0, f32::max);
        Vec2::new(width, self.lines.len() as f32 * LINE_SPACING) * self.size
    }
}

/// The part of a paragraph that one line shows.
struct Row {
    range: Range<usize>,
    is_hyphenated: bool,
    splits_word: bool,
}

/// A paragraph that has been shaped as one line.
struct Measured<'a> {
    paragraph: Paragraph<'a>,
    glyphs: Vec<Glyph>,
    /// The width of all that comes before each byte, and before the end.
    widths: Vec<f64>,
    /// The bytes before which it can be cut without parting a letter from its accents, and the end.
    cuts: Vec<usize>,
}

impl<'a> Measured<'a> {
    fn new(text: &'a str, fonts: &'a [Rc<Font>]) -> Self {
        let paragraph = Paragraph::new(text, fonts);
        let (glyphs, mut widths) = (paragraph.shape(0..text.len()), vec![0.0; text.len() + 1]);
        glyphs.iter().for_each(|glyph| widths[glyph.cluster + 1] += f64::from(glyph.advance.max(0.0)));
        (1..widths.len()).for_each(|at| widths[at] += widths[at - 1]);
        let mut cuts: Vec<_> = glyphs.iter().map(|glyph| glyph.cluster).chain([0, text.len()]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        Self { paragraph, glyphs, widths, cuts }
    }

    fn whole(&self) -> Line {
        Line::of(self.glyphs.clone())
    }

    fn width(&self, range: Range<usize>) -> f32 {
        (self.widths[range.end] - self.widths[range.start]) as f32
    }

    /// Returns the furthest cut that is within `room` ems of `start`.
    fn end_within(&self, start: usize, room: f32) -> usize {
        self.cuts[self.cuts.partition_point(|&cut| cut <= start || self.width(start..cut) <= room) - 1].max(start)
    }

    /// Breaks where Unicode allows it, and within a word that is too long by itself. Spaces at a break are dropped.
    fn wrap(&self, room: f32, hyphen_width: f32) -> Vec<Row> {
        let text = self.paragraph.text;
        let row = |start: usize, end: usize| Row {
            range: start..start + text[start..end].trim_end_matches(' ').len(),
            is_hyphenated: end < text.len() && text[start..end].ends_with(SOFT_HYPHEN),
            splits_word: false,
        };
        let fits = |row: Row| self.width(row.range) + if row.is_hyphenated { hyphen_width } else { 0.0 } <= room;
        let (mut rows, mut start, mut last_break) = (Vec::new(), 0, 0);
        for (end, _) in unicode_linebreak::linebreaks(text) {
            if last_break > start && !fits(row(start, end)) {
                rows.push(row(std::mem::replace(&mut start, last_break), last_break));
            }
            while !fits(row(start, end)) {
                // Each line takes at least one letter, however narrow the frame.
                let next = self.cuts[self.cuts.partition_point(|&cut| cut <= start)];
                let cut = self.end_within(start, room).max(next);
                if cut >= row(start, end).range.end {
                    break;
                }
                rows.push(Row { splits_word: true, ..row(std::mem::replace(&mut start, cut), cut) });
            }
            last_break = end;
        }
        let last = Row { range: start..text.len(), is_hyphenated: false, splits_word: false };
        rows.push(if self.width(start..text.len()) <= room { last } else { row(start, text.len()) });
        rows
    }
}
