use mlua::Value;
use orrery_content::{Diagnostic, Name, Property, PropertyType, Result, suggest};
use serde_json::json;

use crate::glue::json::{from_json, to_json};
use crate::glue::{ApiTable, BindingError, BindingResult, Bindings, full_bindings};
use crate::machine::settings;
use crate::play::Gameplay;

const DOC: &str = "The player's [settings](../hud.md#settings), which all games share, and those that \
[packs declare](../packs.md#settings). A mod may read them, but not change them.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("settings", DOC, &[Bindings::Full(CHOICES)]);

full_bindings! {
    CHOICES in "settings": |play: &Gameplay, caller|

    /// Returns a setting's value. One that a pack declares is named `"pack:name"`, or in that pack just `"name"`.
    fn get(name: &str) -> Value {
        let value = match declared_setting(play, &caller.pack, name)? {
            Some((name, setting)) => play.machine.settings().get_declared(&play.packs.content(), &name, &setting),
            None => play.machine.settings().get(name)?,
        };
        from_json(&play.vm.lua, &value)?
    }

    /// Changes a setting, and saves it. Setting "quality" sets every switch of an effect too.
    fn set(name: &str, value: Value) {
        refuse_mods(play, &caller.pack)?;
        match declared_setting(play, &caller.pack, name)? {
            Some((name, setting)) => {
                play.machine.settings().set_declared(&play.packs.content(), &name, &setting, to_json(&value)?)?;
                play.machine.has_changed_declared_setting.set(true);
            }
            None => play.machine.settings().set(name, to_json(&value)?)?,
        }
    }

    /// Returns a list of the settings that a pack declares; by default, those of the game and its libraries. Each is a
    /// table with its qualified `name`, its `type`, `default`, `doc` and `unit`, and any `min` and `max`.
    fn list(pack: Option<&str>) -> Value {
        let (content, mut list) = (play.packs.content(), Vec::new());
        let is_meant = |name: &str| pack.map_or(!content.is_mod(name), |pack| pack == name);
        for pack in content.packs().iter().filter(|pack| is_meant(&pack.name)) {
            list.extend(pack.settings()?.iter().map(|setting| describe(&pack.name, setting)));
        }
        from_json(&play.vm.lua, &list.into())?
    }
}

/// Returns the declared setting that a pack means by a name, or None if it means one that all games share.
pub(crate) fn declared_setting(play: &Gameplay, pack: &str, given: &str) -> Result<Option<(Name, Property)>> {
    let (content, name) = (play.packs.content(), Name::qualify(given, pack));
    if let Some(setting) = content.pack(name.pack()).ok().and_then(|pack| pack.setting(name.bare())) {
        return Ok(Some((name, setting)));
    }
    if settings::names().any(|shared| shared == given) {
        return Ok(None);
    }
    let own = content.pack(name.pack())?.settings()?.into_iter().map(|setting| setting.name.to_string());
    let shared = settings::names().filter(|_| !given.contains(':')).map(String::from);
    Err(Diagnostic::error(format!("unknown setting `{given}`")).help(suggest(name.bare(), own.chain(shared))))
}

fn describe(pack: &str, setting: &Property) -> serde_json::Value {
    let Property { name, min, max, unit, doc, .. } = setting;
    let kind = match setting.kind {
        PropertyType::Number => "number",
        PropertyType::Boolean => "boolean",
        _ => "string",
    };
    // JSON has no infinity, so a bound that was not given becomes nil.
    json!({
        "name": format!("{pack}:{name}"), "type": kind, "default": setting.default_setting(),
        "min": min, "max": max, "unit": **unit, "doc": **doc,
    })
}

/// Refuses a call if the calling code or the running behaviour is a mod's. Only the game may change what outlasts the
/// run.
pub(super) fn refuse_mods(play: &Gameplay, pack: &str) -> BindingResult<()> {
    let content = play.packs.content();
    let is_running = |name: &str| play.vm.running_pack() == Some(play.packs.id_of(name));
    match content.packs().iter().find(|it| content.is_mod(&it.name) && (*it.name == *pack || is_running(&it.name))) {
        Some(it) => Err(BindingError::new(
            format!("`{}` is a mod, and only the game may do that", it.name),
            "declare a mod's options under [settings] in its pack.toml, for the player to set",
        )),
        None => Ok(()),
    }
}
