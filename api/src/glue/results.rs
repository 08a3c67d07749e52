//! The types that a binding may return.

use glam::{DVec3, Quat, Vec2, Vec3};
use mlua::{IntoLua, Lua, MultiValue, Table, Value};
use orrery_content::Text;
use orrery_sim::Object;
use orrery_sim::physics::Hit;

use crate::vm::{Results, Slot, handle};

pub(crate) trait Returns: Sized {
    /// The Luau types of the results, with commas between them.
    const LUAU: &'static str;
    /// Whether the results are at most five numbers, booleans, handles or nils, and so need no allocation.
    const IS_PLAIN: bool = false;

    fn push_to(self, results: &mut impl Results);

    /// Converts the results of a full binding. None makes the task yield.
    fn into_values(self, lua: &Lua) -> mlua::Result<Option<MultiValue>> {
        let mut values = ValueList { lua, made: smallvec::SmallVec::new() };
        self.push_to(&mut values);
        values.made.into_iter().collect::<mlua::Result<_>>().map(Some)
    }
}

struct ValueList<'a> {
    lua: &'a Lua,
    made: smallvec::SmallVec<[mlua::Result<Value>; 2]>,
}

impl Results for ValueList<'_> {
    fn push(&mut self, result: Slot) {
        self.made.push(result.into_lua(self.lua));
    }

    fn push_objects(&mut self, objects: &[Object]) {
        self.made.push(self.lua.create_sequence_from(objects.iter().copied().map(handle::to_value)).map(Value::Table));
    }
}

macro_rules! returns {
    ($type:ty, $luau:literal, $(const $flag:ident,)? |$value:pat_param, $results:pat_param| $body:expr) => {
        impl Returns for $type {
            const LUAU: &'static str = $luau;
            $(const $flag: bool = true;)?

            #[inline(always)]
            fn push_to(self, $results: &mut impl Results) {
                let $value = self;
                $body
            }
        }
    };
}

/// Pushes numbers. Adding zero turns -0, which would print as such, into 0.
#[inline(always)]
fn push_numbers<const N: usize>(numbers: [impl Into<f64>; N], results: &mut impl Results) {
    results.push_numbers(numbers.map(|number| number.into() + 0.0));
}

returns!((), "", const IS_PLAIN, |(), _| ());
returns!(bool, "boolean", const IS_PLAIN, |boolean, results| results.push(Slot::Boolean(boolean)));
returns!(f64, "number", const IS_PLAIN, |number, results| results.push_numbers([number]));
returns!(Vec2, "number, number", const IS_PLAIN, |vector, results| push_numbers(vector.to_array(), results));
returns!(Vec3, "number, number, number", const IS_PLAIN, |vector, results| push_numbers(vector.to_array(), results));
returns!(DVec3, "number, number, number", const IS_PLAIN, |vector, results| push_numbers(vector.to_array(), results));
returns!(Quat, "number, number, number, number", const IS_PLAIN, |rotation, results| push_numbers(rotation.to_array(), results));
returns!((Vec3, Vec3), "number, number, number, number, number, number", |(first, second), results| {
    first.push_to(results);
    second.push_to(results);
});
returns!(Option<Text>, "string?", |text, results| results
    .push(text.as_ref().map_or(Slot::Nil, |it| Slot::String(it.as_bytes()))));
returns!(Option<(Text, f64)>, "string?, number", |playing, results| match playing {
    Some((name, seconds)) => {
        name.push_to(results);
        seconds.push_to(results);
    }
    None => results.push(Slot::Nil),
});
returns!(Text, "string", |text, results| results.push(Slot::String(text.as_bytes())));
returns!(Object, "Object", const IS_PLAIN, |object, results| results.push(Slot::Object(object)));
returns!(Option<Object>, "Object?", const IS_PLAIN, |object, results| results.push(object.map_or(Slot::Nil, Slot::Object)));
returns!(Vec<Object>, "{ Object }", |objects, results| results.push_objects(&objects));

