//! JSON Schemas of the data files, for editors.

use serde_json::{Map, Value, json};

use crate::keys::{self, Form, Key};

/// Each is a kind of file, the pattern of its paths in a pack, and its keys.
pub const FILES: [(&str, &str, &[Key]); 5] = [
    ("pack", "pack.toml", keys::MANIFEST),
    ("prefab", "**/prefabs/**/*.toml", keys::OBJECT),
    ("scene", "**/scenes/**/*.toml", keys::SCENE),
    ("material", "**/materials/**/*.toml", keys::MATERIAL),
    ("sky", "**/skies/**/*.toml", keys::SKY),
];

/// Each schema's file name, and its text.
pub fn files() -> Vec<(String, String)> {
    let file = |(kind, _, keys): (&str, _, &'static [Key])| {
        let mut schema = of(Form::Table(keys));
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = format!("An Orrery {kind}").into();
        if schema.to_string().contains("#/definitions/object") {
            schema["definitions"] = json!({ "object": of(Form::Table(keys::OBJECT)) });
        }
        (format!("{kind}.schema.json"), format!("{schema:#}\n"))
    };
    FILES.map(file).into()
}

fn of(form: Form) -> Value {
    let triple = json!({ "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 3 });
    let remove = || (crate::REMOVE.to_owned(), of(Form::List(&Form::Text)));
    match form {
        Form::Number(_) => json!({ "type": "number" }),
        Form::Boolean(_) => json!({ "type": "boolean" }),
        Form::Text | Form::Name(_) => json!({ "type": "string" }),
        Form::Vector(_) => triple,
        Form::Color(_) => json!({ "anyOf": [{ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" }, triple] }),
        Form::Choice(choices) => json!({ "enum": choices }),
        Form::List(item) => json!({ "type": "array", "items": of(*item) }),
        Form::Map(item) => {
            json!({ "type": "object", "properties": Map::from_iter([remove()]), "additionalProperties": of(*item) })
        }
        Form::Table(keys) => {
            let property = |key: &Key| {
                let mut schema = of(key.form);
                schema["description"] = key.doc.into();
                (key.name.to_owned(), schema)
            };
            let properties: Map<_, _> = [remove()].into_iter().chain(keys.iter().map(property)).collect();
            json!({ "type": "object", "properties": properties, "additionalProperties": false })
        }
        Form::Either(forms) => json!({ "anyOf": forms.iter().copied().map(of).collect::<Vec<_>>() }),
        Form::Object => json!({ "$ref": "#/definitions/object" }),
        Form::Any => json!({}),
    }
}
