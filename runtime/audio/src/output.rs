//! Where kira's samples go: to the speakers through miniaudio, or to whoever asks.

use kira::backend::{Backend, Renderer};
use maudio::audio::sample_rate::SampleRate;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

/// Frames a second. miniaudio converts it to the device's.
pub const RATE: u32 = 48_000;

pub(crate) enum AudioOutput {
    Speakers(Option<Device<f32>>),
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

    fn setup(speakers: bool, _: usize) -> Result<(Self, u32), ()> {
        Ok((if speakers { Self::Speakers(None) } else { Self::Offline(None) }, RATE))
    }

    fn start(&mut self, mut renderer: Renderer) -> Result<(), ()> {
        match self {
            Self::Offline(kept) => *kept = Some(Box::new(renderer)),
            Self::Speakers(kept) => {
                let mut builder = DeviceBuilder::playback().f32();
                let device = builder
                    .playback_channels(2)
                    .sample_rate(SampleRate::Sr48000)
                    .with_callback(move |_, samples| fill(&mut renderer, samples));
                kept.insert(device.map_err(drop)?).device_start().map_err(drop)?;
            }
        }
        Ok(())
    }
}
