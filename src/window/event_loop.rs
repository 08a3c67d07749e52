//! Hands a window's events to an app and to its egui interface, and draws the one over the other.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui_miniquad::EguiMq;
use miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};
use orrery_render::Renderer;

/// The shortest time between frames, for a display that does not hold them back itself.
const MIN_FRAME: Duration = Duration::from_millis(4);
/// A dialog takes so many frames to open and give its field the focus.
const OPENING_FRAMES: u32 = 3;
/// How many of egui's lines a notch of the wheel scrolls.
const WHEEL_STEP: f32 = 1.0;

/// Places are in pixels from the top left.
#[derive(Clone, Copy)]
pub enum WindowEvent {
    Key { key: KeyCode, mods: KeyMods, is_down: bool, repeats: bool },
    Character(char),
    Button { button: MouseButton, x: f32, y: f32, is_down: bool },
    Pointer(f32, f32),
    Motion(f32, f32),
    Wheel(f32),
    Focus(bool),
}

pub trait App {
    fn handle_event(&mut self, event: WindowEvent);
    /// Advances the app. It is called even while nothing is drawn.
    fn update(&mut self, renderer: &mut Renderer);
    fn draw(&mut self, renderer: &mut Renderer);
    fn has_interface(&self) -> bool;
    fn interface(&mut self, context: &egui::Context);
    /// Handles a request to close the window. If this returns, the window stays open.
    fn close(&mut self, renderer: &mut Renderer);
}

pub struct EventLoop<A> {
    app: A,
    renderer: Renderer,
    /// egui is started when the app first has an interface.
    egui: Option<EguiMq>,
    /// What the interface has yet to get.
    waiting: VecDeque<WindowEvent>,
    /// The frames since the interface last got a click or a command.
    quiet_frames: u32,
    updated_at: Instant,
}

impl<A: App> EventLoop<A> {
    pub fn new(app: A, renderer: Renderer) -> Self {
        Self { app, renderer, egui: None, waiting: VecDeque::new(), quiet_frames: 0, updated_at: Instant::now() }
    }

    fn handle_event(&mut self, event: WindowEvent) {
        let had_interface = self.app.has_interface();
        self.app.handle_event(event);
        self.waiting.extend((had_interface && !matches!(event, WindowEvent::Motion(..))).then_some(event));
    }
}

fn is_function_key(key: KeyCode) -> bool {
    (KeyCode::F1 as u16..=KeyCode::F12 as u16).contains(&(key as u16))
}

fn is_click_or_command(event: &WindowEvent) -> bool {
    let WindowEvent::Key { key, mods, is_down, .. } = *event else {
        return matches!(event, WindowEvent::Button { .. });
    };
    let is_command =
        matches!(key, KeyCode::Enter | KeyCode::KpEnter | KeyCode::Tab | KeyCode::Escape | KeyCode::Delete);
    is_down && (mods.ctrl || mods.logo || is_command || is_function_key(key))
}

/// Returns the events for one frame. A click or a command gets one of its own, and text waits a little after it. Else
/// with slow frames, what is typed would miss the field that is opening, and a quick drag would be no drag.
fn next_batch(waiting: &mut VecDeque<WindowEvent>, quiet_frames: &mut u32) -> Vec<WindowEvent> {
    let must_wait = |event: &WindowEvent| {
        *quiet_frames < OPENING_FRAMES && matches!(event, WindowEvent::Character(it) if !it.is_control())
    };
    let is_alone = waiting.front().is_some_and(is_click_or_command);
    let count =
        waiting.iter().position(|event| is_click_or_command(event) || must_wait(event)).unwrap_or(waiting.len());
    *quiet_frames = if is_alone { 0 } else { quiet_frames.saturating_add(1) };
    waiting.drain(..count.max(is_alone.into())).collect()
}

