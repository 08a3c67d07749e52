//! The tables of the script API, one file each, and each pack's own copy of them.

mod application;
mod camera;
mod casts;
mod dynamics;
mod effects;
mod globals;
mod hud;
mod input;
mod log;
mod looks;
mod math;
mod mesh;
mod object;
mod orbit;
pub(crate) mod random;
mod scene;
mod script;
mod settings;
mod sim;
mod sound;
mod sphere;
mod storage;
pub(crate) mod suite;
mod task;
mod timer;
mod transform;

use mlua::{Table, Value};

use crate::binding::Module;
use crate::vm::Vm;
use crate::vm::adapter::Kept;

/// What every script has.
pub(crate) const MODULES: &[&Module] = &[
    &globals::MODULE,
    &application::MODULE,
    &camera::MODULE,
    &effects::DRAW,
    &dynamics::MODULE,
    &hud::MODULE,
    &input::MODULE,
    &log::MODULE,
    &math::MODULE,
    &mesh::MODULE,
    &settings::MODS,
    &object::MODULE,
    &orbit::MODULE,
    &effects::PARTICLES,
    &scene::MODULE,
    &script::MODULE,
    &settings::SETTINGS,
    &sound::MODULE,
    &sphere::MODULE,
    &storage::MODULE,
    &task::MODULE,
    &timer::MODULE,
];
/// What the files under `tests/` have as well.
pub(crate) const TEST_MODULES: &[&Module] = &[&suite::MODULE, &sim::MODULE];

/// A copy of `base` with the modules added, their functions bound to one pack. The modules' tables are frozen.
pub(crate) fn install(vm: &Vm, base: &Table, modules: &[&'static Module], caller: &Kept) -> mlua::Result<Table> {
    let copy = |original: Option<Table>| {
        let table = vm.lua.create_table()?;
        original.map_or(Ok(()), |original| original.for_each(|key: Value, value: Value| table.raw_set(key, value)))?;
        mlua::Result::Ok(table)
    };
    let globals = copy(Some(base.clone()))?;
    for module in modules {
        let table = if module.name.is_empty() { globals.clone() } else { copy(base.raw_get(module.name)?)? };
        for constant in module.constants {
            table.raw_set(constant.name, constant.value)?;
        }
        for binding in module.functions() {
            table.raw_set(binding.name, vm.bind(binding, caller)?)?;
        }
        if !module.name.is_empty() {
            table.set_readonly(true);
            globals.raw_set(module.name, table)?;
        }
    }
    Ok(globals)
}

/// All that a table of the API holds. None for other names, and for Luau's own tables that the API adds to.
pub(crate) fn members_of(name: &str) -> Option<Vec<&'static str>> {
    let module = MODULES
        .iter()
        .chain(TEST_MODULES)
        .find(|module| !name.is_empty() && module.name == name && !module.extends_library())?;
    Some(
        module
            .functions()
            .map(|binding| binding.name)
            .chain(module.constants.iter().map(|constant| constant.name))
            .collect(),
    )
}
