use mlua::Value;

use crate::glue::json::{from_json, to_json};
use crate::glue::{ApiTable, Bindings, full_bindings};
use crate::play::Gameplay;

const DOC: &str =
    "A pack's own scores, progress and settings, kept from run to run: see [Saved values](../storage.md).";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("storage", DOC, &[Bindings::Full(FUNCTIONS)]);

full_bindings! {
    FUNCTIONS in "storage": |play: &Gameplay, caller|

    /// Returns a copy of what was saved under the key, or `default` if nothing was.
    fn get(key: &str, default: Value) -> Value {
        play.machine.storage.get(&caller.pack, key).map_or(Ok(default), |saved| from_json(&play.vm.lua, &saved))?
    }

    /// Saves a copy of a number, a boolean, a string, a vector, or a table of them. nil deletes the key.
    fn set(key: &str, value: Value) {
        let value = (!value.is_nil()).then(|| to_json(&value)).transpose()?;
        match play.packs.content().pack(&caller.pack) {
            Ok(pack) => play.machine.storage.set_for(pack, key, value)?,
            // A mod that is being taken out may save from its `onDestroy`.
            Err(_) => play.machine.storage.set(&caller.pack, key, value)?,
        }
    }
}
