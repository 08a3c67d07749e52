//! The menus and the toolbar, and their keys.

use egui::{Button, Context, DragValue, Key, KeyboardShortcut, Modifiers, Ui};
use orrery_content::Result;

use super::dialogs::{Dialog, NamePurpose};
use super::handles::Tool;
use super::workbench::{WindowRequest, Workbench};

#[derive(Clone, Copy, PartialEq)]
pub enum EditorCommand {
    NewScene,
    Save,
    Quit,
    Undo,
    Redo,
    SelectAll,
    Place,
    Duplicate,
    Rename,
    Delete,
    Retype,
    SaveAsPrefab,
    Unparent,
    Frame,
    Use(Tool),
    Play,
    PlayFromHere,
}

type Item = (EditorCommand, &'static str, Modifiers, Key);

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

const FILE: &[Item] = &[
    (EditorCommand::NewScene, "New scene", CTRL, Key::N),
    (EditorCommand::Save, "Save", CTRL, Key::S),
    (EditorCommand::Quit, "Quit", CTRL, Key::Q),
];
const EDIT: &[Item] = &[
    (EditorCommand::Undo, "Undo", CTRL, Key::Z),
    (EditorCommand::Redo, "Redo", CTRL, Key::Y),
    (EditorCommand::SelectAll, "Select all", CTRL, Key::A),
    (EditorCommand::Place, "Find a prefab to place", CTRL, Key::P),
    (EditorCommand::Duplicate, "Duplicate", CTRL, Key::D),
    (EditorCommand::Rename, "Rename", NONE, Key::F2),
    (EditorCommand::Delete, "Delete", NONE, Key::Delete),
    (EditorCommand::Retype, "Change type", CTRL, Key::T),
    (EditorCommand::SaveAsPrefab, "Save as a prefab", CTRL, Key::G),
    (EditorCommand::Unparent, "Take out of its parent", CTRL, Key::U),
    (EditorCommand::Frame, "Frame the selection", NONE, Key::F),
];
const TOOLS: &[Item] = &[
    (EditorCommand::Use(Tool::Move), "Move", NONE, Key::W),
    (EditorCommand::Use(Tool::Rotate), "Rotate", NONE, Key::E),
    (EditorCommand::Use(Tool::Scale), "Scale", NONE, Key::R),
];
const PLAY: &[Item] =
    &[(EditorCommand::Play, "▶ Play", NONE, Key::F5), (EditorCommand::PlayFromHere, "▶ From here", NONE, Key::F6)];

impl Workbench {
    /// Returns the command whose keys are pressed. A command that works while a field is being typed in first leaves
    /// that field, so run it after the panels have been shown.
    pub fn pressed(&self, context: &Context) -> Option<EditorCommand> {
        if self.dialog.is_some() || self.editor.conflict().is_some() || context.input(|input| input.pointer.any_down())
        {
            return None;
        }
        let other_redo: &[Item] = &[(EditorCommand::Redo, "", CTRL_SHIFT, Key::Z)];
        let lists: &[_] =
            if context.wants_keyboard_input() { &[FILE, PLAY] } else { &[other_redo, FILE, EDIT, TOOLS, PLAY] };
        let is_pressed = |(.., modifiers, key): &&Item| context.input_mut(|input| input.consume_key(*modifiers, *key));
        let (command, ..) = lists.iter().copied().flatten().find(is_pressed)?;
        context.memory_mut(|memory| memory.stop_text_input());
        Some(*command)
    }

    pub fn bar(&mut self, ui: &mut Ui) -> Result<()> {
        let (mut chosen, mut scene) = (None, None);
        egui::menu::bar(ui, |ui| {
            for (title, items) in [("File", FILE), ("Edit", EDIT)] {
                ui.menu_button(title, |ui| items.iter().for_each(|item| chosen = chosen.or(self.item(ui, item))));
            }
            ui.menu_button("View", |ui| {
                ui.checkbox(&mut self.viewport.hides.grid, "Hide the grid");
                ui.checkbox(&mut self.viewport.hides.outlines, "Hide orbits, sensors, joints and attractors");
                ui.checkbox(&mut self.viewport.shows_colliders, "Show colliders");
                ui.checkbox(&mut self.viewport.hides.effects, "Draw plainly, for speed");
            });
            ui.separator();
            for (command, label, _, key) in TOOLS {
                let button = ui.selectable_label(*command == EditorCommand::Use(self.viewport.handles.tool), *label);
                chosen = chosen.or(button.on_hover_text(key.name()).clicked().then_some(*command));
            }
            let handles = &mut self.viewport.handles;
            ui.checkbox(&mut handles.is_local, "Own axes");
            ui.checkbox(&mut handles.snaps, "Snap").on_hover_text("Holding Ctrl does the opposite");
            ui.add(DragValue::new(&mut handles.step).range(0.001..=1000.0).speed(0.05).suffix(" m"));
            ui.add(DragValue::new(&mut handles.angle).range(0.1..=180.0).suffix("°"));
            let floor =
                DragValue::new(&mut self.viewport.floor).range(-1e6..=1e6).speed(0.1).prefix("grid at ").suffix(" m");
            ui.add(floor).on_hover_text("The height at which things are placed where there is no surface");
            ui.separator();
            for (command, label, _, key) in PLAY {
                chosen = chosen.or(ui.button(*label).on_hover_text(key.name()).clicked().then_some(*command));
            }
            ui.separator();
            let mark = if self.editor.unsaved().next().is_some() { " (unsaved)" } else { "" };
            ui.menu_button(format!("{}{mark} ⏷", self.editor.scene()), |ui| {
                scene = super::fields::pick(ui, &self.editor.choices("scene"), "");
            });
        });
        if let Some(scene) = scene {
            self.editor.open_scene(&orrery_content::Name::qualify(&scene, ""))?;
            self.look_at_scene();
        }
        chosen.map_or(Ok(()), |command| self.run_command(command))
    }

    fn item(&self, ui: &mut Ui, &(command, label, modifiers, key): &Item) -> Option<EditorCommand> {
        let [undone, redone] = self.editor.next_steps();
        let label = match (command, undone, redone) {
            (EditorCommand::Undo, Some(step), _) | (EditorCommand::Redo, _, Some(step)) => format!("{label}: {step}"),
            _ => label.to_owned(),
        };
        let button = Button::new(label).shortcut_text(ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key)));
        let is_clicked = ui.add_enabled(self.allows(command), button.wrap_mode(egui::TextWrapMode::Extend)).clicked();
        is_clicked.then(|| ui.close_menu()).map(|()| command)
    }

    fn allows(&self, command: EditorCommand) -> bool {
        match command {
            EditorCommand::Undo => self.editor.next_steps()[0].is_some(),
            EditorCommand::Redo => self.editor.next_steps()[1].is_some(),
            EditorCommand::Rename => self.editor.selection.len() == 1,
            EditorCommand::Duplicate
            | EditorCommand::Delete
            | EditorCommand::Retype
            | EditorCommand::SaveAsPrefab
            | EditorCommand::Unparent => !self.editor.selection.is_empty(),
            _ => true,
        }
    }

    pub fn run_command(&mut self, command: EditorCommand) -> Result<()> {
        match command {
            _ if !self.allows(command) => {}
            EditorCommand::NewScene => self.dialog = Some(Dialog::naming(NamePurpose::Scene, "")),
            EditorCommand::Save => self.save(false)?,
            EditorCommand::Quit => self.dialog = Some(Dialog::Closing),
            EditorCommand::Undo => self.editor.undo()?,
            EditorCommand::Redo => self.editor.redo()?,
            EditorCommand::SelectAll => {
                self.editor.selection = self.editor.objects().iter().map(|name| vec![name.clone()]).collect()
            }
            EditorCommand::Place => self.palette.search(),
            EditorCommand::Duplicate => self.editor.duplicate()?,
            EditorCommand::Rename => {
                let address = self.editor.selection[0].clone();
                self.dialog = Some(Dialog::naming(NamePurpose::Object(address.clone()), &address[address.len() - 1]));
            }
            EditorCommand::Delete => self.editor.delete()?,
            EditorCommand::Retype => self.dialog = Some(Dialog::retyping()),
            EditorCommand::SaveAsPrefab => self.dialog = Some(Dialog::naming(NamePurpose::Prefab, "")),
            EditorCommand::Unparent => self.editor.set_parent(&[])?,
            EditorCommand::Frame => self.viewport.view.frame(&self.editor),
            EditorCommand::Use(tool) => self.viewport.handles.tool = tool,
            EditorCommand::Play | EditorCommand::PlayFromHere => {
                self.request = Some(WindowRequest::Play { is_from_here: command == EditorCommand::PlayFromHere })
            }
        }
        Ok(())
    }

    /// Saves the edits. If the pack is not in a folder, the designer is asked for one.
    pub fn save(&mut self, then_quits: bool) -> Result<()> {
        let (main, paths) = (self.editor.stored().main(), self.editor.unsaved().collect::<Vec<_>>().join(", "));
        if main.folder().is_none() {
            let folder = std::env::current_dir().unwrap_or_default().join(format!("my-{}", main.name));
            self.dialog = Some(Dialog::naming(NamePurpose::Copy { then_quits }, &folder.display().to_string()));
            return Ok(());
        }
        self.editor.save()?;
        self.say(&if paths.is_empty() { "Nothing has changed".to_owned() } else { format!("Saved {paths}") });
        Ok(())
    }
}
