//! Playing in a window.

mod controls;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::time::{Duration, Instant};

use miniquad::conf::{Conf, LinuxBackend};
use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton, window};
use orrery_content::{Content, Diagnostic, Result};
use orrery_render::Renderer;

use self::controls::Controls;
use crate::pacer::Pacer;
use crate::run::Args;
use crate::session::Session;
use crate::{COULD_NOT_RUN, output};

const USE_HEADLESS: &str = "run with --headless, which needs no display; add --screenshot F.png to see a frame";
/// For a display that does not hold frames back itself.
const MIN_FRAME: Duration = Duration::from_millis(4);

/// Ends the process when the run does: on macOS, miniquad's loop never returns.
pub fn play(content: Content, args: Args) -> Result<u8> {
    let (width, height) = args.size();
    let mut conf = Conf {
        window_title: format!("{} - Orrery", content.main().name),
        window_width: width as i32,
        window_height: height as i32,
        high_dpi: true,
        sample_count: 4,
        ..Conf::default()
    };
    if cfg!(target_os = "linux") {
        conf.platform.linux_backend = linux_backend()?;
    }
    let session = Session::start(content, args)?;
    let opened = Rc::new(Cell::new(false));
    let on_open = {
        let opened = opened.clone();
        move || -> Box<dyn EventHandler> {
            opened.set(true);
            let renderer = Renderer::new(window::new_rendering_backend()).unwrap_or_else(|error| exit(Err(error)));
            Box::new(Window {
                session,
                renderer,
                controls: Controls::default(),
                pacer: Pacer::start(),
                drawn_at: Instant::now(),
            })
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

fn exit(outcome: Result<u8>) -> ! {
    std::process::exit(outcome.inspect_err(output::tell).unwrap_or(COULD_NOT_RUN).into())
}

fn size() -> (u32, u32) {
    let (width, height) = window::screen_size();
    ((width as u32).max(1), (height as u32).max(1))
}

struct Window {
    session: Session,
    renderer: Renderer,
    controls: Controls,
    pacer: Pacer,
    drawn_at: Instant,
}

impl EventHandler for Window {
    /// The ticks are run here, since miniquad may skip `draw`.
    fn update(&mut self) {
        std::thread::sleep(MIN_FRAME.saturating_sub(self.drawn_at.elapsed()));
        self.drawn_at = Instant::now();
        let game = self.session.game.clone();
        self.pacer.catch_up(|| self.session.tick(|| self.controls.next_input(game.content().actions(), size())));
        if self.session.is_over() {
            self.quit_requested_event();
        }
    }

    fn draw(&mut self) {
        self.session.with_frame(self.pacer.progress(), size(), window::dpi_scale(), |frame| {
            self.renderer.draw_to_window(frame)
        });
    }

    fn quit_requested_event(&mut self) {
        exit(self.session.finish(Some(&mut self.renderer)));
    }

    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, _: bool) {
        self.controls.key(key, true);
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.controls.key(key, false);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.controls.mouse_button(button, true);
        self.controls.point_at(x, y);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, _: f32, _: f32) {
        self.controls.mouse_button(button, false);
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.controls.point_at(x, y);
    }

    fn mouse_wheel_event(&mut self, _: f32, up: f32) {
        self.controls.wheel(up);
    }

    /// Also called when the window loses the focus, after which no key-up would come.
    fn window_minimized_event(&mut self) {
        self.controls.release_all();
    }
}
