//! The overlay's tree of the living objects, with the keys and the behaviours of the one that is chosen.

use std::collections::BTreeSet;

use egui::{Align, Align2, Context, Label, RichText, ScrollArea, TextEdit, Ui};
use glam::Vec2;
use orrery_api::{Game, ObjectRow};
use orrery_sim::Object;

/// The key in egui's memory of the height at which the timeline starts to cover the game.
pub const PICTURE_END: &str = "picture end";
/// How far each level of the tree is set in, in points.
const INDENT: f32 = 14.0;

#[derive(Default)]
pub struct ObjectTree {
    pub is_open: bool,
    /// The objects whose children show, by the bits of their handles.
    unfolded: BTreeSet<u64>,
    pub chosen: Option<Object>,
    /// Whether the chosen object has just been picked, and so is to be scrolled to.
    is_fresh: bool,
    filter: String,
}

impl ObjectTree {
    /// Shows the tree, if it is open. With `picks`, a click on the game chooses what is drawn there, as it does in a game
    /// that stands in the past even while the tree is closed.
    pub fn show(&mut self, context: &Context, game: &Game, picks: bool) {
        if !self.is_open && !game.is_in_the_past() {
            return;
        }
        let (screen, click) = (
            context.screen_rect(),
            context.input(|it| it.pointer.interact_pos().filter(|_| it.pointer.primary_pressed())),
        );
        if let Some(click) = click.filter(|click| picks && is_on_game(context, *click)) {
            let part = Vec2::new(click.x / screen.width(), click.y / screen.height());
            let picked = game.pick((2.0 * part - 1.0) * Vec2::new(1.0, -1.0));
            self.unfolded.extend(picked.iter().skip(1).map(|ancestor| ancestor.to_bits()));
            (self.chosen, self.is_fresh, self.filter) = (picked.first().copied(), true, String::new());
        }
        if !self.is_open {
            return;
        }
        let height = (0.4 * screen.height() - 30.0).max(40.0);
        egui::Window::new("Objects").anchor(Align2::RIGHT_TOP, [-12.0, 40.0]).default_width(340.0).show(
            context,
            |ui| {
                ui.add(
                    TextEdit::singleline(&mut self.filter)
                        .hint_text("Find by name, or click on the game")
                        .desired_width(f32::INFINITY),
                );
                ScrollArea::vertical().id_salt("tree").max_height(height).auto_shrink([false, true]).show(ui, |ui| {
                    game.object_rows(&self.unfolded, &self.filter).into_iter().for_each(|row| self.show_row(ui, row));
                });
                if let Some(object) = self.chosen {
                    ui.separator();
                    let text = game.describe(object).unwrap_or_else(|| "It has been destroyed.".to_owned());
                    let details =
                        ScrollArea::vertical().id_salt("details").max_height(height).min_scrolled_height(height);
                    details
                        .auto_shrink([false, true])
                        .show(ui, |ui| ui.add(Label::new(RichText::new(text).monospace()).wrap()));
                }
            },
        );
    }

    fn show_row(&mut self, ui: &mut Ui, ObjectRow { object, label, depth, has_children }: ObjectRow) {
        ui.horizontal(|ui| {
            ui.add_space(INDENT * depth as f32);
            let sign = if self.unfolded.contains(&object.to_bits()) { "−" } else { "+" };
            if ui.add_visible(has_children, egui::Button::new(sign).small()).clicked()
                && !self.unfolded.remove(&object.to_bits())
            {
                self.unfolded.insert(object.to_bits());
            }
            let row = ui.selectable_label(self.chosen == Some(object), label);
            if row.clicked() {
                self.chosen = Some(object);
            } else if self.chosen == Some(object) && std::mem::take(&mut self.is_fresh) {
                row.scroll_to_me(Some(Align::Center));
            }
        });
    }
}

/// Says whether a point is on the game's picture, and not on a panel or a window.
fn is_on_game(context: &Context, point: egui::Pos2) -> bool {
    context.layer_id_at(point).is_none_or(|layer| layer.order == egui::Order::Background)
        && point.y < context.data(|data| data.get_temp(egui::Id::new(PICTURE_END))).unwrap_or(f32::MAX)
}
