//! PNG and JPEG.

use std::io::Cursor;

use image::{ExtendedColorType, ImageEncoder, ImageError, ImageReader, Limits};
use orrery_sim::Picture;

use crate::diagnostic::{Diagnostic, Result};

/// The most pixels along a picture's side. Every desktop driver takes this many.
pub const MAX_SIDE: u32 = 8192;

pub fn decode(bytes: &[u8]) -> Result<Picture> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    let decoded =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(ImageError::from).and_then(|mut reader| {
            reader.limits(limits);
            reader.decode()
        });
    match decoded.map(image::DynamicImage::into_rgba8) {
        Ok(image) if !image.is_empty() => {
            Ok(Picture { width: image.width(), height: image.height(), rgba: image.into_raw() })
        }
        Err(ImageError::Limits(_)) => {
            Err(Diagnostic::error(format!("the picture is over {MAX_SIDE} pixels wide or high")).help("scale it down"))
        }
        _ => Err(Diagnostic::error("the file is not a whole PNG or JPEG picture").help("export it again, as a PNG")),
    }
}

pub fn encode_png(picture: &Picture) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    image::codecs::png::PngEncoder::new(&mut bytes)
        .write_image(&picture.rgba, picture.width, picture.height, ExtendedColorType::Rgba8)
        .map_err(|error| Diagnostic::error(format!("cannot encode the picture: {error}")))?;
    Ok(bytes)
}