/// Returns the presses of function keys, which `EguiMq` would drop.
fn pass_on(events: Vec<WindowEvent>, egui: &mut EguiMq) -> Vec<egui::Event> {
    let mut dropped = Vec::new();
    for event in events {
        match event {
            WindowEvent::Key { key, is_down: true, repeats, .. } if is_function_key(key) => {
                let pressed = |key| egui::Event::Key {
                    key,
                    physical_key: None,
                    pressed: true,
                    repeat: false,
                    modifiers: Default::default(),
                };
                dropped.extend(egui::Key::from_name(&format!("{key:?}")).filter(|_| !repeats).map(pressed));
            }
            WindowEvent::Key { key, mut mods, is_down, .. } => {
                // X11 tells of a modifier's state as it was before its own event.
                match key {
                    KeyCode::LeftShift | KeyCode::RightShift => mods.shift = is_down,
                    KeyCode::LeftControl | KeyCode::RightControl => mods.ctrl = is_down,
                    KeyCode::LeftAlt | KeyCode::RightAlt => mods.alt = is_down,
                    _ => {}
                }
                let key = if key == KeyCode::KpEnter { KeyCode::Enter } else { key };
                if is_down { egui.key_down_event(key, mods) } else { egui.key_up_event(key, mods) }
            }
            WindowEvent::Character(character) => egui.char_event(character),
            WindowEvent::Button { button, x, y, is_down: true } => egui.mouse_button_down_event(button, x, y),
            WindowEvent::Button { button, x, y, .. } => egui.mouse_button_up_event(button, x, y),
            WindowEvent::Pointer(x, y) => egui.mouse_motion_event(x, y),
            WindowEvent::Wheel(up) if up != 0.0 => egui.mouse_wheel_event(0.0, WHEEL_STEP.copysign(up)),
            WindowEvent::Focus(false) => egui.key_up_event(KeyCode::Unknown, KeyMods::default()),
            _ => {}
        }
    }
    dropped
}

impl<A: App> EventHandler for EventLoop<A> {
    fn update(&mut self) {
        std::thread::sleep(MIN_FRAME.saturating_sub(self.updated_at.elapsed()));
        self.updated_at = Instant::now();
        self.app.update(&mut self.renderer);
    }

    fn draw(&mut self) {
        if !self.app.has_interface() {
            self.waiting.clear();
            return self.app.draw(&mut self.renderer);
        }
        let egui = self.egui.get_or_insert_with(|| EguiMq::new(self.renderer.backend()));
        let mut dropped = pass_on(next_batch(&mut self.waiting, &mut self.quiet_frames), egui);
        egui.run(self.renderer.backend(), |_, context| {
            context.input_mut(|input| input.events.append(&mut dropped));
            self.app.interface(context);
        });
        self.app.draw(&mut self.renderer);
        egui.draw(self.renderer.backend());
        self.renderer.backend().commit_frame();
    }

    fn quit_requested_event(&mut self) {
        self.app.close(&mut self.renderer);
        miniquad::window::cancel_quit();
    }

    fn key_down_event(&mut self, key: KeyCode, mods: KeyMods, repeats: bool) {
        self.handle_event(WindowEvent::Key { key, mods, is_down: true, repeats });
    }

    fn key_up_event(&mut self, key: KeyCode, mods: KeyMods) {
        self.handle_event(WindowEvent::Key { key, mods, is_down: false, repeats: false });
    }

    fn char_event(&mut self, character: char, _: KeyMods, _: bool) {
        self.handle_event(WindowEvent::Character(character));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.handle_event(WindowEvent::Button { button, x, y, is_down: true });
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.handle_event(WindowEvent::Button { button, x, y, is_down: false });
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.handle_event(WindowEvent::Pointer(x, y));
    }

    fn raw_mouse_motion(&mut self, x: f32, y: f32) {
        self.handle_event(WindowEvent::Motion(x, y));
    }

    fn mouse_wheel_event(&mut self, _: f32, up: f32) {
        self.handle_event(WindowEvent::Wheel(up));
    }

    /// miniquad also calls this when the window loses the focus, after which no key-up would come.
    fn window_minimized_event(&mut self) {
        self.handle_event(WindowEvent::Focus(false));
    }

    fn window_restored_event(&mut self) {
        self.handle_event(WindowEvent::Focus(true));
    }
}
