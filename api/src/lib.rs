//! Everything that touches Lua: the VM, the script API, behaviours, the tick, hot reload and script tests.
//!
//! Each module may use only those below it in this list.
//!
//! | module | what it holds |
//! |---|---|
//! | `tools` | `check`, the test runner, the explorer, the debugger, the editor's preview and the API's reference |
//! | `game` | [`Game`]: starting, the tick, hot reload, snapshots, saved games, rewinding and replays |
//! | `bindings` | The script API, with a file or a folder for each of its tables |
//! | `play` | A game's state, and the systems that change it |
//! | `machine` | What belongs to the player's machine: saved values, saved games, settings and the profiler |
//! | `scripts` | Running files: `require`, patches and `script.keep` |
//! | `glue` | Declaring a function of the API, and converting its arguments and results |
//! | `vm` | Luau, with the limits on time and memory |
//! | `report`, `packs` | The errors that are showing, and the packs as they now stand |
//! | `host` | What a game is handed from outside: a console, storage, clocks and threads |

mod bindings;
mod game;
mod glue;
pub mod host;
mod machine;
mod packs;
mod play;
mod report;
mod scripts;
mod tools;
mod vm;

pub use game::{Game, ObjectRow, Observer, Opening, Options, replay, timeline};
pub use machine::slots::check_name as check_slot_name;
pub use machine::{profile, save_file, settings, storage};
pub use play::state::Launch;
pub use tools::{check, debugging, explore, preview, reference, testing};
pub use vm::Execution;
