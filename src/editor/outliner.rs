//! The scene's objects as a tree. One is given a parent by dragging it there.

use std::collections::BTreeSet;

use egui::{Button, Modifiers, RichText, ScrollArea, Sense, TextEdit, Ui};
use orrery_content::{NamedBlueprint, Result};
use orrery_editor::values::joined;
use orrery_editor::{Address, Editor};

use crate::window::orbit_camera::OrbitCamera;

const INDENT: f32 = 12.0;

/// What a drag carries: the selection.
struct DraggedRows;

#[derive(Default)]
pub struct Outliner {
    search: String,
    open: BTreeSet<Address>,
    /// The rows that are listed, and the editor's revision that they were made from.
    rows: Vec<Address>,
    revision: Option<u64>,
    /// The first selected object, as last seen: the list follows it when it changes.
    followed: Option<Address>,
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, view: &mut OrbitCamera) -> Result<()> {
        let mut parent = None;
        ui.horizontal(|ui| {
            let heading = ui.strong("Objects").on_hover_text("Drop objects here to take them out of their parents");
            parent = heading.dnd_release_payload::<DraggedRows>().map(|_| Address::new());
            if ui.add(TextEdit::singleline(&mut self.search).hint_text("Find")).changed() {
                self.revision = None;
            }
        });
        let arrived = editor.selection.first().filter(|&first| self.followed.as_ref() != Some(first)).cloned();
        for address in arrived.iter().filter(|address| address.len() > 1) {
            self.open.extend((1..address.len()).map(|length| address[..length].to_vec()));
            self.revision = None;
        }
        self.list(editor);

        let (height, mut list) =
            (ui.spacing().interact_size.y, ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false));
        if let Some(index) = self.rows.iter().position(|row| Some(row) == arrived.as_ref()) {
            list = list.vertical_scroll_offset(
                (index as f32 * (height + ui.spacing().item_spacing.y) - ui.available_height() / 2.0).max(0.0),
            );
        }
        list.show_rows(ui, height, self.rows.len(), |ui, indices| {
            for index in indices {
                let row = ui.horizontal(|ui| self.row(ui, editor, index)).inner;
                let Some(row) = row else { continue };
                if row.clicked() || (row.drag_started() && !editor.selection.contains(&self.rows[index])) {
                    self.select(editor, index, ui.input(|input| input.modifiers));
                }
                if row.double_clicked() {
                    view.frame(editor);
                }
                row.dnd_set_drag_payload(DraggedRows);
                if row.dnd_hover_payload::<DraggedRows>().is_some() {
                    ui.painter().rect_stroke(row.rect, 2.0, ui.visuals().selection.stroke, egui::StrokeKind::Inside);
                }
                let target = row.dnd_release_payload::<DraggedRows>().map(|_| self.rows[index].clone());
                parent = parent.take().or(target.filter(|target| !editor.selection.contains(target)));
            }
        });
        self.followed = editor.selection.first().cloned();
        parent.map_or(Ok(()), |parent| editor.set_parent(&parent))
    }

    fn list(&mut self, editor: &Editor) {
        if self.revision.replace(editor.revision) != Some(editor.revision) {
            self.rows.clear();
            let search = self.search.trim().to_lowercase();
            for address in editor.objects().iter().map(|name| vec![name.clone()]) {
                if let Some(entry) = editor.entry(&address) {
                    self.add(address.clone(), entry, &search);
                }
            }
        }
    }

    fn add(&mut self, address: Address, entry: &NamedBlueprint, search: &str) {
        let names = [&entry.name].into_iter().chain(entry.blueprint.prefabs.first().map(|prefab| prefab.text()));
        if search.is_empty() || names.into_iter().any(|name| name.to_lowercase().contains(search)) {
            self.rows.push(address.clone());
        }
        if !search.is_empty() || self.open.contains(&address) {
            entry.blueprint.children.iter().for_each(|child| self.add(joined(&address, &child.name), child, search));
        }
    }

    fn row(&mut self, ui: &mut Ui, editor: &Editor, index: usize) -> Option<egui::Response> {
        let (address, entry) = (&self.rows[index], editor.entry(&self.rows[index])?);
        ui.add_space(INDENT * (address.len() - 1) as f32);
        let arrow = Button::new(if self.open.contains(address) { "⏷" } else { "⏵" }).frame(false);
        if ui.add_visible(!entry.blueprint.children.is_empty(), arrow).clicked() {
            if !self.open.remove(address) {
                self.open.insert(address.clone());
            }
            self.revision = None;
        }
        let name = match editor.problem(&address[0]).filter(|_| address.len() == 1) {
            Some(_) if editor.selection.contains(address) => RichText::new(format!("⚠ {}", entry.name)),
            Some(_) => RichText::new(format!("⚠ {}", entry.name)).color(ui.visuals().error_fg_color),
            None if editor.is_part(address) => RichText::new(&*entry.name).weak().italics(),
            None => RichText::new(&*entry.name),
        };
        let is_selected = editor.selection.contains(address);
        let row = ui.add(
            Button::new(name).frame(is_selected).selected(is_selected).truncate().sense(Sense::CLICK | Sense::DRAG),
        );
        if let Some(prefab) = entry.blueprint.prefabs.first().filter(|prefab| !entry.name.starts_with(prefab.bare())) {
            ui.add(egui::Label::new(RichText::new(prefab.bare()).weak()).truncate().selectable(false));
        }
        Some(row)
    }

    fn select(&self, editor: &mut Editor, index: usize, modifiers: Modifiers) {
        let from = self.rows.iter().position(|row| Some(row) == editor.selection.first()).filter(|_| modifiers.shift);
        match from {
            Some(from) if from > index => editor.selection = self.rows[index..=from].iter().rev().cloned().collect(),
            Some(from) => editor.selection = self.rows[from..=index].to_vec(),
            None => super::viewport::select(editor, vec![self.rows[index].clone()], modifiers.command),
        }
    }
}
