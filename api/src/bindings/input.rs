use glam::Vec2;
use mlua::{Table, Value};
use orrery_content::{Field, Result, Text};
use orrery_sim::{Device, InputSource, MAX_PLAYERS};
use serde_json::json;

use super::settings::refuse_mods;
use crate::glue::json::from_json;
use crate::glue::{ApiTable, Bindings, WholeNumber, fast_bindings, full_bindings};
use crate::play::Gameplay;

const DOC: &str = "\
What the player is doing in this tick, by the actions that [`pack.toml`](../packs.md#input) declares. \
An unknown action is an error. `player` is a number from 1, or a device; left out, it is anyone. See \
[Players and controls](../players.md).";

pub(super) const TABLE: ApiTable<Gameplay> =
    ApiTable::new("input", DOC, &[Bindings::Fast(FUNCTIONS), Bindings::Full(TOUCH), Bindings::Full(DEVICES)]);

/// The most buttons and axes that one action may be bound to.
const MAX_BINDINGS: usize = 32;

fast_bindings! {
    FUNCTIONS in "input": |world, caller|

    /// Returns whether the action is held, which is whenever its value is not 0.
    fn isDown(action: &str, player: InputSource) -> bool {
        world.input.is_down(caller.action(action)?.text(), player)
    }

    /// Returns whether the action is down now, and was not in the last tick.
    fn wasPressed(action: &str, player: InputSource) -> bool {
        world.input.was_pressed(caller.action(action)?.text(), player)
    }

    /// Returns whether the action was down in the last tick, and is not now.
    fn wasReleased(action: &str, player: InputSource) -> bool {
        world.input.was_released(caller.action(action)?.text(), player)
    }

    /// Returns the action's value, from -1 to 1.
    fn getAxis(action: &str, player: InputSource) -> f64 {
        world.input.value(caller.action(action)?.text(), player).into()
    }

    /// Returns the characters that were typed in this tick, in order, by the player's own layout of the keyboard.
    fn getText() -> Text {
        world.input.now.text.replace(char::is_control, "").into()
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

full_bindings! {
    DEVICES in "input": |play: &Gameplay, caller|

    /// Returns the devices that there are: "keyboard", each of its shares such as "keyboard1", and each pad that has
    /// been used and is still plugged in, such as "pad1".
    fn getDevices() -> Vec<String> {
        let shares = (1..=play.packs.content().actions().share_count()).map(Device::Share);
        let world = play.state.world.borrow();
        let pads = world.input.now.actions.keys().copied().filter(|device| matches!(device, Device::Pad(_)));
        [Device::Keyboard].into_iter().chain(shares).chain(pads).map(|device| device.to_string()).collect()
    }

    /// Returns the device that a player last used, or their first if they have used none. Returns nil for a player who
    /// has no device.
    fn getDevice(player: InputSource) -> Option<Text> {
        play.state.world.borrow().input.device_of(player).map(|device| device.to_string().into())
    }

    /// Says who plays with what: a list with a device, or a list of devices, for each player. With nil, each player
    /// has the pad of their number again, and the first has the keyboard too.
    fn setPlayers(players: Option<Table>) {
        let read = |list: Field| match list.list()?.nth(MAX_PLAYERS) {
            Some(_) => Err(list.wrong(&format!("a list of up to {MAX_PLAYERS}"))),
            None => list.list()?.map(|own| own.list().map_or_else(|_| Ok(vec![device(own)?]), |own| own.map(device).collect())).collect(),
        };
        let players = caller.read(play, "players", &players.map_or(Value::Nil, Value::Table), read)?;
        play.state.world.borrow_mut().input.players = players;
    }

    /// Returns the full names of all actions, those of mods too, in the order of the alphabet.
    fn getActions() -> Vec<String> {
        play.packs.content().actions().names().map(ToString::to_string).collect()
    }

    /// Returns the buttons and axes that work an action, such as `{ "d", "-a", "pad:leftX" }`. One with a minus gives
    /// -1. With a `share`, they are the keys of that share of the keyboard.
    fn getBindings(action: &str, share: Option<WholeNumber>) -> Vec<String> {
        play.machine.settings().bindings(&play.packs.content(), &caller.action(action)?, index_of(share))
    }

    /// Binds an action to a list like that of `getBindings`, and saves that for this game. nil brings back the default.
    /// A mod may rebind only its own actions.
    fn setBindings(action: &str, bindings: Option<Table>, share: Option<WholeNumber>) {
        let (action, content) = (caller.action(action)?, play.packs.content());
        if !(content.is_mod(action.pack()) && *action.pack() == *caller.pack) {
            refuse_mods(play, &caller.pack)?;
        }
        let read = |list: Field| match list.strings()? {
            names if names.len() > MAX_BINDINGS => Err(list.wrong(&format!("a list of up to {MAX_BINDINGS}"))),
            names => Ok(names.iter().map(ToString::to_string).collect()),
        };
        let list = caller.read(play, "bindings", &bindings.map_or(Value::Nil, Value::Table), read)?;
        play.machine.settings().set_bindings(&content, &action, index_of(share), list)?;
    }

    /// Returns the buttons that went down in this tick, as `setBindings` takes them. A stick counts as it passes half
    /// way, with a minus if that is to the left or down.
    fn getPressedButtons() -> Vec<String> {
        play.state.world.borrow().input.now.pressed.clone()
    }
}

fn index_of(share: Option<WholeNumber>) -> usize {
    share.map_or(0, |share| share.0.min(u32::MAX.into()) as usize)
}

fn device(field: Field) -> Result<Device> {
    Device::named(field.string()?).ok_or_else(|| field.wrong(r#"a device, such as "keyboard", "keyboard2" or "pad1""#))
}
