//! Drawing a frame into memory.

use miniquad::{TextureFormat, TextureParams};

use orrery_sim::Picture;

use crate::{Frame, Renderer};

/// Every OpenGL 3.3 driver has at least this many.
const SAMPLES: i32 = 4;

impl Renderer {
    pub fn capture(&mut self, frame: &Frame) -> Picture {
        let (width, height) = frame.size;
        let mut target = |format, sample_count| {
            self.gl.new_render_texture(TextureParams { width, height, format, sample_count, ..Default::default() })
        };
        let (color, depth) = (target(TextureFormat::RGBA8, SAMPLES), target(TextureFormat::Depth32, SAMPLES));
        let resolved = target(TextureFormat::RGBA8, 1);
        let pass = self.gl.new_render_pass_mrt(&[color], Some(&[resolved]), Some(depth));
        self.draw(frame, Some(pass));

        let row = 4 * width as usize;
        let mut bottom_up = vec![0; row * height as usize];
        self.gl.texture_read_pixels(resolved, &mut bottom_up);
        self.gl.delete_render_pass(pass);
        Picture { width, height, rgba: bottom_up.rchunks(row).flatten().copied().collect() }
    }
}
