//! Sounds: WAV, Ogg Vorbis, MP3 and FLAC.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use symphonia::core::audio::SampleBuffer;
use symphonia::core::errors::Error;
use symphonia::core::formats::FormatOptions;
use symphonia::core::io::MediaSourceStream;

use crate::diagnostic::{Diagnostic, Result};

/// The most frames that a sound may have, which is ten minutes at 48 kHz.
const MAX_FRAMES: usize = 600 * 48_000;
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
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    // An encoder pads the ends of a sound, and a loop would play that as a gap.
    let options = FormatOptions { enable_gapless: true, ..FormatOptions::default() };
    let mut format =
        symphonia::default::get_probe().format(&Default::default(), stream, &options, &Default::default())?.format;
    let parameters = format.default_track().ok_or(Error::Unsupported("no track"))?.codec_params.clone();
    let mut decoder = symphonia::default::get_codecs().make(&parameters, &Default::default())?;
    let mut recording = DecodedSound { rate: parameters.sample_rate.unwrap_or(0), frames: Vec::new() };
    while recording.frames.len() <= MAX_FRAMES {
        let packet = match format.next_packet() {
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
            packet => packet?,
        };
        let block = decoder.decode(&packet)?;
        let (channels, mut samples) =
            (block.spec().channels.count().max(1), SampleBuffer::<f32>::new(block.capacity() as u64, *block.spec()));
        samples.copy_interleaved_ref(block);
        let tame = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
        recording
            .frames
            .extend(samples.samples().chunks_exact(channels).map(|frame| [frame[0], frame[1 % channels]].map(tame)));
    }
    Ok(recording)
}
