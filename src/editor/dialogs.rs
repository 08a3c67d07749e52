//! The questions that the editor asks.

use egui::{Context, Key, Modal, RichText, ScrollArea, TextEdit, Ui};
use orrery_content::{Diagnostic, Name, Result};
use orrery_editor::{Address, Editor, ValueFate};

use super::fields::{self, matching};
use super::workbench::{WindowRequest, Workbench};

/// The most values that are shown in each list of the Change type dialog.
const MAX_LISTED: usize = 200;
const LISTS_HEIGHT: f32 = 230.0;

pub enum Dialog {
    Naming { what: NamePurpose, text: String, error: Option<Diagnostic>, is_new: bool },
    Retyping(RetypeDialog),
    Closing,
}

/// What a name is asked for.
pub enum NamePurpose {
    Object(Address),
    Scene,
    Prefab,
    /// A new material, which is a copy of this one if it is given.
    Material(Option<Name>),
    /// The folder for a copy of the pack.
    Copy {
        then_quits: bool,
    },
}

#[derive(Default)]
pub struct RetypeDialog {
    search: String,
    /// The chosen prefab, with the values that it would keep, translate and drop.
    plan: Option<(Name, Result<[Vec<String>; 3]>)>,
}

impl Dialog {
    pub fn naming(what: NamePurpose, text: &str) -> Self {
        Self::Naming { what, text: text.to_owned(), error: None, is_new: true }
    }

    pub fn retyping() -> Self {
        Self::Retyping(RetypeDialog::default())
    }
}

impl Workbench {
    pub fn show_dialog(&mut self, context: &Context) -> Result<()> {
        if let Some(path) = self.editor.conflict().map(String::from) {
            return Modal::new("conflict".into()).show(context, |ui| self.ask_whose(ui, &path)).inner;
        }
        let Some(mut dialog) = self.dialog.take() else { return Ok(()) };
        let shown = Modal::new(egui::Id::new(std::mem::discriminant(&dialog))).show(context, |ui| match &mut dialog {
            Dialog::Naming { what, text, error, is_new } => {
                Ok(self.ask_name(ui, what, text, error, std::mem::take(is_new)))
            }
            Dialog::Retyping(retyping) => retyping.show(ui, &mut self.editor),
            Dialog::Closing => self.ask_to_save(ui),
        });
        let is_dismissed = context.input(|input| input.key_pressed(Key::Escape));
        if matches!(shown.inner, Ok(false)) && !is_dismissed {
            self.dialog = Some(dialog);
        }
        shown.inner.map(drop)
    }

    fn ask_whose(&mut self, ui: &mut Ui, path: &str) -> Result<()> {
        ui.heading(format!("{path} was changed outside the editor"));
        if let Some(problem) = self.editor.problem_in_stored(path) {
            ui.colored_label(ui.visuals().error_fg_color, orrery_content::printable(&problem.brief()));
            ui.label("Mend it there and choose then, or keep yours: theirs is copied beside it.");
            return buttons(ui, ["Keep mine"], false).map_or(Ok(()), |_| self.editor.keep_own(path));
        }
        ui.label("It has unsaved changes here too. Whichever you choose, Undo brings up the other.");
        match buttons(ui, ["Keep mine", "Take theirs"], false) {
            Some(0) => self.editor.keep_own(path),
            Some(_) => self.editor.load_stored(path),
            None => Ok(()),
        }
    }

    /// This and the others return whether they are done.
    fn ask_to_save(&mut self, ui: &mut Ui) -> Result<bool> {
        let unsaved = self.editor.unsaved().collect::<Vec<_>>().join("\n");
        ui.heading("Save before closing?");
        ui.label(&unsaved);
        let answer = if unsaved.is_empty() { Some(1) } else { buttons(ui, ["Save", "Discard", "Cancel"], true) };
        if answer == Some(0) {
            self.save(true)?;
        }
        if answer == Some(1) || self.editor.unsaved().next().is_none() {
            self.request = Some(WindowRequest::Quit);
        }
        Ok(answer.is_some())
    }

