//! What is to be heard, as plain data. Nothing comes back from the playing of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::hierarchy::Objects;
use crate::hierarchy::center::Center;

/// The most loops, and the most other sounds started in one tick. Past this limit, new ones are not heard.
pub const MAX_VOICES: usize = 128;
/// The lowest and the highest pitch, and the longest fade in seconds.
pub const PITCHES: (f32, f32) = (0.05, 16.0);
pub const MAX_FADE: f32 = 60.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Voice {
    /// The qualified name of the sound's asset.
    pub sound: Arc<str>,
    /// Factors of the sound's amplitude, and of its speed.
    pub volume: f32,
    pub pitch: f32,
    pub loops: bool,
    pub is_music: bool,
    /// Where the sound comes from. None is heard equally everywhere.
    pub place: Option<Center>,
    /// The sound is at full volume within this many metres, and falls off beyond.
    pub near: f32,
    /// How long the sound fades as it starts and as it is stopped, in seconds.
    pub fade: f32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Sounds {
    last_id: u64,
    /// The loops, and the other sounds that have started in this tick, by id.
    pub voices: BTreeMap<u64, Voice>,
    /// The ids of the sounds that do not loop and were stopped in this tick.
    pub stopped: Vec<u64>,
}

impl Sounds {
    pub fn play(&mut self, voice: Voice) -> u64 {
        self.last_id += 1;
        if voice.is_music || self.voices.values().filter(|other| other.loops == voice.loops).count() < MAX_VOICES {
            self.voices.insert(self.last_id, voice);
        }
        self.last_id
    }

    pub fn stop(&mut self, id: u64) {
        if self.voices.remove(&id).is_none() && self.stopped.len() < MAX_VOICES {
            self.stopped.push(id);
        }
    }

    /// Says whether sounds that have been read from a file can be played.
    pub(crate) fn are_sound(&self) -> bool {
        let is_sane = |it: &Voice| {
            it.volume >= 0.0
                && it.near >= 0.0
                && (PITCHES.0..=PITCHES.1).contains(&it.pitch)
                && (0.0..=MAX_FADE).contains(&it.fade)
        };
        self.voices.len() <= 4 * MAX_VOICES && self.voices.values().all(is_sane)
    }

    /// Ends the loops but the music.
    pub fn end_scene(&mut self) {
        self.voices.retain(|_, voice| voice.is_music || !voice.loops || matches!(voice.place, Some(Center::Object(_))));
    }

    pub(crate) fn shift(&mut self, offset: Vec3) {
        for voice in self.voices.values_mut() {
            if let Some(place) = &mut voice.place {
                place.shift(offset);
            }
        }
    }

    /// Ends the loops of objects that are about to be removed, and leaves their other sounds where they are.
    pub(crate) fn release_destroyed(&mut self, objects: &mut Objects) {
        self.voices.retain(|_, voice| match voice.place {
            Some(Center::Object(object)) if !objects.nodes[object].alive => {
                voice.place = Some(Center::Point(objects.nodes.global(object).translation));
                !voice.loops
            }
            _ => true,
        });
    }

    pub(crate) fn forget_heard(&mut self) {
        self.voices.retain(|_, voice| voice.loops);
        self.stopped.clear();
    }
}
