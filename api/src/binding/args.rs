//! The types that a binding's parameters may have, and the check that each stands for.

use glam::{DQuat, DVec3, Quat, Vec3};
use mlua::{BorrowedBytes, Function, MultiValue, Table, Value};
use orrery_content::format_number;
use orrery_sim::{Center, MAX_MAGNITUDE, Object, Space, World};

use super::{Fault, Outcome, Slot, Stream};
use crate::vm::handle;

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

/// The arguments that are yet to be read.
pub(crate) struct Args<'a, S> {
    slots: &'a S,
    next: usize,
}

impl<'a, S: Slots> Args<'a, S> {
    pub fn new(slots: &'a S) -> Self {
        Self { slots, next: 0 }
    }

    #[inline(always)]
    fn peek(&self) -> Slot<'a> {
        self.slots.slot(self.next)
    }

    #[inline(always)]
    fn take(&mut self) -> Slot<'a> {
        self.next += 1;
        self.slots.slot(self.next - 1)
    }

    fn take_value(&mut self) -> Value {
        self.next += 1;
        self.slots.values(self.next - 1).first().cloned().unwrap_or_default()
    }

    /// Spare numbers and handles are the later results of some call, as in `scene.destroy(scene.raycast(...))`.
    /// A spare string or table was meant to do something.
    #[inline(always)]
    pub fn finish(&self) -> Outcome<()> {
        match self.peek() {
            spare @ (Slot::String(_) | Slot::Other(_)) => Err(too_many(self.next + 1, spare)),
            _ => Ok(()),
        }
    }

    /// A table that has a part to play, with help for one who passed something else.
    fn table(&mut self, name: &str, wanted: &str, help: &str) -> Outcome<Table> {
        match self.take_value() {
            Value::Table(table) => Ok(table),
            _ => Err(Fault::new(complaint(self.slots, self.next, name, wanted), help)),
        }
    }

    /// About the argument last taken.
    #[inline(always)]
    fn wrong(&self, name: &str, wanted: &str) -> Fault {
        Fault::usage(complaint(self.slots, self.next, name, wanted))
    }

    #[inline(always)]
    fn number(&mut self, name: &str, limit: f32) -> Outcome<f64> {
        match self.take() {
            Slot::Number(number) if (number as f32).abs() <= limit => Ok(number),
            Slot::Number(_) => Err(too_large(self.slots, self.next, name, limit)),
            _ => Err(self.wrong(name, "a number")),
        }
    }

    #[inline(always)]
    fn vector(&mut self, name: &str, limit: f32) -> Outcome<DVec3> {
        let first = self.next;
        let vector = match self.take() {
            Slot::Vector(vector) => vector.as_dvec3(),
            Slot::Number(x) => match (self.take(), self.take()) {
                (Slot::Number(y), Slot::Number(z)) => DVec3::new(x, y, z),
                _ => return Err(cut_short(self.slots, first, name)),
            },
            _ => return Err(self.wrong(name, "three numbers or a vector")),
        };
        if vector.as_vec3().abs().cmple(Vec3::splat(limit)).all() {
            return Ok(vector);
        }
        let axis = vector.as_vec3().to_array().iter().take_while(|axis| axis.abs() <= limit).count();
        Err(too_large(self.slots, (first + axis + 1).min(self.next), name, limit))
    }
}

/// `position` counts from 1.
#[cold]
fn complaint(slots: &impl Slots, position: usize, name: &str, wanted: &str) -> String {
    format!("{name} (argument {position}) must be {wanted}, not {}", slots.slot(position - 1).phrase())
}

#[cold]
fn too_large(slots: &impl Slots, position: usize, name: &str, limit: f32) -> Fault {
    let message = complaint(slots, position, name, &format!("finite and no larger than {limit:.0e}"));
    let is_finite = match slots.slot(position - 1) {
        Slot::Vector(vector) => vector.is_finite(),
        other => matches!(other, Slot::Number(number) if number.is_finite()),
    };
    let causes = "NaN and infinity usually come from dividing by zero, or from normalizing a zero vector";
    Fault::new(message, if is_finite { "use a smaller number" } else { causes })
}

