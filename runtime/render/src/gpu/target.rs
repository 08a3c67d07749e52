//! Textures that are drawn into.

use miniquad::{FilterMode, RenderPass, RenderingBackend, TextureFormat, TextureId, TextureParams};

/// Something to draw into, and then to read.
#[derive(Clone, Copy)]
pub(crate) struct RenderTarget {
    pub pass: RenderPass,
    /// The target's colour texture or, if it has no colours, its depth texture.
    pub image: TextureId,
    pub depth: Option<TextureId>,
}

impl RenderTarget {
    /// Makes a target with colours, depth or both. Resize it before use.
    pub fn new(gl: &mut dyn RenderingBackend, color: Option<TextureFormat>, has_depth: bool) -> Self {
        let mut texture = |format, filter| {
            gl.new_render_texture(TextureParams {
                format,
                width: 1,
                height: 1,
                min_filter: filter,
                mag_filter: filter,
                ..Default::default()
            })
        };
        let image = color.map(|format| texture(format, FilterMode::Linear));
        let depth = has_depth.then(|| texture(TextureFormat::Depth32, FilterMode::Nearest));
        let pass = gl.new_render_pass_mrt(image.as_slice(), None, depth);
        Self { pass, image: image.or(depth).expect("miniquad refuses a pass with neither"), depth }
    }

    pub fn resize(&self, gl: &mut dyn RenderingBackend, size: (u32, u32)) {
        for texture in [self.image].into_iter().chain(self.depth) {
            if gl.texture_size(texture) != size {
                gl.texture_resize(texture, size.0, size.1, None);
            }
        }
    }
}
