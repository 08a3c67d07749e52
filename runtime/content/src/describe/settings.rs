//! The settings that packs declare, for players to set in the menu.

use serde_json::Value as Json;

use super::properties::{Property, PropertyType};
use crate::data::fields::Field;
use crate::data::tree::{Node, Origin, Value};
use crate::diagnostic::Result;
use crate::pack::Pack;

const MAX_SETTINGS: usize = 64;
/// The most characters of a setting that is text.
const MAX_TEXT: usize = 200;

fn declare(field: Field) -> Result<Property> {
    let property = Property::declare(field)?;
    if field.key.contains(':') {
        return Err(field.error("a setting's name cannot have a colon").help("a pack declares only its own settings"));
    }
    if !matches!(property.kind, PropertyType::Number | PropertyType::Boolean | PropertyType::String) {
        let error = field.error(format!("the menu has no control for the type of `{}`", field.key));
        return Err(error.help("a setting is a number, a boolean or a string"));
    }
    Ok(property)
}

impl Pack {
    /// Returns the settings that it declares, in the order of its file.
    pub fn settings(&self) -> Result<Vec<Property>> {
        let Some(table) = &self.manifest.settings else { return Ok(Vec::new()) };
        Field::new("settings", table).at_most(MAX_SETTINGS, "settings")?.map(declare).collect()
    }

    /// Returns one of the settings that it declares.
    pub fn setting(&self, name: &str) -> Option<Property> {
        declare(Field::new(name, self.manifest.settings.as_ref()?.get(name)?)).ok()
    }
}

impl Property {
    /// Returns a setting's default.
    pub fn default_setting(&self) -> Json {
        match self.default.as_ref().map(|node| &node.value) {
            Some(Value::Number(number)) => (*number).into(),
            Some(Value::Boolean(boolean)) => (*boolean).into(),
            Some(Value::String(text)) => (**text).into(),
            _ => Json::Null,
        }
    }

    /// Checks that a value is one that this setting can have.
    pub fn check_setting(&self, value: &Json) -> Result<()> {
        let value = match value {
            Json::Bool(boolean) => Value::Boolean(*boolean),
            Json::Number(number) => Value::Number(number.as_f64().unwrap_or_default()),
            Json::String(text) => Value::String(text.as_str().into()),
            _ => Value::Table(Default::default()),
        };
        let node = Node { value, origin: Origin::Script("".into()) };
        let field = Field::new(&self.name, &node);
        match &self.convert(None, field)?.value {
            Value::String(text) if text.chars().count() > MAX_TEXT => {
                Err(field.error(format!("`{}` may have at most {MAX_TEXT} characters", self.name)))
            }
            _ => Ok(()),
        }
    }
}
