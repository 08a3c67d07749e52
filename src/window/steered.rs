//! A window whose events are taken when its owner chooses. A debugger needs one: it stops in the middle of a tick, and
//! the window must stay alive meanwhile.

use std::rc::Rc;
use std::time::Duration;

use orrery_api::Game;
use orrery_content::Result;
use orrery_player::controls::InputEvent;
use orrery_player::presenting;
use orrery_render::FrameRequest;
use winit::event_loop::EventLoop;
use winit::platform::pump_events::EventLoopExtPumpEvents;

use super::app::{App, Screen, WindowMode};
use super::event_loop::{Handler, connect};
use super::surface::WindowOptions;

/// The longest that one call waits for an event.
const PATIENCE: Duration = Duration::from_millis(4);

/// What the window shows, and what has happened to it.
#[derive(Default)]
pub struct View {
    pub game: Option<Rc<Game>>,
    pub mode: WindowMode,
    /// The events that its owner has yet to take.
    pub events: Vec<InputEvent>,
    pub is_closed: bool,
    pub size: (u32, u32),
}

pub struct SteeredWindow {
    handler: Handler<View, fn() -> Result<View>>,
    event_loop: EventLoop<()>,
}

impl SteeredWindow {
    pub fn open(options: WindowOptions) -> Result<Self> {
        Ok(Self { event_loop: connect()?, handler: Handler::new(options, || Ok(View::default())) })
    }

    /// Takes in the events that have come, and draws a frame if one is due.
    pub fn pump(&mut self) -> &mut View {
        self.event_loop.pump_app_events(Some(PATIENCE), &mut self.handler);
        self.view()
    }

    pub fn view(&mut self) -> &mut View {
        while self.handler.app().is_none() {
            self.event_loop.pump_app_events(Some(PATIENCE), &mut self.handler);
        }
        let (view, screen) = self.handler.app().expect("the window is open");
        view.size = screen.size;
        view
    }
}

impl App for View {
    fn handle_event(&mut self, event: InputEvent) {
        self.events.extend((!matches!(event, InputEvent::Motion(glam::Vec2::ZERO))).then_some(event));
    }

    fn update(&mut self, _: &mut Screen) {}

    fn draw(&mut self, Screen { renderer, size, density }: &mut Screen) {
        if let Some(game) = &self.game {
            presenting::with_frame(game, 1.0, *size, |frame| {
                renderer.draw_to_window(&FrameRequest { density: *density, ..frame })
            });
        }
    }

    fn mode(&self) -> WindowMode {
        self.mode
    }

    fn has_interface(&self) -> bool {
        false
    }

    fn interface(&mut self, _: &egui::Context) {}

    fn close(&mut self, _: &mut Screen) {
        self.is_closed = true;
    }
}