#[cold]
fn cut_short(slots: &impl Slots, first: usize, name: &str) -> Fault {
    let (axis, position) =
        if matches!(slots.slot(first + 1), Slot::Number(_)) { ("z", first + 3) } else { ("y", first + 2) };
    let message = complaint(slots, position, &format!("{axis} of {name}"), "a number");
    let is_next_argument =
        matches!(slots.slot(first + 1), Slot::String(b"global" | b"parent" | b"local") | Slot::Other("a table"));
    if !is_next_argument {
        return Fault::usage(message);
    }
    Fault::new(
        message,
        "Lua keeps only the first result of a call that is not the last argument; \
         pack the three with vector.create(object.getTranslation(other))",
    )
}

#[cold]
fn too_many(position: usize, spare: Slot) -> Fault {
    Fault::usage(format!("argument {position}, {}, is one too many", spare.phrase()))
}

#[cold]
fn destroyed(position: usize, name: &str) -> Fault {
    Fault::new(
        format!("{name} (argument {position}) was destroyed"),
        "check object.isAlive before using a handle that you kept",
    )
}

/// How many Lua values a parameter takes.
#[derive(Clone, Copy)]
pub(crate) enum Spread {
    One,
    /// Three numbers, or one vector.
    Vector,
    /// One value, or three numbers.
    Place,
    Quaternion,
    /// All that are left.
    Rest,
}

/// How a parameter is shown in the manual and the type definitions.
#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub luau: &'static str,
    pub optional: bool,
    pub spread: Spread,
}

impl Form {
    const fn of(luau: &'static str) -> Self {
        Self { luau, optional: false, spread: Spread::One }
    }

    const fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    const fn spread(self, spread: Spread) -> Self {
        Self { spread, ..self }
    }
}

pub(crate) trait Arg<'a>: Sized {
    const FORM: Form;

    fn read(args: &mut Args<'a, impl Slots>, world: &World, name: &str) -> Outcome<Self>;
}

macro_rules! arg {
    ($type:ty, $form:expr, |$args:ident, $world:pat_param, $name:pat_param| $body:expr) => {
        impl<'a> Arg<'a> for $type {
            const FORM: Form = $form;

            #[inline(always)]
            fn read($args: &mut Args<'a, impl Slots>, $world: &World, $name: &str) -> Outcome<Self> {
                $body
            }
        }
    };
}

impl<'a, T: Arg<'a>> Arg<'a> for Option<T> {
    const FORM: Form = T::FORM.optional();

    #[inline(always)]
    fn read(args: &mut Args<'a, impl Slots>, world: &World, name: &str) -> Outcome<Self> {
        if matches!(args.peek(), Slot::Absent | Slot::Nil) {
            args.next += 1;
            return Ok(None);
        }
        T::read(args, world, name).map(Some)
    }
}

// Plain numbers fit a 32-bit float, and `Vec3`s are positions or scales that the world can hold.
arg!(f64, Form::of("number"), |args, _, name| args.number(name, f32::MAX));
arg!(DVec3, Form::of("vector").spread(Spread::Vector), |args, _, name| args.vector(name, f32::MAX));
arg!(Vec3, DVec3::FORM, |args, _, name| Ok(args.vector(name, MAX_MAGNITUDE)?.as_vec3()));

/// Even NaN or infinity, as Lua's own functions take.
pub(crate) struct AnyNumber(pub f64);
arg!(AnyNumber, f64::FORM, |args, _, name| match args.take() {
    Slot::Number(number) => Ok(Self(number)),
    _ => Err(args.wrong(name, "a number")),
});

pub(crate) struct NonNegative(pub f64);
arg!(NonNegative, f64::FORM, |args, _, name| match args.number(name, f32::MAX)? {
    number if number >= 0.0 => Ok(Self(number)),
    _ => Err(args.wrong(name, "0 or more")),
});

/// A length that the world can hold.
pub(crate) struct Positive(pub f64);
arg!(Positive, f64::FORM, |args, _, name| match args.number(name, MAX_MAGNITUDE)? {
    number if number as f32 >= f32::MIN_POSITIVE => Ok(Self(number)),
    _ => Err(args.wrong(name, "above 0")),
});

/// A count or an index.
pub(crate) struct Whole(pub u64);
arg!(Whole, f64::FORM, |args, _, name| match args.number(name, f32::MAX)? {
    number if number >= 0.0 && number.fract() == 0.0 => Ok(Self(number as u64)),
    _ => Err(args.wrong(name, "a whole number from 0")),
});

