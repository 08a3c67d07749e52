//! The keys of the selection, the scene or a material, made from what declares them.

use egui::collapsing_header::CollapsingState;
use egui::{Color32, RichText, ScrollArea, Ui};
use orrery_content::{Name, Result, Text, Value, format_number};
use orrery_editor::spec::{InputKind, short};
use orrery_editor::values::{KeyPath, empty_table, joined};
use orrery_editor::{Editor, InspectorRow, Subject};

use super::dialogs::{Dialog, NamePurpose};
use super::fields::{self, FieldEdit};

/// The colour of a key that the edited file sets.
const OWN: Color32 = Color32::from_rgb(255, 196, 90);
const LABEL_WIDTH: f32 = 84.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum InspectorTab {
    #[default]
    Object,
    Material,
    Scene,
}

#[derive(Default)]
pub struct Inspector {
    tab: InspectorTab,
    pub material: Option<Name>,
    /// The selection's material, as last seen: the tab follows it when it changes.
    followed: Option<Name>,
    shows_samples: bool,
    /// The cached rows, with the revision and the subjects that they were made from.
    inspector_rows: Option<(u64, Vec<Subject>, Option<InspectorRow>)>,
}

enum InspectorAction {
    Edit(FieldEdit),
    Reset,
    Remove,
    Add,
}

impl Inspector {
    /// Returns the material to show on plain shapes, in place of the scene.
    pub fn sample(&self) -> Option<&Name> {
        self.material.as_ref().filter(|_| self.tab == InspectorTab::Material && self.shows_samples)
    }

    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, dialog: &mut Option<Dialog>) -> Result<()> {
        let scene = if editor.has_scene_problem { "⚠ Scene" } else { "Scene" };
        ui.horizontal(|ui| {
            for (tab, label) in
                [(InspectorTab::Object, "Object"), (InspectorTab::Material, "Material"), (InspectorTab::Scene, scene)]
            {
                ui.selectable_value(&mut self.tab, tab, label);
            }
        });
        ui.separator();
        let subjects: Vec<_> = match self.tab {
            InspectorTab::Object => object_heading(ui, editor, dialog),
            InspectorTab::Material => self.material_heading(ui, editor, dialog).into_iter().collect(),
            InspectorTab::Scene => vec![Subject::Scene],
        };
        if let Some(error) = subjects.iter().find_map(|subject| editor.problem_of(subject)) {
            fields::problem(ui, &error);
        }
        self.inspector_rows.take_if(|(revision, of, _)| *revision != editor.revision || *of != subjects);
        let (.., inspector_rows) = self
            .inspector_rows
            .get_or_insert_with(|| (editor.revision, subjects.clone(), editor.inspector_rows(&subjects)));
        let (Some(inspector_rows), mut form) = (inspector_rows, PropertyGrid { editor, action: None }) else {
            return Ok(());
        };
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            // What is half typed for one object must not reach the next.
            ui.push_id(editor.selection.first(), |ui| form.table(ui, inspector_rows));
        });
        match form.action {
            Some((keys, InspectorAction::Edit(FieldEdit::Whole(value)))) => editor.set(&subjects, &keys, &value),
            Some((keys, InspectorAction::Edit(FieldEdit::Axis(axis, number)))) => {
                editor.set_axis(&subjects, &keys, axis, number)
            }
            Some((keys, InspectorAction::Edit(FieldEdit::Append(item)))) => editor.append(&subjects, &keys, &item),
            Some((keys, InspectorAction::Reset)) => editor.reset(&subjects, &keys),
            Some((keys, InspectorAction::Remove)) => editor.remove(&subjects, &keys),
            Some((keys, InspectorAction::Add)) => editor.add(&subjects, &keys),
            None => Ok(()),
        }
    }

    fn material_heading(&mut self, ui: &mut Ui, editor: &Editor, dialog: &mut Option<Dialog>) -> Option<Subject> {
        let selected = editor.selected_material();
        if std::mem::replace(&mut self.followed, selected.clone()) != selected && selected.is_some() {
            self.material = selected;
        }
        self.material.take_if(|name| !editor.choices("material").contains(name.text()));
        ui.horizontal(|ui| {
            let label = self.material.as_ref().map_or("Choose one", |name| name.text());
            let picked = ui.menu_button(format!("{label} ⏷"), |ui| fields::pick(ui, &editor.choices("material"), ""));
            self.material = picked.inner.flatten().map(|name| Name::qualify(&name, "")).or(self.material.take());
            let hint = "Make a material in this pack, and give it to the selected shapes";
            if ui.button(if self.material.is_some() { "Copy" } else { "New" }).on_hover_text(hint).clicked() {
                *dialog = Some(Dialog::naming(NamePurpose::Material(self.material.clone()), ""));
            }
            ui.checkbox(&mut self.shows_samples, "On samples");
        });
        let name = self.material.clone()?;
        let is_foreign = *name.pack() != *editor.content().main().name;
        ui.weak(format!(
            "Changes reach all that wear it{}.",
            if is_foreign { ", and are saved as a patch" } else { "" }
        ));
        Some(Subject::Material(name))
    }
}

