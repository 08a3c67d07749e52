//! Changing the value of one pair through toml_edit, and leaving alone all of it that stays the same.

use orrery_content::{Node, Text, Value};
use toml_edit::{DocumentMut, InlineTable, Value as Toml};

use crate::values::{self, index_of};

/// Whole numbers up to this are exact, and are written as integers.
const MAX_INTEGER: f64 = 1e15;

pub fn to_toml(value: &Value) -> Toml {
    match value {
        Value::Boolean(boolean) => (*boolean).into(),
        Value::Number(number) if number.fract() == 0.0 && number.abs() < MAX_INTEGER => (*number as i64).into(),
        Value::Number(number) => (*number).into(),
        Value::String(text) | Value::Reference(text) => (&**text).into(),
        Value::Vector(vector) => to_toml(&values::vector(*vector)),
        Value::List(items) => items.iter().map(|item| to_toml(&item.value)).collect(),
        Value::Table(entries) => entries.iter().map(|(key, node)| (&**key, to_toml(&node.value))).collect(),
        // No file holds these.
        Value::Object(_) | Value::Mesh(_) => "".into(),
    }
}

/// Returns a table as the lines of a file.
pub fn as_lines(value: &Toml) -> String {
    value.as_inline_table().map(|table| DocumentMut::from(table.clone().into_table()).to_string()).unwrap_or_default()
}

pub fn from_lines(lines: &str) -> Toml {
    let mut value = lines.parse::<DocumentMut>().unwrap_or_default().into_table().into_inline_table().into();
    tidy(&mut value);
    value
}

/// Tables are made on the way where there are none.
pub fn reach<'a>(mut value: &'a mut Toml, path: &[Text]) -> &'a mut Toml {
    for part in path {
        let index = index_of(part).filter(|&index| value.as_array().is_some_and(|items| index < items.len()));
        if index.is_none() && !value.is_inline_table() {
            replace(value, InlineTable::new().into());
        }
        value = match (value, index) {
            (Toml::Array(items), Some(index)) => items.get_mut(index).expect("it is in range"),
            (Toml::InlineTable(table), _) => table.get_or_insert(&**part, InlineTable::new()),
            (other, _) => other,
        };
    }
    value
}

pub fn replace(target: &mut Toml, mut new: Toml) {
    *new.decor_mut() = target.decor().clone();
    *target = new;
}

/// Changes `target`, which holds `old`, into `new`, keeping the spelling of what stays the same.
pub fn update(target: &mut Toml, old: Option<&Node>, new: &Value) {
    let inner = |part: &Text| old.and_then(|old| values::at(old, std::slice::from_ref(part)));
    match (target, new) {
        _ if old.is_some_and(|old| old.value == *new) => {}
        (Toml::Array(target), Value::List(items)) => {
            let spacing = target.iter().skip(1).last().and_then(|last| last.decor().prefix()?.as_str());
            let spacing = spacing.map(|text| text[text.rfind('\n').unwrap_or(0)..].to_owned());
            (items.len()..target.len()).rev().for_each(|index| drop(target.remove(index)));
            for (index, node) in items.iter().enumerate() {
                match (target.get_mut(index), &spacing) {
                    (Some(found), _) => update(found, inner(&values::item(index)), &node.value),
                    (None, Some(spacing)) => target.push_formatted(to_toml(&node.value).decorated(spacing, "")),
                    (None, None) => target.push(to_toml(&node.value)),
                }
            }
        }
        (Toml::InlineTable(target), Value::Table(entries)) => {
            target.retain(|key, _| entries.iter().any(|(kept, _)| **kept == *key));
            for (key, node) in entries.iter() {
                update(target.get_or_insert(&**key, false), inner(key), &node.value);
            }
            // An empty dotted table would not be written at all.
            target.set_dotted(target.is_dotted() && !target.is_empty());
        }
        (target, _) => replace(target, to_toml(new)),
    }
}

pub fn rename(table: &mut Toml, old: &str, new: &str) {
    let Some(table) = table.as_inline_table_mut() else { return };
    for key in table.iter().map(|(key, _)| key.to_owned()).collect::<Vec<_>>() {
        if let Some((written, value)) = table.remove_entry(&key) {
            let renamed = toml_edit::Key::new(new).with_leaf_decor(written.leaf_decor().clone());
            table.insert_formatted(if key == old { &renamed } else { &written }, value);
        }
    }
}

/// Spaces its tables' entries evenly.
pub fn tidy(value: &mut Toml) {
    if let Some(table) = value.as_inline_table_mut() {
        table.fmt();
        table.iter_mut().for_each(|(_, inner)| tidy(inner));
    }
}
