//! JSON text to a tree.

use std::fmt;
use std::rc::Rc;

use indexmap::IndexMap;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::tree::{Node, Origin, Value};
use crate::diagnostic::source::Source;
use crate::diagnostic::{Diagnostic, Location, Result};

pub(crate) fn parse(source: &Rc<Source>) -> Result<Node> {
    let (origin, mut reader) =
        (Origin::File { source: source.clone(), span: 0..0 }, serde_json::Deserializer::from_str(&source.text));
    match NodeReader(&origin).deserialize(&mut reader).and_then(|node| reader.end().map(|()| node)) {
        Ok(Some(node @ Node { value: Value::List(_) | Value::Table(_), .. })) => Ok(node),
        Ok(_) => Err(origin.error("the file holds no list and no table").help("put [ ] or { } round what it holds")),
        Err(error) => {
            let (text, line) = (error.to_string(), (error.line() as u32).clamp(1, source.last_line()));
            let problem = text.rsplit_once(" at line ").map_or(&*text, |(problem, _)| problem);
            let help =
                r#"JSON looks like {"name": "text", "sizes": [1, 2.5]}, with no comments and no comma at the end"#;
            Err(Diagnostic::error(format!("not valid JSON: {problem}")).at(Location::new(source, line)).help(help))
        }
    }
}

/// Reads a value, which is None for a null.
#[derive(Clone, Copy)]
struct NodeReader<'a>(&'a Origin);

impl NodeReader<'_> {
    fn node<E>(self, value: Value) -> Result<Option<Node>, E> {
        Ok(Some(Node { value, origin: self.0.clone() }))
    }
}

impl<'de> DeserializeSeed<'de> for NodeReader<'_> {
    type Value = Option<Node>;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<Self::Value, D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for NodeReader<'_> {
    type Value = Option<Node>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_bool<E>(self, boolean: bool) -> Result<Self::Value, E> {
        self.node(Value::Boolean(boolean))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        self.node(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        self.node(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        self.node(Value::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        self.node(Value::String(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self)? {
            items.push(item.ok_or_else(|| de::Error::custom("a list in Lua cannot hold null, so write false"))?);
        }
        self.node(Value::List(items.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Self::Value, A::Error> {
        let mut entries = IndexMap::<String, Option<Node>>::new();
        while let Some(key) = table.next_key::<String>()? {
            if entries.contains_key(&key) {
                return Err(de::Error::custom(format!("the key `{key}` is given twice")));
            }
            entries.insert(key, table.next_value_seed(self)?);
        }
        self.node(Value::Table(entries.into_iter().filter_map(|(key, node)| Some((key.into(), node?))).collect()))
    }
}
