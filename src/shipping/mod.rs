//! What `export` writes and `serve` sends: a game's files, and each system's player.
//!
//! It may use `desktop` and `bundles`.

pub mod desktop_game;
pub mod file_set;
pub mod live_game;
pub mod players;
mod std_assets;
pub mod web_game;
mod windows_program;
