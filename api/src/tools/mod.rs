//! The tools that work on a game without a player: `check`, the test runner, the explorer, the debugger, the editor's
//! preview and the API's reference.
//!
//! They may use every other module of the crate, and nothing uses them.

pub mod check;
pub mod debugging;
mod error_collector;
pub mod explore;
mod lint;
pub mod preview;
pub mod reference;
pub mod testing;
