//! Opening a window, and what runs in one: input devices, a game being played, and the developer's overlay
//! with its timeline.
//!
//! It may use `desktop`.

mod app;
mod event_loop;
mod events;
mod game;
mod interface;
mod object_tree;
pub mod orbit_camera;
mod overlay;
mod pads;
mod rewinding;
mod steered;
mod surface;
mod test_writing;
#[cfg(target_os = "linux")]
mod x11;

pub use self::app::{App, Screen, WindowMode, exit};
pub use self::event_loop::open;
pub use self::game::{WindowedGame, options_for, play};
pub use self::overlay::Overlay;
pub use self::steered::SteeredWindow;
pub use self::surface::WindowOptions;
