//! Reading a call's arguments in turn, and saying what is wrong with one.

use std::cell::Cell;

use glam::{DVec3, Vec3};
use mlua::{MultiValue, Value};
use orrery_content::Result;
use orrery_sim::is_within;

use super::error::{BindingError, BindingResult};
use crate::vm::lists::List;
use crate::vm::{HeapType, Slot, Slots};

/// Says that an argument was refused. The [`Args`] hold the reason: if this held it, a vector that shared its place
/// would not stay in registers.
pub(crate) struct Refused;
pub(crate) type ReadResult<T> = Result<T, Refused>;

/// The arguments that are yet to be read.
pub(crate) struct Args<'a, S> {
    slots: &'a S,
    next: usize,
    fault: Option<BindingError>,
}

impl<'a, S: Slots> Args<'a, S> {
    #[inline(always)]
    pub fn new(slots: &'a S) -> Self {
        Self { slots, next: 0, fault: None }
    }

    /// Returns why an argument was refused.
    #[inline(always)]
    pub fn fault(&mut self) -> BindingError {
        self.fault.take().unwrap_or_else(BindingError::internal)
    }

    /// Checks that no argument is left over. Spare numbers and handles are allowed, as the later results of a call such
    /// as `scene.destroy(scene.raycast(...))`. A spare string or table was meant to do something.
    #[inline(always)]
    pub fn finish(&self) -> BindingResult<()> {
        match self.peek() {
            Slot::String(_) | Slot::Other(_) => Err(too_many(self.slots, self.next + 1)),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> Slot<'a> {
        self.slots.slot(self.next)
    }

    #[inline(always)]
    pub(super) fn take(&mut self) -> Slot<'a> {
        self.next += 1;
        self.slots.slot(self.next - 1)
    }

    /// Returns how many arguments have been taken.
    pub(super) fn position(&self) -> usize {
        self.next
    }

    pub(super) fn take_value(&mut self) -> Value {
        self.next += 1;
        self.slots.values(self.next - 1).first().cloned().unwrap_or_default()
    }

    pub(super) fn take_list(&mut self) -> Option<List<'a>> {
        self.next += 1;
        self.slots.list(self.next - 1)
    }

    /// Does as [`Slots::word_in_field`] for the argument that was last taken.
    pub(super) fn word_in_field(&self, name: &str) -> Option<&'a Cell<[u8; 8]>> {
        self.slots.word_in_field(self.next - 1, name)
    }

    pub(super) fn take_rest(&mut self) -> MultiValue {
        let rest = self.slots.values(self.next);
        self.next += rest.len();
        rest.iter().cloned().collect()
    }

    #[inline(always)]
    pub(super) fn number(&mut self, name: &str, limit: f32) -> ReadResult<f64> {
        match self.take() {
            Slot::Number(number) if (number as f32).abs() <= limit => Ok(number),
            Slot::Number(_) => Err(self.refuse(too_large(self.slots, self.next, name, limit))),
            _ => Err(self.wrong(name, "a number")),
        }
    }

    /// Takes three numbers or a vector. `choose` is given the value both as it was passed and in 32 bits.
    #[inline(always)]
    pub(super) fn vector<T>(&mut self, name: &str, limit: f32, choose: impl Fn(DVec3, Vec3) -> T) -> ReadResult<T> {
        let first = self.next;
        let (exact, rounded) = match self.take() {
            Slot::Vector(vector) => (vector.as_dvec3(), vector),
            Slot::Number(x) => match (self.take(), self.take()) {
                (Slot::Number(y), Slot::Number(z)) => (DVec3::new(x, y, z), DVec3::new(x, y, z).as_vec3()),
                _ => return Err(self.refuse(cut_short(self.slots, first, name))),
            },
            _ => return Err(self.wrong(name, "three numbers or a vector")),
        };
        if is_within(rounded, limit) {
            return Ok(choose(exact, rounded));
        }
        Err(self.refuse(has_too_large_part(self.slots, first, name, limit)))
    }

    #[inline(always)]
    pub(super) fn refuse(&mut self, fault: BindingError) -> Refused {
        self.fault = Some(fault);
        Refused
    }

    /// Refuses the argument that was last taken, as do the next three methods.
    #[inline(always)]
    pub(super) fn wrong(&mut self, name: &str, wanted: &str) -> Refused {
        self.refuse(wrong(self.slots, self.next, name, wanted))
    }

    pub(super) fn wrong_with_help(&mut self, name: &str, wanted: &str, help: &str) -> Refused {
        self.refuse(BindingError::new(complaint(self.slots, self.next, name, wanted), help))
    }

    #[inline(always)]
    pub(super) fn not_an_object(&mut self, name: &str) -> Refused {
        self.refuse(not_an_object(self.slots, self.next, name))
    }

    #[inline(always)]
    pub(super) fn destroyed(&mut self, name: &str) -> Refused {
        self.refuse(destroyed(self.next, name))
    }
}

