//! An object's handle in Lua: a light userdata, which needs no allocation and no collection. It holds 32 bits on
//! every system, so that a script sees the same handles, in the same order, in a browser.

use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::Rc;

use mlua::{LightUserData, Lua, Value};
use orrery_sim::{Object, World};

#[inline]
pub(crate) fn to_pointer(object: Object) -> *mut c_void {
    std::ptr::without_provenance_mut(object.to_compact() as usize)
}

pub(crate) fn to_value(object: Object) -> Value {
    Value::LightUserData(LightUserData(to_pointer(object)))
}

pub(crate) fn from_value(value: &Value) -> Option<Object> {
    Object::from_compact(value.as_light_userdata()?.0.addr() as u32)
}

/// Makes `tostring` of a handle give its object's name and number.
pub(crate) fn name_handles(lua: &Lua, world: Rc<RefCell<World>>) -> mlua::Result<()> {
    let describe = lua.create_function(move |_, handle: Value| {
        Ok(from_value(&handle).map(|object| {
            let name = world.borrow().objects.name(object).map(|name| format!(" {name}")).unwrap_or_default();
            format!("Object{name} #{}.{}", object.to_bits() as u32, object.to_bits() >> 32)
        }))
    })?;
    let metatable = lua.create_table_from([("__tostring", describe)])?;
    metatable.set_readonly(true);
    super::heap::name_built_ins(lua, "(Object)", &metatable)?;
    lua.set_type_metatable::<LightUserData>(Some(metatable));
    Ok(())
}
