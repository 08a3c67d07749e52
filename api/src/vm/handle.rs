//! An object's handle in Lua: a light userdata, which needs no allocation and no collection.

use std::ffi::c_void;

use mlua::{LightUserData, Value};
use orrery_sim::Object;

/// Luau hashes only the low 32 bits, so the generation is mixed into them. It is its own inverse.
#[inline]
fn mix(bits: u64) -> u64 {
    bits ^ u64::from(((bits >> 32) as u32).wrapping_mul(0x9e37_79b1))
}

#[inline]
pub(crate) fn to_pointer(object: Object) -> *mut c_void {
    std::ptr::without_provenance_mut(mix(object.to_bits()) as usize)
}

#[inline]
pub(crate) fn from_bits(bits: u64) -> Option<Object> {
    Object::from_bits(mix(bits))
}

pub(crate) fn to_value(object: Object) -> Value {
    Value::LightUserData(LightUserData(to_pointer(object)))
}

pub(crate) fn from_value(value: &Value) -> Option<Object> {
    from_bits(value.as_light_userdata()?.0.addr() as u64)
}
