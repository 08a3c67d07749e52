//! The functions of `hud` that give text in the player's language.

use mlua::{Table, Value};
use orrery_content as content;
use orrery_content::text::Argument;
use orrery_content::{Field, Result, Text};
use serde_json::json;

use crate::glue::full_bindings;
use crate::glue::json::from_json;
use crate::play::Gameplay;

/// The key of the message in which a language names itself.
const OWN_NAME: &str = "language-name";

full_bindings! {
    pub(super) FUNCTIONS in "hud": |play: &Gameplay, caller|

    /// Returns a message of `locales/LANGUAGE.ftl` in the player's [language](../languages.md), or else in English.
    /// `values` has the numbers and strings that it names. A key that no language has is reported, and returned as it is.
    fn translate(key: &str, values: Option<Table>) -> Text {
        let (content, name) = (play.packs.content(), caller.qualify(key));
        let values = caller.description(play, values.as_ref())?;
        let arguments = Field::new("values", &values).map()?.map(argument).collect::<Result<Vec<_>>>()?;
        let language = play.machine.settings().get("language")?;
        content.translate(&name, language.as_str().unwrap_or_default(), Some(&arguments)).map_or_else(
            || {
                content.note_problem(name.text(), content.unknown_message(&name).at(play.vm.calling_line()));
                key.into()
            },
            Text::from,
        )
    }

    /// Returns whether any language has a message of that key.
    fn canTranslate(key: &str) -> bool {
        play.packs.content().translate(&caller.qualify(key), "en", None).is_some()
    }

    /// Returns the languages of the game or, if it has none, those of `std`'s menus. Each is a table with its `code`
    /// and its `name`, which is its message `language-name`.
    fn getLanguages() -> Value {
        let content = play.packs.content();
        let own = Some(content.languages_of(&content.game().name)).filter(|own| !own.is_empty());
        let describe = |code| json!({ "code": code, "name": content.message_in(code, OWN_NAME).as_deref().unwrap_or(code) });
        from_json(&play.vm.lua, &own.unwrap_or_else(|| content.languages_of("std")).into_iter().map(describe).collect())?
    }
}

fn argument(field: Field) -> Result<(Text, Argument)> {
    let argument = match &field.node.value {
        content::Value::Number(number) if number.abs() < 1e15 => Argument::Number(*number),
        content::Value::String(text) => Argument::Text(text.clone()),
        content::Value::Boolean(boolean) => Argument::Text(boolean.to_string().into()),
        _ => return Err(field.wrong("a string, a boolean, or a number of up to 15 digits")),
    };
    Ok((field.key.into(), argument))
}
