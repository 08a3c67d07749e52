//! What runs in a window.

use orrery_content::Result;
use orrery_player::COULD_NOT_RUN;
use orrery_player::controls::InputEvent;
use orrery_render::Renderer;

use crate::desktop::output;

/// What an app draws on.
pub struct Screen {
    pub renderer: Renderer,
    /// The window's size in pixels.
    pub size: (u32, u32),
    /// The pixels in a point, which is 2 on a screen of double density.
    pub density: f32,
}

#[derive(Clone, Copy, Default)]
pub struct WindowMode {
    pub holds_pointer: bool,
    pub is_fullscreen: bool,
    /// Whether an input method may put text together, as for Japanese.
    pub takes_text: bool,
}

pub trait App {
    fn handle_event(&mut self, event: InputEvent);
    /// Advances the app. It is called even while nothing is drawn.
    fn update(&mut self, screen: &mut Screen);
    fn draw(&mut self, screen: &mut Screen);
    fn mode(&self) -> WindowMode;
    fn has_interface(&self) -> bool;
    fn interface(&mut self, context: &egui::Context);
    /// Handles a request to close the window. If this returns, the window stays open.
    fn close(&mut self, screen: &mut Screen);
}

/// Ends the process, with a status or an error.
pub fn exit(outcome: Result<u8>) -> ! {
    std::process::exit(outcome.inspect_err(output::report_failure).unwrap_or(COULD_NOT_RUN).into())
}