/// The part of the way to go, from 0 to 1; by default all of it.
pub(crate) struct Factor(pub f32);
arg!(Factor, f64::FORM.optional(), |args, world, name| {
    Ok(Self(Option::<f64>::read(args, world, name)?.map_or(1.0, |factor| factor.clamp(0.0, 1.0) as f32)))
});

arg!(Quat, f64::FORM.spread(Spread::Quaternion), |args, _, name| {
    let mut part = || args.number(name, f32::MAX);
    match glam::DVec4::new(part()?, part()?, part()?, part()?).try_normalize() {
        Some(unit) => Ok(DQuat::from_vec4(unit).as_quat()),
        None => Err(Fault::new("the quaternion is zero, which is no rotation at all", "for no turn, write 0, 0, 0, 1")),
    }
});

arg!(bool, Form::of("boolean"), |args, _, name| match args.take() {
    Slot::Boolean(boolean) => Ok(boolean),
    _ => Err(args.wrong(name, "true or false")),
});

arg!(&'a str, Form::of("string"), |args, _, name| match args.take() {
    Slot::String(bytes) => str::from_utf8(bytes).map_err(|_| args.wrong(name, "UTF-8 text")),
    _ => Err(args.wrong(name, "a string")),
});

arg!(&'a [u8], Form::of("string"), |args, _, name| match args.take() {
    Slot::String(bytes) => Ok(bytes),
    _ => Err(args.wrong(name, "a string")),
});

arg!(Space, Form::of("Space").optional(), |args, _, name| match args.take() {
    Slot::Absent | Slot::Nil | Slot::String(b"global") => Ok(Space::Global),
    Slot::String(b"parent") => Ok(Space::Parent),
    Slot::String(b"local") => Ok(Space::Local),
    _ => Err(args.wrong(name, "object.kGlobalSpace, object.kParentSpace or object.kLocalSpace")),
});

/// A handle that may have stopped working.
pub(crate) struct AnyObject(pub Object);
arg!(AnyObject, Form::of("Object"), |args, _, name| match args.take() {
    Slot::Object(object) => Ok(Self(object)),
    Slot::Other("a table") => Err(Fault::new(
        complaint(args.slots, args.next, name, "an object"),
        "for `self`, write `self.object`; and call the API with a dot, not a colon"
    )),
    _ => Err(args.wrong(name, "an object")),
});

// The one place where scripts' handles are checked.
arg!(Object, AnyObject::FORM, |args, world, name| match AnyObject::read(args, world, name)? {
    AnyObject(object) if world.contains(object) => Ok(object),
    _ => Err(destroyed(args.next, name)),
});

arg!(Center, Form::of("Object | vector").spread(Spread::Place), |args, world, name| match args.peek() {
    Slot::Number(_) | Slot::Vector(_) => Vec3::read(args, world, name).map(Center::Point),
    _ => Object::read(args, world, name).map(Center::Object),
});

// The rest are for branches only.
arg!(Value, Form::of("any"), |args, _, _| Ok(args.take_value()));

arg!(Table, Form::of("any"), |args, _, name| match args.take_value() {
    Value::Table(table) => Ok(table),
    _ => Err(args.wrong(name, "a table")),
});

arg!(Function, Form::of("(...any) -> ...any"), |args, _, name| match args.take_value() {
    Value::Function(function) => Ok(function),
    _ => Err(args.wrong(name, "a function")),
});

arg!(MultiValue, Form::of("any").spread(Spread::Rest), |args, _, _| {
    let rest = args.slots.values(args.next);
    args.next += rest.len();
    Ok(rest.iter().cloned().collect())
});

/// A behaviour's `self`.
pub(crate) struct Owner(pub Table);
arg!(Owner, Table::FORM, |args, _, name| {
    args.table(name, "a behaviour's `self`", "pass `self`, or what object.getBehaviour returns").map(Self)
});

arg!(Stream, Table::FORM, |args, _, name| args
    .table(name, "a stream", "call it with a colon: stream:random(...)")
    .map(Self));

/// The name of a behaviour's method.
pub(crate) struct Method<'a>(pub &'a str);
arg!(Method<'a>, Form::of("string"), |args, world, name| match args.peek() {
    Slot::Other("a function") => {
        let help = "give its name in quotes, so that a reload can replace it; task.spawn takes a function";
        Err(Fault::new(complaint(args.slots, args.next + 1, name, "a method's name"), help))
    }
    _ => Arg::read(args, world, name).map(Self),
});
