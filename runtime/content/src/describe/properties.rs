//! A behaviour's declared properties, and checking values against them.

use std::rc::Rc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::assets::AssetKind;
use crate::data::fields::{Field, format_number};
use crate::data::merge::{APPEND, REMOVE, appended_by, is_operator, lengthened};
use crate::data::tree::{Node, Value};
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::files::kind::FileKind;
use crate::library::Content;

const LONG_FORM_KEYS: [&str; 8] = ["type", "default", "of", "min", "max", "unit", "doc", "meaning"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PropertyType {
    Number,
    Boolean,
    String,
    Vector,
    Color,
    Object,
    File(FileKind),
    Sound,
    Action,
    List,
    Map,
    /// The type of a list's or a map's items, when its `of` is a table of properties.
    Record,
}

const TYPES: [(&str, PropertyType); 13] = [
    ("number", PropertyType::Number),
    ("boolean", PropertyType::Boolean),
    ("string", PropertyType::String),
    ("vector", PropertyType::Vector),
    ("color", PropertyType::Color),
    ("object", PropertyType::Object),
    ("prefab", PropertyType::File(FileKind::Prefab)),
    ("material", PropertyType::File(FileKind::Material)),
    ("scene", PropertyType::File(FileKind::Scene)),
    ("sound", PropertyType::Sound),
    ("action", PropertyType::Action),
    ("list", PropertyType::List),
    ("map", PropertyType::Map),
];

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Property {
    pub name: Text,
    /// The default, which has been checked. Objects and the names of things have none unless they are given one.
    pub default: Option<Node>,
    pub kind: PropertyType,
    pub min: f64,
    pub max: f64,
    /// The unit, the doc and the meaning are for the editor, and are empty unless they are given.
    pub unit: Text,
    pub doc: Text,
    pub meaning: Text,
    /// For a list or a map this has the one kind of item, and for a record it has the fields.
    pub parts: Schema,
}

/// A table of properties.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub properties: Vec<Property>,
}

impl Schema {
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| *property.name == *name)
    }

    /// Checks that each value in `given` is declared and of its type.
    pub fn check(&self, content: &Content, behaviour: &Name, given: &Node) -> Result<()> {
        let set = Field::new(behaviour.text(), given).map()?;
        for field in set.filter(|field| field.key != APPEND || !is_operator(field.key, field.node)) {
            self.declared(behaviour.text(), field)?.convert(Some(content), field)?;
        }
        for (key, items) in appended_by(given) {
            let property = self.declared(behaviour.text(), Field::new(key, items))?;
            let list = lengthened(key, given.get(key).or(property.default.as_ref()), items)?;
            property.convert(Some(content), Field::new(key, &list))?;
        }
        Ok(())
    }

    fn declared(&self, owner: &str, field: Field) -> Result<&Property> {
        self.get(field.key).ok_or_else(|| {
            let help = match self.properties.as_slice() {
                [] => "declare it in the behaviour's `properties`".to_owned(),
                declared => suggest(field.key, declared.iter().map(|property| &property.name)),
            };
            field.error(format!("`{owner}` has no property `{}`", field.key)).help(help)
        })
    }
}

impl Property {
    /// Checks that what its defaults name exists.
    pub fn check_defaults(&self, content: &Content) -> Result<()> {
        if let Some(default) = &self.default {
            self.convert(Some(content), Field::new(&self.name, default))?;
        }
        self.parts.properties.iter().try_for_each(|part| part.check_defaults(content))
    }

