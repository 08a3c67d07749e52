//! Everything that touches Lua: the VM, the script API, behaviours, the tick, hot reload and script tests.
//!
//! The world sits in one `RefCell`, as does each other part of a [`Game`]. No borrow is held across a call into Lua.

mod behaviours;
mod binding;
mod blame;
mod by_object;
mod calls;
pub mod check;
mod console;
mod contacts;
mod convert;
mod crowding;
mod definition;
mod events;
mod game;
mod hash;
mod instances;
mod lint;
mod meshes;
mod modules;
mod patching;
pub mod preview;
pub mod profile;
mod properties;
mod quota;
pub mod reference;
mod reload;
pub mod replay;
mod report;
mod scenes;
mod schedule;
mod scripts;
pub mod settings;
mod spawning;
pub mod storage;
mod tasks;
pub mod testing;
mod tick;
mod vm;

pub use game::{Game, Options};
pub use report::Console;
pub use vm::Execution;
