//! Prefabs as scripts read them: each is one description, in which every name says its pack.

use std::rc::Rc;

use super::properties::{Property, PropertyType, Schema};
use super::resolver::Resolver;
use crate::data::keys::{self, ValueType};
use crate::data::merge::{APPEND, is_operator};
use crate::data::tree::{Node, Value};
use crate::diagnostic::Result;
use crate::diagnostic::name::Name;
use crate::library::Content;

/// Calls the function that it is given with a behaviour's properties, unless the behaviour cannot be loaded.
type SchemaReader<'a> = &'a dyn Fn(&Name, &mut dyn FnMut(&Schema));

impl Content {
    /// Returns a prefab with its patches and the prefabs that it starts from merged in. Any pack can spawn the result.
    pub fn prefab_description(&self, name: &Name, with_schema: SchemaReader) -> Result<Node> {
        Ok(qualified(&self.flattened_prefab(name)?, ValueType::Object, with_schema))
    }

    /// Says whether a prefab has a tag, of its own or inherited.
    pub fn has_prefab_tag(&self, name: &Name, tag: &str) -> Result<bool> {
        let is_tag = |item: &Node| matches!(&item.value, Value::String(text) if **text == *tag);
        let tags = self.flattened_prefab(name)?.get("tags").map(|tags| tags.value.clone());
        Ok(matches!(tags, Some(Value::List(tags)) if tags.iter().any(is_tag)))
    }

    fn flattened_prefab(&self, name: &Name) -> Result<Node> {
        Resolver::new(self).flattened(name.bare(), &self.reference_to(name)?)
    }
}

/// Returns a value of a data file, with its pack before each bare name of a file.
fn qualified(node: &Node, form: ValueType, with_schema: SchemaReader) -> Node {
    let inner = |node: &Node, form| qualified(node, form, with_schema);
    match (form, &node.value) {
        (ValueType::Name("object"), _) => node.clone(),
        (ValueType::Name("mesh"), Value::String(name)) if orrery_sim::mesh::NAMES.contains(&&**name) => node.clone(),
        (ValueType::Name(_), _) => with_pack(node),
        (ValueType::Either(forms), _) => forms.iter().fold(node.clone(), |node, form| inner(&node, *form)),
        (ValueType::List(form), Value::List(_)) | (ValueType::Map(form), Value::Table(_)) => {
            with_each(node, |_, item| inner(item, *form))
        }
        (ValueType::Table(keys), Value::Table(_)) => with_each(node, |key, item| {
            inner(item, keys.iter().find(|known| known.name == key).map_or(ValueType::Any, |known| known.form))
        }),
        (ValueType::Object, Value::Table(_)) => {
            with_each(&inner(node, ValueType::Table(keys::OBJECT)), |key, item| match key {
                "behaviours" => with_each(item, |behaviour, given| {
                    let mut result = given.clone();
                    with_schema(&Name::qualify(behaviour, ""), &mut |schema| result = of_record(given, schema));
                    result
                }),
                _ => item.clone(),
            })
        }
        _ => node.clone(),
    }
}

/// Does as [`qualified`], for a table of properties.
fn of_record(given: &Node, schema: &Schema) -> Node {
    with_each(given, |key, value| match schema.get(key) {
        None if key == APPEND && is_operator(key, value) => of_record(value, schema),
        None => value.clone(),
        Some(property) => of_property(value, property),
    })
}

fn of_property(value: &Node, Property { kind, parts, .. }: &Property) -> Node {
    match kind {
        PropertyType::File(_) | PropertyType::Sound | PropertyType::Action => with_pack(value),
        PropertyType::List | PropertyType::Map => with_each(value, |_, item| of_property(item, &parts.properties[0])),
        PropertyType::Record => of_record(value, parts),
        _ => value.clone(),
    }
}

fn with_pack(node: &Node) -> Node {
    match &node.value {
        Value::String(name) => node.with(Value::String(node.origin.qualify(name).text().clone())),
        _ => node.clone(),
    }
}

/// Changes each entry of a table, or each item of a list, whose key counts as empty.
fn with_each(node: &Node, change: impl Fn(&str, &Node) -> Node) -> Node {
    node.with(match &node.value {
        Value::List(items) => Value::List(items.iter().map(|item| change("", item)).collect::<Rc<_>>()),
        Value::Table(entries) => Value::Table(entries.iter().map(|(key, it)| (key.clone(), change(key, it))).collect()),
        other => other.clone(),
    })
}