returns!(Option<(Object, Vec3)>, "Object?, number, number, number", const IS_PLAIN, |ground, results| match ground {
    Some((object, normal)) => {
        object.push_to(results);
        normal.push_to(results);
    }
    None => results.push(Slot::Nil),
});
returns!(Option<Hit>, "Object?, number, number, number, number, number, number, number", |hit, results| match hit {
    Some(hit) => {
        hit.object.push_to(results);
        results.push(Slot::Number(hit.distance.into()));
        (hit.point, hit.normal).push_to(results);
    }
    None => results.push(Slot::Nil),
});

/// A list of vectors. It is the argument of that index, refilled, or else a new one.
pub(crate) struct Vectors(pub Vec<Vec3>, pub Option<usize>);
returns!(Vectors, "{ vector }", |Vectors(vectors, refilled), results| results.push_vectors(&vectors, refilled));

/// Suspends the calling task.
pub(crate) struct Yield;

/// A stream of `math.newRandom`.
pub(crate) struct RandomStream(pub Table);

/// A list of points, or nil.
pub(crate) struct Points(pub Option<Vec<mlua::Vector>>);

/// The table that `sim.screenshot` returns.
pub(crate) struct Screenshot(pub Table);

/// The list that `application.getSaves` returns.
pub(crate) struct SaveList(pub Value);

/// What `sim.snapshot` returns.
pub(crate) struct SnapshotValue(pub mlua::AnyUserData);

/// Implements [`Returns`] for a type that only full bindings can return.
macro_rules! returns_values {
    ($type:ty, $luau:literal, |$value:pat_param, $lua:pat_param| $body:expr) => {
        impl Returns for $type {
            const LUAU: &'static str = $luau;

            fn push_to(self, results: &mut impl Results) {
                results.push(Slot::Nil);
            }

            fn into_values(self, $lua: &Lua) -> mlua::Result<Option<MultiValue>> {
                let $value = self;
                Ok($body.map(|value: Value| MultiValue::from_iter([value])))
            }
        }
    };
}

returns_values!(Yield, "", |Yield, _| None);
returns_values!(Value, "any", |value, _| Some(value));
returns_values!(RandomStream, "Random", |RandomStream(table), _| Some(Value::Table(table)));
returns_values!(Vec<String>, "{ string }", |texts, lua| Some(texts.into_lua(lua)?));
returns_values!(Points, "{ vector }?", |points, lua| Some(points.0.into_lua(lua)?));
returns_values!(SaveList, "{ SavedGame }", |list, _| Some(list.0));
returns_values!(SnapshotValue, "Snapshot", |snapshot, _| Some(Value::UserData(snapshot.0)));
returns_values!(Screenshot, "Picture", |picture, _| Some(Value::Table(picture.0)));
returns!(Option<Vec2>, "number?, number", const IS_PLAIN, |point, results| match point {
    Some(point) => point.push_to(results),
    None => results.push(Slot::Nil),
});
returns!((bool, bool), "boolean, boolean", |(first, second), results| {
    first.push_to(results);
    second.push_to(results);
});
returns_values!(orrery_sim::Geometry, "buffer", |geometry, lua| Some(Value::Buffer(
    lua.create_buffer(geometry.to_bytes())?
)));
returns!((Text, bool), "string, boolean", |(text, boolean), results| {
    text.push_to(results);
    boolean.push_to(results);
});

/// A function, or else the error with which its text did not compile.
pub(crate) struct Compiled(pub Result<mlua::Function, String>);

impl Returns for Compiled {
    const LUAU: &'static str = "((...any) -> ...any)?, string?";

    fn push_to(self, results: &mut impl Results) {
        results.push(Slot::Nil);
    }

    fn into_values(self, lua: &Lua) -> mlua::Result<Option<MultiValue>> {
        Ok(Some(match self.0 {
            Ok(function) => MultiValue::from_iter([Value::Function(function)]),
            Err(message) => MultiValue::from_iter([Value::Nil, message.into_lua(lua)?]),
        }))
    }
}
