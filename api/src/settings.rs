//! The player's settings, which all games share. They are saved as a pack's values are.

use orrery_content::{Content, Diagnostic, Result, Text, suggest};
use serde_json::Value as Json;

use crate::Game;
use crate::storage::{Archive, Values};

/// In the place of a pack's name, which cannot be this.
pub const SHELF: &str = ".settings";

pub const QUALITIES: [&str; 3] = ["low", "medium", "high"];
/// Each with the index of the lowest quality that has it on.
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
/// Each with its least and its most. All start at 1.
const NUMBERS: [(&str, f64, f64); 4] =
    [("volume", 0.0, 1.0), ("musicVolume", 0.0, 1.0), ("soundVolume", 0.0, 1.0), ("lookSpeed", 0.1, 10.0)];
const FLAGS: [&str; 2] = ["fullscreen", "invertLook"];

pub fn names() -> impl Iterator<Item = &'static str> {
    SWITCHES.map(|it| it.0).into_iter().chain(NUMBERS.map(|it| it.0)).chain(FLAGS).chain(["quality"])
}

/// What a value must be, if it is not.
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

fn resolve(name: &str, saved: &impl Fn(&str) -> Option<Json>) -> Json {
    saved(name).filter(|value| wanted(name, value).is_none()).unwrap_or_else(|| {
        match SWITCHES.iter().find(|it| it.0 == name) {
            Some(&(_, lowest)) => {
                QUALITIES[lowest..].contains(&resolve("quality", saved).as_str().unwrap_or_default()).into()
            }
            None if name == "quality" => QUALITIES[2].into(),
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

/// Those that the player turned off in an earlier run.
pub fn mods_off(archive: &dyn Archive, content: &Content) -> Vec<Text> {
    listed(Values::get(&archive.values_of(SHELF), &mods_key(content)))
}

impl Game {
    /// For drawing and sound, which a recording need not know of.
    pub fn setting(&self, name: &str) -> Json {
        resolve(name, &|key| self.peek(&SHELF.into(), key))
    }

    /// Those that the player has turned off.
    pub fn mods_off(&self) -> Vec<Text> {
        listed(self.peek(&SHELF.into(), &mods_key(&self.content())).as_ref())
    }

    pub(crate) fn read_setting(&self, name: &str) -> Result<Json> {
        check_name(name).map(|()| resolve(name, &|key| self.saved(&SHELF.into(), key)))
    }

    pub(crate) fn change_setting(&self, name: &str, value: Json) -> Result<()> {
        check_name(name)?;
        if let Some(wanted) = wanted(name, &value) {
            return Err(Diagnostic::error(format!("`{name}` must be {wanted}, not {value}")));
        }
        SWITCHES
            .iter()
            .filter(|_| name == "quality")
            .try_for_each(|(switch, _)| self.store(&SHELF.into(), switch, None))?;
        self.store(&SHELF.into(), name, Some(value))
    }

    pub(crate) fn turn_mod(&self, name: &str, on: bool) -> Result<()> {
        let off = self.mods_off();
        let off = off.iter().map(|it| &**it).filter(|it| *it != name).chain((!on).then_some(name));
        self.store(&SHELF.into(), &mods_key(&self.content()), Some(off.collect()))?;
        self.reloads.borrow_mut().wants_reopening = true;
        Ok(())
    }
}
