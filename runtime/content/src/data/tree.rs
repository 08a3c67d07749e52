//! Data as an ordered tree, in which every value knows where it came from.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use orrery_sim::snapshot::sharing;
use orrery_sim::{Mesh, Object};
use serde::{Deserialize, Serialize};

use super::fields::format_number;
use super::merge::merge_all;
use super::toml_file;
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::source::Source;
use crate::diagnostic::{Diagnostic, Location, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Origin {
    /// A place in a file. The span is in bytes, and that of a table or a list is its key's.
    File {
        #[serde(with = "sharing")]
        source: Rc<Source>,
        span: Range<u32>,
    },
    /// A table from a script of this pack.
    Script(Text),
}

impl Origin {
    /// Returns the pack that bare names here belong to.
    pub fn pack(&self) -> &str {
        match self {
            Self::File { source, .. } => source.scope(),
            Self::Script(pack) => pack,
        }
    }

    pub fn qualify(&self, name: &str) -> Name {
        Name::qualify(name, self.pack())
    }

    /// Returns the file and the line. A script's table has none, so errors about it point at the call that was given
    /// it.
    pub fn location(&self) -> Option<Location> {
        match self {
            Self::File { source, span } => Some(Location::new(source, source.line_at(span.start as usize))),
            Self::Script(_) => None,
        }
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.location())
    }

    /// Places an error here, unless it has a place.
    pub fn blame(&self, error: impl Into<Diagnostic>) -> Diagnostic {
        error.into().at(self.location())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Value {
    Boolean(bool),
    Number(f64),
    String(Text),
    Vector(Vec3),
    Object(Object),
    Mesh(#[serde(with = "sharing")] Arc<Mesh>),
    /// The name of an object, to be looked up at spawn.
    Reference(Text),
    List(#[serde(with = "sharing")] Rc<[Node]>),
    Table(#[serde(with = "sharing")] Rc<[(Text, Node)]>),
}

/// Tables are equal whatever the order of their keys.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Boolean(a), Self::Boolean(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::String(a), Self::String(b)) | (Self::Reference(a), Self::Reference(b)) => a == b,
            (Self::Vector(a), Self::Vector(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Mesh(a), Self::Mesh(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Table(a), Self::Table(b)) => {
                a.len() == b.len() && (a == b || a.iter().all(|entry| b.contains(entry)))
            }
            _ => false,
        }
    }
}

/// A value with its origin. It is cheap to copy, and two nodes are equal if their values are, wherever they came from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub value: Value,
    pub origin: Origin,
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Node {
    pub fn parse(source: &Rc<Source>) -> Result<Self, Diagnostic> {
        toml_file::parse(source)
    }

    /// Merges each layer over the one before, as a patch over a file. There must be at least one.
    pub fn merged(layers: &[Self]) -> Result<Self, Diagnostic> {
        merge_all(layers)
    }

    /// Returns another value from the same place.
    pub fn with(&self, value: Value) -> Self {
        Self { value, origin: self.origin.clone() }
    }

    /// Writes a value from a file as TOML, on one line.
    pub fn to_toml(&self) -> String {
        // JSON's escapes are all TOML's too.
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let is_bare = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let entry = |(key, node): &(Text, Node)| {
            format!(" {} = {} ", if is_bare(key) { key.to_string() } else { quoted(key) }, node.to_toml())
        };
        match &self.value {
            Value::Boolean(boolean) => boolean.to_string(),
            Value::Number(number) => format_number(*number),
            Value::String(text) | Value::Reference(text) => quoted(text),
            Value::Vector(vector) => vector.to_string(),
            Value::List(items) => format!("[{}]", items.iter().map(Self::to_toml).collect::<Vec<_>>().join(", ")),
            _ => format!("{{{}}}", self.entries().iter().map(entry).collect::<Vec<_>>().join(",")),
        }
    }

    /// Returns a table's entries. Any other value has none.
    pub fn entries(&self) -> &[(Text, Node)] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|(found, _)| **found == *key).map(|(_, node)| node)
    }

    /// Says whether it holds a reference to one of these names, at any depth.
    pub fn refers_to(&self, names: &[Text]) -> bool {
        let is_listed = |node: &Node| matches!(&node.value, Value::Reference(name) if names.contains(name));
        !names.is_empty()
            && self.try_each_reference(&mut |node| if is_listed(node) { Err(()) } else { Ok(()) }).is_err()
    }

    /// Calls `visit` with each [`Value::Reference`], at any depth.
    pub fn try_each_reference<E>(&self, visit: &mut impl FnMut(&Node) -> Result<(), E>) -> Result<(), E> {
        match &self.value {
            Value::Reference(_) => visit(self),
            Value::List(items) => items.iter().try_for_each(|item| item.try_each_reference(visit)),
            _ => self.entries().iter().try_for_each(|(_, node)| node.try_each_reference(visit)),
        }
    }
}
