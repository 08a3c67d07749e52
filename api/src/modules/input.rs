use glam::Vec2;
use orrery_content::Name;

use crate::binding::{Caller, Module, Outcome, leaves};

const DOC: &str = "\
What the player is doing in this tick, by the actions that [`pack.toml`](../packs.md#input) declares. \
An unknown action is an error.";

pub(super) const MODULE: Module = Module::new("input", DOC, &[FUNCTIONS]);

pub(super) fn declared(caller: &Caller, action: &str) -> Outcome<Name> {
    let name = caller.qualify(action);
    caller.game()?.content().actions().check(&name)?;
    Ok(name)
}

leaves! {
    FUNCTIONS in "input": |world, caller|

    /// Whether its value is other than 0.
    fn isDown(action: &str) -> bool {
        world.input.now.is_down(declared(caller, action)?.text())
    }

    /// Whether it is down, and was not in the last tick.
    fn wasPressed(action: &str) -> bool {
        world.input.was_pressed(declared(caller, action)?.text())
    }

    /// Whether it was down in the last tick, and is not now.
    fn wasReleased(action: &str) -> bool {
        world.input.was_released(declared(caller, action)?.text())
    }

    /// Its value, from -1 to 1.
    fn getAxis(action: &str) -> f64 {
        world.input.now.value(declared(caller, action)?.text()).into()
    }

    /// How far the mouse has moved since the last tick, in pixels, to the right and up. It goes on past the window's edge.
    fn getPointerMotion() -> Vec2 {
        world.input.now.motion
    }

    /// Hides the mouse and holds it in the window, for looking about. It is let go while a button of the HUD shows, the
    /// game is paused or the window lacks the focus, and when the scene changes.
    fn setPointerCaptured(captured: bool) {
        world.hud.captures_pointer = captured;
    }

    /// Whether a script has asked for that.
    fn isPointerCaptured() -> bool {
        world.hud.captures_pointer
    }

    /// Where the pointer is: x from -1 at the left to 1 at the right, y from -1 at the bottom to 1 at the top.
    fn getPointer() -> Vec2 {
        world.input.now.pointer
    }
}
