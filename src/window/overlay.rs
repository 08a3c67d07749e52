//! The developer's overlay: time and memory, pause and single steps, a Lua console, and the tree of objects.

use std::time::{Duration, Instant};

use egui::{Context, Key, RichText, ScrollArea, TextEdit, Ui};
use orrery_api::Game;
use orrery_content::printable;
use orrery_player::controls::InputEvent;
use orrery_player::profile;
use orrery_sim::Object;

use super::object_tree::ObjectTree;

/// The figures are the means over so long.
const PERIOD: Duration = Duration::from_millis(500);
const MAX_LINES: usize = 200;
/// The width and the height, in points, that the overlay needs besides its table and its lines.
const MARGINS: egui::Vec2 = egui::vec2(40.0, 170.0);

#[derive(Default)]
pub struct Overlay {
    pub is_open: bool,
    /// While this is set, no tick is run but for the single `steps` that were asked for.
    pub is_paused: bool,
    steps: u32,
    /// Whether the keys, and the pointer, are its own and not the game's.
    has_keys: bool,
    has_pointer: bool,
    is_in_the_past: bool,
    /// Whether the game has gone back in time since it was paused.
    has_been_in_the_past: bool,
    table: String,
    measured_at: Option<Instant>,
    /// The console's lines, each with whether it is an error.
    lines: Vec<(String, bool)>,
    typed: String,
    history: Vec<String>,
    /// How far back in `history` the arrows have gone.
    recalled: usize,
    tree: ObjectTree,
}

impl Overlay {
    pub const KEY: &str = "f12";

    pub fn toggle(&mut self) {
        *self = Self {
            is_open: !self.is_open,
            lines: std::mem::take(&mut self.lines),
            history: std::mem::take(&mut self.history),
            ..Self::default()
        };
    }

    /// Says whether an event is the overlay's, and so not the game's.
    pub fn takes(&self, event: InputEvent) -> bool {
        match event {
            InputEvent::Button("mouse:left", true) if self.tree.is_open => true,
            InputEvent::Button(button, true)
                if button.starts_with("mouse:") && self.is_paused && self.is_in_the_past =>
            {
                true
            }
            InputEvent::Button(button, true) if button.starts_with("mouse:") => self.has_pointer,
            InputEvent::Button(_, true) | InputEvent::Typed(_) => self.has_keys,
            InputEvent::Wheel(_) => self.has_pointer,
            InputEvent::Motion(_) => self.is_open,
            _ => false,
        }
    }

    /// Says whether a tick may run, and counts it as a step if the game is paused.
    pub fn allows_tick(&mut self) -> bool {
        let allows = !self.is_paused || self.steps > 0;
        self.steps = self.steps.saturating_sub(1);
        allows
    }

    /// Takes a single step that has been asked for, if there is one.
    pub fn take_step(&mut self) -> bool {
        self.steps > 0 && self.allows_tick()
    }

    /// Returns the object that the user has chosen.
    pub fn chosen(&self) -> Option<Object> {
        self.tree.chosen
    }

    /// Shows the overlay, if it is open. `ticks` says whether the game is one that runs.
    pub fn show(&mut self, context: &Context, game: &Game, ticks: bool) {
        if !self.is_open {
            return;
        }
        let is_first = self.measured_at.is_none();
        if self.measured_at.is_none_or(|then| then.elapsed() > PERIOD) {
            self.measured_at = Some(Instant::now());
            let profile = game.profiler().take_recent();
            if !profile.costs.is_empty() || is_first || !ticks {
                self.table = profile::table(game, &profile);
            }
        }
        // The keys work while the window is folded up, too.
        let [objects, pause, step] = [Key::F8, Key::F9, Key::F10].map(|key| context.input(|it| it.key_pressed(key)));
        self.tree.is_open ^= objects;
        self.is_paused = (self.is_paused ^ (ticks && pause)) || (ticks && step);
        self.steps += u32::from(ticks && step);
        // The table and the console's lines share what the window has left, so that the field is always in sight.
        let room = context.screen_rect().size() - MARGINS;
        let window = egui::Window::new("Developer (F12)").default_pos([12.0, 40.0]).default_width(500.0);
        window.max_width(room.x).show(context, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.add_enabled_ui(ticks, |ui| self.clock(ui));
                self.tree.is_open ^= ui.selectable_label(self.tree.is_open, "Objects (F8)").clicked();
                let world = game.world();
                ui.label(format!("tick {}, {} objects", world.clock.ticks, world.objects.count()));
            });
            // The past has no costs to measure, and its picture needs the room.
            if !self.has_been_in_the_past {
                let table = RichText::new(self.table.trim_end()).monospace();
                let area = ScrollArea::both().id_salt("costs").max_height((0.6 * room.y).min(240.0));
                area.min_scrolled_height(0.0).show(ui, |ui| ui.add(egui::Label::new(table).extend()));
            }
            ui.separator();
            self.console(ui, game, (0.4 * room.y).min(160.0), is_first || ui.is_sizing_pass());
        });
        self.is_in_the_past = game.is_in_the_past();
        self.has_been_in_the_past = self.is_paused && (self.has_been_in_the_past || self.is_in_the_past);
        self.tree.show(context, game, ticks);
        (self.has_keys, self.has_pointer) = (context.wants_keyboard_input(), context.is_pointer_over_area());
    }

    fn clock(&mut self, ui: &mut Ui) {
        self.is_paused ^= ui.selectable_label(self.is_paused, "Pause (F9)").clicked();
        if ui.button("Step (F10)").clicked() {
            (self.is_paused, self.steps) = (true, self.steps + 1);
        }
    }

    fn console(&mut self, ui: &mut Ui, game: &Game, height: f32, takes_focus: bool) {
        ScrollArea::vertical().id_salt("lines").max_height(height).min_scrolled_height(0.0).stick_to_bottom(true).show(
            ui,
            |ui| {
                for (line, is_error) in &self.lines {
                    let color = if *is_error { ui.visuals().error_fg_color } else { ui.visuals().strong_text_color() };
                    ui.label(RichText::new(line).monospace().color(color));
                }
            },
        );
        let field = TextEdit::singleline(&mut self.typed).font(egui::TextStyle::Monospace).desired_width(f32::INFINITY);
        let field = ui.add(field.return_key(None).hint_text("Lua, on the live world"));
        let [back, on, enter] =
            [Key::ArrowUp, Key::ArrowDown, Key::Enter].map(|key| ui.input(|it| it.key_pressed(key)));
        if field.has_focus() && back != on {
            self.recalled = (self.recalled + usize::from(back)).saturating_sub(on.into()).min(self.history.len());
            self.typed = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
        }
        if field.has_focus() && enter && !self.typed.trim().is_empty() {
            let (code, outcome) = (self.typed.clone(), game.evaluate(&std::mem::take(&mut self.typed)));
            let (answer, is_error) = outcome.map_or_else(|error| (error.brief(), true), |answer| (answer, false));
            self.lines.push((format!("> {code}"), false));
            self.lines.extend((!answer.is_empty()).then(|| (printable(&answer).into_owned(), is_error)));
            self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
            self.history.push(code);
            self.recalled = 0;
        }
        if takes_focus {
            field.request_focus();
        }
    }
}
