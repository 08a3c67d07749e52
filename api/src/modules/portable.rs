//! Stand-ins for Luau's functions that call the C library, whose last bits differ from system to system.

use glam::DVec3;

use crate::binding::{AnyNumber, Module, leaves};

pub(super) const VECTOR: Module = Module { replacements: VECTOR_FUNCTIONS, ..Module::new("vector", "", &[]) };

leaves! {
    pub(super) MATH in "math": |_, _|

    fn sin(x: AnyNumber) -> f64 { libm::sin(x.0) }
    fn cos(x: AnyNumber) -> f64 { libm::cos(x.0) }
    fn tan(x: AnyNumber) -> f64 { libm::tan(x.0) }
    fn asin(x: AnyNumber) -> f64 { libm::asin(x.0) }
    fn acos(x: AnyNumber) -> f64 { libm::acos(x.0) }
    fn atan(x: AnyNumber) -> f64 { libm::atan(x.0) }
    fn atan2(y: AnyNumber, x: AnyNumber) -> f64 { libm::atan2(y.0, x.0) }
    fn sinh(x: AnyNumber) -> f64 { libm::sinh(x.0) }
    fn cosh(x: AnyNumber) -> f64 { libm::cosh(x.0) }
    fn tanh(x: AnyNumber) -> f64 { libm::tanh(x.0) }
    fn exp(x: AnyNumber) -> f64 { libm::exp(x.0) }
    fn pow(x: AnyNumber, y: AnyNumber) -> f64 { libm::pow(x.0, y.0) }
    fn log10(x: AnyNumber) -> f64 { libm::log10(x.0) }

    fn log(x: AnyNumber, base: Option<AnyNumber>) -> f64 {
        match base.map(|base| base.0) {
            None => libm::log(x.0),
            Some(2.0) => libm::log2(x.0),
            Some(10.0) => libm::log10(x.0),
            Some(base) => libm::log(x.0) / libm::log(base),
        }
    }
}

leaves! {
    VECTOR_FUNCTIONS in "vector": |_, _|

    fn angle(a: DVec3, b: DVec3, axis: Option<DVec3>) -> f64 {
        let angle = libm::atan2(a.cross(b).length(), a.dot(b));
        if axis.is_some_and(|axis| a.cross(b).dot(axis) < 0.0) { -angle } else { angle }
    }
}
