//! The API's manual and its Luau type definitions, written from the bindings' own declarations.

mod definitions;
mod manual;

use crate::binding::Module;
use crate::modules::{MODULES, TEST_MODULES};

/// Each file's name in the manual's `api` folder, and its text.
pub fn files() -> Vec<(String, String)> {
    let mut files = manual::pages();
    files.push(("orrery.d.luau".to_owned(), definitions::text()));
    files.extend(orrery_content::schemas::files());
    files
}

/// Those that add something to Luau.
fn documented() -> impl Iterator<Item = &'static Module> {
    MODULES.iter().chain(TEST_MODULES).copied().filter(|module| module.functions().next().is_some())
}
