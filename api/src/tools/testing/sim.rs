use glam::DVec2;
use mlua::{Function, Table, Value};
use orrery_content::{Content, Save, Text, axis_named, button_named, format_number, suggest};
use orrery_sim::hud::Paint;
use orrery_sim::{InputSource, ticks_in};

use super::test_game::TestGame;
use crate::glue::{
    ApiTable, BindingError, BindingResult, Bindings, NonNegative, Positive, Screenshot, SnapshotValue, WholeNumber,
    full_bindings,
};
use crate::vm::Slot;

pub(super) const TABLE: ApiTable<TestGame> =
    ApiTable::new("sim", "Driving the game from a [test](../testing.md).", &[Bindings::Full(FUNCTIONS)]);

fn strength(value: &Value) -> BindingResult<f32> {
    match Slot::of(value) {
        Slot::Boolean(down) => Ok(f32::from(down)),
        Slot::Number(number) if number.is_finite() => Ok(number.clamp(-1.0, 1.0) as f32),
        other => Err(BindingError::usage(format!(
            "value (argument 2) must be true, false or a number, not {}",
            other.phrase()
        ))),
    }
}

full_bindings! {
    FUNCTIONS in "sim": |test: &TestGame, caller|

    /// Changes to a scene at once, after spawning the autoloads the first time.
    fn load(scene: &str) {
        test.drive(|| test.play.scenes.enter(Some(&caller.qualify(scene))))??;
    }

    /// Runs that many ticks, by default one.
    fn step(ticks: Option<WholeNumber>) {
        test.step(ticks.map_or(1, |ticks| ticks.0))?;
    }

    /// Runs the nearest whole number of ticks.
    fn advance(seconds: NonNegative) {
        test.step(ticks_in(seconds.0))?;
    }

    /// Runs ticks until `isDone` returns something true, and fails if that takes longer than `seconds`. It is asked
    /// before the first tick too.
    fn advanceUntil(seconds: NonNegative, isDone: Function) {
        let mut ticks = 0..ticks_in(seconds.0);
        test.mark_history()?;
        // `isDone` may change the game too, and a history must then keep that.
        let state = || test.game.keeps_history().then(|| test.game.hash());
        while let before = state() && !isDone.call::<bool>(())? {
            if ticks.next().is_none() {
                let message = format!("it had not happened after {} s", format_number(seconds.0));
                return Err(BindingError::new(message, "allow more seconds, or look for what holds it up"));
            }
            if state() == before { test.step_on(1)? } else { test.step(1)? }
        }
    }

    /// Holds an action at true, false or a number, which is clamped to -1..1, from the next tick on. It does so on
    /// the first device of a player, or on a device that you name, or else on the keyboard.
    fn setInput(action: &str, value: Value, player: InputSource) {
        test.hold(caller.action(action)?.text(), strength(&value)?, player)?;
    }

    /// Holds an action for a tick, by default at true, and lets go of it for another.
    fn tap(action: &str, value: Option<Value>, player: InputSource) {
        let action = caller.action(action)?;
        test.tap(action.text(), value.as_ref().map_or(Ok(1.0), strength)?, player)?;
    }

    /// Types text in the next tick. In a text field, "\b" is Backspace and "\n" is Enter.
    fn r#type(text: &str) {
        test.state.borrow_mut().input.text.push_str(text);
    }

    /// Has `input.getPressedButtons` list a button in the next tick, for a test of rebinding. It works no action.
    fn pressButton(button: &str) {
        let name = button.trim_start_matches('-');
        button_named(name).or(axis_named(name)).filter(|known| *known == name).ok_or_else(|| BindingError::usage(format!("unknown button `{button}`")))?;
        test.state.borrow_mut().input.pressed.push(button.to_owned());
    }

    /// Puts the pointer there, from the next tick on.
    fn setPointer(x: f64, y: f64) {
        test.state.borrow_mut().input.pointer = DVec2::new(x, y).as_vec2();
    }

    /// Moves the mouse by a number of pixels, to the right and up, in the next tick.
    fn movePointer(x: f64, y: f64) {
        test.state.borrow_mut().input.motion = DVec2::new(x, y).as_vec2();
    }

    /// Puts a finger on the screen or moves it there, from the next tick on. `id` is any whole number, and x and y are
    /// as the pointer's. With neither, it lifts the finger.
    fn touch(id: WholeNumber, x: Option<f64>, y: Option<f64>) {
        let id = u32::try_from(id.0).map_err(|_| BindingError::usage("id (argument 1) must be under 2^32"))?;
        if x.is_some() != y.is_some() {
            return Err(BindingError::usage("give both x and y, or neither"));
        }
        test.touch(id, x.zip(y).map(|point| DVec2::from(point).clamp(-DVec2::ONE, DVec2::ONE).as_vec2()))?;
    }

    /// Gives the game the focus or takes it away, from the next tick on.
    fn setFocused(focused: bool) {
        test.state.borrow_mut().input.has_focus = focused;
    }

    /// Sets the ratio of the view's width to its height, from the next tick on. It starts at 16/9.
    fn setAspect(aspect: Positive) {
        test.state.borrow_mut().input.aspect = aspect.0.clamp(0.01, 100.0) as f32;
    }

    /// Returns every text and button's label that the HUD shows, a line each.
    fn getHudText() -> Text {
        let hud = &test.play.state.world.borrow().hud;
        let texts = hud.elements.iter().filter_map(|it| if let Paint::Text(label) = &it.paint { Some(&*label.text) } else { None });
        texts.collect::<Vec<_>>().join("\n").into()
    }

    /// Clicks the button of that label or id with the mouse, which takes two ticks.
    fn click(button: &str) {
        test.click(button)?;
    }

    /// Returns the full names of the sounds that have been started since the last call, as "sol:assets/shot.wav".
    fn takeSounds() -> Vec<String> {
        test.state.borrow_mut().sounds.drain(..).map(|name| name.to_string()).collect()
    }

    /// Returns the game that `application.launch` has asked for, or "".
    fn getLaunched() -> Text {
        test.play.state.launched.borrow().as_ref().map(|launch| launch.game.clone()).unwrap_or_default()
    }

    /// Plays a [recording](../replays.md) at a path in the pack, to its end or for a number of ticks, and fails at the
    /// first tick that differs. It must come before all else that the test does to the world.
    fn replay(path: &str, ticks: Option<WholeNumber>) {
        test.replay(path, ticks.map(|ticks| ticks.0))?;
    }

    /// Returns the whole game as it is now, with the input that is held: see [Snapshots](../saving.md#snapshots-in-tests).
    fn snapshot() -> SnapshotValue {
        SnapshotValue(test.snapshot()?)
    }

    /// Puts the game back as a snapshot has it, at once. A snapshot can be restored any number of times.
    fn restore(snapshot: SnapshotValue) {
        test.restore(&snapshot.0)?;
    }

    /// Notes each call of `target[key]` until the test ends, and returns a table whose `calls` has a list of arguments
    /// for each. `target` may be a module, a behaviour, one object's `self`, or a table of the API.
    fn spy(target: Table, key: &str) -> Value {
        Value::Table(test.spy(&target, key)?)
    }

    /// Draws the world, by default 320 by 180 pixels: see [Pictures](../testing.md#pictures).
    fn screenshot(width: Option<WholeNumber>, height: Option<WholeNumber>) -> Screenshot {
        test.screenshot(width.map_or(320, |width| width.0), height.map_or(180, |height| height.0))?
    }

    /// Saves a file of the pack as an editor would, but in memory only. It takes effect at the next tick.
    fn save(path: &str, text: &[u8]) {
        Content::check_path(path)?;
        test.game.save(Save::new(caller.pack.clone(), path.to_owned(), text));
    }

    /// Returns the last good text of one of the pack's scripts or data files, so that you can change a part of it and
    /// save it.
    fn read(path: &str) -> Text {
        let source = test.play.packs.content().source_by_label(&format!("{}/{path}", caller.pack));
        let missing = || BindingError::new(format!("the pack has no file `{path}`"), &suggest(path, test.play.packs.content().main().paths()));
        source.ok_or_else(missing)??.text.as_str().into()
    }

    /// Returns the messages of the script and reload errors so far, which then do not fail the test.
    fn takeErrors() -> Vec<String> {
        test.take_errors().iter().map(ToString::to_string).collect()
    }
}
