use mlua::Value;
use orrery_content::suggest;
use serde_json::json;

use super::settings::refuse_mods;
use crate::glue::json::from_json;
use crate::glue::{ApiTable, BindingError, Bindings, full_bindings};
use crate::play::Gameplay;
use crate::report::left_out_sentence;

const DOC: &str = "The game's mods, for a menu. A mod may not turn one on or off.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("mods", DOC, &[Bindings::Full(LIST)]);

full_bindings! {
    LIST in "mods": |play: &Gameplay, caller|

    /// Returns a list of the mods, sorted by name. Each is a table with its `name`, whether it is `enabled` and
    /// `loaded`, and its `version` if it is loaded or its `error` if it was left out.
    fn list() -> Value {
        from_json(&play.vm.lua, &describe(play).into())?
    }

    /// Turns a mod on or off, now and in later runs of this game.
    fn setEnabled(name: &str, enabled: bool) {
        refuse_mods(play, &caller.pack)?;
        let known: Vec<_> = describe(play).iter().filter_map(|it| it["name"].as_str().map(String::from)).collect();
        if !known.iter().any(|known| known == name) {
            return Err(BindingError::new(format!("there is no mod `{name}`"), &suggest(name, known)));
        }
        play.machine.settings().set_mod_enabled(&play.packs.content(), name, enabled)?;
        play.machine.wants_reopening.set(true);
    }
}

fn describe(play: &Gameplay) -> Vec<serde_json::Value> {
    let content = play.packs.content();
    let off = play.machine.settings().mods_off(&content);
    let entry = |name: &str, version: Option<String>, error: Option<String>| {
        let enabled = off.iter().all(|it| **it != *name);
        json!({ "name": name, "enabled": enabled, "loaded": version.is_some(), "version": version, "error": error })
    };
    let loaded = content
        .packs()
        .iter()
        .filter(|pack| content.is_mod(&pack.name))
        .map(|pack| entry(&pack.name, Some(pack.version()), None));
    let failed = content.left_out_reasons().map(|(name, reason)| {
        entry(name, None, Some(if play.machine.is_shipped { left_out_sentence(name) } else { reason.brief() }))
    });
    let mut mods: Vec<_> =
        loaded.chain(failed).chain(content.turned_off().iter().map(|name| entry(name, None, None))).collect();
    mods.sort_by_key(|it| it["name"].to_string());
    mods
}
