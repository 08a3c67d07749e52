use super::*;

fn after(events: impl IntoIterator<Item = InputEvent>) -> Controls {
    let mut controls = Controls::default();
    events.into_iter().for_each(|event| controls.handle_event(event));
    controls
}

fn tick(controls: &mut Controls) -> Input {
    controls.next_input(&Actions::default(), (200, 100))
}

fn downs(mut controls: Controls, button: &str, ticks: usize) -> Vec<bool> {
    (0..ticks).map(|_| (tick(&mut controls), controls.buttons.is_down(button)).1).collect()
}

#[test]
fn keys_have_the_names_that_packs_bind() {
    let codes = ["KeyA", "Digit7", "Numpad3", "F12", "ControlLeft", "PageUp", "Backquote", "ArrowLeft", "Quote"];
    let names = ["a", "7", "numpad3", "f12", "leftCtrl", "pageUp", "grave", "left", "apostrophe"];
    assert_eq!(codes.map(|code| key_at(code).unwrap()), names);
    assert_eq!(key_at("MediaStop"), None);
}

#[test]
fn two_taps_between_ticks_are_both_seen() {
    let controls = after([true, false, true, false].map(|is_down| InputEvent::Button("space", is_down)));
    assert_eq!(downs(controls, "space", 5), [true, false, true, false, false]);
}

#[test]
fn a_repeating_key_is_released_at_once() {
    let controls = after([true, true, true, false].map(|is_down| InputEvent::Button("rightShift", is_down)));
    assert_eq!(downs(controls, "shift", 2), [true, false]);
}

#[test]
fn the_pointer_runs_from_minus_one_to_one_with_y_up() {
    let input = tick(&mut after([InputEvent::Pointer(Vec2::new(150.0, 0.0))]));
    assert_eq!((input.pointer, input.aspect), (Vec2::new(0.5, 1.0), 2.0));
}

#[test]
fn every_motion_of_the_mouse_counts_even_if_it_is_like_the_last() {
    assert_eq!(tick(&mut after([InputEvent::Motion(Vec2::new(2.0, 1.0)); 3])).motion, Vec2::new(6.0, -3.0));
}

#[test]
fn a_trackpad_presses_the_wheel_once_for_each_whole_notch() {
    let controls = after([InputEvent::Wheel(0.125); 20]);
    assert_eq!(downs(controls, "mouse:wheelUp", 6), [true, false, true, false, false, false]);
}

#[test]
fn a_loss_of_the_focus_between_ticks_is_seen_once_and_lets_go_of_the_keys() {
    let mut controls = after([InputEvent::Button("w", true), InputEvent::Focus(false), InputEvent::Focus(true)]);
    assert_eq!([tick(&mut controls).has_focus, tick(&mut controls).has_focus], [false, true]);
    assert!(!controls.buttons.is_down("w"));
}

#[test]
fn quick_taps_with_one_system_number_are_separate_touches_where_they_landed() {
    let at = |x| InputEvent::Touch(0, Some(Vec2::new(x, 50.0)));
    let mut controls = after([at(50.0), at(60.0), InputEvent::Touch(0, None), at(150.0), at(200.0)]);
    let mut touches = || tick(&mut controls).touches.iter().map(|it| (it.id, it.position.x)).collect::<Vec<_>>();
    assert_eq!([touches(), touches(), touches(), touches()], [vec![(1, -0.5)], vec![], vec![(2, 0.5)], vec![(2, 1.0)]]);
}

#[test]
fn each_pad_is_a_device_with_the_lowest_free_number_until_it_is_unplugged() {
    let press = |id| InputEvent::Pad(PadEvent::Moved(id, "pad:south", 1.0));
    let mut controls = after([InputEvent::Pad(PadEvent::Moved(3, "pad:leftX", 0.05)), press(7), press(9)]);
    let input = tick(&mut controls);
    assert_eq!(input.actions.into_keys().collect::<Vec<_>>(), [Device::Pad(1), Device::Pad(2)]);
    assert_eq!(input.pressed, ["pad:south"; 2]);
    [InputEvent::Pad(PadEvent::Unplugged(7)), InputEvent::Focus(false), InputEvent::Focus(true), press(4)]
        .into_iter()
        .for_each(|event| controls.handle_event(event));
    assert_eq!(controls.pads.values().map(|pad| pad.system_id).collect::<Vec<_>>(), [4, 9]);
}

#[test]
fn a_stick_is_pressed_once_as_it_passes_half_way() {
    let mut controls =
        after([-0.3, -0.6, -0.9, 0.7].map(|value| InputEvent::Pad(PadEvent::Moved(0, "pad:leftY", value))));
    assert_eq!(tick(&mut controls).pressed, ["-pad:leftY", "pad:leftY"]);
}

#[test]
fn keys_that_type_in_a_field_are_no_buttons() {
    let mut controls = Controls { is_typing: true, ..Controls::default() };
    let events = [
        InputEvent::Button("w", true),
        InputEvent::Typed('z'),
        InputEvent::Typed('é'),
        InputEvent::Button("escape", true),
    ];
    events.into_iter().for_each(|event| controls.handle_event(event));
    let input = tick(&mut controls);
    assert_eq!((&*input.text, input.pressed), ("zé", vec!["escape".to_owned()]));
    assert_eq!(tick(&mut controls).text, "");
}
