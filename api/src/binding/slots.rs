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
    /// With a phrase for what it is.
    Other(&'static str),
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
            Value::String(_) => Slot::Other("a string"),
            Value::Table(_) => Slot::Other("a table"),
            Value::Function(_) => Slot::Other("a function"),
            _ => handle::from_value(value).map_or(Slot::Other("a value of another kind"), Slot::Object),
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
            Slot::Other(phrase) => phrase.to_owned(),
        }
    }
}
