use mlua::Value;

use crate::binding::{Module, branches};
use crate::storage::{from_json, to_json};

const DOC: &str =
    "A pack's own scores, progress and settings, kept from run to run: see [Saved values](../storage.md).";

pub(super) const MODULE: Module = Module::new("storage", DOC, &[FUNCTIONS]);

branches! {
    FUNCTIONS in "storage": |game, caller|

    /// A copy of what was saved under the key; if nothing was, `default`.
    fn get(key: &str, default: Value) -> Value {
        game.saved(&caller.pack, key).map_or(Ok(default), |saved| from_json(&game.vm.lua, &saved))?
    }

    /// Saves a copy of a number, a boolean, a string, a vector, or a table of them. nil deletes the key.
    fn set(key: &str, value: Value) {
        game.store(&caller.pack, key, (!value.is_nil()).then(|| to_json(&value)).transpose()?)?;
    }
}
