//! The types that a binding's parameters may have, and the check that each stands for.

use std::cell::Cell;

use glam::{DQuat, DVec3, Quat, Vec3};
use mlua::{Function, MultiValue, Table, Value};
use orrery_sim::{Center, Device, InputSource, MAX_MAGNITUDE, MAX_PLAYERS, Object, Space, World};

use super::args::{Args, ReadResult};
use super::error::BindingError;
use super::results::SnapshotValue;
use crate::vm::{HeapType, Slot, Slots, raw};

/// How many Lua values a parameter takes.
#[derive(Clone, Copy)]
pub(crate) enum Arity {
    One,
    /// It takes three numbers, or one vector.
    Vector,
    /// It takes one value, or three numbers.
    Place,
    Quaternion,
    /// It takes all the values that are left.
    Rest,
    /// It takes all the values that are left, and the manual does not show it.
    Hidden,
}

/// How a parameter is shown in the manual and the type definitions.
#[derive(Clone, Copy)]
pub(crate) struct ParameterType {
    pub luau: &'static str,
    pub optional: bool,
    pub arity: Arity,
    /// Whether it must be a table, though its Luau type is `any`.
    pub is_table: bool,
    /// Whether a string of digits will do for a number.
    pub takes_digits: bool,
}

impl ParameterType {
    pub(super) const fn of(luau: &'static str) -> Self {
        Self { luau, optional: false, arity: Arity::One, is_table: false, takes_digits: false }
    }

    const fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    const fn arity(self, arity: Arity) -> Self {
        Self { arity, ..self }
    }
}

pub(crate) trait Arg<'a>: Sized {
    const TYPE: ParameterType;

    fn read(args: &mut Args<'a, impl Slots>, world: &World, name: &str) -> ReadResult<Self>;
}

macro_rules! arg {
    ($type:ty, $form:expr, |$args:ident, $world:pat_param, $name:pat_param| $body:expr) => {
        impl<'a> Arg<'a> for $type {
            const TYPE: ParameterType = $form;

            #[inline(always)]
            fn read($args: &mut Args<'a, impl Slots>, $world: &World, $name: &str) -> ReadResult<Self> {
                $body
            }
        }
    };
}

impl<'a, T: Arg<'a>> Arg<'a> for Option<T> {
    const TYPE: ParameterType = T::TYPE.optional();

    #[inline(always)]
    fn read(args: &mut Args<'a, impl Slots>, world: &World, name: &str) -> ReadResult<Self> {
        if matches!(args.peek(), Slot::Absent | Slot::Nil) {
            args.take();
            return Ok(None);
        }
        T::read(args, world, name).map(Some)
    }
}

// Plain numbers fit a 32-bit float, and `Vec3`s are positions or scales that the world can hold.
arg!(f64, ParameterType::of("number"), |args, _, name| args.number(name, f32::MAX));
arg!(DVec3, ParameterType::of("vector").arity(Arity::Vector), |args, _, name| args.vector(
    name,
    f32::MAX,
    |exact, _| exact
));
arg!(Vec3, DVec3::TYPE, |args, _, name| args.vector(name, MAX_MAGNITUDE, |_, rounded| rounded));

/// A number as Luau's own library takes one: NaN, infinity and a string of digits too, or else the library's error.
pub(crate) struct LibraryNumber(pub f64);
arg!(LibraryNumber, ParameterType { takes_digits: true, ..f64::TYPE }, |args, _, _| {
    let slot = args.take();
    let number = match slot {
        Slot::Number(number) => Some(number),
        Slot::String(text) => raw::text_to_number(text),
        _ => None,
    };
    number.map(Self).ok_or_else(|| {
        let problem = (slot != Slot::Absent).then(|| format!("number expected, got {}", slot.type_name()));
        args.refuse(BindingError::of_library(args.position(), problem))
    })
});

