//! The names of keys. A pack binds a place on the keyboard, so W A S D stay together whatever the layout.

use orrery_content::button_named;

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
