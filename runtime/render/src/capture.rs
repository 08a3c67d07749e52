//! Drawing a frame into memory.

use orrery_sim::Picture;

use crate::{Frame, Renderer};

impl Renderer {
    pub fn capture(&mut self, frame: &Frame) -> Picture {
        let (width, height) = frame.size;
        self.captured.resize(&mut *self.gpu.gl, frame.size);
        self.draw(frame, Some(self.captured.pass));

        let row = 4 * width as usize;
        let mut bottom_up = vec![0; row * height as usize];
        self.gpu.gl.texture_read_pixels(self.captured.image, &mut bottom_up);
        Picture { width, height, rgba: bottom_up.rchunks(row).flatten().copied().collect() }
    }
}
