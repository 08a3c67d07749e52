//! Lua values as bindings see them.

use glam::Vec3;
use mlua::{BorrowedBytes, MultiValue, Value};
use orrery_content::format_number;
use orrery_sim::Object;

use crate::vm::handle;

/// A Lua value that can be read or made without touching the VM's heap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slot<'a> {
    /// Past the last argument.
    Absent,
    Nil,
    Boolean(bool),
    Number(f64),
    Vector(Vec3),
    Object(Object),
    String(&'a [u8]),
    Other(Kind),
}

/// The type of a value that a [`Slot`] cannot hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    String,
    Table,
    Function,
    Thread,
    Buffer,
    Userdata,
}

/// A call's arguments, from 0.
pub(crate) trait Slots {
    fn slot(&self, index: usize) -> Slot<'_>;

    /// From `index` on. Leaves have none.
    fn values(&self, _index: usize) -> &[Value] {
        &[]
    }
}

/// A branch's arguments.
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
    /// A string comes out as `Other`.
    pub fn of(value: &Value) -> Slot<'static> {
        match *value {
            Value::Nil => Slot::Nil,
            Value::Boolean(boolean) => Slot::Boolean(boolean),
            Value::Integer(integer) => Slot::Number(integer as f64),
            Value::Number(number) => Slot::Number(number),
            Value::Vector(v) => Slot::Vector(Vec3::new(v.x(), v.y(), v.z())),
            Value::String(_) => Slot::Other(Kind::String),
            Value::Table(_) => Slot::Other(Kind::Table),
            Value::Function(_) => Slot::Other(Kind::Function),
            Value::Thread(_) => Slot::Other(Kind::Thread),
            Value::Buffer(_) => Slot::Other(Kind::Buffer),
            _ => handle::from_value(value).map_or(Slot::Other(Kind::Userdata), Slot::Object),
        }
    }

    /// What Luau's `typeof` gives.
    pub fn type_name(self) -> &'static str {
        match self {
            Slot::Absent | Slot::Nil => "nil",
            Slot::Boolean(_) => "boolean",
            Slot::Number(_) => "number",
            Slot::Vector(_) => "vector",
            Slot::Object(_) => "Object",
            Slot::String(_) | Slot::Other(Kind::String) => "string",
            Slot::Other(Kind::Table) => "table",
            Slot::Other(Kind::Function) => "function",
            Slot::Other(Kind::Thread) => "thread",
            Slot::Other(Kind::Buffer) => "buffer",
            Slot::Other(Kind::Userdata) => "userdata",
        }
    }

    /// For the end of "must be a number, not ...".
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
