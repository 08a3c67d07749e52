use std::collections::BTreeSet;

use mlua::Value;
use orrery_content::{Content, ModState, Pack, Text, suggest};
use serde_json::json;

use super::settings::refuse_mods;
use crate::glue::json::from_json;
use crate::glue::{ApiTable, BindingError, Bindings, full_bindings};
use crate::play::Gameplay;
use crate::report::left_out_sentence;

const DOC: &str = "The game's mods, for a menu. A mod may list them, and do nothing more.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("mods", DOC, &[Bindings::Full(LIST)]);

full_bindings! {
    LIST in "mods": |play: &Gameplay, caller|

    /// Returns a list of the mods, sorted by name. Each is a table with its `name`, `title` and list of `authors`, any
    /// `description`, any `icon` for `hud.image`, and whether it is `enabled` and `loaded`. It has its `version` if it
    /// is loaded, an `error` if it was left out, and `needs`, a mod's name, if it is off because that one is.
    fn list() -> Value {
        from_json(&play.vm.lua, &describe(play).into())?
    }

    /// Turns a mod on or off, now and in later runs of this game. Turning one on turns on the mods that it needs, and
    /// those that need it are off for as long as it is.
    fn setEnabled(name: &str, enabled: bool) {
        refuse_mods(play, &caller.pack)?;
        let content = play.packs.content();
        if content.mods().all(|(known, ..)| **known != *name) {
            let help = suggest(name, content.mods().map(|(known, ..)| known));
            return Err(BindingError::new(format!("there is no mod `{name}`"), &help));
        }
        let names = if enabled { with_needs(&content, name) } else { BTreeSet::from([name.into()]) };
        for (name, _, state) in content.mods().filter(|(name, ..)| names.contains(*name)) {
            play.machine.settings().set_mod_enabled(&content, name, enabled, matches!(state, ModState::Offered))?;
        }
        play.machine.wants_reopening.set(true);
    }

    /// Returns the path of the folder that players put mods in, to show to them. It is nil where there is none to open,
    /// as in a browser or a test. It differs between machines, so keep it out of `self`.
    fn getFolder() -> Option<Text> {
        refuse_mods(play, &caller.pack)?;
        play.machine.mods_folder.borrow().as_deref().map(Text::from)
    }

    /// Opens that folder in the system's file manager, and makes it if need be.
    fn openFolder() {
        refuse_mods(play, &caller.pack)?;
        play.machine.wants_mods_folder_opened.set(true);
    }
}

/// Returns a mod's name, and those of all the packs that it needs at any remove.
fn with_needs(content: &Content, name: &str) -> BTreeSet<Text> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![Text::from(name)]);
    while let Some(name) = pending.pop() {
        let pack = content.mods().find(|(other, ..)| **other == name).and_then(|(_, pack, _)| pack);
        if found.insert(name) {
            pending.extend(pack.into_iter().flat_map(Pack::needed_packs).cloned());
        }
    }
    found
}

fn describe(play: &Gameplay) -> Vec<serde_json::Value> {
    let content = play.packs.content();
    let choices = play.machine.settings().mod_choices(&content);
    let entry = |(name, pack, state): (&Text, Option<&Pack>, ModState)| {
        let is_chosen =
            !choices.off.contains(name) && (choices.on.contains(name) || !matches!(state, ModState::Offered));
        let needed =
            pack.filter(|_| is_chosen && matches!(state, ModState::Off)).into_iter().flat_map(Pack::needed_packs);
        let needs = needed.into_iter().find(|needed| content.turned_off().contains(needed));
        let error = match state {
            ModState::LeftOut(_) if play.machine.is_shipped => Some(left_out_sentence(name)),
            ModState::LeftOut(reason) => Some(reason.brief()),
            _ => None,
        };
        let loaded = pack.filter(|_| matches!(state, ModState::Loaded));
        let authors: Vec<&str> = pack.into_iter().flat_map(Pack::authors).map(|author| &**author).collect();
        json!({
            "name": **name,
            "title": **pack.map_or(name, Pack::title),
            "description": pack.and_then(Pack::description).map(|it| &**it),
            "authors": authors,
            "icon": pack.and_then(|pack| play.vm.untimed(|| content.icon_name_of(pack)).0).as_deref(),
            "enabled": is_chosen && needs.is_none(),
            "loaded": loaded.is_some(),
            "version": loaded.map(Pack::version),
            "error": error,
            "needs": needs.map(|it| &**it),
        })
    };
    let mut mods: Vec<_> = content.mods().collect();
    mods.sort_by_key(|(name, ..)| *name);
    mods.into_iter().map(entry).collect()
}
