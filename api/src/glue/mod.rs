//! The glue between Rust and Lua. A function of the API is declared once, in `fast_bindings!` or `full_bindings!`. Its
//! argument checks, its entry in the manual and its type definition all come from that declaration.
//!
//! It may use `vm` and the modules below that.

mod args;
mod c_functions;
mod caller;
mod columns;
mod declaration;
mod error;
pub(crate) mod json;
mod lists;
mod macros;
mod parameters;
mod results;
mod tables;

use std::rc::Weak;

use mlua::Table;

pub(crate) use self::args::Args;
pub(crate) use self::c_functions::{EntryPoints, FastFunction, KeptCaller};
pub(crate) use self::caller::{Caller, Context};
pub(crate) use self::columns::{Columns, Room};
pub(crate) use self::declaration::{
    ApiTable, Bindings, Constant, Declaration, FastBinding, FullBinding, Signature, lua_name,
};
pub(crate) use self::error::{BindingError, BindingResult};
pub(crate) use self::lists::{Kernel, ObjectList, one_by_one};
pub(crate) use self::macros::{declaration, fast_bindings, full_bindings, or_none, or_unit, read_all};
pub(crate) use self::parameters::*;
pub(crate) use self::results::*;
pub(crate) use self::tables::{frozen_value_of, node_of, value_of};
use crate::vm::Vm;

/// Returns a copy of `base` with the API's `tables` added, and their functions bound to one pack. The added tables are
/// frozen. One that `base` already has, such as `math`, keeps its members.
pub(crate) fn install<C: Context>(
    vm: &Vm,
    base: &Table,
    tables: &[&'static ApiTable<C>],
    context: &Weak<C>,
    caller: &KeptCaller,
) -> mlua::Result<Table> {
    let copy = |original: Option<&Table>| original.map_or_else(|| vm.lua.create_table(), |it| vm.copy_of(it));
    let globals = copy(Some(base))?;
    for api in tables {
        let library: Option<Table> = base.raw_get(api.name)?;
        let table = if api.name.is_empty() { globals.clone() } else { copy(library.as_ref())? };
        for constant in api.constants {
            table.raw_set(constant.name, constant.value)?;
        }
        for group in api.bindings {
            match group {
                Bindings::Fast(bindings) => bindings.iter().try_for_each(|binding| {
                    table.raw_set(binding.declaration.name, c_functions::bind_fast(vm, binding, caller)?)
                }),
                Bindings::Full(bindings) => bindings.iter().try_for_each(|binding| {
                    let name = binding.declaration.name;
                    table.raw_set(name, c_functions::bind_full(vm, binding, api.shortcut(name), context, caller)?)
                }),
                Bindings::Shortcuts(_) => Ok(()),
            }?;
        }
        if api.name.is_empty() {
            continue;
        }
        if library.is_none() {
            let constants = api.constants.iter().map(|constant| constant.name);
            vm.describe_table(api.name, || api.functions().iter().map(|it| it.name).chain(constants).collect());
        }
        table.set_readonly(true);
        globals.raw_set(api.name, table)?;
    }
    Ok(globals)
}
