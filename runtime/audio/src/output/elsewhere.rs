//! The systems whose speakers this crate cannot reach. A web page asks for the samples, and plays them itself.

use kira::backend::Renderer;

pub(crate) enum Speakers {}

impl Speakers {
    pub fn open(_buffer_size: usize) -> Option<(Self, u32)> {
        None
    }

    pub fn play(&mut self, _: Renderer) -> Option<()> {
        match *self {}
    }
}
