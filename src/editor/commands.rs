//! The menus and the toolbar, and their keys.

use egui::{Button, Context, DragValue, Key, KeyboardShortcut, Modifiers, Ui};
use orrery_content::Result;

use super::dialogs::{Dialog, Naming};
use super::handles::Tool;
use super::workbench::{WindowRequest, Workbench};

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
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

type Item = (Command, &'static str, Modifiers, Key);

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

const FILE: &[Item] = &[
    (Command::NewScene, "New scene", CTRL, Key::N),
    (Command::Save, "Save", CTRL, Key::S),
    (Command::Quit, "Quit", CTRL, Key::Q),
];
const EDIT: &[Item] = &[
    (Command::Undo, "Undo", CTRL, Key::Z),
    (Command::Redo, "Redo", CTRL, Key::Y),
    (Command::SelectAll, "Select all", CTRL, Key::A),
    (Command::Place, "Find a prefab to place", CTRL, Key::P),
    (Command::Duplicate, "Duplicate", CTRL, Key::D),
    (Command::Rename, "Rename", NONE, Key::F2),
    (Command::Delete, "Delete", NONE, Key::Delete),
    (Command::Retype, "Change type", CTRL, Key::T),
    (Command::SaveAsPrefab, "Save as a prefab", CTRL, Key::G),
    (Command::Unparent, "Take out of its parent", CTRL, Key::U),
    (Command::Frame, "Frame the selection", NONE, Key::F),
];
const TOOLS: &[Item] = &[
    (Command::Use(Tool::Move), "Move", NONE, Key::W),
    (Command::Use(Tool::Rotate), "Rotate", NONE, Key::E),
    (Command::Use(Tool::Scale), "Scale", NONE, Key::R),
];
const PLAY: &[Item] =
    &[(Command::Play, "▶ Play", NONE, Key::F5), (Command::PlayFromHere, "▶ From here", NONE, Key::F6)];

impl Workbench {
    /// The command whose keys are pressed. One that works while a field is typed in first leaves that field, so run it
    /// after the panels have been shown.
    pub fn pressed(&self, context: &Context) -> Option<Command> {
        if self.dialog.is_some() || self.editor.conflict().is_some() || context.input(|input| input.pointer.any_down())
        {
            return None;
        }
        let other_redo: &[Item] = &[(Command::Redo, "", CTRL_SHIFT, Key::Z)];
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
                ui.checkbox(&mut self.viewport.hides.outlines, "Hide orbits, sensors and attractors");
                ui.checkbox(&mut self.viewport.shows_colliders, "Show colliders");
                ui.checkbox(&mut self.viewport.hides.effects, "Draw plainly, for speed");
            });
            ui.separator();
            for (command, label, _, key) in TOOLS {
                let button = ui.selectable_label(*command == Command::Use(self.viewport.handles.tool), *label);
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

    fn item(&self, ui: &mut Ui, &(command, label, modifiers, key): &Item) -> Option<Command> {
        let [undone, redone] = self.editor.next_steps();
        let label = match (command, undone, redone) {
            (Command::Undo, Some(step), _) | (Command::Redo, _, Some(step)) => format!("{label}: {step}"),
            _ => label.to_owned(),
        };
        let button = Button::new(label).shortcut_text(ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key)));
        let is_clicked = ui.add_enabled(self.allows(command), button.wrap_mode(egui::TextWrapMode::Extend)).clicked();
        is_clicked.then(|| ui.close_menu()).map(|()| command)
    }

    fn allows(&self, command: Command) -> bool {
        match command {
            Command::Undo => self.editor.next_steps()[0].is_some(),
            Command::Redo => self.editor.next_steps()[1].is_some(),
            Command::Rename => self.editor.selection.len() == 1,
            Command::Duplicate | Command::Delete | Command::Retype | Command::SaveAsPrefab | Command::Unparent => {
                !self.editor.selection.is_empty()
            }
            _ => true,
        }
    }

    pub fn run_command(&mut self, command: Command) -> Result<()> {
        match command {
            _ if !self.allows(command) => {}
            Command::NewScene => self.dialog = Some(Dialog::naming(Naming::Scene, "")),
            Command::Save => self.save(false)?,
            Command::Quit => self.dialog = Some(Dialog::Closing),
            Command::Undo => self.editor.undo()?,
            Command::Redo => self.editor.redo()?,
            Command::SelectAll => {
                self.editor.selection = self.editor.objects().iter().map(|name| vec![name.clone()]).collect()
            }
            Command::Place => self.palette.search(),
            Command::Duplicate => self.editor.duplicate()?,
            Command::Rename => {
                let address = self.editor.selection[0].clone();
                self.dialog = Some(Dialog::naming(Naming::Object(address.clone()), &address[address.len() - 1]));
            }
            Command::Delete => self.editor.delete()?,
            Command::Retype => self.dialog = Some(Dialog::retyping()),
            Command::SaveAsPrefab => self.dialog = Some(Dialog::naming(Naming::Prefab, "")),
            Command::Unparent => self.editor.set_parent(&[])?,
            Command::Frame => self.viewport.view.frame(&self.editor),
            Command::Use(tool) => self.viewport.handles.tool = tool,
            Command::Play | Command::PlayFromHere => {
                self.request = Some(WindowRequest::Play { is_from_here: command == Command::PlayFromHere })
            }
        }
        Ok(())
    }

    /// A pack that is not in a folder is asked for one.
    pub fn save(&mut self, then_quits: bool) -> Result<()> {
        let (main, paths) = (self.editor.stored().main(), self.editor.unsaved().collect::<Vec<_>>().join(", "));
        if main.folder().is_none() {
            let folder = std::env::current_dir().unwrap_or_default().join(format!("my-{}", main.name));
            self.dialog = Some(Dialog::naming(Naming::Copy { then_quits }, &folder.display().to_string()));
            return Ok(());
        }
        self.editor.save()?;
        self.say(&if paths.is_empty() { "Nothing has changed".to_owned() } else { format!("Saved {paths}") });
        Ok(())
    }
}
