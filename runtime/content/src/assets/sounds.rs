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
/// A header is believed about the length only up to so many frames for each byte of the file.
const FRAMES_PER_BYTE: usize = 16;
const RATES: std::ops::RangeInclusive<u32> = 1000..=384_000;

#[derive(Debug)]
pub struct DecodedSound {
    /// Frames a second.
    pub rate: u32,
    /// The left and the right sample of each frame, from -1 to 1.
    pub frames: Vec<[f32; 2]>,
}

pub(crate) fn decode(bytes: Arc<[u8]>) -> Result<DecodedSound> {
    match read(bytes) {
        Ok(recording) if recording.frames.len() > MAX_FRAMES => {
            Err(Diagnostic::error("the sound is longer than ten minutes at 48 kHz")
                .help("shorten it, or lower its rate"))
        }
        Ok(recording) if !recording.frames.is_empty() && RATES.contains(&recording.rate) => Ok(recording),
        _ => Err(Diagnostic::error("the file is not a whole WAV or Ogg Vorbis sound, nor an MP3 or a FLAC")
            .help("export it again, as a 16-bit WAV")),
    }
}

fn read(bytes: Arc<[u8]>) -> Result<DecodedSound, Error> {
    let most_frames = MAX_FRAMES.min(bytes.len().saturating_mul(FRAMES_PER_BYTE));
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut format =
        symphonia::default::get_probe().probe(&Default::default(), stream, Default::default(), Default::default())?;
    let track = format.default_track(TrackType::Audio);
    let parameters =
        track.and_then(|track| track.codec_params.as_ref()?.audio()).ok_or(Error::Unsupported("no track"))?;
    // An encoder pads the ends of a sound, and a loop would play that as a gap.
    let options = AudioDecoderOptions::default().gapless(true);
    let mut decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &options)?;
    let room = track.and_then(|track| track.num_frames).map_or(0, |frames| frames.min(most_frames as u64) as usize);
    let mut recording = DecodedSound { rate: parameters.sample_rate.unwrap_or(0), frames: Vec::with_capacity(room) };
    let mut samples = Vec::<f32>::new();
    while recording.frames.len() <= MAX_FRAMES {
        let packet = match format.next_packet() {
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
            Err(error) => return Err(error),
        };
        let block = decoder.decode(&packet)?;
        let channels = block.spec().channels().count().max(1);
        block.copy_to_vec_interleaved(&mut samples);
        let tame = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
        recording.frames.extend(samples.chunks_exact(channels).map(|frame| [frame[0], frame[1 % channels]].map(tame)));
    }
    Ok(recording)
}
