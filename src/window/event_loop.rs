//! Opens a window, hands its events to an app and to its interface, and draws the one over the other.

use std::time::{Duration, Instant};

use glam::{DVec2, Vec2};
use orrery_content::{Diagnostic, Result};
use orrery_player::controls::InputEvent;
use orrery_render::Renderer;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::ModifiersState;
use winit::window::WindowId;

use super::app::{App, Screen, exit};
use super::events::{translate, typed_by};
use super::interface::Interface;
use super::pads::PadReader;
use super::surface::{DrawableWindow, WindowOptions};
#[cfg(target_os = "linux")]
use super::x11::X11Mouse;

/// The shortest time between frames, for a display that does not hold them back itself.
const MIN_FRAME: Duration = Duration::from_millis(4);
const USE_HEADLESS: &str = "run with --headless, which needs no display; add --screenshot F.png to see a frame";

/// Opens a window, and runs an app in it. `start` is called once the window shows its splash. The app ends the process
/// itself, with [`exit`].
pub fn open<A: App>(options: WindowOptions, start: impl FnOnce() -> Result<A>) -> Result<u8> {
    let ended = connect()?.run_app(&mut Handler::new(options, start));
    ended.map(|()| 0).map_err(|_| Diagnostic::error("the display has gone"))
}

pub(super) fn connect() -> Result<EventLoop<()>> {
    let no_display =
        |_| Diagnostic::error("cannot open a window: there is no display, or it does not answer").help(USE_HEADLESS);
    EventLoop::new().map_err(no_display)
}

/// winit lets a window be opened only from inside its loop.
pub(super) struct Handler<A, F> {
    options: WindowOptions,
    start: Option<F>,
    open: Option<OpenWindow<A>>,
}

impl<A, F> Handler<A, F> {
    pub fn new(options: WindowOptions, start: F) -> Self {
        Self { options, start: Some(start), open: None }
    }

    /// Returns the app and its screen, once the window is open.
    pub fn app(&mut self) -> Option<(&mut A, &Screen)> {
        self.open.as_mut().map(|open| (&mut open.app, &open.screen))
    }
}

impl<A: App, F: FnOnce() -> Result<A>> ApplicationHandler for Handler<A, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(start) = self.start.take() {
            self.open =
                Some(OpenWindow::new(event_loop, &self.options, start).unwrap_or_else(|error| exit(Err(error))));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(open) = &mut self.open {
            open.handle_event(&event);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(open), DeviceEvent::MouseMotion { delta }) = (&mut self.open, event) {
            open.handle_motion(DVec2::from(delta).as_vec2());
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(open) = &mut self.open {
            open.update();
            event_loop.set_control_flow(ControlFlow::WaitUntil(open.next_update));
        }
    }
}

struct OpenWindow<A> {
    app: A,
    screen: Screen,
    interface: Interface,
    pads: PadReader,
    modifiers: ModifiersState,
    #[cfg(target_os = "linux")]
    x11_mouse: Option<X11Mouse>,
    surface: DrawableWindow,
    next_update: Instant,
}

impl<A: App> OpenWindow<A> {
    fn new(event_loop: &ActiveEventLoop, options: &WindowOptions, start: impl FnOnce() -> Result<A>) -> Result<Self> {
        let cannot_open = |error| Diagnostic::error(format!("cannot open a window: {error}")).help(USE_HEADLESS);
        let surface = DrawableWindow::open(event_loop, options).map_err(cannot_open)?;
        let (size, density) = (surface.size(), surface.window.scale_factor() as f32);
        let mut renderer = Renderer::new(surface.gl.clone())?;
        renderer.draw_splash(&options.splash, size);
        surface.present();
        Ok(Self {
            #[cfg(target_os = "linux")]
            x11_mouse: X11Mouse::connect(&surface.window).map_err(cannot_open)?,
            interface: Interface::new(&surface)?,
            app: start()?,
            screen: Screen { renderer, size, density },
            pads: PadReader::start(),
            modifiers: ModifiersState::default(),
            surface,
            next_update: Instant::now(),
        })
    }

    fn handle_event(&mut self, event: &WindowEvent) {
        let pasted = self.interface.handle_event(&self.surface, event, self.app.has_interface());
        let typed = typed_by(event, self.modifiers) + &pasted.replace(char::is_control, "");
        typed.chars().for_each(|character| self.app.handle_event(InputEvent::Typed(character)));
        if let Some(event) = translate(event, self.screen.density) {
            self.app.handle_event(event);
        }
        match event {
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } | WindowEvent::Focused(true) => {
                self.surface.refresh();
                (self.screen.size, self.screen.density) =
                    (self.surface.size(), self.surface.window.scale_factor() as f32);
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::RedrawRequested => self.draw(),
            WindowEvent::CloseRequested => self.app.close(&mut self.screen),
            _ => {}
        }
    }

    fn handle_motion(&mut self, motion: Vec2) {
        #[cfg(target_os = "linux")]
        let motion = self.x11_mouse.as_ref().map_or(motion, X11Mouse::take_motion);
        self.app.handle_event(InputEvent::Motion(motion));
    }

    fn update(&mut self) {
        if Instant::now() < self.next_update {
            return;
        }
        self.next_update = Instant::now() + MIN_FRAME;
        self.pads.take_events().into_iter().for_each(|event| self.app.handle_event(InputEvent::Pad(event)));
        // On X11, the last of a motion may have come after winit told of it.
        self.handle_motion(Vec2::ZERO);
        self.app.update(&mut self.screen);
        self.surface.set_mode(self.app.mode());
        self.surface.window.request_redraw();
    }

    fn draw(&mut self) {
        let has_interface = self.app.has_interface();
        if has_interface {
            self.interface.run(&self.surface, |context| self.app.interface(context));
        }
        self.app.draw(&mut self.screen);
        if has_interface {
            self.interface.paint(self.screen.size);
        }
        self.surface.present();
    }
}
