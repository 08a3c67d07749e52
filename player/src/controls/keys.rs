//! The names of keys. A pack binds a place on the keyboard, so W A S D stay together whatever the layout.

use orrery_content::button_named;
use orrery_sim::hud::editing;

/// Returns the name that packs give a key. `code` is the key's place as the W3C's "UI Events" names it, which both
/// browsers and winit follow.
pub fn key_at(code: &str) -> Option<&'static str> {
    let name = match code {
        "NumpadEnter" => "enter",
        "Backquote" => "grave",
        "Quote" => "apostrophe",
        "BracketLeft" => "leftBracket",
        "BracketRight" => "rightBracket",
        "ShiftLeft" => "leftShift",
        "ShiftRight" => "rightShift",
        "ControlLeft" => "leftCtrl",
        "ControlRight" => "rightCtrl",
        "AltLeft" => "leftAlt",
        "AltRight" => "rightAlt",
        _ => ["Key", "Digit", "Arrow"].into_iter().find_map(|prefix| code.strip_prefix(prefix)).unwrap_or(code),
    };
    button_named(name)
}

/// Returns the code that stands among typed text for a key that edits. `key` is what the key means, as the W3C's "UI
/// Events" names it.
pub fn editing_code(key: &str) -> Option<char> {
    Some(match key {
        "Backspace" => editing::BACKSPACE,
        "Enter" => editing::ENTER,
        "Delete" => editing::DELETE,
        "ArrowLeft" => editing::LEFT,
        "ArrowRight" => editing::RIGHT,
        "Home" => editing::HOME,
        "End" => editing::END,
        _ => return None,
    })
}
