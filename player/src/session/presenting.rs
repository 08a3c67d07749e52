//! What a game's player sees and hears.

use orrery_api::Game;
use orrery_audio::{Mixer, Volumes};
use orrery_content::Diagnostic;
use orrery_render::{EnabledEffects, FrameRequest};

/// The overlay has room for no more.
const MAX_ERRORS_SHOWN: usize = 8;

/// Hands `draw` the frame, the part `progress` of the way through the last tick.
pub fn with_frame<T>(game: &Game, progress: f32, size: (u32, u32), draw: impl FnOnce(FrameRequest) -> T) -> T {
    let describe = |(error, count): (Diagnostic, u64)| {
        let message = if count > 1 { format!("{} ({count} times)", error.message) } else { error.message };
        format!("{}\n", Diagnostic { message, traceback: Vec::new(), ..error })
    };
    let errors: String = game.errors().into_iter().take(MAX_ERRORS_SHOWN).map(describe).collect();
    let effects = EnabledEffects::chosen(|name| game.setting(name) == true);
    draw(FrameRequest {
        world: game.world().drawn(progress),
        content: &game.content(),
        eye: None,
        effects,
        errors: &errors,
        size,
        density: 1.0,
    })
}

/// Has the mixer play what the game's world holds. Call it after every tick.
pub fn play_sounds(game: &Game, mixer: &mut Mixer) {
    let [all, music, sounds] =
        ["volume", "musicVolume", "soundVolume"].map(|name| game.setting(name).as_f64().unwrap_or(1.0) as f32);
    mixer.follow(&game.world(), &game.content(), Volumes { music: all * music, sounds: all * sounds });
}
