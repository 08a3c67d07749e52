//! The `orrery` program.
//!
//! Each module may use only those below it in this list.
//!
//! | module | what it holds |
//! |---|---|
//! | `commands` | The command line, with a file for each command |
//! | `shipping` | What `export` writes and `serve` sends: a game's files, and each system's player |
//! | `editor`, `debugger` | The level editor's panels; and the server of the Debug Adapter Protocol |
//! | `window` | A window, its input devices, and the developer's overlay |
//! | `desktop` | What a desktop system gives a session: files, the watcher, the data folder, the terminal and sound |
//! | `bundles` | The packs that are built into the program |

mod bundles;
mod commands;
mod debugger;
mod desktop;
mod editor;
mod shipping;
mod window;

use std::process::ExitCode;

use orrery_content::Diagnostic;
use orrery_player::COULD_NOT_RUN;

use crate::commands::export;
use crate::desktop::output;

/// mimalloc keeps things of one size together, on large pages, which makes a crowd of scripts much quicker.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    output::hide_panics();
    let outcome = std::panic::catch_unwind(|| match export::own_folder() {
        Some(folder) => export::play(&folder),
        None => commands::dispatch(),
    });
    let crashed = |_| Err(Diagnostic::error("Orrery failed, through no fault of the pack").help(output::HOW_TO_REPORT));
    ExitCode::from(outcome.unwrap_or_else(crashed).unwrap_or_else(|error| {
        output::report_failure(&error);
        COULD_NOT_RUN
    }))
}
