//! What can be placed: every loaded pack's prefabs, and a few plain objects.

use egui::{Key, ScrollArea, TextEdit, Ui};
use glam::Vec3;
use orrery_content::{Name, Result, Text};
use orrery_editor::Editor;
use orrery_editor::spec::short;
use orrery_editor::values::{empty_table, table, text};
use orrery_sim::mesh;

use super::fields::matching;

/// The plain objects that are offered beside the built-in meshes. Each but the last is named after the key that it has.
const PLAIN: [&str; 3] = ["light", "camera", "empty"];

#[derive(Default)]
pub struct Palette {
    /// What the next click places: a qualified prefab, or else a plain object.
    pub chosen: Option<Text>,
    search: String,
    takes_focus: bool,
}

impl Palette {
    pub fn search(&mut self) {
        (self.search, self.takes_focus) = (String::new(), true);
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &Editor) {
        let mut names = editor.choices("prefab");
        names.extend(mesh::NAMES.into_iter().chain(PLAIN).map(Text::from));
        ui.add_space(4.0);
        let field = ui.horizontal(|ui| {
            ui.strong("Palette");
            ui.add(TextEdit::singleline(&mut self.search).hint_text("Find (Ctrl+P)"))
        });
        let (field, found) = (field.inner, matching(&names, &self.search));
        if std::mem::take(&mut self.takes_focus) {
            field.request_focus();
        }
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            (self.chosen, self.search) = (found.first().copied().cloned(), String::new());
        }
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ui.spacing().interact_size.y,
            found.len(),
            |ui, rows| {
                for name in &found[rows] {
                    let is_chosen = self.chosen.as_ref() == Some(*name);
                    let label =
                        if name.contains(':') { short(name, editor.scope()).to_owned() } else { format!("({name})") };
                    if ui.selectable_label(is_chosen, label).clicked() {
                        self.chosen = (!is_chosen).then(|| (*name).clone());
                    }
                }
            },
        );
    }

    pub fn place(&self, editor: &mut Editor, point: Vec3, surface: Option<Vec3>) -> Result<()> {
        let keys = match self.chosen.as_deref().unwrap_or("empty") {
            prefab if prefab.contains(':') => return editor.place_prefab(&Name::qualify(prefab, ""), point, surface),
            "empty" => empty_table(),
            key if PLAIN.contains(&key) => table([(key, empty_table())]),
            mesh => table([("shape", table([("mesh", text(mesh))]))]),
        };
        editor.place(self.chosen.as_deref().unwrap_or("empty"), &keys, point, surface)
    }
}
