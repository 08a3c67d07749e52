//! The points at which a tool, such as the test runner, can take part in a game.

use std::rc::Rc;

use mlua::{Function, Table};
use orrery_content::{Source, Text};

use super::PackApi;

/// The ways in which a tool can change a game. Each method does what an ordinary game needs, unless a tool replaces it.
pub(crate) trait Hooks {
    /// Returns the globals of a file, given its pack's copy of the API.
    fn globals_for(&self, _source: &Source, api: &PackApi) -> mlua::Result<Table> {
        Ok(api.globals.clone())
    }

    /// Says whether a save of the file at this path in a pack concerns the game.
    fn takes_save(&self, path: &str) -> bool {
        !is_test_path(path)
    }

    /// Says whether a reload may run the file at this path again.
    fn may_rerun(&self, _path: &str) -> bool {
        true
    }

    /// Takes each file's function, before that is run.
    fn on_compiled(&self, _source: &Rc<Source>, _function: &Function) {}

    /// Takes the full name of each sound that a script starts.
    fn on_sound_started(&self, _name: &Text) {}
}

pub(super) struct NoHooks;

impl Hooks for NoHooks {}

/// Says whether a path in a pack is under `tests/`.
pub(crate) fn is_test_path(path: &str) -> bool {
    path.starts_with("tests/")
}
