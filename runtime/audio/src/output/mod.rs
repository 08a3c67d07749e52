//! Where kira's samples go: to the speakers, or to whoever asks for them.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(any(windows, target_os = "macos"), path = "cpal.rs")]
#[cfg_attr(not(any(target_os = "linux", windows, target_os = "macos")), path = "elsewhere.rs")]
mod system;

use kira::backend::{Backend, Renderer};

use self::system::Speakers;

/// The frames a second that are mixed for whoever asks.
pub const RATE: u32 = 48_000;

pub(crate) enum AudioOutput {
    Speakers(Box<Speakers>),
    Offline(Option<Box<Renderer>>),
}

fn fill(renderer: &mut Renderer, samples: &mut [f32]) {
    renderer.on_start_processing();
    renderer.process(samples, 2);
}

impl AudioOutput {
    pub fn render(&mut self, samples: &mut [f32]) {
        if let Self::Offline(Some(renderer)) = self {
            fill(renderer, samples);
        }
    }
}

impl Backend for AudioOutput {
    /// The setting says whether the output is for the speakers.
    type Settings = bool;
    type Error = ();

    fn setup(is_for_speakers: bool, buffer_size: usize) -> Result<(Self, u32), ()> {
        if !is_for_speakers {
            return Ok((Self::Offline(None), RATE));
        }
        Speakers::open(buffer_size).map(|(speakers, rate)| (Self::Speakers(Box::new(speakers)), rate)).ok_or(())
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        match self {
            Self::Offline(kept) => *kept = Some(Box::new(renderer)),
            Self::Speakers(speakers) => speakers.play(renderer).ok_or(())?,
        }
        Ok(())
    }
}
