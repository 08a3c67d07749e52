use glam::{DVec3, Quat};
use orrery_content::suggest;
use orrery_sim::{curve, easing, noise, rotation};

use super::random;
use crate::binding::{Constant, Fault, Module, Slot, Whole, leaves};

const DOC: &str = "\
Luau's own `math`, and these. `math.sin` and its kin take radians, as in any Lua; `require(\"@std/shivaMath\")` \
gives them in degrees. They are portable routines, so they give the same bits on every system.";

const fn number(name: &'static str, value: f64, doc: &'static str) -> Constant {
    Constant { name, doc, value: Slot::Number(value), luau: "number" }
}

pub(super) const MODULE: Module = Module {
    constants: &[
        number("kPi", std::f64::consts::PI, "π."),
        number("kEpsilon", 1e-6, "A length small enough to count as zero."),
        number("kInfinity", f64::INFINITY, "Larger than every number, as `math.huge`."),
    ],
    ..Module::new("math", DOC, &[FUNCTIONS, random::OF_PACK, random::NEW_STREAM])
};

leaves! {
    FUNCTIONS in "math": |_, _|

    /// `a + b`.
    fn vectorAdd(a: DVec3, b: DVec3) -> DVec3 {
        a + b
    }

    /// `a - b`.
    fn vectorSubtract(a: DVec3, b: DVec3) -> DVec3 {
        a - b
    }

    /// `a · b`.
    fn vectorDotProduct(a: DVec3, b: DVec3) -> f64 {
        a.dot(b)
    }

    /// `a × b`.
    fn vectorCrossProduct(a: DVec3, b: DVec3) -> DVec3 {
        a.cross(b)
    }

    /// `a` bounced off a surface whose normal is `b`, which need not be of unit length.
    fn vectorReflect(a: DVec3, b: DVec3) -> DVec3 {
        let normal = b.normalize_or_zero();
        a - 2.0 * a.dot(normal) * normal
    }

    /// `a` at `t` = 0, `b` at 1, and on along the line outside them.
    fn vectorInterpolate(a: DVec3, b: DVec3, t: f64) -> DVec3 {
        a * (1.0 - t) + b * t
    }

    /// Its length.
    fn vectorLength(v: DVec3) -> f64 {
        v.length()
    }

    /// The vector at unit length. Zero stays zero.
    fn vectorNormalize(v: DVec3) -> DVec3 {
        v.normalize_or_zero()
    }

    /// The vector times a number.
    fn vectorScale(v: DVec3, factor: f64) -> DVec3 {
        v * factor
    }

    /// The vector at that length. Zero stays zero.
    fn vectorSetLength(v: DVec3, length: f64) -> DVec3 {
        v.normalize_or_zero() * length
    }

    /// `a` at `t` = 0, `b` at 1, and on along the line outside them.
    fn interpolate(a: f64, b: f64, t: f64) -> f64 {
        a * (1.0 - t) + b * t
    }

    /// Halves go away from zero.
    fn roundToNearestInteger(n: f64) -> f64 {
        n.round() + 0.0
    }

    /// The cubic Bézier curve from `a` to `d`.
    fn evaluateBezier(a: f64, b: f64, c: f64, d: f64, t: f64) -> f64 {
        curve::bezier([a, b, c, d], t)
    }

    /// The Catmull-Rom curve from `b` to `c`.
    fn evaluateCatmullRom(a: f64, b: f64, c: f64, d: f64, t: f64) -> f64 {
        curve::catmull_rom([a, b, c, d], t)
    }

    /// The span of a uniform cubic B-spline from near `b` to near `c`.
    fn evaluateBSpline(a: f64, b: f64, c: f64, d: f64, t: f64) -> f64 {
        curve::b_spline([a, b, c, d], t)
    }

    /// The shortest rotation from direction `a` to direction `b`, as x, y, z, w. Opposite directions give a half
    /// turn, and a zero one no rotation.
    fn quaternionFromTo(a: DVec3, b: DVec3) -> Quat {
        rotation::from_to(a, b).as_quat()
    }

    /// An easing curve at `t`, which is clamped to 0..1: "linear", or one of quad, cubic, quart, quint, sine, expo,
    /// circ, back, elastic and bounce followed by In, Out or InOut, as in "quadOut".
    fn ease(name: &str, t: f64) -> f64 {
        easing::ease(name, t).ok_or_else(|| Fault::new(format!("unknown easing `{name}`"), &suggest(name, easing::names())))?
    }

    /// Smooth OpenSimplex noise from -1 to 1, with features about one unit across. Each `seed`, a whole number and by
    /// default 0, gives other noise. For fewer dimensions, hold the other coordinates still.
    /// Coordinates end at 1e8.
    fn simplexNoise(point: DVec3, seed: Option<Whole>) -> f64 {
        if point.abs().max_element() > noise::MAX_COORDINATE {
            return Err(Fault::new("the point is too far out: noise ends at 1e8", "scale the coordinates down"));
        }
        noise::simplex(point, seed.map_or(0, |seed| seed.0 as i32))
    }
}
