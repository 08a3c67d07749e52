//! Fonts, and laying text out in them. Scripts measure text with the same code that it is drawn by.
//!
//! It may use `diagnostic`.

mod font;
mod layout;
pub(crate) mod messages;
mod shaping;

pub use self::font::{Font, GlyphImage};
pub use self::layout::{LINE_SPACING, Line, TextLayout};
pub use self::messages::{Argument, is_language};
pub use self::shaping::Glyph;
