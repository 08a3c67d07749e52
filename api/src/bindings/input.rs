use glam::Vec2;
use mlua::Value;
use serde_json::json;

use crate::glue::json::from_json;
use crate::glue::{ApiTable, Bindings, fast_bindings, full_bindings};
use crate::play::Gameplay;

const DOC: &str = "\
What the player is doing in this tick, by the actions that [`pack.toml`](../packs.md#input) declares. \
An unknown action is an error.";

pub(super) const TABLE: ApiTable<Gameplay> =
    ApiTable::new("input", DOC, &[Bindings::Fast(FUNCTIONS), Bindings::Full(TOUCH)]);

fast_bindings! {
    FUNCTIONS in "input": |world, caller|

    /// Returns whether the action is held, which is whenever its value is not 0.
    fn isDown(action: &str) -> bool {
        world.input.now.is_down(caller.action(action)?.text())
    }

    /// Returns whether the action is down now, and was not in the last tick.
    fn wasPressed(action: &str) -> bool {
        world.input.was_pressed(caller.action(action)?.text())
    }

    /// Returns whether the action was down in the last tick, and is not now.
    fn wasReleased(action: &str) -> bool {
        world.input.was_released(caller.action(action)?.text())
    }

    /// Returns the action's value, from -1 to 1.
    fn getAxis(action: &str) -> f64 {
        world.input.now.value(caller.action(action)?.text()).into()
    }

    /// Returns how far the mouse has moved since the last tick, in pixels, to the right and up. It goes on past the
    /// window's edge.
    fn getPointerMotion() -> Vec2 {
        world.input.now.motion
    }

    /// Hides the mouse and holds it in the window, for looking about. It is let go while a button of the HUD shows, the
    /// game is paused or the window lacks the focus, and when the scene changes.
    fn setPointerCaptured(captured: bool) {
        world.hud.captures_pointer = captured;
    }

    /// Returns whether a script has asked for the mouse to be captured.
    fn isPointerCaptured() -> bool {
        world.hud.captures_pointer
    }

    /// Returns where the pointer is: x from -1 at the left to 1 at the right, y from -1 at the bottom to 1 at the top.
    fn getPointer() -> Vec2 {
        world.input.now.pointer
    }

    /// Returns false once the player has turned away, to another window or page. It stays true while a pack is run
    /// from its folder, so that you can watch the game as you edit it.
    fn hasFocus() -> bool {
        world.input.now.has_focus
    }
}

full_bindings! {
    TOUCH in "input": |play: &Gameplay, _|

    /// Returns a list of the fingers on the screen, in the order in which they came down. Each is a table with its `id`,
    /// and its `x` and `y` as `getPointer` gives them.
    fn getTouches() -> Value {
        let describe = |touch: &orrery_sim::Touch| json!({ "id": touch.id, "x": touch.position.x, "y": touch.position.y });
        let touches = play.state.world.borrow().input.now.touches.iter().map(describe).collect();
        from_json(&play.vm.lua, &touches)?
    }

    /// Returns whether the player is playing by [touch](../touch.md). That holds from a touch of the screen until a key
    /// or a button is used.
    fn usesTouch() -> bool {
        play.state.touch_screen.borrow().is_in_use
    }
}
