//! A behaviour's declared properties, and checking values against them.

use std::rc::Rc;

use glam::Vec3;

use crate::layers::REMOVE;
use crate::{Content, Field, Kind, Name, Node, Result, Text, Value, format_number, suggest};

const LONG_FORM_KEYS: [&str; 8] = ["type", "default", "of", "min", "max", "unit", "doc", "meaning"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Number,
    Boolean,
    String,
    Vector,
    Color,
    Object,
    File(Kind),
    Sound,
    Action,
    List,
    Map,
    /// What `of` holds when it is a table of properties.
    Record,
}

const TYPES: [(&str, Type); 13] = [
    ("number", Type::Number),
    ("boolean", Type::Boolean),
    ("string", Type::String),
    ("vector", Type::Vector),
    ("color", Type::Color),
    ("object", Type::Object),
    ("prefab", Type::File(Kind::Prefab)),
    ("material", Type::File(Kind::Material)),
    ("scene", Type::File(Kind::Scene)),
    ("sound", Type::Sound),
    ("action", Type::Action),
    ("list", Type::List),
    ("map", Type::Map),
];

#[derive(Debug, PartialEq)]
pub struct Property {
    pub name: Text,
    /// Already checked. Objects and the names of things have none unless they are given one.
    pub default: Option<Node>,
    pub kind: Type,
    pub min: f64,
    pub max: f64,
    /// These three are for the editor, and empty unless they are given.
    pub unit: Text,
    pub doc: Text,
    pub meaning: Text,
    /// Of a list or a map, its one kind of item; of a record, its fields.
    pub parts: Schema,
}

/// A table of properties.
#[derive(Debug, Default, PartialEq)]
pub struct Schema {
    pub properties: Vec<Property>,
}

impl Schema {
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| *property.name == *name)
    }

    /// Checks that each value in `given` is declared and of its type.
    pub fn check(&self, content: &Content, behaviour: &Name, given: &Node) -> Result<()> {
        for field in Field::new(behaviour.text(), given).map()? {
            self.declared(behaviour.text(), field)?.convert(Some(content), field)?;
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
        if matches!(kind, Type::List | Type::Map) {
            property.parts.properties.push(Self::item(keys.require("of", "\"number\"")?)?);
        } else if let Some(of) = keys.get("of") {
            return Err(of.error("only a list or a map takes `of`").help("take it out"));
        }
        property.with_default(keys.get("default"), field.node)
    }

    /// The value that a table of given values makes of this property. One that does not fit, since the
    /// behaviour has changed under it, counts as not given.
    pub fn value_in(&self, given: &Node) -> Option<Node> {
        let converted = given.get(&self.name).and_then(|node| self.convert(None, Field::new(&self.name, node)).ok());
        converted.or_else(|| self.default.clone())
    }

    fn plain(field: Field, kind: Type) -> Self {
        let (min, max) = (f64::NEG_INFINITY, f64::INFINITY);
        let (unit, doc, meaning) = Default::default();
        Self { name: field.key.into(), default: None, kind, min, max, unit, doc, meaning, parts: Schema::default() }
    }

    /// Reads `of`: a type's name, a long form, or a table of properties.
    fn item(of: Field) -> Result<Self> {
        if let Value::String(_) = of.node.value {
            let kind = Field::new("type", of.node).choice(&TYPES)?;
            if matches!(kind, Type::List | Type::Map) {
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
        Ok(Self { parts: Schema { properties }, ..Self::plain(of, Type::Record) })
    }

    fn with_default(mut self, default: Option<Field>, declaration: &Node) -> Result<Self> {
        let blank = match self.kind {
            Type::Number => Some(Value::Number(0f64.clamp(self.min, self.max))),
            Type::Boolean => Some(Value::Boolean(false)),
            Type::String => Some(Value::String("".into())),
            Type::Vector => Some(Value::Vector(Vec3::ZERO)),
            Type::Color => Some(Value::Vector(Vec3::ONE)),
            Type::List => Some(Value::List(Rc::default())),
            Type::Map => Some(Value::Table(Rc::default())),
            _ => None,
        };
        self.default = match default {
            Some(default) => Some(self.convert(None, Field::new(&self.name, default.node))?),
            None => blank.map(|value| declaration.with(value)),
        };
        Ok(self)
    }

    /// The value as a script gets it. With `content`, the things that it names must exist.
    fn convert(&self, content: Option<&Content>, field: Field) -> Result<Node> {
        let item = |field| self.parts.properties[0].convert(content, field);
        let value = match self.kind {
            Type::Number => Value::Number(self.number(field)?),
            Type::Boolean => Value::Boolean(field.boolean()?),
            Type::String => Value::String(field.string()?.clone()),
            Type::Vector => Value::Vector(field.vector()?),
            Type::Color => Value::Vector(field.color()?),
            Type::Object => match &field.node.value {
                Value::String(name) | Value::Reference(name) => Value::Reference(name.clone()),
                Value::Object(object) => Value::Object(*object),
                _ => return Err(field.wrong("an object or an object's name")),
            },
            Type::File(_) | Type::Sound | Type::Action => {
                let name = field.name()?;
                let found = match (content, self.kind) {
                    (Some(content), Type::File(kind)) => content.check_exists(kind, &name),
                    (Some(content), Type::Sound) => content.asset_named_by(field, crate::Media::Sound).map(drop),
                    (Some(content), Type::Action) => content.actions().check(&name),
                    _ => Ok(()),
                };
                found.map_err(|error| field.node.origin.blame(error))?;
                Value::String(name.text().clone())
            }
            Type::List => Value::List(field.list()?.map(item).collect::<Result<_>>()?),
            Type::Map => {
                Value::Table(field.map()?.map(|entry| Ok((entry.key.into(), item(entry)?))).collect::<Result<_>>()?)
            }
            Type::Record => {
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

    /// Any that fits a 32-bit float: a property is not bound to the range of positions.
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

fn type_of(default: Field) -> Result<Type> {
    match default.node.value {
        Value::Number(_) => Ok(Type::Number),
        Value::Boolean(_) => Ok(Type::Boolean),
        Value::String(_) => Ok(Type::String),
        Value::Vector(_) => Ok(Type::Vector),
        _ => Err(untyped(default)),
    }
}

fn untyped(field: Field) -> crate::Diagnostic {
    field.error("a table needs a `type`").help(
        "write { type = \"list\", of = \"number\", default = { 1, 2 } }, or move it to `state` if data never sets it",
    )
}

fn bound(field: Field, kind: Type) -> Result<f64> {
    match field.node.value {
        _ if kind != Type::Number => {
            Err(field.error(format!("only a number takes `{}`", field.key)).help("take it out"))
        }
        Value::Number(number) if !number.is_nan() => Ok(number),
        _ => Err(field.wrong("a number")),
    }
}
