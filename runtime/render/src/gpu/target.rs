//! Textures that are drawn into.

use super::device::{Device, Framebuffer, Size, TextureFormat};
use crate::gpu::device::Texture;

/// Something to draw into, and then to read.
#[derive(Clone, Copy)]
pub(crate) struct RenderTarget {
    pub framebuffer: Framebuffer,
    /// The target's colour texture or, if it has no colours, its depth texture.
    pub image: Texture,
    pub depth: Option<Texture>,
}

impl RenderTarget {
    /// Makes a target with colours, depth or both. Resize it before use.
    pub fn new(device: &mut Device, color: Option<TextureFormat>, has_depth: bool) -> Self {
        let image = color.map(|format| device.new_texture(format, (1, 1), None));
        let depth = has_depth.then(|| device.new_texture(TextureFormat::Depth, (1, 1), None));
        let framebuffer = device.new_framebuffer(image, depth);
        Self { framebuffer, image: image.or(depth).expect("a framebuffer has colours or depth"), depth }
    }

    pub fn resize(&self, device: &mut Device, size: Size) {
        for texture in [self.image].into_iter().chain(self.depth) {
            device.resize_texture(texture, size);
        }
    }
}
