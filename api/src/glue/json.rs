//! Converts scripts' values to the JSON in which they are saved, and back.

use mlua::{Lua, Value};
use orrery_content::{Diagnostic, Result};
use serde_json::{Value as Json, json};

use super::tables::text_of;
use crate::vm::{Slot, errors};

/// The most that one pack may save, in bytes of JSON.
pub const MAX_SAVED_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 32;

pub(crate) fn too_large() -> Diagnostic {
    Diagnostic::error("the pack's saved values would be over 1 MiB").help("save less, or set old keys to nil")
}

/// Converts a script's value to JSON. A vector is `{"$vector": [x, y, z]}`. A table that is no list, and has a key that
/// is not a plain string, is `{"$pairs": [[key, value], ...]}`.
pub(crate) fn to_json(value: &Value) -> Result<Json> {
    encode(value, 0, &mut 0)
}

fn encode(value: &Value, depth: usize, bytes: &mut usize) -> Result<Json> {
    *bytes += 1 + value.as_string().map_or(0, |text| text.as_bytes().len());
    if depth > MAX_DEPTH {
        let error = Diagnostic::error(format!("the value is nested over {MAX_DEPTH} deep"));
        return Err(error.help("look for a table that contains itself"));
    }
    Ok(match (value, Slot::of(value)) {
        _ if *bytes > MAX_SAVED_BYTES => return Err(too_large()),
        (Value::String(text), _) => Json::from(&*text_of(text)?),
        (Value::Table(table), _) => {
            let mut pairs = Vec::new();
            for (key, item) in table.pairs::<Value, Value>().flatten() {
                pairs.push((encode(&key, depth + 1, bytes)?, encode(&item, depth + 1, bytes)?));
            }
            pairs.sort_by_cached_key(|(key, _)| (key.as_i64(), key.to_string()));
            if (1..).zip(&pairs).all(|(index, (key, _))| *key == index) {
                pairs.into_iter().map(|(_, item)| item).collect()
            } else if pairs.iter().all(|(key, _)| key.as_str().is_some_and(|key| !key.starts_with('$'))) {
                pairs.into_iter().filter_map(|(key, item)| Some((key.as_str()?.to_owned(), item))).collect()
            } else {
                json!({ "$pairs": pairs })
            }
        }
        (_, Slot::Boolean(boolean)) => boolean.into(),
        (_, Slot::Number(number)) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        (_, Slot::Number(number)) if number.is_finite() => number.into(),
        (_, Slot::Vector(vector)) if vector.is_finite() => json!({ "$vector": vector.to_array() }),
        (_, other) => {
            let error = Diagnostic::error(format!("{} cannot be saved", other.phrase()));
            return Err(error.help("save finite numbers, booleans, strings, vectors and tables of them"));
        }
    })
}

pub(crate) fn from_json(lua: &Lua, json: &Json) -> Result<Value> {
    let table = |pairs: &mut dyn Iterator<Item = (Json, &Json)>| {
        let table = lua.create_table().map_err(errors::internal)?;
        for (key, item) in pairs.filter(|(key, _)| !key.is_null()) {
            table.raw_set(from_json(lua, &key)?, from_json(lua, item)?).map_err(errors::internal)?;
        }
        Ok(Value::Table(table))
    };
    match (json, &json["$vector"], &json["$pairs"]) {
        (_, axes @ Json::Array(_), _) => {
            let [x, y, z] = [0, 1, 2].map(|axis| axes[axis].as_f64().unwrap_or(0.0) as f32);
            Ok(Value::Vector(mlua::Vector::new(x, y, z)))
        }
        (.., Json::Array(pairs)) => table(&mut pairs.iter().map(|pair| (pair[0].clone(), &pair[1]))),
        (Json::Object(entries), ..) => table(&mut entries.iter().map(|(key, item)| (key.as_str().into(), item))),
        (Json::Array(items), ..) => table(&mut (1..).map(Json::from).zip(items)),
        (Json::String(text), ..) => lua.create_string(text).map(Value::String).map_err(errors::internal),
        (Json::Number(number), ..) => Ok(Value::Number(number.as_f64().unwrap_or(0.0))),
        (Json::Bool(boolean), ..) => Ok(Value::Boolean(*boolean)),
        (Json::Null, ..) => Ok(Value::Nil),
    }
}
