//! Plays what a world says is to be heard. It never changes the world.
//!
//! | module | what it holds |
//! |---|---|
//! | `decoding` | A sound's frames, which another thread may be decoding |
//! | `output` | Where the mixed samples go |

mod decoding;
mod output;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle, StaticSoundSettings};
use kira::{AudioManager, AudioManagerSettings, Decibels, Frame, Panning, Tween};
use orrery_content::{Content, Sound};
use orrery_sim::sounds::Voice;
use orrery_sim::{Center, World};

use self::decoding::Decoding;
use self::output::AudioOutput;
pub use self::output::RATE;

/// How long a change of a sound takes, so that it does not click.
const FADE_SECONDS: f32 = 0.02;
/// How far a sound is panned at most. One straight to the side is still heard a little in the other ear.
const MAX_PAN: f32 = 0.8;

/// The player's volume settings, each from 0 to 1.
#[derive(Clone, Copy)]
pub struct Volumes {
    pub music: f32,
    pub sounds: f32,
}

struct PlayingVoice {
    voice: Voice,
    sound: Rc<Sound>,
    handle: StaticSoundHandle,
}

/// Mixes the sounds of a world.
pub struct Mixer {
    manager: AudioManager<AudioOutput>,
    /// The sounds that are playing, by their voices' ids.
    playing: BTreeMap<u64, PlayingVoice>,
    /// The version of each sound that was last played, and its frames.
    decoded: BTreeMap<Arc<str>, (Rc<Sound>, Decoding)>,
    /// Whether it plays through the speakers. An offline mixer gives the same samples in every run.
    is_live: bool,
}

impl Mixer {
    /// Returns a mixer that plays through the sound device, or None if the machine has none.
    pub fn with_speakers() -> Option<Self> {
        Self::new(true)
    }

    /// Returns a mixer whose sound is taken with [`Mixer::render`].
    pub fn offline() -> Option<Self> {
        Self::new(false)
    }

    fn new(is_live: bool) -> Option<Self> {
        let main_track_builder = kira::track::MainTrackBuilder::new().sound_capacity(512);
        let manager = AudioManager::new(AudioManagerSettings {
            backend_settings: is_live,
            main_track_builder,
            ..Default::default()
        })
        .ok()?;
        Some(Self { manager, playing: BTreeMap::new(), decoded: BTreeMap::new(), is_live })
    }

    /// Fills `samples` with the next stereo frames, left and then right.
    pub fn render(&mut self, samples: &mut [f32]) {
        self.manager.backend_mut().render(samples);
    }

    /// Stops every sound. Call it when the world is replaced.
    pub fn silence(&mut self) {
        std::mem::take(&mut self.playing)
            .into_values()
            .for_each(|mut playing| playing.handle.stop(tween(FADE_SECONDS)));
    }

    /// Starts, changes and stops sounds to match the world. Call it after every tick.
    pub fn follow(&mut self, world: &World, content: &Content, volumes: Volumes) {
        let sounds = &world.sounds;
        self.playing.retain(|id, PlayingVoice { voice, sound, handle }| {
            let now = sounds.voices.get(id).inspect(|now| *voice = (*now).clone());
            let was_saved = || content.sound(&voice.sound).is_some_and(|new| !Rc::ptr_eq(&new, sound));
            if sounds.stopped.contains(id) || (voice.loops && (now.is_none() || was_saved())) {
                handle.stop(tween(voice.fade.max(FADE_SECONDS)));
                return false;
            }
            if let Some((volume, panning)) = volume_and_panning(world, voice, volumes) {
                handle.set_volume(volume, tween(FADE_SECONDS));
                handle.set_panning(panning, tween(FADE_SECONDS));
                handle.set_playback_rate(f64::from(voice.pitch), tween(FADE_SECONDS));
            }
            handle.state() != PlaybackState::Stopped
        });
        for (&id, voice) in &sounds.voices {
            if !self.playing.contains_key(&id)
                && let Some(playing) = self.start(world, content, voice, volumes)
            {
                self.playing.insert(id, playing);
            }
        }
    }

    fn start(&mut self, world: &World, content: &Content, voice: &Voice, volumes: Volumes) -> Option<PlayingVoice> {
        let (sound, (volume, panning)) = (content.sound(&voice.sound)?, volume_and_panning(world, voice, volumes)?);
        let frames = self.frames(content, voice, &sound)?;
        let settings = StaticSoundSettings::new().volume(volume).panning(panning).playback_rate(f64::from(voice.pitch));
        let settings = if voice.loops { settings.loop_region(..) } else { settings }
            .fade_in_tween((voice.fade > 0.0).then(|| tween(voice.fade)));
        let data = StaticSoundData { sample_rate: sound.rate, frames, settings, slice: None };
        Some(PlayingVoice { voice: voice.clone(), sound, handle: self.manager.play(data).ok()? })
    }

    /// Returns None while a loop is being decoded. The world keeps a loop, so it is asked for again after each tick.
    fn frames(&mut self, content: &Content, voice: &Voice, sound: &Rc<Sound>) -> Option<Arc<[Frame]>> {
        let may_wait = self.is_live && voice.loops;
        if self.decoded.get(&voice.sound).is_none_or(|(version, _)| !Rc::ptr_eq(version, sound)) {
            self.decoded.insert(voice.sound.clone(), (sound.clone(), Decoding::start(sound, may_wait)));
        }
        let (_, decoding) = &self.decoded[&voice.sound];
        let frames = (!may_wait || decoding.is_finished()).then(|| decoding.finish(sound))?;
        if frames.is_none() {
            content.note_damaged_sound(&voice.sound);
        }
        frames
    }
}

fn tween(seconds: f32) -> Tween {
    Tween { duration: Duration::from_secs_f32(seconds), ..Tween::default() }
}

/// Returns how the active camera hears a voice, or None if the object that the voice follows has gone.
fn volume_and_panning(world: &World, voice: &Voice, volumes: Volumes) -> Option<(Decibels, Panning)> {
    let drawn = world.drawn(1.0);
    let ear = world.active_camera().map(|camera| drawn.transform(camera)).unwrap_or_default();
    let offset = match voice.place {
        None => Vec3::ZERO,
        Some(Center::Point(point)) => point - ear.translation,
        Some(Center::Object(object)) => {
            world.objects.contains(object).then(|| drawn.transform(object).translation - ear.translation)?
        }
    };
    let is_held = world.clock.paused && voice.loops && !voice.is_music;
    let gain = voice.volume
        * if voice.is_music { volumes.music } else { volumes.sounds }
        * (voice.near / offset.length()).min(1.0);
    let side = (ear.rotation.conjugate() * offset).x / offset.length().max(1.0);
    Some((
        Decibels(if is_held { f32::MIN } else { 20.0 * gain.log10() }.max(Decibels::SILENCE.0)),
        Panning(side * MAX_PAN),
    ))
}
