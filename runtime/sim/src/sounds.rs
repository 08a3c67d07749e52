//! What is to be heard, as plain data. Nothing comes back from the playing of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;

use crate::{Center, World};

/// Of loops, and of other sounds started in one tick. Past it, new ones are not heard.
pub const MAX_VOICES: usize = 128;

#[derive(Clone, Debug)]
pub struct Voice {
    /// The asset's qualified name.
    pub sound: Arc<str>,
    /// Of its amplitude, and of its speed.
    pub volume: f32,
    pub pitch: f32,
    pub loops: bool,
    pub is_music: bool,
    /// None is everywhere.
    pub place: Option<Center>,
    /// In metres: it is at full volume within this, and falls off beyond.
    pub near: f32,
    /// In seconds, as it starts and as it is stopped.
    pub fade: f32,
}

#[derive(Default)]
pub struct Sounds {
    last_id: u64,
    /// By id: the loops, and what else has started since [`Sounds::forget_heard`].
    pub voices: BTreeMap<u64, Voice>,
    /// Those that are no loops and have been stopped since then.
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

    /// Ends the loops but the music.
    pub fn end_scene(&mut self) {
        self.voices.retain(|_, voice| voice.is_music || !voice.loops || matches!(voice.place, Some(Center::Object(_))));
    }

    pub(crate) fn shift(&mut self, offset: Vec3) {
        for voice in self.voices.values_mut() {
            if let Some(Center::Point(point)) = &mut voice.place {
                *point += offset;
            }
        }
    }

    pub(crate) fn forget_heard(&mut self) {
        self.voices.retain(|_, voice| voice.loops);
        self.stopped.clear();
    }
}

impl World {
    /// For objects that are about to be removed: their loops end, and their other sounds stay where they are.
    pub(crate) fn release_sounds(&mut self) {
        self.sounds.voices.retain(|_, voice| match voice.place {
            Some(Center::Object(object)) if !self.nodes[object].alive => {
                voice.place = Some(Center::Point(self.nodes.global(object).translation));
                !voice.loops
            }
            _ => true,
        });
    }
}
