//! The player's settings, which all games share. They are saved as a pack's values are.

use orrery_content::{Content, Diagnostic, Result, Text, suggest};
use serde_json::Value as Json;

use super::storage::Storage;
use crate::host::{SaveStore, SavedValues};

/// The settings are stored as if they were the values of a pack of this name, which no pack can have.
pub const STORE_NAME: &str = ".settings";

pub const QUALITIES: [&str; 3] = ["low", "medium", "high"];
/// The effects that can be switched off, each with the index of the lowest quality that has it on.
const SWITCHES: [(&str, usize); 8] = [
    ("particles", 0),
    ("reflections", 1),
    ("shadows", 1),
    ("antialias", 1),
    ("blur", 1),
    ("bloom", 2),
    ("outline", 2),
    ("postShaders", 2),
];
/// The settings that are numbers, each with its least and its greatest value. All start at 1.
const NUMBERS: [(&str, f64, f64); 4] =
    [("volume", 0.0, 1.0), ("musicVolume", 0.0, 1.0), ("soundVolume", 0.0, 1.0), ("lookSpeed", 0.1, 10.0)];
const FLAGS: [&str; 2] = ["fullscreen", "invertLook"];

pub fn names() -> impl Iterator<Item = &'static str> {
    SWITCHES.map(|it| it.0).into_iter().chain(NUMBERS.map(|it| it.0)).chain(FLAGS).chain(["quality"])
}

/// Returns what a setting's value must be, or None if it is valid.
fn wanted(name: &str, value: &Json) -> Option<String> {
    match NUMBERS.iter().find(|it| it.0 == name) {
        Some(&(_, min, max)) => {
            value.as_f64().is_none_or(|it| !(min..=max).contains(&it)).then(|| format!("from {min} to {max}"))
        }
        None if name == "quality" => {
            QUALITIES.iter().all(|it| value != it).then(|| "\"low\", \"medium\" or \"high\"".to_owned())
        }
        None => (!value.is_boolean()).then(|| "true or false".to_owned()),
    }
}

fn resolve(name: &str, default_quality: &str, saved: &impl Fn(&str) -> Option<Json>) -> Json {
    saved(name).filter(|value| wanted(name, value).is_none()).unwrap_or_else(|| {
        match SWITCHES.iter().find(|it| it.0 == name) {
            Some(&(_, lowest)) => QUALITIES[lowest..]
                .contains(&resolve("quality", default_quality, saved).as_str().unwrap_or_default())
                .into(),
            None if name == "quality" => default_quality.into(),
            None if FLAGS.contains(&name) => false.into(),
            None => 1.into(),
        }
    })
}

fn check_name(name: &str) -> Result<()> {
    names()
        .find(|known| *known == name)
        .map(drop)
        .ok_or_else(|| Diagnostic::error(format!("unknown setting `{name}`")).help(suggest(name, names())))
}

fn mods_key(content: &Content) -> String {
    format!("modsOff.{}", content.main().name)
}

fn listed(names: Option<&Json>) -> Vec<Text> {
    names.and_then(Json::as_array).into_iter().flatten().filter_map(Json::as_str).map(Text::from).collect()
}

/// Returns the names of the game's mods that the player turned off in an earlier run.
pub fn mods_off(store: &dyn SaveStore, content: &Content) -> Vec<Text> {
    listed(SavedValues::get(&store.values_of(STORE_NAME), &mods_key(content)))
}

/// Reads and changes the player's settings, which lie among the saved values.
pub(crate) struct Settings<'a> {
    pub storage: &'a Storage,
    pub default_quality: &'static str,
}

impl Settings<'_> {
    /// Returns a setting for drawing or sound, which a recording need not know of.
    pub fn peek(&self, name: &str) -> Json {
        resolve(name, self.default_quality, &|key| self.storage.peek(&STORE_NAME.into(), key))
    }

    /// Returns a setting for a script.
    pub fn get(&self, name: &str) -> Result<Json> {
        check_name(name).map(|()| resolve(name, self.default_quality, &|key| self.storage.get(&STORE_NAME.into(), key)))
    }

    /// Changes a setting. A new quality puts the switches of the effects back to that quality's.
    pub fn set(&self, name: &str, value: Json) -> Result<()> {
        check_name(name)?;
        if let Some(wanted) = wanted(name, &value) {
            return Err(Diagnostic::error(format!("`{name}` must be {wanted}, not {value}")));
        }
        if name == "quality" {
            SWITCHES.iter().try_for_each(|(switch, _)| self.storage.set(&STORE_NAME.into(), switch, None))?;
        }
        self.storage.set(&STORE_NAME.into(), name, Some(value))
    }

    /// Returns the names of the game's mods that the player has turned off.
    pub fn mods_off(&self, content: &Content) -> Vec<Text> {
        listed(self.storage.peek(&STORE_NAME.into(), &mods_key(content)).as_ref())
    }

    pub fn set_mod_enabled(&self, content: &Content, name: &str, is_enabled: bool) -> Result<()> {
        let off = self.mods_off(content);
        let off = off.iter().map(|it| &**it).filter(|it| *it != name).chain((!is_enabled).then_some(name));
        self.storage.set(&STORE_NAME.into(), &mods_key(content), Some(off.collect()))
    }
}