    /// Reads one entry of a `properties` table: a default, or the long form.
    pub fn declare(field: Field) -> Result<Self> {
        if field.key == REMOVE {
            return Err(field.error("`remove` deletes keys in a description, so it cannot be one").help("rename it"));
        }
        if !matches!(field.node.value, Value::Table(_)) {
            return Self::plain(field, type_of(field)?).with_default(Some(field), field.node);
        }
        if field.get("type").or(field.get("default")).is_none() {
            return Err(untyped(field));
        }
        let keys = field.table(&LONG_FORM_KEYS)?;
        let kind = match keys.read("type", |name| name.choice(&TYPES))? {
            Some(kind) => kind,
            None => type_of(keys.require("default", "0")?)?,
        };
        if field.key == APPEND && kind == PropertyType::Map {
            return Err(field
                .error("`append` adds to lists in a description, so it cannot be a map")
                .help("rename it"));
        }
        let mut property = Self::plain(field, kind);
        for (key, limit) in [("min", &mut property.min), ("max", &mut property.max)] {
            *limit = keys.read(key, |field| bound(field, kind))?.unwrap_or(*limit);
        }
        if property.min > property.max {
            return Err(keys.error("`min` is above `max`").help("swap them"));
        }
        for (key, text) in
            [("unit", &mut property.unit), ("doc", &mut property.doc), ("meaning", &mut property.meaning)]
        {
            *text = keys.read(key, Field::string)?.cloned().unwrap_or_default();
        }
        if matches!(kind, PropertyType::List | PropertyType::Map) {
            property.parts.properties.push(Self::item(keys.require("of", "\"number\"")?)?);
        } else if let Some(of) = keys.get("of") {
            return Err(of.error("only a list or a map takes `of`").help("take it out"));
        }
        property.with_default(keys.get("default"), field.node)
    }

    /// Returns the value that a table of given values makes of this property. One that does not fit, since the
    /// behaviour has changed under it, counts as not given.
    pub fn value_in(&self, given: &Node) -> Option<Node> {
        let (set, items) = (given.get(&self.name), given.get(APPEND).and_then(|lists| lists.get(&self.name)));
        let longer = items.and_then(|items| lengthened(&self.name, set.or(self.default.as_ref()), items).ok());
        let converted = longer.as_ref().or(set).and_then(|node| self.convert(None, Field::new(&self.name, node)).ok());
        converted.or_else(|| self.default.clone())
    }

    fn plain(field: Field, kind: PropertyType) -> Self {
        let (min, max) = (f64::NEG_INFINITY, f64::INFINITY);
        let (unit, doc, meaning) = Default::default();
        Self { name: field.key.into(), default: None, kind, min, max, unit, doc, meaning, parts: Schema::default() }
    }

    /// Reads `of`: a type's name, a long form, or a table of properties.
    fn item(of: Field) -> Result<Self> {
        if let Value::String(_) = of.node.value {
            let kind = Field::new("type", of.node).choice(&TYPES)?;
            if matches!(kind, PropertyType::List | PropertyType::Map) {
                return Err(of
                    .error("the inner list or map needs an `of` too")
                    .help("write of = { type = \"list\", of = \"number\" }"));
            }
            return Ok(Self::plain(of, kind));
        }
        if of.get("type").is_some_and(|name| name.choice(&TYPES).is_ok()) && of.table(&LONG_FORM_KEYS).is_ok() {
            return Self::declare(of);
        }
        let properties = of.map()?.map(Self::declare).collect::<Result<_>>()?;
        Ok(Self { parts: Schema { properties }, ..Self::plain(of, PropertyType::Record) })
    }

    fn with_default(mut self, default: Option<Field>, declaration: &Node) -> Result<Self> {
        let blank = match self.kind {
            PropertyType::Number => Some(Value::Number(0f64.clamp(self.min, self.max))),
            PropertyType::Boolean => Some(Value::Boolean(false)),
            PropertyType::String => Some(Value::String("".into())),
            PropertyType::Vector => Some(Value::Vector(Vec3::ZERO)),
            PropertyType::Color => Some(Value::Vector(Vec3::ONE)),
            PropertyType::List => Some(Value::List(Rc::default())),
            PropertyType::Map => Some(Value::Table(Rc::default())),
            _ => None,
        };
        self.default = match default {
            Some(default) => Some(self.convert(None, Field::new(&self.name, default.node))?),
            None => blank.map(|value| declaration.with(value)),
        };
        Ok(self)
    }

