use mlua::Table;
use orrery_content::{AssetKind, Field, Result, Text, Value};
use orrery_sim::Center;
use orrery_sim::sounds::{MAX_FADE, PITCHES, Voice};

use crate::glue::{ApiTable, Bindings, Caller, NonNegative, Positive, WholeNumber, fast_bindings, full_bindings};
use crate::play::Gameplay;

const DOC: &str =
    "Playing a pack's WAV and Ogg files: see [Sound](../sound.md). Nothing that is heard changes the game.";

pub(super) const TABLE: ApiTable<Gameplay> =
    ApiTable::new("sound", DOC, &[Bindings::Full(STARTING), Bindings::Fast(CHANGING)]);

const MAX_VOLUME: f32 = 4.0;

full_bindings! {
    STARTING in "sound": |play: &Gameplay, caller|

    /// Starts a sound, and returns its id. `options` may have `volume` (1), `pitch` (1), `loop`, `fade` (seconds, in
    /// and out), `at` (an object to follow, or a point) and `near` (10 m, within which it is at full volume).
    fn play(name: &str, options: Option<Table>) -> f64 {
        let known = ["volume", "pitch", "loop", "fade", "at", "near"];
        let voice = caller.options(play, options.as_ref(), &known, |keys| voice(play, named(play, caller, name), keys, false))?;
        start(play, voice) as f64
    }

    /// Loops music in place of what is playing, from scene to scene; nil stops it. If it is playing already, it plays
    /// on. `options` may have `volume` (1) and `fade` (1 s).
    fn playMusic(name: Option<&str>, options: Option<Table>) {
        let read = |keys: Field| name.map(|name| voice(play, named(play, caller, name), keys, true)).transpose();
        let mut new = caller.options(play, options.as_ref(), &["volume", "fade"], read)?;
        play.state.world.borrow_mut().sounds.voices.retain(|_, old| {
            !old.is_music || new.take_if(|new| new.sound == old.sound).map(|same| *old = same).is_some()
        });
        if let Some(voice) = new {
            start(play, voice);
        }
    }
}

fast_bindings! {
    CHANGING in "sound": |world, _|

    /// Stops a sound. Nothing happens for nil, or if the sound has ended.
    fn stop(id: Option<WholeNumber>) {
        if let Some(id) = id {
            world.sounds.stop(id.0);
        }
    }

    /// Changes a loop's volume.
    fn setVolume(id: WholeNumber, volume: NonNegative) {
        world.sounds.voices.entry(id.0).and_modify(|voice| voice.volume = (volume.0 as f32).min(MAX_VOLUME));
    }

    /// Changes a loop's speed: 2 is an octave up.
    fn setPitch(id: WholeNumber, pitch: Positive) {
        world.sounds.voices.entry(id.0).and_modify(|voice| voice.pitch = (pitch.0 as f32).clamp(PITCHES.0, PITCHES.1));
    }
}

fn named(play: &Gameplay, caller: &Caller, name: &str) -> Text {
    play.asset(&caller.qualify(name), AssetKind::Sound)
}

fn voice(play: &Gameplay, sound: Text, keys: Field, is_music: bool) -> Result<Voice> {
    let place = |field: Field| match field.node.value {
        Value::Object(object) if play.state.world.borrow().objects.contains(object) => Ok(Center::Object(object)),
        Value::Object(_) => Err(field.error("`at` was destroyed").help("check object.isAlive first")),
        _ => field.vector().map(Center::Point),
    };
    Ok(Voice {
        sound,
        volume: keys.number_or("volume", Field::non_negative, 1.0)?.min(MAX_VOLUME),
        pitch: keys.number_or("pitch", Field::positive, 1.0)?.clamp(PITCHES.0, PITCHES.1),
        loops: keys.read("loop", Field::boolean)?.unwrap_or(is_music),
        is_music,
        place: keys.read("at", place)?,
        near: keys.number_or("near", Field::positive, 10.0)?,
        fade: keys.number_or("fade", Field::non_negative, is_music.into())?.min(MAX_FADE),
    })
}

fn start(play: &Gameplay, voice: Voice) -> u64 {
    play.scripts.hooks().on_sound_started(&voice.sound);
    play.state.world.borrow_mut().sounds.play(voice)
}
