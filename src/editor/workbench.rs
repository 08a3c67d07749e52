//! The editor's panels, and how they are laid out.

use std::path::PathBuf;

use egui::{CentralPanel, Context, RichText, SidePanel, TopBottomPanel, Ui};
use orrery_content::{Result, printable};
use orrery_editor::Editor;

use super::dialogs::Dialog;
use super::inspector::Inspector;
use super::outliner::Outliner;
use super::palette::Palette;
use super::viewport::Viewport;
use crate::desktop::output;
use crate::window::Overlay;

const HINT: &str =
    "Right button: look, with WASD QE to fly.  Middle or Alt: orbit, with Shift to pan.  Wheel: zoom.  F: frame.";

/// What the panels leave to the window.
pub enum WindowRequest {
    /// Starts play, or stops it.
    Play {
        is_from_here: bool,
    },
    SaveCopy {
        folder: PathBuf,
        then_quits: bool,
    },
    Quit,
}

pub struct Workbench {
    pub editor: Editor,
    pub viewport: Viewport,
    pub outliner: Outliner,
    pub palette: Palette,
    pub inspector: Inspector,
    pub overlay: Overlay,
    pub dialog: Option<Dialog>,
    pub request: Option<WindowRequest>,
    /// The last thing said, whether it is an error, and the revision that it was said of.
    notice: (String, bool, u64),
}

impl Workbench {
    pub fn new(editor: Editor) -> Self {
        let (viewport, outliner, palette, inspector, overlay, notice) = Default::default();
        Self { editor, viewport, outliner, palette, inspector, overlay, dialog: None, request: None, notice }
    }

    pub fn say(&mut self, text: &str) {
        output::print_line(text);
        self.notice = (text.to_owned(), false, self.editor.revision);
    }

    /// Shows an error until the next change.
    pub fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        let error = match outcome {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        let text = printable(&error.brief().replace("\nhelp: ", ": ")).into_owned();
        if text != self.notice.0 {
            output::log(&error);
        }
        self.notice = (text, true, self.editor.revision);
        None
    }

    pub fn look_at_scene(&mut self) {
        self.viewport.view.look_at_scene(&self.editor);
    }

    /// Makes a prefab of a file that was dropped on the window, and has the next click place it.
    fn take_model(&mut self, file: &std::path::Path) -> Result<()> {
        let prefab = self.editor.import_model(file)?;
        self.say(&format!("Made the prefab {}. Click to place it.", prefab.bare()));
        self.palette.chosen = Some(prefab.text().clone());
        Ok(())
    }

    pub fn show(&mut self, context: &Context) {
        self.editor.set_gesture(context.input(|input| input.pointer.any_down()));
        let (command, mut outcomes) = (self.pressed(context), Vec::new());
        TopBottomPanel::top("bar").show(context, |ui| outcomes.push(self.bar(ui)));
        TopBottomPanel::bottom("status").show(context, |ui| self.status(ui));
        SidePanel::left("lists").default_width(220.0).show(context, |ui| {
            let palette =
                TopBottomPanel::bottom("palette").resizable(true).default_height(ui.available_height() * 0.45);
            palette.show_inside(ui, |ui| self.palette.show(ui, &self.editor));
            outcomes.push(self.outliner.show(ui, &mut self.editor, &mut self.viewport.view));
        });
        SidePanel::right("inspector").default_width(330.0).show(context, |ui| {
            outcomes.push(self.inspector.show(ui, &mut self.editor, &mut self.dialog));
        });
        CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
            if self.inspector.sample().is_some() {
                let area = ui.allocate_response(ui.available_size(), egui::Sense::DRAG);
                self.viewport.view.steer(ui, &area);
            } else {
                outcomes.push(self.viewport.show(ui, &mut self.editor, &mut self.palette));
            }
        });
        outcomes.push(self.show_dialog(context));
        let dropped = context.input(|input| input.raw.dropped_files.clone());
        outcomes.extend(dropped.iter().filter_map(|file| file.path.as_deref()).map(|file| self.take_model(file)));
        outcomes.extend(command.map(|command| self.run_command(command)));
        self.overlay.show(context, &self.editor.scene_view.preview.game, false);
        self.report(outcomes.into_iter().collect::<Result<()>>());
    }

    fn status(&mut self, ui: &mut Ui) {
        let (text, is_error, revision) = &self.notice;
        let text = match (*revision == self.editor.revision && !text.is_empty(), is_error) {
            _ if let Some(chosen) = &self.palette.chosen => {
                RichText::new(format!("Click to place {chosen}; with Shift, go on placing.  Esc: stop.")).strong()
            }
            (true, true) => RichText::new(text).color(ui.visuals().error_fg_color),
            (true, false) => RichText::new(text).strong(),
            _ => RichText::new(HINT),
        };
        ui.add(egui::Label::new(text).truncate());
    }
}
