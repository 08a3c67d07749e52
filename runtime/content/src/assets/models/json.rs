//! Reading typed values from a glTF file's JSON, with errors that say where.

use serde_json::Value;

use super::bad_model;
use crate::diagnostic::{Diagnostic, Result};

/// A place in the JSON, which may hold nothing.
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    root: &'a Value,
    /// The value itself or, if it is not given, the nearest one that would hold it.
    nearest: &'a Value,
    /// The first key on the way here that is not given.
    missing: Option<&'a str>,
}

impl<'a> Json<'a> {
    pub fn new(root: &'a Value) -> Self {
        Self { root, nearest: root, missing: None }
    }

    fn value(self) -> Option<&'a Value> {
        self.missing.is_none().then_some(self.nearest)
    }

    pub fn get(self, key: &'a str) -> Self {
        match self.value().and_then(|value| value.get(key)).filter(|value| !value.is_null()) {
            Some(nearest) => Self { nearest, ..self },
            None => Self { missing: self.missing.or(Some(key)), ..self },
        }
    }

    pub fn extension(self, name: &'a str) -> Self {
        self.get("extensions").get(name)
    }

    pub fn given(self) -> Option<Self> {
        self.value().map(|_| self)
    }

    /// Returns the error for a value that is missing or wrong.
    pub fn fault(self) -> Diagnostic {
        let place = path_to(self.nearest, self.root).unwrap_or_default() + &self.missing.map_or(String::new(), dotted);
        bad_model(&format!("cannot be used, at {}", place.trim_start_matches('.')))
    }

    /// Converts the value, if it is given.
    fn read<T>(self, convert: impl FnOnce(&'a Value) -> Option<T>) -> Result<Option<T>> {
        self.value().map(|value| convert(value).ok_or_else(|| self.fault())).transpose()
    }

    /// Returns the items of a list. A list that is not given has none.
    pub fn list(self) -> Result<Vec<Self>> {
        Ok(self.read(Value::as_array)?.into_iter().flatten().map(|nearest| Self { nearest, ..self }).collect())
    }

    pub fn keys(self) -> impl Iterator<Item = &'a str> {
        self.value().and_then(Value::as_object).into_iter().flat_map(|object| object.keys().map(String::as_str))
    }

    pub fn text(self) -> Option<&'a str> {
        self.value()?.as_str()
    }

    pub fn flag(self) -> Result<bool> {
        Ok(self.read(Value::as_bool)?.unwrap_or(false))
    }

    pub fn number_or(self, default: f32) -> Result<f32> {
        Ok(self.read(finite)?.unwrap_or(default))
    }

    pub fn numbers_or<const N: usize>(self, default: [f32; N]) -> Result<[f32; N]> {
        let all = |list: &Value| list.as_array()?.iter().map(finite).collect::<Option<Vec<_>>>()?.try_into().ok();
        Ok(self.read(all)?.unwrap_or(default))
    }

    /// Reads a count, an offset or a code. It fits 32 bits, so that a file reads the same on every system.
    pub fn whole(self) -> Result<Option<usize>> {
        let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(number);
        self.read(|value| value.as_f64().filter(is_whole).map(|number| number as usize))
    }

    pub fn whole_or(self, default: usize) -> Result<usize> {
        Ok(self.whole()?.unwrap_or(default))
    }

    pub fn required_whole(self) -> Result<usize> {
        self.whole()?.ok_or_else(|| self.fault())
    }

    /// Reads an index into a list, and returns it with the item.
    pub fn item_of(self, list: Self) -> Result<(usize, Self)> {
        let index = self.required_whole()?;
        let item = list.value().and_then(|list| list.get(index)).ok_or_else(|| self.fault())?;
        Ok((index, Self { nearest: item, ..list }))
    }

    /// Does as [`Self::item_of`], for one of the lists at the top of the file, such as "nodes".
    pub fn follow(self, list: &'a str) -> Result<(usize, Self)> {
        self.item_of(Self::new(self.root).get(list))
    }

    pub fn follow_if_given(self, list: &'a str) -> Result<Option<(usize, Self)>> {
        self.given().map(|index| index.follow(list)).transpose()
    }
}

fn finite(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

fn dotted(key: &str) -> String {
    format!(".{key}")
}

/// Finds a value by its address, so that places cost nothing until there is an error.
fn path_to(target: &Value, from: &Value) -> Option<String> {
    match from {
        _ if std::ptr::eq(target, from) => Some(String::new()),
        Value::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| Some(format!("[{index}]{}", path_to(target, item)?)))
        }
        Value::Object(entries) => {
            entries.iter().find_map(|(key, item)| path_to(target, item).map(|it| dotted(key) + &it))
        }
        _ => None,
    }
}
