//! Sounds: WAV, Ogg Vorbis, MP3 and FLAC.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use crate::diagnostic::{Diagnostic, Result};

/// The most frames that a sound may have, which is ten minutes at 48 kHz.
const MAX_FRAMES: usize = 600 * 48_000;
/// How many frames are decoded as a sound is opened. A minute of music would take a tenth of a second.
const FRAMES_TRIED: usize = 1 << 15;
const RATES: std::ops::RangeInclusive<u32> = 1000..=384_000;

/// A sound's file, which has been read through but not decoded. Any thread may decode it.
#[derive(Clone, Debug)]
pub struct Sound {
    /// Frames a second.
    pub rate: u32,
    /// How many frames it has.
    pub length: usize,
    file: Arc<[u8]>,
}

impl Sound {
    pub fn open(file: Arc<[u8]>) -> Result<Self> {
        match read(file, FRAMES_TRIED) {
            Ok((sound, _)) if sound.length > MAX_FRAMES => {
                Err(Diagnostic::error("the sound is longer than ten minutes at 48 kHz")
                    .help("shorten it, or lower its rate"))
            }
            Ok((sound, frames)) if !frames.is_empty() && RATES.contains(&sound.rate) => Ok(sound),
            _ => Err(Self::damaged()),
        }
    }

    /// Returns the left and the right sample of each frame, from -1 to 1, or None if the file is [`Self::damaged`].
    pub fn decode(&self) -> Option<Vec<[f32; 2]>> {
        // A decoder that fails on a damaged file must not end the game.
        let (_, frames) = std::panic::catch_unwind(|| read(self.file.clone(), usize::MAX).ok()).ok()??;
        (frames.len() <= MAX_FRAMES).then_some(frames)
    }

    pub fn damaged() -> Diagnostic {
        Diagnostic::error("the file is not a whole WAV or Ogg Vorbis sound, nor an MP3 or a FLAC")
            .help("export it again, as a 16-bit WAV")
    }
}

/// Reads all of a file's packets, and decodes them until it has so many frames.
fn read(file: Arc<[u8]>, wanted: usize) -> Result<(Sound, Vec<[f32; 2]>), Error> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(file.clone())), Default::default());
    let mut format =
        symphonia::default::get_probe().probe(&Default::default(), stream, Default::default(), Default::default())?;
    let track = format.default_track(TrackType::Audio);
    let parameters =
        track.and_then(|track| track.codec_params.as_ref()?.audio()).ok_or(Error::Unsupported("no track"))?;
    // An encoder pads the ends of a sound, and a loop would play that as a gap.
    let options = AudioDecoderOptions::default().gapless(true);
    let mut decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &options)?;
    let mut sound = Sound { rate: parameters.sample_rate.unwrap_or(0), length: 0, file };
    let (mut frames, mut samples) = (Vec::new(), Vec::<f32>::new());
    while sound.length <= MAX_FRAMES {
        let packet = match format.next_packet() {
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) => return Err(error),
        };
        if frames.len() >= wanted {
            sound.length += packet.dur.get().min(MAX_FRAMES as u64) as usize;
            continue;
        }
        let block = decoder.decode(&packet)?;
        let channels = block.spec().channels().count().max(1);
        block.copy_to_vec_interleaved(&mut samples);
        let tame = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
        frames.extend(samples.chunks_exact(channels).map(|frame| [frame[0], frame[1 % channels]].map(tame)));
        sound.length = frames.len();
    }
    Ok((sound, frames))
}
