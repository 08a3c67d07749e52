//! A game's icon, at the sizes that systems want.

use image::imageops::{self, FilterType};
use image::{DynamicImage, RgbaImage};
use orrery_content::Content;

/// The side of a window's icon, in pixels.
pub const WINDOW_SIDE: u32 = 64;

/// Returns the game's icon or else `std`'s, fitted into a square of this side.
pub fn of_game(content: &Content, side: u32) -> Option<RgbaImage> {
    // `check` reports an icon that cannot be read.
    let mut packs = [content.main()].into_iter().chain(content.pack("std").ok());
    let picture = packs.find_map(|pack| content.icon_of(pack).ok()?)?;
    let whole = DynamicImage::from(RgbaImage::from_raw(picture.width, picture.height, picture.rgba.clone())?);
    let (fitted, mut square) = (whole.resize(side, side, FilterType::Triangle), RgbaImage::new(side, side));
    let [left, top] = [fitted.width(), fitted.height()].map(|length| i64::from(side - length) / 2);
    imageops::replace(&mut square, &fitted, left, top);
    Some(square)
}