/// How many arguments are left, whatever they are. Luau's own library counts or ignores them.
pub(crate) struct ExtraArguments(pub usize);
arg!(ExtraArguments, ParameterType::of("any").arity(Arity::Hidden), |args, _, _| {
    Ok(Self(std::iter::repeat_with(|| args.take()).take_while(|slot| *slot != Slot::Absent).count()))
});

pub(crate) struct NonNegative(pub f64);
arg!(NonNegative, f64::TYPE, |args, _, name| match args.number(name, f32::MAX)? {
    number if number >= 0.0 => Ok(Self(number)),
    _ => Err(args.wrong(name, "0 or more")),
});

/// A length that the world can hold.
pub(crate) struct Positive(pub f64);
arg!(Positive, f64::TYPE, |args, _, name| match args.number(name, MAX_MAGNITUDE)? {
    number if number as f32 >= f32::MIN_POSITIVE => Ok(Self(number)),
    _ => Err(args.wrong(name, "above 0")),
});

/// A count or an index.
pub(crate) struct WholeNumber(pub u64);
arg!(WholeNumber, f64::TYPE, |args, _, name| match args.number(name, f32::MAX)? {
    number if number >= 0.0 && number.fract() == 0.0 => Ok(Self(number as u64)),
    _ => Err(args.wrong(name, "a whole number from 0")),
});

/// The part of the way to go, from 0 to 1; by default all of it.
pub(crate) struct Fraction(pub f32);
arg!(Fraction, f64::TYPE.optional(), |args, world, name| {
    Ok(Self(Option::<f64>::read(args, world, name)?.map_or(1.0, |factor| factor.clamp(0.0, 1.0) as f32)))
});

arg!(Quat, f64::TYPE.arity(Arity::Quaternion), |args, _, name| {
    let mut part = || args.number(name, f32::MAX);
    match glam::DVec4::new(part()?, part()?, part()?, part()?).try_normalize() {
        Some(unit) => Ok(DQuat::from_vec4(unit).as_quat()),
        None => Err(args.refuse(BindingError::new(
            "the quaternion is zero, which is no rotation at all",
            "for no turn, write 0, 0, 0, 1",
        ))),
    }
});

arg!(bool, ParameterType::of("boolean"), |args, _, name| match args.take() {
    Slot::Boolean(boolean) => Ok(boolean),
    _ => Err(args.wrong(name, "true or false")),
});

arg!(&'a str, ParameterType::of("string"), |args, _, name| match args.take() {
    Slot::String(bytes) => str::from_utf8(bytes).map_err(|_| args.wrong(name, "UTF-8 text")),
    _ => Err(args.wrong(name, "a string")),
});

arg!(&'a [u8], ParameterType::of("string"), |args, _, name| match args.take() {
    Slot::String(bytes) => Ok(bytes),
    _ => Err(args.wrong(name, "a string")),
});

arg!(Space, ParameterType::of("Space").optional(), |args, _, name| match args.take() {
    Slot::Absent | Slot::Nil | Slot::String(b"global") => Ok(Space::Global),
    Slot::String(b"parent") => Ok(Space::Parent),
    Slot::String(b"local") => Ok(Space::Local),
    _ => Err(args.wrong(name, "object.kGlobalSpace, object.kParentSpace or object.kLocalSpace")),
});

