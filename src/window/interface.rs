//! An app's egui interface, which is drawn over its picture.

use std::collections::VecDeque;

use egui::{Event, Key, Modifiers, ViewportId};
use orrery_content::{Diagnostic, Result};
use winit::event::WindowEvent;

use super::surface::DrawableWindow;

/// A dialog takes so many frames to open and give its field the focus.
const OPENING_FRAMES: u32 = 3;

pub struct Interface {
    input: egui_winit::State,
    painter: egui_glow::Painter,
    /// What egui has yet to get, each with the modifiers that were held at the time.
    waiting: VecDeque<(Event, Modifiers)>,
    /// The frames since egui last got a click or a command.
    quiet_frames: u32,
    output: egui::FullOutput,
}

impl Interface {
    pub fn new(DrawableWindow { gl, window, .. }: &DrawableWindow) -> Result<Self> {
        let painter = egui_glow::Painter::new(gl.clone(), "", None, false)
            .map_err(|error| Diagnostic::error(format!("cannot draw the panels: {error}")))?;
        let largest_texture = Some(painter.max_texture_side());
        let input = egui_winit::State::new(Default::default(), ViewportId::ROOT, window, None, None, largest_texture);
        input.egui_ctx().set_theme(egui::Theme::Dark);
        Ok(Self { input, painter, waiting: VecDeque::new(), quiet_frames: 0, output: Default::default() })
    }

    /// Takes every event of the window, so as to follow the pointer and the modifiers even while it is not showing.
    /// Returns the text that the event pastes, if any.
    pub fn handle_event(&mut self, surface: &DrawableWindow, event: &WindowEvent, is_showing: bool) -> String {
        let _ = self.input.on_window_event(&surface.window, event);
        let egui::RawInput { events, modifiers, .. } = self.input.egui_input_mut();
        let pasted =
            events.iter().filter_map(|it| if let Event::Paste(text) = it { Some(&**text) } else { None }).collect();
        self.waiting.extend(events.drain(..).map(|event| (event, *modifiers)));
        if !is_showing {
            self.waiting.clear();
        }
        pasted
    }

    /// Has `show` lay out the interface for this frame.
    pub fn run(&mut self, surface: &DrawableWindow, show: impl FnMut(&egui::Context)) {
        let (mut input, batch) = (self.input.take_egui_input(&surface.window), self.next_batch());
        if let Some((_, modifiers)) = batch.first().or(self.waiting.front()) {
            input.modifiers = *modifiers;
        }
        input.events = batch.into_iter().map(|(event, _)| event).collect();
        self.output = self.input.egui_ctx().run(input, show);
        self.input.handle_platform_output(&surface.window, std::mem::take(&mut self.output.platform_output));
    }

    pub fn paint(&mut self, (width, height): (u32, u32)) {
        let egui::FullOutput { shapes, pixels_per_point, textures_delta, .. } = std::mem::take(&mut self.output);
        let triangles = self.input.egui_ctx().tessellate(shapes, pixels_per_point);
        self.painter.paint_and_update_textures([width, height], pixels_per_point, &triangles, &textures_delta);
    }

    /// Returns the events for one frame. A click or a command gets one of its own, and text waits a little after it.
    /// Else with slow frames, what is typed would miss the field that is opening, and a quick drag would be no drag.
    fn next_batch(&mut self) -> Vec<(Event, Modifiers)> {
        let must_wait = |event: &Event| self.quiet_frames < OPENING_FRAMES && is_typing(event);
        let is_alone = self.waiting.front().is_some_and(|(event, _)| is_click_or_command(event));
        let end = self.waiting.iter().position(|(event, _)| is_click_or_command(event) || must_wait(event));
        self.quiet_frames = if is_alone { 0 } else { self.quiet_frames.saturating_add(1) };
        self.waiting.drain(..end.unwrap_or(self.waiting.len()).max(is_alone.into())).collect()
    }
}

fn is_click_or_command(event: &Event) -> bool {
    match event {
        Event::Key { key, modifiers, pressed: true, .. } => {
            let is_command = matches!(key, Key::Enter | Key::Tab | Key::Escape | Key::Delete);
            is_command || modifiers.command || (Key::F1..=Key::F12).contains(key)
        }
        _ => matches!(event, Event::PointerButton { .. } | Event::Cut | Event::Copy | Event::Paste(_)),
    }
}

/// Says whether an event is text, or the press of a key that may be typing some.
fn is_typing(event: &Event) -> bool {
    matches!(event, Event::Text(_) | Event::Key { pressed: true, .. })
}
