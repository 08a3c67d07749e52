use orrery_content::Text;
use orrery_sim::WorldClock;

use super::settings::refuse_mods;
use crate::glue::{
    ApiTable, BindingError, Bindings, Caller, SaveList, SlotName, WholeNumber, fast_bindings, full_bindings, json,
};
use crate::machine::save_file::SaveHeader;
use crate::play::Gameplay;
use crate::play::state::Launch;

const MAX_SAVES_A_TICK: usize = 8;

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new(
    "application",
    "The run as a whole: its time, its seed, its [saved games](../saving.md) and its end.",
    &[Bindings::Fast(FUNCTIONS), Bindings::Full(RUN), Bindings::Full(SAVES)],
);

fast_bindings! {
    FUNCTIONS in "application": |world, _|

    /// Returns the length of a tick in seconds. It is 1/60, times the time scale unless the behaviour has
    /// `whilePaused = true`.
    fn getLastFrameTime() -> f64 {
        world.clock.script_seconds()
    }

    /// Returns the seconds that have been played. They follow the time scale, and stop while the game is paused.
    fn getTotalFrameTime() -> f64 {
        world.clock.seconds_played()
    }

    /// Returns the ticks begun, paused or not: 0 as the first scene is made, and 1 in the first tick.
    fn getTick() -> f64 {
        world.clock.ticks as f64
    }

    /// Pauses the game, or lets it go on. While paused, orbits, bodies and locks stand still, and only behaviours with
    /// `whilePaused = true` get frames, timers and tasks. It takes effect at once.
    fn setPaused(paused: bool) {
        world.clock.paused = paused;
    }

    /// Slows or hastens the game from the next tick on, by a factor from 0.01 to 4. A change of scene sets it back to 1.
    /// See [Slow motion](../behaviours.md#slow-motion).
    fn setTimeScale(scale: f64) {
        let scale = Some(scale).filter(|scale| WorldClock::SCALES.contains(scale));
        let refuse = || BindingError::new("scale (argument 1) must be from 0.01 to 4", "to stop time, call application.setPaused");
        world.clock.next_scale = scale.ok_or_else(refuse)?;
    }

    /// Returns the time scale that was last set.
    fn getTimeScale() -> f64 {
        world.clock.next_scale
    }

    /// Returns whether the game is paused.
    fn isPaused() -> bool {
        world.clock.paused
    }
}

full_bindings! {
    RUN in "application": |play: &Gameplay, caller|

    /// Returns the run's seed.
    fn getSeed() -> f64 {
        play.state.random_streams.seed.get() as f64
    }

    /// Plays a bundled game in this one's place, after this tick. When that game quits, this one starts again. A mod
    /// may not call it.
    fn launch(name: &str) {
        refuse_mods(play, &caller.pack)?;
        play.state.launched.replace(Some(Launch { game: name.into(), is_copy: false }));
    }

    /// Does as `launch`, with a copy of the game that the user can change as it plays. The copy is unpacked into
    /// `projects/NAME` of the data folder, unless it is there already, and that folder is opened.
    fn launchCopy(name: &str) {
        refuse_mods(play, &caller.pack)?;
        play.state.launched.replace(Some(Launch { game: name.into(), is_copy: true }));
    }

    /// Ends the run after this tick, with an exit status from 0, the default, to 255. A run that had a script error
    /// ends with 1 in place of 0.
    fn quit(status: Option<WholeNumber>) {
        let status = u8::try_from(status.map_or(0, |status| status.0));
        play.state.quit_status.set(Some(status.map_err(|_| BindingError::usage("status must be from 0 to 255"))?));
    }
}

full_bindings! {
    SAVES in "application": |play: &Gameplay, caller|

    /// Saves the whole game as this tick ends. `slot` is a name of up to 64 letters, digits, spaces, `-` and `_`, or a
    /// whole number, which stands for its digits. A mod may replace only the games that it has saved itself.
    fn save(slot: SlotName) {
        let by = calling_mod(play, caller);
        play.machine.slots.check_may_change(&slot.0, by.as_deref())?;
        let saves = &mut play.state.slot_requests.borrow_mut().saves;
        if saves.len() >= MAX_SAVES_A_TICK && !saves.contains_key(&slot.0) {
            return Err(BindingError::new("over 8 games were saved in one tick", "one slot holds the whole game"));
        }
        saves.insert(slot.0, by);
    }

    /// Replaces the game with a saved one as this tick ends, and then broadcasts `onLoad()`. If the file cannot be
    /// used, the reason is shown and the game plays on.
    fn load(slot: SlotName) {
        play.machine.slots.check_exists(&slot.0)?;
        play.state.slot_requests.borrow_mut().load = Some(slot.0);
    }

    /// Returns a list of the saved games, the newest first. Each is a table with its `slot`, and the `tick` and any
    /// `scene` that it was saved in.
    fn getSaves() -> SaveList {
        let entry = |(slot, SaveHeader { tick, scene, .. })| serde_json::json!({ "slot": slot, "tick": tick, "scene": scene });
        SaveList(json::from_json(&play.vm.lua, &play.machine.slots.list().into_iter().map(entry).collect())?)
    }

    /// Deletes a saved game at once, if there is one in that slot. A mod may delete only its own.
    fn deleteSave(slot: SlotName) {
        play.machine.slots.delete(&slot.0, calling_mod(play, caller).as_deref())?;
        play.state.slot_requests.borrow_mut().saves.shift_remove(&slot.0);
    }
}

/// Returns the mod that has called, or whose code has called the game's.
fn calling_mod(play: &Gameplay, caller: &Caller) -> Option<Text> {
    let running = play.vm.running_pack().filter(|&pack| play.vm.account_of_mod(pack).is_some());
    caller.mod_id.or(running).map(|pack| play.packs.name_of(pack))
}
