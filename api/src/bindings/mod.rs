//! The script API, with a file or a folder for each of its tables. A function's doc comment is its entry in the manual.
//!
//! It may use `play` and the modules below that. The tables that only tests have are in `tools/testing`.

mod application;
mod camera;
mod draw;
mod dynamics;
mod globals;
mod hud;
mod input;
mod log;
pub(crate) mod math;
mod mesh;
mod mods;
mod object;
mod orbit;
mod particles;
mod scene;
mod script;
pub(crate) mod settings;
mod sound;
mod sphere;
mod storage;
mod task;
mod timer;

use orrery_content::Text;

use crate::glue::{ApiTable, Caller, KeptCaller, install};
use crate::play::Gameplay;
use crate::scripts::PackApi;
use crate::vm::heap;

/// The tables that every script has.
pub(crate) const TABLES: &[&ApiTable<Gameplay>] = &[
    &globals::TABLE,
    &application::TABLE,
    &camera::TABLE,
    &draw::TABLE,
    &dynamics::TABLE,
    &hud::TABLE,
    &input::TABLE,
    &log::TABLE,
    &math::TABLE,
    &mesh::TABLE,
    &mods::TABLE,
    &object::TABLE,
    &orbit::TABLE,
    &particles::TABLE,
    &scene::TABLE,
    &script::TABLE,
    &settings::TABLE,
    &sound::TABLE,
    &sphere::TABLE,
    &storage::TABLE,
    &task::TABLE,
    &timer::TABLE,
];

/// Makes a pack's own frozen copy of the API, whose functions know which pack calls them.
pub(crate) fn make_api(play: &Gameplay, pack: &Text) -> mlua::Result<PackApi> {
    let caller = Caller::new(pack, &play.packs, &play.state.world, play.state.random_streams.of(pack));
    let caller = KeptCaller::new(&play.vm, caller);
    let globals = install(&play.vm, &play.vm.base, TABLES, &play.this, &caller)?;
    globals.set_readonly(true);
    heap::name_built_ins(&play.vm.lua, &format!("{pack}:"), &globals)?;
    Ok(PackApi { caller, globals })
}
