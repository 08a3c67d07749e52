//! `--audio`.

use std::path::Path;

use orrery_api::Game;
use orrery_audio::{Mixer, RATE};
use orrery_content::{Result, writing};
use orrery_sim::TICKS_PER_SECOND;

use crate::presenting::play_sounds;

/// An hour.
const MAX_SAMPLES: usize = 2 * 3600 * RATE as usize;

/// What would be heard, as 16-bit stereo.
pub struct Soundtrack {
    mixer: Mixer,
    samples: Vec<i16>,
}

impl Soundtrack {
    pub fn start() -> Option<Self> {
        Some(Self { mixer: Mixer::offline()?, samples: Vec::new() })
    }

    pub fn note_tick(&mut self, game: &Game) {
        let mut samples = [0.0; (2 * RATE / TICKS_PER_SECOND) as usize];
        play_sounds(game, &mut self.mixer);
        self.mixer.render(&mut samples);
        let room = MAX_SAMPLES - self.samples.len();
        self.samples.extend(samples.into_iter().take(room).map(|sample| (sample * f32::from(i16::MAX)) as i16));
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let size = 2 * self.samples.len() as u32;
        let tag = |name: &[u8; 4]| u32::from_le_bytes(*name);
        // Plain PCM in two channels, with four bytes a frame and 16 bits a sample.
        let header = [
            tag(b"RIFF"),
            36 + size,
            tag(b"WAVE"),
            tag(b"fmt "),
            16,
            1 | 2 << 16,
            RATE,
            4 * RATE,
            4 | 16 << 16,
            tag(b"data"),
            size,
        ];
        let bytes = header
            .into_iter()
            .flat_map(u32::to_le_bytes)
            .chain(self.samples.iter().flat_map(|sample| sample.to_le_bytes()));
        writing::write_file(path, &bytes.collect::<Vec<_>>())
    }
}
