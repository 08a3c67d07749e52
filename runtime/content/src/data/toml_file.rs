//! TOML text to a tree.

use std::ops::Range;
use std::rc::Rc;

use toml::de::{DeTable, DeValue};

use super::tree::{Node, Origin, Value};
use crate::diagnostic::source::Source;
use crate::diagnostic::{Diagnostic, Location, Result};

pub(crate) fn parse(source: &Rc<Source>) -> Result<Node> {
    match DeTable::parse(&source.text) {
        Ok(table) => convert(source, &DeValue::Table(table.into_inner()), 0..0),
        Err(error) => {
            let location =
                Location::new(source, error.span().map(|span| source.line_at(span.start).min(source.last_line())));
            let help = advice(error.message(), location.line_text().unwrap_or_default());
            Err(Diagnostic::error(format!("not valid TOML: {}", error.message())).at(location).help(help))
        }
    }
}

fn advice(message: &str, line: &str) -> &'static str {
    if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes (\"), not curly ones"
    } else if line.contains('\u{a0}') {
        "the line holds a no-break space: type an ordinary one"
    } else if line.trim_start().starts_with("--") || line.trim_start().starts_with("//") {
        "a comment in TOML starts with #"
    } else if message.contains("duplicate") {
        "give each key and each [table] once"
    } else if line.split('=').next().is_some_and(|key| key.contains(':') && !key.contains('"')) {
        "write key = value, and put a key that holds a colon in quotes: \"std:orbiter\""
    } else {
        "TOML looks like: speed = 0.5, name = \"text\", axis = [0, 1, 0], shape = { mesh = \"cube\" }"
    }
}

fn convert(source: &Rc<Source>, value: &DeValue, span: Range<usize>) -> Result<Node> {
    let origin = Origin::File { source: source.clone(), span: span.start as u32..span.end as u32 };
    let too_large = || origin.error("the number is too large").help("use a smaller one");
    let value = match value {
        DeValue::Boolean(boolean) => Value::Boolean(*boolean),
        DeValue::String(text) => Value::String(text.as_ref().into()),
        DeValue::Float(float) => Value::Number(float.as_str().parse().map_err(|_| too_large())?),
        DeValue::Integer(integer) => {
            Value::Number(i128::from_str_radix(integer.as_str(), integer.radix()).map_err(|_| too_large())? as f64)
        }
        DeValue::Datetime(_) => return Err(origin.error("no key takes a date or a time").help("put text in quotes")),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| convert(source, item.get_ref(), item.span())).collect::<Result<_>>()?)
        }
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| {
                let is_branch = value.get_ref().is_table() || value.get_ref().is_array();
                let span = if is_branch { key.span() } else { value.span() };
                Ok((key.get_ref().as_ref().into(), convert(source, value.get_ref(), span)?))
            });
            let mut entries: Vec<(_, Node)> = entries.collect::<Result<_>>()?;
            // The parser files a table under its own header, even if a header of a part of it came earlier.
            entries.sort_by_cached_key(|(_, node)| first_offset(node));
            Value::Table(entries.into())
        }
    };
    Ok(Node { value, origin })
}

fn first_offset(node: &Node) -> u32 {
    let own = if let Origin::File { span, .. } = &node.origin { span.start } else { 0 };
    node.entries().first().map_or(own, |(_, first)| own.min(first_offset(first)))
}
