pub(crate) mod random;

use glam::{DVec3, Quat};
use orrery_content::suggest;
use orrery_sim::{curve, easing, noise, rotation};

use crate::glue::{ApiTable, BindingError, Bindings, Constant, WholeNumber, fast_bindings};
use crate::play::Gameplay;
use crate::vm::Slot;

const DOC: &str = "\
Scripts have all of Luau's own `math`, and the functions below. The trigonometric ones take radians, as in any Lua; `require(\"@std/shivaMath\")` \
gives them in degrees. All of them give the same bits on every system.";

const fn number(name: &'static str, value: f64, doc: &'static str) -> Constant {
    Constant { name, doc, value: Slot::Number(value), luau: "number" }
}

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable {
    constants: &[
        number("kPi", std::f64::consts::PI, "π."),
        number("kEpsilon", 1e-6, "A length small enough to count as zero."),
        number("kInfinity", f64::INFINITY, "Larger than every number, as `math.huge`."),
    ],
    ..ApiTable::new(
        "math",
        DOC,
        &[Bindings::Fast(FUNCTIONS), Bindings::Fast(random::OF_PACK), Bindings::Full(random::NEW_STREAM)],
    )
};

fast_bindings! {
    FUNCTIONS in "math": |_, _|

    /// Returns `a + b`.
    fn vectorAdd(a: DVec3, b: DVec3) -> DVec3 {
        a + b
    }

    /// Returns `a - b`.
    fn vectorSubtract(a: DVec3, b: DVec3) -> DVec3 {
        a - b
    }

    /// Returns the dot product `a · b`.
    fn vectorDotProduct(a: DVec3, b: DVec3) -> f64 {
        a.dot(b)
    }

    /// Returns the cross product `a × b`.
    fn vectorCrossProduct(a: DVec3, b: DVec3) -> DVec3 {
        a.cross(b)
    }

    /// Returns `a` bounced off a surface whose normal is `b`, which need not be of unit length.
    fn vectorReflect(a: DVec3, b: DVec3) -> DVec3 {
        let normal = b.normalize_or_zero();
        a - 2.0 * a.dot(normal) * normal
    }

    /// Returns `a` at `t` = 0, `b` at 1, and on along the line outside them.
    fn vectorInterpolate(a: DVec3, b: DVec3, t: f64) -> DVec3 {
        a * (1.0 - t) + b * t
    }

    /// Returns the vector's length.
    fn vectorLength(v: DVec3) -> f64 {
        v.length()
    }

    /// Returns the vector at unit length. Zero stays zero.
    fn vectorNormalize(v: DVec3) -> DVec3 {
        v.normalize_or_zero()
    }

    /// Returns the vector times a number.
    fn vectorScale(v: DVec3, factor: f64) -> DVec3 {
        v * factor
    }

    /// Returns the vector at that length. Zero stays zero.
    fn vectorSetLength(v: DVec3, length: f64) -> DVec3 {
        v.normalize_or_zero() * length
    }

    /// Returns `a` at `t` = 0, `b` at 1, and on along the line outside them.
    fn interpolate(a: f64, b: f64, t: f64) -> f64 {
        a * (1.0 - t) + b * t
    }

    /// Returns the nearest whole number. A half is rounded away from zero.
    fn roundToNearestInteger(n: f64) -> f64 {
        n.round() + 0.0
    }

    /// Returns the value at `t` of the cubic Bézier curve from `a` to `d`.
    fn evaluateBezier(a: f64, b: f64, c: f64, d: f64, t: f64) -> f64 {
        curve::bezier([a, b, c, d], t)
    }

    /// Returns the value at `t` of the Catmull-Rom curve from `b` to `c`.
    fn evaluateCatmullRom(a: f64, b: f64, c: f64, d: f64, t: f64) -> f64 {
        curve::catmull_rom([a, b, c, d], t)
    }

    /// Returns the value at `t` of a uniform cubic B-spline, which runs from near `b` to near `c`.
    fn evaluateBSpline(a: f64, b: f64, c: f64, d: f64, t: f64) -> f64 {
        curve::b_spline([a, b, c, d], t)
    }

    /// Returns the shortest rotation from direction `a` to direction `b`, as x, y, z, w. Opposite directions give a
    /// half turn, and a zero one no rotation.
    fn quaternionFromTo(a: DVec3, b: DVec3) -> Quat {
        rotation::from_to(a, b).as_quat()
    }

    /// Returns an easing curve at `t`, which is clamped to 0..1: "linear", or one of quad, cubic, quart, quint, sine,
    /// expo, circ, back, elastic and bounce followed by In, Out or InOut, as in "quadOut".
    fn ease(name: &str, t: f64) -> f64 {
        easing::ease(name, t).ok_or_else(|| BindingError::new(format!("unknown easing `{name}`"), &suggest(name, easing::names())))?
    }

    /// Returns smooth OpenSimplex noise from -1 to 1, with features about one unit across. Each `seed`, a whole number
    /// and by default 0, gives other noise. For fewer dimensions, hold the other coordinates still. Coordinates end at
    /// 1e8.
    fn simplexNoise(point: DVec3, seed: Option<WholeNumber>) -> f64 {
        if point.abs().max_element() > noise::MAX_COORDINATE {
            return Err(BindingError::new("the point is too far out: noise ends at 1e8", "scale the coordinates down"));
        }
        noise::simplex(point, seed.map_or(0, |seed| seed.0 as i32))
    }
}
