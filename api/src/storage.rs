//! Packs' saved values, as JSON. Whoever runs the game keeps them.

use std::collections::BTreeMap;

use mlua::{Lua, Value};
use orrery_content::{Diagnostic, Result, Text};
use serde_json::{Value as Json, json};

use crate::Game;
use crate::binding::Slot;
use crate::vm::errors;

/// Of one pack's keys and values, as JSON.
pub const MAX_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 32;

/// One pack's.
pub type Values = BTreeMap<String, Json>;

/// The keys that have been set, each with its new value or with None if it was deleted.
pub type Changes = BTreeMap<String, Option<Json>>;

/// Where a game's saved values come from.
pub trait Archive {
    /// Asked once for each pack, at its first use of `storage`.
    fn values_of(&self, pack: &str) -> Values;
}

impl Archive for BTreeMap<String, Values> {
    fn values_of(&self, pack: &str) -> Values {
        self.get(pack).cloned().unwrap_or_default()
    }
}

struct Shelf {
    values: Values,
    bytes: usize,
    /// The values from before this run that have been neither read nor replaced.
    unread: Values,
    changes: Changes,
}

#[derive(Default)]
pub(crate) struct Storage {
    shelves: BTreeMap<Text, Shelf>,
    /// What this run has learnt from earlier ones, which a recording must hold.
    first_reads: BTreeMap<String, Values>,
}

fn weight(key: &str, value: &Json) -> usize {
    key.len() + value.to_string().len()
}

impl Game {
    /// The packs whose values have changed since the last call.
    pub fn take_changed_values(&self) -> Vec<(Text, Changes)> {
        let mut storage = self.storage.borrow_mut();
        let changed = storage.shelves.iter_mut().filter(|(_, shelf)| !shelf.changes.is_empty());
        changed.map(|(pack, shelf)| (pack.clone(), std::mem::take(&mut shelf.changes))).collect()
    }

    pub(crate) fn take_first_reads(&self) -> BTreeMap<String, Values> {
        std::mem::take(&mut self.storage.borrow_mut().first_reads)
    }

    pub(crate) fn peek(&self, pack: &Text, key: &str) -> Option<Json> {
        self.with_shelf(pack, |shelf| shelf.values.get(key).cloned())
    }

    pub(crate) fn saved(&self, pack: &Text, key: &str) -> Option<Json> {
        let (value, first) =
            self.with_shelf(pack, |shelf| (shelf.values.get(key).cloned(), shelf.unread.remove_entry(key)));
        if let Some((key, value)) = first {
            self.storage.borrow_mut().first_reads.entry(pack.to_string()).or_default().insert(key, value);
        }
        value
    }

    pub(crate) fn store(&self, pack: &Text, key: &str, value: Option<Json>) -> Result<()> {
        self.with_shelf(pack, |shelf| {
            let old = shelf.values.get(key);
            let bytes =
                shelf.bytes - old.map_or(0, |old| weight(key, old)) + value.as_ref().map_or(0, |new| weight(key, new));
            if bytes > MAX_BYTES.max(shelf.bytes) {
                return Err(too_large());
            }
            if old != value.as_ref() {
                shelf.changes.insert(key.to_owned(), value.clone());
            }
            shelf.bytes = bytes;
            shelf.unread.remove(key);
            match value {
                Some(value) => shelf.values.insert(key.to_owned(), value),
                None => shelf.values.remove(key),
            };
            Ok(())
        })
    }

    fn with_shelf<T>(&self, pack: &Text, work: impl FnOnce(&mut Shelf) -> T) -> T {
        work(self.storage.borrow_mut().shelves.entry(pack.clone()).or_insert_with(|| {
            let values = self.options.archive.values_of(pack);
            let bytes = values.iter().map(|(key, value)| weight(key, value)).sum();
            Shelf { unread: values.clone(), values, bytes, changes: Changes::new() }
        }))
    }
}

fn too_large() -> Diagnostic {
    Diagnostic::error("the pack's saved values would be over 1 MiB").help("save less, or set old keys to nil")
}

/// A vector is `{"$vector": [x, y, z]}`. A table that is no list, and has a key that is not a plain string, is
/// `{"$pairs": [[key, value], ...]}`.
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
        _ if *bytes > MAX_BYTES => return Err(too_large()),
        (Value::String(text), _) => Json::from(&*crate::convert::text_of(text)?),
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
