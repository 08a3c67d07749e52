//! Pictures: PNG, JPEG, WebP, TGA, BMP, GIF and Radiance HDR.

use std::io::Cursor;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use image::{DynamicImage, ExtendedColorType, ImageEncoder, ImageError, ImageFormat, ImageReader, Limits};
use orrery_sim::{Picture, cores};

use crate::diagnostic::{Diagnostic, Result};

/// The most pixels along a picture's side. Every desktop driver takes this many.
pub const MAX_SIDE: u32 = 8192;
/// A larger picture is not decoded beside others, since several at once would take too much memory.
const MAX_SHARED_SIDE: u32 = 4096;
/// The brightest that a pixel of an HDR picture may be, in sRGB. It is what the shaders keep colours within.
const BRIGHTEST: f32 = 100.0;

/// Decodes a picture of any kind that its first bytes tell, which is all but TGA.
pub fn decode(bytes: &[u8]) -> Result<Picture> {
    read(ImageReader::new(Cursor::new(bytes)), MAX_SIDE)
}

pub(crate) fn decode_tga(bytes: &[u8]) -> Result<Picture> {
    read(ImageReader::with_format(Cursor::new(bytes), ImageFormat::Tga), MAX_SIDE)
}

pub(crate) fn bytes_of(picture: &Picture) -> usize {
    picture.rgba.len() + size_of_val(&picture.bright[..])
}

/// Decodes several pictures on all cores, until they take `most_bytes`. One that is large, damaged, a TGA or past that
/// limit gives None.
pub(crate) fn decode_together(files: &[Arc<[u8]>], most_bytes: usize) -> Vec<Option<Picture>> {
    let (mut pictures, taken): (Vec<_>, _) = (files.iter().map(|_| None).collect(), AtomicUsize::new(0));
    cores::share(files.iter().zip(&mut pictures), |(), (bytes, picture)| {
        let decode = || read(ImageReader::new(Cursor::new(bytes)), MAX_SHARED_SIDE).ok();
        if taken.load(Ordering::Relaxed) < most_bytes {
            *picture = std::panic::catch_unwind(decode).ok().flatten();
            taken.fetch_add(picture.as_ref().map_or(0, bytes_of), Ordering::Relaxed);
        }
    });
    pictures
}

fn read(mut reader: ImageReader<Cursor<&[u8]>>, max_side: u32) -> Result<Picture> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(max_side), Some(max_side));
    reader.limits(limits);
    match reader.with_guessed_format().map_err(ImageError::from).and_then(ImageReader::decode) {
        Ok(DynamicImage::ImageRgb32F(linear)) if !linear.is_empty() => {
            let (width, height, mut bright) = (linear.width(), linear.height(), linear.into_raw());
            bright.iter_mut().for_each(|part| *part = libm::powf(*part, 1.0 / 2.2).min(BRIGHTEST));
            let clipped =
                |&[red, green, blue]: &[f32; 3]| [red, green, blue, 1.0].map(|part| (part * 255.0).round() as u8);
            Ok(Picture { width, height, rgba: bright.as_chunks().0.iter().flat_map(clipped).collect(), bright })
        }
        Ok(image) if image.width() > 0 && image.height() > 0 => Ok(Picture {
            width: image.width(),
            height: image.height(),
            rgba: image.into_rgba8().into_raw(),
            bright: Vec::new(),
        }),
        Err(ImageError::Limits(_)) => {
            Err(Diagnostic::error(format!("the picture is over {max_side} pixels wide or high")).help("scale it down"))
        }
        _ => Err(Diagnostic::error("the file is not a whole PNG or JPEG picture, nor a WebP, TGA, BMP, GIF or HDR")
            .help("export it again, as a PNG")),
    }
}

pub fn encode_png(picture: &Picture) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    image::codecs::png::PngEncoder::new(&mut bytes)
        .write_image(&picture.rgba, picture.width, picture.height, ExtendedColorType::Rgba8)
        .map_err(|error| Diagnostic::error(format!("cannot encode the picture: {error}")))?;
    Ok(bytes)
}
