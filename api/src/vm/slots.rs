//! Lua values as bindings see them.

use std::cell::Cell;

use glam::Vec3;
use mlua::{BorrowedBytes, IntoLua, Lua, MultiValue, Value};
use orrery_content::format_number;
use orrery_sim::Object;

use super::handle;
use super::lists::List;

/// A Lua value that can be read or made without touching the VM's heap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot<'a> {
    /// The slot is past the last argument.
    Absent,
    Nil,
    Boolean(bool),
    Number(f64),
    Vector(Vec3),
    Object(Object),
    String(&'a [u8]),
    Other(HeapType),
}

/// The type of a value that a [`Slot`] cannot hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HeapType {
    String,
    Table,
    Function,
    Thread,
    Buffer,
    Userdata,
}

/// A call's arguments, which count from 0.
pub(crate) trait Slots {
    fn slot(&self, index: usize) -> Slot<'_>;

    /// Returns the arguments from `index` on, as Lua values. A fast binding gets none.
    fn values(&self, _index: usize) -> &[Value] {
        &[]
    }

    /// Returns an argument if it is a list. A full binding gets none.
    fn list(&self, _index: usize) -> Option<List<'_>> {
        None
    }

    /// Returns the buffer in a field of an argument, if it has eight bytes. A full binding gets none.
    fn word_in_field(&self, _index: usize, _name: &str) -> Option<&Cell<[u8; 8]>> {
        None
    }
}

/// The arguments of a full binding.
pub(crate) struct ValueSlots {
    values: Vec<Value>,
    strings: smallvec::SmallVec<[Option<BorrowedBytes>; 4]>,
}

impl ValueSlots {
    pub fn new(values: MultiValue) -> Self {
        let values = values.into_vec();
        Self { strings: values.iter().map(|value| value.as_string().map(|text| text.as_bytes())).collect(), values }
    }
}

impl Slots for ValueSlots {
    fn slot(&self, index: usize) -> Slot<'_> {
        match self.strings.get(index) {
            None => Slot::Absent,
            Some(Some(bytes)) => Slot::String(bytes),
            Some(None) => Slot::of(&self.values[index]),
        }
    }

    fn values(&self, index: usize) -> &[Value] {
        self.values.get(index..).unwrap_or_default()
    }
}

impl Slot<'_> {
    /// Converts a Lua value. A string comes out as `Other`.
    pub fn of(value: &Value) -> Slot<'static> {
        match *value {
            Value::Nil => Slot::Nil,
            Value::Boolean(boolean) => Slot::Boolean(boolean),
            Value::Integer(integer) => Slot::Number(integer as f64),
            Value::Number(number) => Slot::Number(number),
            Value::Vector(v) => Slot::Vector(Vec3::new(v.x(), v.y(), v.z())),
            Value::String(_) => Slot::Other(HeapType::String),
            Value::Table(_) => Slot::Other(HeapType::Table),
            Value::Function(_) => Slot::Other(HeapType::Function),
            Value::Thread(_) => Slot::Other(HeapType::Thread),
            Value::Buffer(_) => Slot::Other(HeapType::Buffer),
            _ => handle::from_value(value).map_or(Slot::Other(HeapType::Userdata), Slot::Object),
        }
    }

    /// Returns what Luau's `typeof` gives.
    pub fn type_name(self) -> &'static str {
        match self {
            Slot::Absent | Slot::Nil => "nil",
            Slot::Boolean(_) => "boolean",
            Slot::Number(_) => "number",
            Slot::Vector(_) => "vector",
            Slot::Object(_) => "Object",
            Slot::String(_) | Slot::Other(HeapType::String) => "string",
            Slot::Other(HeapType::Table) => "table",
            Slot::Other(HeapType::Function) => "function",
            Slot::Other(HeapType::Thread) => "thread",
            Slot::Other(HeapType::Buffer) => "buffer",
            Slot::Other(HeapType::Userdata) => "userdata",
        }
    }

    /// Describes the value, for the end of "must be a number, not ...".
    pub fn phrase(self) -> String {
        match self {
            Slot::Absent | Slot::Nil => "nil".to_owned(),
            Slot::Boolean(boolean) => boolean.to_string(),
            Slot::Number(number) => format_number(number),
            Slot::Vector(v) => {
                format!("the vector ({})", v.to_array().map(|axis| format_number(axis.into())).join(", "))
            }
            Slot::Object(_) => "an object".to_owned(),
            Slot::String(bytes) => format!("the string \"{}\"", String::from_utf8_lossy(&bytes[..bytes.len().min(60)])),
            Slot::Other(_) => format!("a {}", self.type_name()),
        }
    }
}

/// The place where a binding's results go.
pub(crate) trait Results {
    fn push(&mut self, result: Slot);
    /// Pushes the objects as one list.
    fn push_objects(&mut self, objects: &[Object]);

    /// Pushes the vectors as one list: the argument of the index `refilled`, or else a new one. Only a fast binding that
    /// is called in the ordinary way can.
    fn push_vectors(&mut self, _vectors: &[Vec3], _refilled: Option<usize>) {
        self.push(Slot::Nil);
    }

    fn push_numbers<const N: usize>(&mut self, numbers: [f64; N]) {
        numbers.into_iter().for_each(|number| self.push(Slot::Number(number)));
    }
}

impl IntoLua for Slot<'_> {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        Ok(match self {
            Slot::Absent | Slot::Nil | Slot::Other(_) => Value::Nil,
            Slot::Boolean(boolean) => Value::Boolean(boolean),
            Slot::Number(number) => Value::Number(number),
            Slot::Vector(v) => Value::Vector(mlua::Vector::new(v.x, v.y, v.z)),
            Slot::Object(object) => handle::to_value(object),
            Slot::String(bytes) => Value::String(lua.create_string(bytes)?),
        })
    }
}
