//! Editing a line of text. The keys that edit come among the typed letters as control codes, so that they keep their
//! order.

use unicode_segmentation::UnicodeSegmentation;

pub const BACKSPACE: char = '\u{8}';
pub const ENTER: char = '\n';
pub const DELETE: char = '\u{7f}';
pub const LEFT: char = '\u{2}';
pub const RIGHT: char = '\u{6}';
pub const HOME: char = '\u{1}';
pub const END: char = '\u{5}';

/// A line of text, split at its caret.
pub struct EditedLine {
    pub before: String,
    pub after: String,
}

impl EditedLine {
    /// Splits a text so many bytes from its end, or as near to that as it can be.
    pub fn new(text: &str, after_caret: usize) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(text.len().saturating_sub(after_caret)));
        Self { before: before.to_owned(), after: after.to_owned() }
    }

    /// Applies what was typed, up to an Enter, and returns whether there was one. The line grows to at most so many
    /// characters. A letter with its accents moves and goes as one.
    pub fn apply(&mut self, typed: &str, max_length: usize) -> bool {
        let Self { before, after } = self;
        for key in typed.chars() {
            let back = before.grapheme_indices(true).next_back().map_or(0, |(start, _)| start);
            let ahead = after.graphemes(true).next().map_or(0, str::len);
            match key {
                ENTER => return true,
                BACKSPACE => before.truncate(back),
                DELETE => drop(after.drain(..ahead)),
                LEFT => after.insert_str(0, &before.split_off(back)),
                RIGHT => before.extend(after.drain(..ahead)),
                HOME => after.insert_str(0, &std::mem::take(before)),
                END => before.push_str(&std::mem::take(after)),
                _ if key.is_control() || before.chars().chain(after.chars()).count() >= max_length => {}
                _ => before.push(key),
            }
        }
        false
    }
}
