//! Opening a window, and what runs in one: input devices, a game being played, and the developer's overlay.
//!
//! It may use `desktop` and `session`.

mod controls;
mod event_loop;
mod overlay;
mod pads;
mod player;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use miniquad::conf::{Conf, LinuxBackend};
use miniquad::{EventHandler, window};
use orrery_content::{Diagnostic, Result};
use orrery_render::Renderer;

use self::event_loop::EventLoop;
pub use self::event_loop::{App, WindowEvent};
pub use self::overlay::Overlay;
pub use self::player::{Player, play};
use crate::desktop::output;
use crate::session::COULD_NOT_RUN;

const USE_HEADLESS: &str = "run with --headless, which needs no display; add --screenshot F.png to see a frame";

/// Opens a window, and runs an app in it. `start` is called once there is known to be a display. The app must end the
/// process itself, with [`exit`]: on macOS, miniquad's loop never returns.
pub fn open<A: App + 'static>(
    title: &str,
    (width, height): (u32, u32),
    start: impl FnOnce() -> Result<A>,
) -> Result<u8> {
    let window_title = format!("{title} - Orrery");
    let mut conf = Conf {
        window_title,
        window_width: width as i32,
        window_height: height as i32,
        high_dpi: true,
        ..Conf::default()
    };
    if cfg!(target_os = "linux") {
        conf.platform.linux_backend = linux_backend()?;
    }
    let (app, opened) = (start()?, Rc::new(Cell::new(false)));
    let on_open = {
        let opened = opened.clone();
        move || -> Box<dyn EventHandler> {
            opened.set(true);
            Box::new(EventLoop::new(
                app,
                Renderer::new(window::new_rendering_backend()).unwrap_or_else(|error| exit(Err(error))),
            ))
        }
    };
    // miniquad panics where it cannot open a window.
    match catch_unwind(AssertUnwindSafe(|| miniquad::start(conf, on_open))) {
        Err(panic) if opened.get() => resume_unwind(panic),
        Err(_) => {
            Err(Diagnostic::error("cannot open a window: the display does not answer, or has no OpenGL")
                .help(USE_HEADLESS))
        }
        Ok(()) => Ok(0),
    }
}

fn linux_backend() -> Result<LinuxBackend> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    match (is_set("DISPLAY"), is_set("WAYLAND_DISPLAY")) {
        (true, _) => Ok(LinuxBackend::X11Only),
        (false, true) => Ok(LinuxBackend::WaylandOnly),
        (false, false) => Err(Diagnostic::error("there is no display to open a window on").help(USE_HEADLESS)),
    }
}

pub fn exit(outcome: Result<u8>) -> ! {
    std::process::exit(outcome.inspect_err(output::log).unwrap_or(COULD_NOT_RUN).into())
}

/// Returns the window's size in pixels.
pub fn size() -> (u32, u32) {
    let (width, height) = window::screen_size();
    ((width as u32).max(1), (height as u32).max(1))
}
