//! Noticing saved files, and mods that come and go, while a game runs.
//!
//! It may use `library` and the modules below that.

pub(crate) mod files_watcher;
pub(crate) mod mods_watcher;
