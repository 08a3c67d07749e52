//! The player's settings, which all games share. They are saved as a pack's values are.

use std::borrow::Cow;

use orrery_content::text::is_language;
use orrery_content::{Actions, Content, Diagnostic, Name, Property, Result, Text, suggest};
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
    SWITCHES.map(|it| it.0).into_iter().chain(NUMBERS.map(|it| it.0)).chain(FLAGS).chain(["quality", "language"])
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
        None if name == "language" => {
            (!value.as_str().is_some_and(is_language)).then(|| "a language, such as \"en\" or \"pt-BR\"".to_owned())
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
            None if name == "language" => "en".into(),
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

/// The keys of the lists of the mods that have been turned on and off.
fn mod_keys(content: &Content) -> [String; 2] {
    ["modsOn", "modsOff"].map(|list| format!("{list}.{}", content.main().name))
}

/// The value of a setting that a pack declares is kept for each game.
fn declared_key(content: &Content, name: &Name) -> String {
    format!("declared.{}.{name}", content.game().id().unwrap_or(&content.game().name))
}

/// The player's bindings for a game are a table under this key. In it, each list is under its share and its action, as
/// in `0 std:jump`.
fn bindings_key(content: &Content) -> String {
    format!("bindings.{}", content.game().id().unwrap_or(&content.game().name))
}

/// Applies saved bindings. Those of a mod that is not loaded are passed over, and wait for its return.
fn rebound(actions: &Actions, saved: Option<Json>) -> Cow<'_, Actions> {
    let mut actions = Cow::Borrowed(actions);
    for (key, list) in saved.iter().filter_map(Json::as_object).flatten() {
        if let Some((Ok(share), action)) = key.split_once(' ').map(|(share, action)| (share.parse(), action))
            && let Ok(list) = serde_json::from_value::<Vec<String>>(list.clone())
        {
            actions.to_mut().rebind(&Name::qualify(action, ""), share, &list).ok();
        }
    }
    actions
}

fn listed(names: Option<&Json>) -> Vec<Text> {
    names.and_then(Json::as_array).into_iter().flatten().filter_map(Json::as_str).map(Text::from).collect()
}

/// The names of the mods that the player has turned on and off. Only the bundled examples need turning on.
pub struct ModChoices {
    pub on: Vec<Text>,
    pub off: Vec<Text>,
}

impl ModChoices {
    /// Returns the choices of earlier runs.
    pub fn saved(store: &dyn SaveStore, content: &Content) -> Self {
        let values = store.values_of(STORE_NAME);
        let [on, off] = mod_keys(content).map(|key| listed(values.get(&key)));
        Self { on, off }
    }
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

    /// Says whether a setting differs from its default.
    pub fn is_changed(&self, name: &str) -> bool {
        self.peek(name) != resolve(name, self.default_quality, &|_| None)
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

    /// Returns the value of a setting that a pack declares. A saved one that no longer fits counts as not set.
    pub fn get_declared(&self, content: &Content, name: &Name, setting: &Property) -> Json {
        let saved = self.storage.get(&STORE_NAME.into(), &declared_key(content, name));
        saved.filter(|value| setting.check_setting(value).is_ok()).unwrap_or_else(|| setting.default_setting())
    }

    pub fn set_declared(&self, content: &Content, name: &Name, setting: &Property, value: Json) -> Result<()> {
        setting.check_setting(&value)?;
        self.storage.set(&STORE_NAME.into(), &declared_key(content, name), Some(value))
    }

    /// Returns the saved values of all the settings that the packs declare.
    pub fn declared_values(&self, content: &Content) -> SavedValues {
        let names = content.packs().iter().flat_map(|pack| {
            pack.settings().unwrap_or_default().into_iter().map(|setting| Name::qualify(&setting.name, &pack.name))
        });
        let keys = names.map(|name| declared_key(content, &name));
        keys.filter_map(|key| self.storage.get(&STORE_NAME.into(), &key).map(|value| (key, value))).collect()
    }

    pub fn mod_choices(&self, content: &Content) -> ModChoices {
        let [on, off] = mod_keys(content).map(|key| listed(self.storage.peek(&STORE_NAME.into(), &key).as_ref()));
        ModChoices { on, off }
    }

    /// Returns the actions as the player has bound them, for reading the devices. A recording need not know of them.
    pub fn peek_actions<'a>(&self, content: &'a Content) -> Cow<'a, Actions> {
        rebound(content.actions(), self.storage.peek(&STORE_NAME.into(), &bindings_key(content)))
    }

    /// Returns an action's buttons and axes for a script.
    pub fn bindings(&self, content: &Content, action: &Name, share: usize) -> Vec<String> {
        let saved = self.storage.get(&STORE_NAME.into(), &bindings_key(content));
        let list = saved.and_then(|mut all| {
            serde_json::from_value::<Vec<String>>(all.get_mut(format!("{share} {action}"))?.take()).ok()
        });
        let is_sound = |list: &Vec<String>| content.actions().clone().rebind(action, share, list).is_ok();
        list.filter(is_sound).unwrap_or_else(|| content.actions().list(action.text(), share))
    }

    /// Binds an action to other buttons and axes or, with None, to those that the packs give it.
    pub fn set_bindings(
        &self,
        content: &Content,
        action: &Name,
        share: usize,
        list: Option<Vec<String>>,
    ) -> Result<()> {
        content.actions().clone().rebind(action, share, list.as_deref().unwrap_or_default())?;
        let (key, entry) = (bindings_key(content), format!("{share} {action}"));
        let mut all =
            self.storage.get(&STORE_NAME.into(), &key).and_then(|it| it.as_object().cloned()).unwrap_or_default();
        match list {
            Some(list) => all.insert(entry, list.into()),
            None => all.remove(&entry),
        };
        self.storage.set(&STORE_NAME.into(), &key, (!all.is_empty()).then(|| all.into()))
    }

    /// Turns a mod on or off. `is_example` says that it is off unless it has been turned on.
    pub fn set_mod_enabled(&self, content: &Content, name: &str, is_enabled: bool, is_example: bool) -> Result<()> {
        let (ModChoices { on, off }, keys) = (self.mod_choices(content), mod_keys(content));
        let is_on = is_enabled && (is_example || on.iter().any(|it| **it == *name));
        for (key, (list, is_listed)) in keys.iter().zip([(on, is_on), (off, !is_enabled)]) {
            let names: Vec<_> =
                list.iter().map(|it| &**it).filter(|it| *it != name).chain(is_listed.then_some(name)).collect();
            if is_listed || names.len() < list.len() {
                self.storage.set(&STORE_NAME.into(), key, Some(names.into()))?;
            }
        }
        Ok(())
    }
}
