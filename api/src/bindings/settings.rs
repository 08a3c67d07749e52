use mlua::Value;

use crate::glue::json::{from_json, to_json};
use crate::glue::{ApiTable, BindingError, BindingResult, Bindings, full_bindings};
use crate::play::Gameplay;

const DOC: &str =
    "The player's [settings](../hud.md#settings), which all games share. A mod may read them, but not change them.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("settings", DOC, &[Bindings::Full(CHOICES)]);

full_bindings! {
    CHOICES in "settings": |play: &Gameplay, caller|

    /// Returns a setting's value.
    fn get(name: &str) -> Value {
        from_json(&play.vm.lua, &play.machine.settings().get(name)?)?
    }

    /// Changes a setting, and saves it. Setting "quality" sets every switch of an effect too.
    fn set(name: &str, value: Value) {
        refuse_mods(play, &caller.pack)?;
        play.machine.settings().set(name, to_json(&value)?)?;
    }
}

/// Refuses a call if the calling code or the running behaviour is a mod's. Only the game may change what outlasts the
/// run.
pub(super) fn refuse_mods(play: &Gameplay, pack: &str) -> BindingResult<()> {
    let content = play.packs.content();
    let is_running = |name: &str| play.vm.running_pack() == Some(play.packs.id_of(name));
    match content.packs().iter().find(|it| content.is_mod(&it.name) && (*it.name == *pack || is_running(&it.name))) {
        Some(it) => Err(BindingError::new(
            format!("`{}` is a mod, and only the game may do that", it.name),
            "keep a mod's own options in `storage`",
        )),
        None => Ok(()),
    }
}
