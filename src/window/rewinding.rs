//! The overlay's timeline: going back to any tick, looking about there, and seeing where an edit would lead.

use std::time::{Duration, Instant};

use egui::{Align2, Color32, Context, Id, Key, LayerId, Pos2, Sense, Slider, Stroke, TopBottomPanel, Ui};
use glam::Vec3;
use orrery_api::Game;
use orrery_api::timeline::{Forecast, ReplayExport};
use orrery_content::{Diagnostic, Result, Severity, printable};
use orrery_player::Session;
use orrery_sim::{Camera, Object, TICKS_PER_SECOND, Transform};

use super::object_tree::PICTURE_END;
use super::orbit_camera::OrbitCamera;
use super::overlay::Overlay;
use super::test_writing::{tests_folder, write_test};

/// The longest that going to a tick, or making a replay, may hold up a frame.
const PATIENCE: Duration = Duration::from_millis(100);
const SECOND: u64 = TICKS_PER_SECOND as u64;
/// How far ahead a path is drawn, and how many ticks lie between its dots.
const FORECAST_TICKS: u64 = 5 * SECOND;
const TICKS_BETWEEN_DOTS: usize = 6;
const PATH_COLOR: Color32 = Color32::from_rgb(255, 214, 64);
const OLD_PATH_COLOR: Color32 = Color32::from_gray(170);
/// How far ahead the camera orbits if no object is chosen, in metres.
const ORBIT_DISTANCE: f32 = 15.0;

/// The key that goes to the tick before an error, even while the overlay is closed.
pub const ERROR_KEY: &str = "f7";

#[derive(Default)]
pub struct Rewinder {
    /// The tick that the game is on its way to.
    target: Option<u64>,
    is_dragging: bool,
    /// When it began to play the history back, until that ends or the user takes over.
    playback: Option<Instant>,
    /// The tick, the object and the count of edits that `forecast` is for.
    forecast_for: Option<(u64, Option<Object>, u64)>,
    forecast: Forecast,
    /// The path as it was before the last edit.
    old_path: Vec<Vec3>,
    /// The camera that takes the place of the game's, once the user has begun to look about.
    camera: Option<OrbitCamera>,
    export: Option<ReplayExport>,
    /// What became of the last thing that was asked for.
    message: String,
}

/// Returns the tick before the first error on the banner that the game can go back to.
pub fn tick_before_error(game: &Game) -> Option<u64> {
    let reachable = game.reachable_ticks()?;
    game.errors()
        .into_iter()
        .filter_map(|(error, _)| error.tick?.checked_sub(1))
        .filter(|tick| reachable.contains(tick))
        .min()
}

impl Rewinder {
    /// Opens the overlay, pauses the game, and sets out for a tick.
    pub fn go_to(&mut self, tick: u64, overlay: &mut Overlay) {
        if !overlay.is_open {
            overlay.toggle();
        }
        (self.target, self.playback, overlay.is_paused) = (Some(tick), None, true);
    }

    /// Goes through the whole history, at the speed of play.
    pub fn play_back(&mut self, overlay: &mut Overlay) {
        self.go_to(0, overlay);
        self.playback = Some(Instant::now());
    }

    /// Says whether the game is on its way to a tick, and so must not play.
    pub fn is_seeking(&self) -> bool {
        self.target.is_some()
    }

    pub fn eye(&self) -> Option<(Camera, Transform)> {
        self.camera.as_ref().map(OrbitCamera::eye)
    }

    /// Does a frame's share of the work that has been asked for.
    pub fn update(&mut self, session: &mut Session, overlay: &mut Overlay) {
        if let Err(error) = self.work(session, overlay) {
            session.platform.host().console.log(&error);
            (self.message, self.target, self.export) = (error.brief().replace('\n', "; "), None, None);
        }
    }

    fn work(&mut self, session: &mut Session, overlay: &mut Overlay) -> Result<()> {
        let game = session.game.clone();
        if game.is_in_the_past() && overlay.take_step() {
            self.target = Some(self.target.unwrap_or(game.ticks_run()) + 1);
        }
        if let Some((started, reachable)) = self.playback.zip(game.reachable_ticks()) {
            let tick = reachable.start() + (started.elapsed().as_secs_f64() * SECOND as f64) as u64;
            self.playback = self.playback.filter(|_| tick < *reachable.end() && overlay.is_paused);
            self.target = Some(tick.min(*reachable.end()));
        }
        if let Some(tick) = self.target
            && game.seek(tick, PATIENCE)?
        {
            self.target = None;
        }
        if let Some((text, ticks)) =
            self.export.as_mut().and_then(|export| Some((export.advance(PATIENCE / 4)?, export.end)))
        {
            (self.export, self.message) = (None, format!("wrote {}", write_test(&game, &text, ticks)?.display()));
            session.platform.host().console.log(&Diagnostic::new(Severity::Note, &self.message));
        }
        if !overlay.is_paused {
            self.camera = None;
        }
        if !overlay.is_paused
            || !game.is_in_the_past()
            || self.is_seeking()
            || self.is_dragging
            || self.playback.is_some()
        {
            (self.forecast_for, self.forecast, self.old_path) = Default::default();
            return Ok(());
        }

        session.pass_on_changes();
        let chosen = overlay.chosen().or_else(|| game.world().objects.tagged("player").next());
        let wanted = (game.ticks_run(), chosen, game.edit_count());
        let before = self.forecast_for.replace(wanted);
        if before != Some(wanted) {
            let old = std::mem::replace(&mut self.forecast, game.forecast(chosen, FORECAST_TICKS)?);
            self.old_path = if before.is_some_and(|(tick, object, _)| (tick, object) == (wanted.0, wanted.1)) {
                old.path
            } else {
                Vec::new()
            };
        }
        Ok(())
    }

