//! The speakers through kira's own backend, which follows the system's default device.

use kira::backend::cpal::{CpalBackend, CpalBackendSettings};
use kira::backend::{Backend, Renderer};

pub(crate) struct Speakers(CpalBackend);

impl Speakers {
    /// Returns the speakers and their rate.
    pub fn open(buffer_size: usize) -> Option<(Self, u32)> {
        let (backend, rate) = CpalBackend::setup(CpalBackendSettings::default(), buffer_size).ok()?;
        Some((Self(backend), rate))
    }

    pub fn play(&mut self, renderer: Renderer) -> Option<()> {
        self.0.start(renderer).ok()
    }
}
