//! The speakers through miniaudio.

use std::path::Path;

use kira::backend::Renderer;
use maudio::audio::sample_rate::SampleRate;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::{RATE, fill};

pub(crate) struct Speakers(Option<Device<f32>>);

impl Speakers {
    /// Returns the speakers and the rate to mix at, which miniaudio converts to the device's.
    pub fn open(_buffer_size: usize) -> Option<(Self, u32)> {
        // With no card and no sound server to try, ALSA would fill the terminal with its complaints.
        let server = std::env::var_os("XDG_RUNTIME_DIR").map(|folder| Path::new(&folder).join("pulse"));
        let may_have_device = std::env::var_os("PULSE_SERVER").is_some()
            || server.into_iter().chain(["/dev/snd".into()]).any(|path| path.exists());
        may_have_device.then_some((Self(None), RATE))
    }

    pub fn play(&mut self, mut renderer: Renderer) -> Option<()> {
        let mut builder = DeviceBuilder::playback().f32();
        let device = builder
            .playback_channels(2)
            .sample_rate(SampleRate::Sr48000)
            .with_callback(move |_, samples| fill(&mut renderer, samples));
        self.0.insert(device.ok()?).device_start().ok()
    }
}