    /// Shows the timeline if the overlay is open, and else a link to the tick before an error.
    pub fn show(&mut self, context: &Context, session: &mut Session, overlay: &mut Overlay) {
        let game = session.game.clone();
        if let Some(tick) = tick_before_error(&game) {
            let link = egui::Area::new(Id::new("before the error")).anchor(Align2::RIGHT_TOP, [-8.0, 6.0]);
            let text = format!("Go to tick {tick}, just before the error (F7)");
            if link.show(context, |ui| ui.button(text).clicked()).inner {
                self.go_to(tick, overlay);
            }
        }
        if !overlay.is_open || game.reachable_ticks().is_none() {
            return;
        }
        TopBottomPanel::bottom("timeline").show(context, |ui| {
            ui.add_space(4.0);
            self.show_slider(ui, &game, overlay);
            ui.horizontal_wrapped(|ui| self.show_buttons(ui, session, overlay));
            if let Some(error) = self.forecast.errors.first() {
                ui.colored_label(ui.visuals().error_fg_color, printable(&error.brief()));
            }
        });
        let picture_end = context.available_rect().bottom();
        context.data_mut(|data| data.insert_temp(Id::new(PICTURE_END), picture_end));
        if overlay.is_paused {
            self.draw_paths(context, &game);
            self.look_about(context, &game, overlay);
        }
    }

    fn show_slider(&mut self, ui: &mut Ui, game: &Game, overlay: &mut Overlay) {
        let mut tick = self.target.unwrap_or(game.ticks_run());
        ui.spacing_mut().slider_width = ui.available_width() - 90.0;
        let slider = ui
            .add(Slider::new(&mut tick, game.reachable_ticks().unwrap_or(0..=0)).smart_aim(false).trailing_fill(true));
        self.is_dragging = slider.dragged();
        if slider.changed() {
            self.go_to(tick, overlay);
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui, session: &mut Session, overlay: &mut Overlay) {
        let game = session.game.clone();
        let button = |ui: &mut Ui, is_enabled: bool, text: &str, key| {
            ui.add_enabled(is_enabled, egui::Button::new(text)).clicked()
                || (is_enabled && ui.input(|input| input.key_pressed(key)))
        };
        if button(ui, true, "Back (F6)", Key::F6) {
            let ticks = if ui.input(|input| input.modifiers.shift) { SECOND } else { 1 };
            self.go_to(self.target.unwrap_or(game.ticks_run()).saturating_sub(ticks), overlay);
        }
        if button(ui, game.has_recorded_input(), "Play on as recorded (F2)", Key::F2) {
            (session.follows_recorded_input, overlay.is_paused) = (true, false);
        }
        // To play on from a pause is to take the controls.
        session.follows_recorded_input &= !overlay.is_paused;
        if button(ui, self.export.is_none(), "Write a test (F4)", Key::F4) {
            match tests_folder(&game).and_then(|_| game.export_replay()) {
                Ok(export) => self.export = Some(export),
                Err(error) => self.message = error.brief().replace('\n', "; "),
            }
        }
        ui.label(match &self.export {
            Some(export) => format!("writing tick {} of {}", export.progress(), export.end),
            None if !self.message.is_empty() => printable(&self.message).into_owned(),
            None if game.is_in_the_past() => {
                "Save a file to see the new path. Right-drag looks about. F9 plays on by hand.".into()
            }
            None => "Drag the timeline to go back.".into(),
        });
    }

    /// Lets the pointer steer a camera of the user's own, from where the game's stands.
    fn look_about(&mut self, context: &Context, game: &Game, overlay: &Overlay) {
        egui::CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
            let area = ui.allocate_response(ui.available_size(), Sense::drag());
            let is_turned = area.dragged() && !area.dragged_by(egui::PointerButton::Primary);
            if self.camera.is_none()
                && (is_turned || (area.hovered() && ui.input(|input| input.raw_scroll_delta.y != 0.0)))
            {
                let (world, camera) = (game.world(), self.camera.insert(OrbitCamera::default()));
                let place = |object| world.objects.is_alive(object).then(|| world.drawn(1.0).transform(object));
                let eye = world.active_camera().and_then(place).unwrap_or(Transform::IDENTITY);
                let focus =
                    overlay.chosen().and_then(place).map(|at| at.translation).or(self.forecast.path.first().copied());
                camera.stand_at(eye, focus.map_or(ORBIT_DISTANCE, |focus| focus.distance(eye.translation).max(1.0)));
            }
            if let Some(camera) = &mut self.camera {
                camera.steer(ui, &area);
            }
        });
    }

    fn draw_paths(&self, context: &Context, game: &Game) {
        let (painter, screen) = (
            context.layer_painter(LayerId::background()).with_clip_rect(context.available_rect()),
            context.screen_rect(),
        );
        let project = |point: &Vec3| match &self.camera {
            Some(camera) => camera.project(*point),
            None => game.project(*point).map(|at| screen.center() + egui::vec2(at.x, -at.y) * screen.size() / 2.0),
        };
        for (path, color) in [(&self.old_path, OLD_PATH_COLOR), (&self.forecast.path, PATH_COLOR)] {
            let points: Vec<Option<Pos2>> = path.iter().map(project).collect();
            for ends in points.array_windows().filter_map(|[from, to]| Some([(*from)?, (*to)?])) {
                painter.line_segment(ends, Stroke::new(2.5, color));
            }
            for point in points.iter().step_by(TICKS_BETWEEN_DOTS).flatten() {
                painter.circle(*point, 3.0, color, Stroke::new(1.0, Color32::BLACK));
            }
        }
    }
}
