//! From winit's events to the player's.

use glam::{DVec2, Vec2};
use orrery_player::controls::{InputEvent, POINTS_PER_NOTCH, editing_code, key_at};
use winit::dpi::PhysicalPosition;
use winit::event::{Ime, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{Key, ModifiersState, PhysicalKey};

fn place(position: PhysicalPosition<f64>) -> Vec2 {
    DVec2::new(position.x, position.y).as_vec2()
}

/// Returns what an event means to a game, if anything. `density` is the pixels in a point.
pub fn translate(event: &WindowEvent, density: f32) -> Option<InputEvent> {
    Some(match *event {
        // A synthetic press is of a key that was down as the focus came, such as the Tab of Alt+Tab.
        WindowEvent::KeyboardInput {
            event: KeyEvent { physical_key: PhysicalKey::Code(code), state, repeat: false, .. },
            is_synthetic: false,
            ..
        } => InputEvent::Button(key_at(&format!("{code:?}"))?, state.is_pressed()),
        WindowEvent::MouseInput { button, state, .. } => {
            let name = match button {
                MouseButton::Left => "mouse:left",
                MouseButton::Right => "mouse:right",
                MouseButton::Middle => "mouse:middle",
                _ => return None,
            };
            InputEvent::Button(name, state.is_pressed())
        }
        WindowEvent::CursorMoved { position, .. } => InputEvent::Pointer(place(position)),
        WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, notches), .. } => InputEvent::Wheel(notches),
        WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
            InputEvent::Wheel(place(pixels).y / density / POINTS_PER_NOTCH)
        }
        WindowEvent::Touch(Touch { id, phase, location, .. }) => {
            InputEvent::Touch(id, matches!(phase, TouchPhase::Started | TouchPhase::Moved).then(|| place(location)))
        }
        WindowEvent::Focused(has_focus) => InputEvent::Focus(has_focus),
        _ => return None,
    })
}

/// Returns the text that an event types, with the codes of the keys that edit.
pub fn typed_by(event: &WindowEvent, modifiers: ModifiersState) -> String {
    // Windows reports AltGr as Ctrl and Alt, and that does type.
    let is_shortcut = (modifiers.control_key() && !modifiers.alt_key()) || modifiers.super_key();
    match event {
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state.is_pressed() && !is_shortcut => {
            let code = if let Key::Named(key) = event.logical_key { editing_code(&format!("{key:?}")) } else { None };
            code.map_or_else(|| event.text.as_deref().unwrap_or_default().replace(char::is_control, ""), String::from)
        }
        WindowEvent::Ime(Ime::Commit(text)) => text.replace(char::is_control, ""),
        _ => String::new(),
    }
}