/// Says what an argument must be, and what it is. `position` counts from 1.
#[cold]
#[inline(never)]
fn complaint(slots: &impl Slots, position: usize, name: &str, wanted: &str) -> String {
    format!("{name} (argument {position}) must be {wanted}, not {}", slots.slot(position - 1).phrase())
}

#[cold]
#[inline(never)]
fn too_large(slots: &impl Slots, position: usize, name: &str, limit: f32) -> BindingError {
    let message = complaint(slots, position, name, &format!("finite and no larger than {limit:.0e}"));
    let is_finite = match slots.slot(position - 1) {
        Slot::Vector(vector) => vector.is_finite(),
        other => matches!(other, Slot::Number(number) if number.is_finite()),
    };
    let causes = "NaN and infinity usually come from dividing by zero, or from normalizing a zero vector";
    BindingError::new(message, if is_finite { "use a smaller number" } else { causes })
}

#[cold]
#[inline(never)]
fn cut_short(slots: &impl Slots, first: usize, name: &str) -> BindingError {
    let (axis, position) =
        if matches!(slots.slot(first + 1), Slot::Number(_)) { ("z", first + 3) } else { ("y", first + 2) };
    let message = complaint(slots, position, &format!("{axis} of {name}"), "a number");
    let is_next_argument =
        matches!(slots.slot(first + 1), Slot::String(b"global" | b"parent" | b"local") | Slot::Other(HeapType::Table));
    if !is_next_argument {
        return BindingError::usage(message);
    }
    BindingError::new(
        message,
        "Lua keeps only the first result of a call that is not the last argument; \
         pack the three with vector.create(object.getTranslation(other))",
    )
}

#[cold]
#[inline(never)]
fn has_too_large_part(slots: &impl Slots, first: usize, name: &str, limit: f32) -> BindingError {
    let fits = |&index: &usize| matches!(slots.slot(index), Slot::Number(part) if (part as f32).abs() <= limit);
    too_large(slots, first + (first..first + 2).take_while(fits).count() + 1, name, limit)
}

#[cold]
#[inline(never)]
fn wrong(slots: &impl Slots, position: usize, name: &str, wanted: &str) -> BindingError {
    BindingError::usage(complaint(slots, position, name, wanted))
}

#[cold]
#[inline(never)]
fn not_an_object(slots: &impl Slots, position: usize, name: &str) -> BindingError {
    let message = complaint(slots, position, name, "an object");
    match slots.slot(position - 1) {
        Slot::Other(HeapType::Table) => {
            BindingError::new(message, "for `self`, write `self.object`; and call the API with a dot, not a colon")
        }
        _ => BindingError::usage(message),
    }
}

#[cold]
#[inline(never)]
fn too_many(slots: &impl Slots, position: usize) -> BindingError {
    BindingError::usage(format!("argument {position}, {}, is one too many", slots.slot(position - 1).phrase()))
}

#[cold]
#[inline(never)]
fn destroyed(position: usize, name: &str) -> BindingError {
    BindingError::new(
        format!("{name} (argument {position}) was destroyed"),
        "check object.isAlive before using a handle that you kept",
    )
}
