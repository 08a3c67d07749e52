//! A sound's frames as kira takes them. Music is decoded on another thread, so that its start does not stall the game.

use std::sync::{Arc, OnceLock};

use kira::Frame;
use orrery_content::Sound;

/// A shorter sound is decoded in under 10 ms, which is less than waiting for the next tick would delay it.
const MIN_FRAMES_ASIDE: usize = 1 << 18;

/// A sound's frames, or None if its file is damaged.
type Outcome = Option<Arc<[Frame]>>;

pub(crate) struct Decoding(Arc<OnceLock<Outcome>>);

impl Decoding {
    /// If `may_wait`, a long sound is begun on another thread, where the system has one.
    pub fn start(sound: &Sound, may_wait: bool) -> Self {
        let decoding = Self(Arc::default());
        let (shared, copy) = (Self(decoding.0.clone()), sound.clone());
        let spawn = || std::thread::Builder::new().spawn(move || drop(shared.finish(&copy))).is_ok();
        if !(may_wait && sound.length >= MIN_FRAMES_ASIDE && spawn()) {
            decoding.finish(sound);
        }
        decoding
    }

    pub fn is_finished(&self) -> bool {
        self.0.get().is_some()
    }

    /// Returns the frames, once this thread or the other has decoded them.
    pub fn finish(&self, sound: &Sound) -> Outcome {
        let decode = || Some(sound.decode()?.into_iter().map(|[left, right]| Frame { left, right }).collect());
        self.0.get_or_init(decode).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn music_comes_whole_from_another_thread() {
        let sound = Sound::open(include_bytes!("../../../scripts/std/assets/music/drift.ogg")[..].into()).unwrap();
        assert!(sound.length >= MIN_FRAMES_ASIDE);
        let (aside, at_once) = (Decoding::start(&sound, true), Decoding::start(&sound, false));
        assert!(at_once.is_finished());
        let frames = aside.0.wait().clone().unwrap();
        assert!(frames.len() == sound.length && Some(frames) == at_once.finish(&sound));
    }
}
