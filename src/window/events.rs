//! From winit's events to the player's.

use glam::{DVec2, Vec2};
use orrery_player::controls::{InputEvent, POINTS_PER_NOTCH, key_at};
use winit::dpi::PhysicalPosition;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::PhysicalKey;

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
