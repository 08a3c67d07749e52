//! `--audio`.

use std::io::Cursor;

use hound::{SampleFormat, WavSpec, WavWriter};
use orrery_api::Game;
use orrery_audio::{Mixer, RATE};
use orrery_content::{Diagnostic, Result};
use orrery_sim::TICKS_PER_SECOND;

use super::presenting::play_sounds;

/// The most samples that are kept, which is an hour of stereo.
const MAX_SAMPLES: usize = 2 * 3600 * RATE as usize;

/// What would be heard, as 16-bit stereo.
pub struct Soundtrack {
    mixer: Mixer,
    samples: Vec<i16>,
}

impl Soundtrack {
    pub fn start() -> Result<Self> {
        let mixer = Mixer::offline().ok_or_else(|| Diagnostic::error("the mixer for --audio could not be started"))?;
        Ok(Self { mixer, samples: Vec::new() })
    }

    pub fn note_tick(&mut self, game: &Game) {
        let mut samples = [0.0; (2 * RATE / TICKS_PER_SECOND) as usize];
        play_sounds(game, &mut self.mixer);
        self.mixer.render(&mut samples);
        let room = MAX_SAMPLES - self.samples.len();
        self.samples.extend(samples.into_iter().take(room).map(|sample| (sample * f32::from(i16::MAX)) as i16));
    }

    pub fn to_wav(&self) -> Result<Vec<u8>> {
        let mut wav = Cursor::new(Vec::new());
        let spec = WavSpec { channels: 2, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let written = WavWriter::new(&mut wav, spec).and_then(|mut writer| {
            self.samples.iter().try_for_each(|&sample| writer.write_sample(sample))?;
            writer.finalize()
        });
        written
            .map(|()| wav.into_inner())
            .map_err(|error| Diagnostic::error(format!("cannot encode the sound: {error}")))
    }
}