    fn ask_name(
        &mut self,
        ui: &mut Ui,
        what: &NamePurpose,
        text: &mut String,
        error: &mut Option<Diagnostic>,
        is_new: bool,
    ) -> bool {
        ui.heading(match what {
            NamePurpose::Object(_) => "Rename",
            NamePurpose::Scene => "New scene",
            NamePurpose::Prefab => "Save the selection as a prefab",
            NamePurpose::Material(_) => "New material",
            NamePurpose::Copy { .. } => "This pack cannot be changed. Save a copy in the folder:",
        });
        let mut field = TextEdit::singleline(text).show(ui);
        field.response.request_focus();
        if is_new {
            field.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(
                egui::text::CCursor::new(0),
                egui::text::CCursor::new(text.chars().count()),
            )));
            field.state.store(ui.ctx(), field.response.id);
        }
        if let Some(error) = &error {
            fields::problem(ui, error);
        }
        let (answer, text) = (buttons(ui, ["OK", "Cancel"], true), text.trim());
        if answer != Some(0) {
            return answer.is_some();
        }
        *error = match what {
            NamePurpose::Object(address) => self.editor.rename(address, text),
            NamePurpose::Scene => {
                let name = Name::qualify(text, &self.editor.content().main().name);
                self.editor.open_scene(&name).map(|()| self.look_at_scene())
            }
            NamePurpose::Prefab => self.editor.save_as_prefab(text),
            NamePurpose::Material(like) => {
                self.editor.new_material(text, like.as_ref()).map(|name| self.inspector.material = Some(name))
            }
            &NamePurpose::Copy { then_quits } => orrery_content::writing::check_is_new(text.as_ref())
                .map(|()| self.request = Some(WindowRequest::SaveCopy { folder: text.into(), then_quits })),
        }
        .err();
        error.is_none()
    }
}

impl RetypeDialog {
    fn show(&mut self, ui: &mut Ui, editor: &mut Editor) -> Result<bool> {
        ui.set_width(560.0);
        ui.heading("Change type");
        let search = ui.add(TextEdit::singleline(&mut self.search).hint_text("Find a prefab"));
        search.request_focus();
        let prefabs = editor.choices("prefab");
        let prefabs = matching(&prefabs, &self.search);
        let mut chosen = prefabs.first().copied().filter(|_| search.changed());
        ScrollArea::vertical().id_salt("prefabs").max_height(100.0).auto_shrink(false).show(ui, |ui| {
            for prefab in prefabs {
                let is_planned = self.plan.as_ref().is_some_and(|(name, _)| name.text() == prefab);
                chosen = chosen.or(ui.selectable_label(is_planned, &**prefab).clicked().then_some(prefab));
            }
        });
        if let Some(name) = chosen.map(|name| Name::qualify(name, "")) {
            self.plan = Some((name.clone(), lists(editor, &name)));
        }
        ui.separator();
        let Some((name, lists)) = &self.plan else { return Ok(buttons(ui, ["Cancel"], false).is_some()) };
        ui.label(format!("As {name}, it keeps its name, transform, tags and children. Of the values that you set:"));
        let counts = ["kept", "translated", "dropped"].into_iter().zip(lists.iter().flatten());
        ui.strong(counts.map(|(fate, lines)| format!("{} {fate}", lines.len())).collect::<Vec<_>>().join(", "));
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        ScrollArea::vertical()
            .id_salt("lists")
            .min_scrolled_height(LISTS_HEIGHT)
            .max_height(LISTS_HEIGHT)
            .auto_shrink(false)
            .show(ui, |ui| {
                if let Err(error) = &lists {
                    fields::problem(ui, error);
                }
                for (title, lines) in ["Kept", "Translated", "Dropped"].into_iter().zip(lists.iter().flatten()) {
                    ui.strong(title);
                    lines
                        .iter()
                        .take(MAX_LISTED)
                        .for_each(|line| drop(ui.label(RichText::new(format!("  {line}")).monospace())));
                }
            });
        match buttons(ui, ["Change", "Cancel"], true) {
            Some(0) => editor.retype(name).map(|()| true),
            answer => Ok(answer.is_some()),
        }
    }
}

fn lists(editor: &Editor, prefab: &Name) -> Result<[Vec<String>; 3]> {
    let (outcomes, is_one) = (editor.plan_retype(prefab)?, editor.selection.len() == 1);
    Ok([ValueFate::Kept, ValueFate::Translated, ValueFate::Dropped].map(|fate| {
        let listed = outcomes.iter().filter(|outcome| outcome.fate == fate);
        listed.map(|it| if is_one { it.to_string() } else { format!("{}: {it}", it.object.join(".")) }).collect()
    }))
}

/// Shows a row of buttons, and returns the index of the one that was pressed. With `has_default`, Enter presses the
/// first.
fn buttons<const COUNT: usize>(ui: &mut Ui, labels: [&str; COUNT], has_default: bool) -> Option<usize> {
    ui.separator();
    let clicked = ui.horizontal(|ui| labels.map(|label| ui.button(label).clicked())).inner;
    clicked
        .iter()
        .position(|clicked| *clicked)
        .or((has_default && ui.input(|it| it.key_pressed(Key::Enter))).then_some(0))
}
