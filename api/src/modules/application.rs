use orrery_sim::TICK_SECONDS;

use crate::binding::{Fault, Module, Whole, branches, leaves};

pub(super) const MODULE: Module =
    Module::new("application", "The run as a whole: its time, its seed and its end.", &[FUNCTIONS, ENDING]);

leaves! {
    FUNCTIONS in "application": |world, caller|

    /// The length of a tick in seconds: always 1/60.
    fn getLastFrameTime() -> f64 {
        TICK_SECONDS
    }

    /// The seconds played. They stop while the game is paused.
    fn getTotalFrameTime() -> f64 {
        world.clock.seconds_played()
    }

    /// The ticks begun, paused or not: 0 as the first scene is made, and 1 in the first tick.
    fn getTick() -> f64 {
        world.clock.ticks as f64
    }

    /// The run's seed.
    fn getSeed() -> f64 {
        caller.game()?.options.seed as f64
    }

    /// While paused, orbits, bodies and locks stand still, and only behaviours with `whilePaused = true` get frames, timers
    /// and tasks. It takes effect at once.
    fn setPaused(paused: bool) {
        world.clock.paused = paused;
    }

    /// Whether the game is paused.
    fn isPaused() -> bool {
        world.clock.paused
    }
}

branches! {
    ENDING in "application": |game, caller|

    /// After this tick, plays a bundled game in this one's place. When that one quits, this one starts again. A mod
    /// may not call it.
    fn launch(name: &str) {
        super::settings::refuse_mods(game, &caller.pack)?;
        game.launched.replace(Some(name.into()));
    }

    /// Ends the run after this tick, with an exit status from 0, the default, to 255. A run that had a script error
    /// ends with 1 in place of 0.
    fn quit(status: Option<Whole>) {
        let status = u8::try_from(status.map_or(0, |status| status.0));
        game.quit_status.set(Some(status.map_err(|_| Fault::usage("status must be from 0 to 255"))?));
    }
}