arg!(InputSource, ParameterType::of("Player").optional(), |args, _, name| {
    let source = match args.take() {
        Slot::Absent | Slot::Nil => Some(Self::Anyone),
        Slot::Number(number) => (1..=MAX_PLAYERS).find(|&player| player as f64 == number).map(Self::Player),
        Slot::String(text) => str::from_utf8(text).ok().and_then(Device::named).map(Self::Device),
        _ => None,
    };
    source.ok_or_else(|| args.wrong(name, r#"a whole number from 1 to 8, or a device such as "keyboard" or "pad2""#))
});

/// A handle that may have stopped working.
pub(crate) struct AnyObject(pub Object);
arg!(AnyObject, ParameterType::of("Object"), |args, _, name| match args.take() {
    Slot::Object(object) => Ok(Self(object)),
    _ => Err(args.not_an_object(name)),
});

// Scripts' handles are checked only here and, a batch at a time, in `columns`.
arg!(Object, AnyObject::TYPE, |args, world, name| match AnyObject::read(args, world, name)? {
    AnyObject(object) if world.objects.contains(object) => Ok(object),
    _ => Err(args.destroyed(name)),
});

/// A list for the function to fill, by its index among the arguments.
pub(crate) struct ListToRefill(pub usize);
arg!(ListToRefill, ParameterType::of("{ vector }"), |args, _, name| match args.take_list() {
    Some(_) => Ok(Self(args.position() - 1)),
    None => Err(args.wrong(name, "a list to refill, or nil")),
});

/// The state of a stream of `math.newRandom`, in the script's own buffer.
pub(crate) struct StreamState<'a>(pub &'a Cell<[u8; 8]>);
arg!(StreamState<'a>, Table::TYPE, |args, _, name| {
    if args.take() != Slot::Other(HeapType::Table) {
        return Err(args.wrong_with_help(name, "a stream", "call it with a colon: stream:random(...)"));
    }
    let not_a_stream = || BindingError::new("the table is not a stream", "make one with math.newRandom");
    args.word_in_field("state").map(Self).ok_or_else(|| args.refuse(not_a_stream()))
});

arg!(Center, ParameterType::of("Object | vector").arity(Arity::Place), |args, world, name| match args.peek() {
    Slot::Number(_) | Slot::Vector(_) => Vec3::read(args, world, name).map(Center::Point),
    _ => Object::read(args, world, name).map(Center::Object),
});

// The rest are only for full bindings.
arg!(Value, ParameterType::of("any"), |args, _, _| Ok(args.take_value()));

arg!(Table, ParameterType { is_table: true, ..Value::TYPE }, |args, _, name| match args.take_value() {
    Value::Table(table) => Ok(table),
    _ => Err(args.wrong(name, "a table")),
});

arg!(Function, ParameterType::of("(...any) -> ...any"), |args, _, name| match args.take_value() {
    Value::Function(function) => Ok(function),
    _ => Err(args.wrong(name, "a function")),
});

arg!(MultiValue, ParameterType::of("any").arity(Arity::Rest), |args, _, _| Ok(args.take_rest()));

/// A behaviour's `self`.
pub(crate) struct SelfTable(pub Table);
arg!(SelfTable, Table::TYPE, |args, _, name| match args.take_value() {
    Value::Table(table) => Ok(Self(table)),
    _ => Err(args.wrong_with_help(name, "a behaviour's `self`", "pass `self`, or what object.getBehaviour returns")),
});

arg!(SnapshotValue, ParameterType::of("Snapshot"), |args, _, name| match args.peek() {
    Slot::Other(HeapType::Userdata) if let Value::UserData(snapshot) = args.take_value() => Ok(Self(snapshot)),
    _ => {
        args.take();
        Err(args.wrong_with_help(name, "a snapshot", "pass what sim.snapshot returned"))
    }
});

/// The name of a saved game's slot. A whole number stands for its digits.
pub(crate) struct SlotName(pub String);
arg!(SlotName, ParameterType::of("string | number"), |args, _, name| match args.take() {
    Slot::String(text) => Ok(Self(String::from_utf8_lossy(text).into_owned())),
    Slot::Number(number) if number.fract() == 0.0 && (0.0..1e15).contains(&number) =>
        Ok(Self((number as u64).to_string())),
    _ => Err(args.wrong_with_help(name, "a name or a whole number", "give one such as \"quick\" or 1")),
});

/// The name of a behaviour's method.
pub(crate) struct MethodName<'a>(pub &'a str);
arg!(MethodName<'a>, ParameterType::of("string"), |args, world, name| match args.peek() {
    Slot::Other(HeapType::Function) => {
        let help = "give its name in quotes, so that a reload can replace it; task.spawn takes a function";
        args.take();
        Err(args.wrong_with_help(name, "a method's name", help))
    }
    _ => Arg::read(args, world, name).map(Self),
});
