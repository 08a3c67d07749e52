//! Playing a game, in so far as that is the same in a window, in a browser and headless.
//!
//! All that it needs of the system is handed to it as a [`Platform`]. Each module may use only those below it in this
//! list.
//!
//! | module | what it holds |
//! |---|---|
//! | `exported` | The file that says which game an export holds |
//! | `launcher` | Going from one game to the next |
//! | `playing` | [`Player`]: a session that is played in real time, with controls, a picture and sound |
//! | `session` | [`Session`]: a game with its packs, its recording and the files that it writes |
//! | `controls` | From the events of keys, mice, fingers and pads to a tick's input |
//! | `quality` | Lowering the quality until a device keeps up |

pub mod controls;
mod exported;
mod launcher;
mod playing;
mod quality;
mod session;

pub use exported::ExportRecord;
pub use launcher::Launcher;
pub use playing::Player;
pub use quality::QualityGovernor;
pub use session::pacer::Pacer;
pub use session::pack_args::{ModArgs, PackArgs};
pub use session::platform::{FileManager, PackWatcher, PersistentStore, Platform};
pub use session::run_args::{Edition, RunArgs, parse_size};
pub use session::{COULD_NOT_RUN, Session, presenting, profile};
