//! The player that runs in a browser. It is built for `wasm32-unknown-emscripten`, by `tools/players web`.
//!
//! The page, in `web/page/`, owns the canvas, the devices and the browser's storage, and calls in here once a frame.
//! Packs lie in emscripten's file system, which is in memory, so they are read just as on a desktop.
//!
//! Each module may use only those below it in this list.
//!
//! | module | what it holds |
//! |---|---|
//! | `exports` | The functions that the page calls |
//! | `web_player` | Carrying out the page's requests |
//! | `messages` | The requests, as the page writes them |
//! | `browser` | What a browser gives a session |
//! | `storage`, `unpacking` | Saved values, and putting packs into the file system |

mod browser;
mod exports;
mod messages;
mod storage;
mod unpacking;
mod web_player;

/// The page starts the game, once it has the packs.
fn main() {}
