//! `settings` and `mods`: the player's choices.

use mlua::Value;
use orrery_content::suggest;
use serde_json::json;

use crate::Game;
use crate::binding::{Fault, Module, Outcome, branches};
use crate::storage::{from_json, to_json};

const SETTINGS_DOC: &str =
    "The player's [settings](../hud.md#settings), which all games share. A mod may read them, but not change them.";
const MODS_DOC: &str = "The game's mods, for a menu. A mod may not turn one on or off.";

pub(super) const SETTINGS: Module = Module::new("settings", SETTINGS_DOC, &[CHOICES]);
pub(super) const MODS: Module = Module::new("mods", MODS_DOC, &[LIST]);

branches! {
    CHOICES in "settings": |game, caller|

    /// Its value.
    fn get(name: &str) -> Value {
        from_json(&game.vm.lua, &game.read_setting(name)?)?
    }

    /// Changes and saves it. Setting "quality" sets every switch of an effect too.
    fn set(name: &str, value: Value) {
        refuse_mods(game, &caller.pack)?;
        game.change_setting(name, to_json(&value)?)?;
    }
}

branches! {
    LIST in "mods": |game, caller|

    /// A table for each mod, by name: its `name`, whether it is `enabled` and `loaded`, and its `version` if it is loaded
    /// or its `error` if it was left out.
    fn list() -> Value {
        from_json(&game.vm.lua, &describe(game).into())?
    }

    /// Turns a mod on or off, now and in later runs of this game.
    fn setEnabled(name: &str, enabled: bool) {
        refuse_mods(game, &caller.pack)?;
        let known: Vec<_> = describe(game).iter().filter_map(|it| it["name"].as_str().map(String::from)).collect();
        if !known.iter().any(|known| known == name) {
            return Err(Fault::new(format!("there is no mod `{name}`"), &suggest(name, known)));
        }
        game.turn_mod(name, enabled)?;
    }
}

/// What outlasts the run is the game's to change: neither the calling code nor the running behaviour may be a mod's.
pub(super) fn refuse_mods(game: &Game, pack: &str) -> Outcome<()> {
    let content = game.content();
    let is_running = |name: &str| game.vm.running_pack() == Some(game.pack_id(name));
    match content.packs().iter().find(|it| content.is_mod(&it.name) && (*it.name == *pack || is_running(&it.name))) {
        Some(it) => Err(Fault::new(
            format!("`{}` is a mod, and only the game may do that", it.name),
            "keep a mod's own options in `storage`",
        )),
        None => Ok(()),
    }
}

fn describe(game: &Game) -> Vec<serde_json::Value> {
    let (content, off) = (game.content(), game.mods_off());
    let entry = |name: &str, version: Option<String>, error: Option<String>| json!({ "name": name, "enabled": off.iter().all(|it| **it != *name), "loaded": version.is_some(), "version": version, "error": error });
    let loaded = content
        .packs()
        .iter()
        .filter(|pack| content.is_mod(&pack.name))
        .map(|pack| entry(&pack.name, Some(pack.version()), None));
    let failed = content.reasons().map(|(name, reason)| entry(name, None, Some(reason.brief())));
    let mut mods: Vec<_> =
        loaded.chain(failed).chain(content.turned_off().iter().map(|name| entry(name, None, None))).collect();
    mods.sort_by_key(|it| it["name"].to_string());
    mods
}