fn object_heading(ui: &mut Ui, editor: &Editor, dialog: &mut Option<Dialog>) -> Vec<Subject> {
    let Some(first) = editor.selection.first() else {
        ui.weak("Nothing is selected. Click an object, or place a prefab from the palette.");
        return Vec::new();
    };
    let prefab = editor.prefab_of(first);
    let is_mixed = editor.selection.iter().any(|address| editor.prefab_of(address) != prefab);
    let prefab = if is_mixed {
        "mixed types"
    } else {
        prefab.as_ref().map_or("no prefab", |it| short(it.text(), editor.scope()))
    };
    ui.horizontal(|ui| {
        if editor.selection.len() > 1 {
            ui.strong(format!("{} objects", editor.selection.len()));
        } else if ui.button(RichText::new(first.join(" / ")).strong()).on_hover_text("Rename (F2)").clicked() {
            *dialog = Some(Dialog::naming(NamePurpose::Object(first.clone()), &first[first.len() - 1]));
        }
        if ui.button(format!("{prefab} ⏷")).on_hover_text("Change type (Ctrl+T)").clicked() {
            *dialog = Some(Dialog::retyping());
        }
        let tags =
            editor.entry(first).filter(|_| editor.selection.len() == 1).map(|entry| entry.blueprint.tags.join(", "));
        ui.add(egui::Label::new(RichText::new(tags.unwrap_or_default()).weak()).truncate())
            .on_hover_text("Its tags, with its prefab's");
    });
    editor.selection.iter().cloned().map(Subject::Object).collect()
}

/// Draws rows, and notes what is asked of them.
struct PropertyGrid<'a> {
    editor: &'a Editor,
    action: Option<(KeyPath, InspectorAction)>,
}

impl PropertyGrid<'_> {
    fn table(&mut self, ui: &mut Ui, table: &InspectorRow) {
        for row in table.rows.iter().flatten() {
            ui.push_id(&row.spec.name, |ui| match &row.rows {
                None => self.leaf(ui, row, table),
                Some(_) if matches!(row.spec.input, InputKind::Behaviours) => self.table(ui, row),
                Some(_) => self.branch(ui, row),
            });
        }
        let (editor, form) = (self.editor, table.spec.fitting(Some(&empty_table())));
        let mut menu = |label, names: &dyn Fn() -> Vec<Text>| {
            ui.menu_button(label, |ui| fields::pick(ui, &names(), editor.scope())).inner.flatten()
        };
        let added = match form.input {
            InputKind::Behaviours => menu("+ behaviour", &|| editor.choices("behaviour")),
            InputKind::Map(_) => fields::text(ui, "", "name a new entry", 120.0).map(Text::from),
            _ if table.absent.is_empty() => None,
            _ => menu("+ key", &|| table.absent.iter().map(|spec| spec.name.clone()).collect()),
        };
        self.action = added.map(|key| (joined(&table.keys, &key), InspectorAction::Add)).or(self.action.take());
    }

    fn branch(&mut self, ui: &mut Ui, row: &InspectorRow) {
        let state = CollapsingState::load_with_default_open(ui.ctx(), ui.id().with("open"), true);
        let header = state.show_header(ui, |ui| {
            ui.label(self.name(ui, row).strong()).on_hover_text(explanation(row));
            self.buttons(ui, row, Some(&empty_table()), row.is_given);
        });
        header.body(|ui| self.table(ui, row));
    }

    /// Shows the row of a key that is not a table. A list goes under its name, where it has room.
    fn leaf(&mut self, ui: &mut Ui, row: &InspectorRow, table: &InspectorRow) {
        let has_default = (table.keys.is_empty() && row.spec.default.is_some())
            || matches!(table.spec.input, InputKind::Properties(_));
        let is_list = matches!(row.spec.fitting(row.value.as_ref()).input, InputKind::List(_));
        let goes_under = is_list && matches!(&row.value, Some(Value::List(items)) if !items.is_empty());
        ui.horizontal(|ui| {
            let size = egui::vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
            ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.set_min_size(size);
                ui.add(egui::Label::new(self.name(ui, row)).truncate()).on_hover_text(explanation(row));
            });
            if !goes_under {
                self.value(ui, row);
            }
            self.buttons(ui, row, row.value.as_ref(), row.is_given && !row.is_own && !has_default);
        });
        if goes_under {
            ui.indent("items", |ui| self.value(ui, row));
        }
    }

    fn value(&mut self, ui: &mut Ui, row: &InspectorRow) {
        if let Some(edit) = fields::value(ui, self.editor, &row.spec, row.value.as_ref(), row.is_mixed) {
            self.action = Some((row.keys.clone(), InspectorAction::Edit(edit)));
        }
    }

    fn buttons(&mut self, ui: &mut Ui, row: &InspectorRow, value: Option<&Value>, is_removable: bool) {
        let mut action = fields::next_form(ui, self.editor, &row.spec, value)
            .map(|new| InspectorAction::Edit(FieldEdit::Whole(new)));
        if row.is_own
            && ui.small_button("↺").on_hover_text("It is set here. Go back to the prefab's, or the default").clicked()
        {
            action = Some(InspectorAction::Reset);
        }
        if is_removable && ui.small_button("×").on_hover_text("Take it out, even if it is inherited").clicked() {
            action = Some(InspectorAction::Remove);
        }
        self.action = action.map(|action| (row.keys.clone(), action)).or(self.action.take());
    }

    fn name(&self, ui: &Ui, row: &InspectorRow) -> RichText {
        let color = match row.spec.input {
            InputKind::Unknown => ui.visuals().error_fg_color,
            _ if row.is_own => OWN,
            _ => ui.visuals().text_color(),
        };
        RichText::new(short(&row.spec.name, self.editor.scope())).color(color)
    }
}

fn explanation(InspectorRow { spec, .. }: &InspectorRow) -> String {
    let limit =
        |word, limit: &f64| limit.is_finite().then(|| format!("{word} {} {}", format_number(*limit), spec.unit));
    let lines = [
        Some(spec.name.to_string()),
        Some(spec.doc.to_string()),
        limit("At least", spec.range.start()),
        limit("At most", spec.range.end()),
    ];
    lines.into_iter().flatten().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