    /// Returns the value as a script gets it. With `content`, the things that it names must exist.
    pub(super) fn convert(&self, content: Option<&Content>, field: Field) -> Result<Node> {
        let item = |field| self.parts.properties[0].convert(content, field);
        let value = match self.kind {
            PropertyType::Number => Value::Number(self.number(field)?),
            PropertyType::Boolean => Value::Boolean(field.boolean()?),
            PropertyType::String => Value::String(field.string()?.clone()),
            PropertyType::Vector => Value::Vector(field.vector()?),
            PropertyType::Color => Value::Vector(field.color()?),
            PropertyType::Object => match &field.node.value {
                Value::String(name) | Value::Reference(name) => Value::Reference(name.clone()),
                Value::Object(object) => Value::Object(*object),
                _ => return Err(field.wrong("an object or an object's name")),
            },
            PropertyType::File(_) | PropertyType::Sound | PropertyType::Action => {
                let name = field.name()?;
                let found = match (content, self.kind) {
                    (Some(content), PropertyType::File(kind)) => content.check_exists(kind, &name),
                    (Some(content), PropertyType::Sound) => content.asset_named_by(field, AssetKind::Sound).map(drop),
                    (Some(content), PropertyType::Action) => content.actions().check(&name),
                    _ => Ok(()),
                };
                found.map_err(|error| field.node.origin.blame(error))?;
                Value::String(name.text().clone())
            }
            PropertyType::List => Value::List(field.list()?.map(item).collect::<Result<_>>()?),
            PropertyType::Map => {
                Value::Table(field.map()?.map(|entry| Ok((entry.key.into(), item(entry)?))).collect::<Result<_>>()?)
            }
            PropertyType::Record => {
                field.map()?.try_for_each(|entry| self.parts.declared(field.key, entry).map(drop))?;
                let mut entries = Vec::new();
                for part in &self.parts.properties {
                    let node = field.read(&part.name, |given| part.convert(content, given))?.or(part.default.clone());
                    entries.extend(node.map(|node| (part.name.clone(), node)));
                }
                Value::Table(entries.into())
            }
        };
        Ok(field.node.with(value))
    }

    /// Reads any number that fits a 32-bit float, since a property is not bound to the range of positions.
    fn number(&self, field: Field) -> Result<f64> {
        let Value::Number(number) = field.node.value else { return Err(field.wrong("a number")) };
        let wanted = match (self.min.is_finite(), self.max.is_finite()) {
            _ if !(number as f32).is_finite() => "a finite number no larger than 3e38".to_owned(),
            _ if (self.min..=self.max).contains(&number) => return Ok(number),
            (true, true) => format!("from {} to {}", format_number(self.min), format_number(self.max)),
            (true, false) => format!("at least {}", format_number(self.min)),
            (false, _) => format!("at most {}", format_number(self.max)),
        };
        Err(field.wrong(&wanted))
    }
}

fn type_of(default: Field) -> Result<PropertyType> {
    match default.node.value {
        Value::Number(_) => Ok(PropertyType::Number),
        Value::Boolean(_) => Ok(PropertyType::Boolean),
        Value::String(_) => Ok(PropertyType::String),
        Value::Vector(_) => Ok(PropertyType::Vector),
        _ => Err(untyped(default)),
    }
}

fn untyped(field: Field) -> Diagnostic {
    field.error("a table needs a `type`").help(
        "write { type = \"list\", of = \"number\", default = { 1, 2 } }, or move it to `state` if data never sets it",
    )
}

fn bound(field: Field, kind: PropertyType) -> Result<f64> {
    match field.node.value {
        _ if kind != PropertyType::Number => {
            Err(field.error(format!("only a number takes `{}`", field.key)).help("take it out"))
        }
        Value::Number(number) if !number.is_nan() => Ok(number),
        _ => Err(field.wrong("a number")),
    }
}
