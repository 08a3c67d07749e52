//! JSON Schemas of the data files, for editors.

use serde_json::{Map, Value, json};

use super::keys::{self, Key, ValueType};
use super::merge::REMOVE;

/// Each kind of data file, with the pattern of its paths in a pack and its keys.
pub const FILES: [(&str, &str, &[Key]); 5] = [
    ("pack", "pack.toml", keys::MANIFEST),
    ("prefab", "**/prefabs/**/*.toml", keys::OBJECT),
    ("scene", "**/scenes/**/*.toml", keys::SCENE),
    ("material", "**/materials/**/*.toml", keys::MATERIAL),
    ("sky", "**/skies/**/*.toml", keys::SKY),
];

/// Returns each schema's file name, and its text.
pub fn files() -> Vec<(String, String)> {
    let file = |(kind, _, keys): (&str, _, &'static [Key])| {
        let mut schema = of(ValueType::Table(keys));
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = format!("An Orrery {kind}").into();
        if schema.to_string().contains("#/definitions/object") {
            schema["definitions"] = json!({ "object": of(ValueType::Table(keys::OBJECT)) });
        }
        (format!("{kind}.schema.json"), format!("{schema:#}\n"))
    };
    FILES.map(file).into()
}

fn of(form: ValueType) -> Value {
    let triple = json!({ "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 3 });
    let remove = || (REMOVE.to_owned(), of(ValueType::List(&ValueType::Text)));
    match form {
        ValueType::Number(_) => json!({ "type": "number" }),
        ValueType::Boolean(_) => json!({ "type": "boolean" }),
        ValueType::Text | ValueType::Name(_) => json!({ "type": "string" }),
        ValueType::Vector(_) => triple,
        ValueType::Color(_) => json!({ "anyOf": [{ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" }, triple] }),
        ValueType::Choice(choices) => json!({ "enum": choices }),
        ValueType::List(item) => json!({ "type": "array", "items": of(*item) }),
        ValueType::Map(item) => {
            json!({ "type": "object", "properties": Map::from_iter([remove()]), "additionalProperties": of(*item) })
        }
        ValueType::Table(keys) => {
            let property = |key: &Key| {
                let mut schema = of(key.form);
                schema["description"] = key.doc.into();
                (key.name.to_owned(), schema)
            };
            let properties: Map<_, _> =
                [remove()].into_iter().chain([&keys::APPEND].into_iter().chain(keys).map(property)).collect();
            json!({ "type": "object", "properties": properties, "additionalProperties": false })
        }
        ValueType::Either(forms) => json!({ "anyOf": forms.iter().copied().map(of).collect::<Vec<_>>() }),
        ValueType::Object => json!({ "$ref": "#/definitions/object" }),
        ValueType::Any => json!({}),
    }
}
