//! Sets the text of errors on a panel of pixels.

use std::sync::LazyLock;

use fontdue::{Font, FontSettings};

use orrery_sim::Picture;

/// In points.
const TEXT_SIZE: f32 = 15.0;
const LINE_SPACING: f32 = 1.25;
/// Of the view's height: the game stays in sight.
const MAX_SHARE: f32 = 0.4;
const BACKGROUND: [u8; 4] = [38, 6, 12, 228];

/// Parsed at the first error, since most runs have none.
static FONT: LazyLock<Option<Font>> = LazyLock::new(|| {
    Font::from_bytes(&include_bytes!("../../../assets/fonts/DejaVuSansMono.ttf")[..], FontSettings::default()).ok()
});

fn ink(line: &str) -> [u8; 4] {
    match line.split(':').next() {
        Some("error") => [255, 140, 130, 255],
        Some("help") => [150, 230, 170, 255],
        _ => [235, 230, 230, 255],
    }
}

/// As wide as the view. Long lines wrap, and what does not fit is left to the terminal.
pub(crate) fn set(text: &str, (width, view_height): (u32, u32), density: f32) -> Option<Picture> {
    let (font, size) = (FONT.as_ref()?, TEXT_SIZE * density);
    let (advance, line_height) = (font.metrics('m', size).advance_width, (size * LINE_SPACING).round());
    let columns = ((width as f32 / advance) as usize).saturating_sub(2).max(1);
    let max_rows = ((view_height as f32 * MAX_SHARE / line_height) as usize).saturating_sub(1).max(2);

    let wrapped = text.lines().flat_map(|line| {
        let characters: Vec<_> = line.replace('\t', "  ").chars().collect();
        let parts: Vec<String> = characters.chunks(columns).map(String::from_iter).collect();
        parts.into_iter().map(|part| (part, ink(line)))
    });
    let mut rows: Vec<_> = wrapped.take(max_rows + 1).collect();
    if rows.len() > max_rows {
        rows.truncate(max_rows - 1);
        rows.push(("... the terminal has the rest".to_owned(), ink("")));
    }

    let height = ((rows.len() + 1) as f32 * line_height) as u32;
    let mut panel = Picture { width, height, rgba: BACKGROUND.repeat((width * height) as usize) };
    for (row, (line, ink)) in rows.iter().enumerate() {
        let baseline = ((row as f32 + 1.25) * line_height) as i32;
        for (column, character) in line.chars().enumerate() {
            let (metrics, coverage) = font.rasterize(character, size);
            let (left, top) = (
                ((column + 1) as f32 * advance) as i32 + metrics.xmin,
                baseline - metrics.ymin - metrics.height as i32,
            );
            for (index, &amount) in coverage.iter().enumerate() {
                blend(
                    &mut panel,
                    left + (index % metrics.width) as i32,
                    top + (index / metrics.width) as i32,
                    *ink,
                    amount,
                );
            }
        }
    }
    Some(panel)
}

fn blend(panel: &mut Picture, x: i32, y: i32, ink: [u8; 4], amount: u8) {
    if (0..panel.width as i32).contains(&x) && (0..panel.height as i32).contains(&y) {
        let start = 4 * (y as usize * panel.width as usize + x as usize);
        for (channel, ink) in panel.rgba[start..].iter_mut().zip(ink) {
            *channel =
                ((u32::from(*channel) * u32::from(255 - amount) + u32::from(ink) * u32::from(amount)) / 255) as u8;
        }
    }
}
