//! Making values, and finding one's way in them.

use std::rc::Rc;

use glam::Vec3;
use orrery_content::{Node, Origin, Text, Value};

/// Keys, and items of lists.
pub type KeyPath = Vec<Text>;

/// Starts the part of a path that is a list's item.
const ITEM: char = '\0';

pub fn item(index: usize) -> Text {
    format!("{ITEM}{index}").into()
}

pub fn index_of(part: &str) -> Option<usize> {
    part.strip_prefix(ITEM)?.parse().ok()
}

pub fn path(dotted: &str) -> KeyPath {
    dotted.split('.').map(Text::from).collect()
}

pub fn joined(path: &[Text], key: &str) -> KeyPath {
    path.iter().cloned().chain([key.into()]).collect()
}

/// Wraps a value in a node that comes from no file.
pub fn node(value: Value) -> Node {
    Node { value, origin: Origin::Script("".into()) }
}

pub fn text(text: &str) -> Value {
    Value::String(text.into())
}

pub fn table<Key: Into<Text>>(entries: impl IntoIterator<Item = (Key, Value)>) -> Value {
    Value::Table(entries.into_iter().map(|(key, value)| (key.into(), node(value))).collect())
}

pub fn empty_table() -> Value {
    Value::Table(Rc::default())
}

pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
    Value::List(items.into_iter().map(node).collect())
}

/// Rounds a number to four decimals, which is all that a file needs.
pub fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}

pub fn vector(vector: Vec3) -> Value {
    list(vector.to_array().map(|axis| Value::Number(rounded(widened(axis)))))
}

/// Returns the shortest decimal that stands for it.
pub fn widened(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

pub fn color(color: Vec3) -> Value {
    let [red, green, blue] = color.to_array().map(|channel| (channel * 255.0).round() as u8);
    text(&format!("#{red:02x}{green:02x}{blue:02x}"))
}

/// Returns a table's entries, or a list's items.
pub fn parts(node: &Node) -> Vec<(Text, Node)> {
    match &node.value {
        Value::List(items) => items.iter().enumerate().map(|(index, node)| (item(index), node.clone())).collect(),
        _ => node.entries().to_vec(),
    }
}

pub fn at<'a>(node: &'a Node, path: &[Text]) -> Option<&'a Node> {
    path.iter().try_fold(node, |node, part| match &node.value {
        Value::List(items) => items.get(index_of(part)?),
        _ => node.get(part),
    })
}

/// Returns a table or a list of the same kind as `like`.
pub fn rebuilt(like: &Node, parts: impl IntoIterator<Item = (Text, Node)>) -> Node {
    like.with(match like.value {
        Value::List(_) => Value::List(parts.into_iter().map(|(_, node)| node).collect()),
        _ => Value::Table(parts.into_iter().collect()),
    })
}

/// Returns a copy of `whole` with another value at a path, or with none.
pub fn changed(whole: &Node, path: &[Text], value: Option<Value>) -> Node {
    let Some((first, rest)) = path.split_first() else { return whole.with(value.unwrap_or_else(empty_table)) };
    let mut parts = parts(whole);
    match (parts.iter().position(|(key, _)| key == first), &value) {
        (Some(index), None) if rest.is_empty() => drop(parts.remove(index)),
        (Some(index), _) => parts[index].1 = changed(&parts[index].1, rest, value),
        (None, Some(_)) => parts.push((first.clone(), changed(&whole.with(empty_table()), rest, value))),
        (None, None) => {}
    }
    rebuilt(whole, parts)
}
