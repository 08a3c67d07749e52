//! A widget for each kind of value.

use egui::{Button, DragValue, Key, RichText, ScrollArea, TextEdit, Ui};
use orrery_content::{Diagnostic, Field, Text, Value, printable};
use orrery_editor::Editor;
use orrery_editor::spec::{InputKind, Spec, short};
use orrery_editor::values::{self, parts};

const MIXED: &str = "mixed";

pub enum FieldEdit {
    Whole(Value),
    Axis(usize, f64),
    /// An item to add to the list of each selected subject.
    Append(Value),
}

pub fn problem(ui: &mut Ui, error: &Diagnostic) {
    // A line of an object's own text is not one of its file.
    let is_in_scene = error.location.as_ref().is_some_and(|at| at.source.label.contains("/scenes/"));
    let error = Diagnostic { location: error.location.clone().filter(|_| !is_in_scene), ..error.clone() };
    ui.colored_label(ui.visuals().error_fg_color, printable(&error.brief()));
}

/// Returns the names that contain the search, whatever the case. Exact matches come first.
pub fn matching<'a>(names: &'a [Text], search: &str) -> Vec<&'a Text> {
    let search = search.trim().to_lowercase();
    let mut found: Vec<_> = names.iter().filter(|name| name.to_lowercase().contains(&search)).collect();
    found.sort_by_key(|name| !name.rsplit(':').next().is_some_and(|bare| bare.eq_ignore_ascii_case(&search)));
    found
}

/// Shows the inside of a menu of names, with a search field.
pub fn pick(ui: &mut Ui, names: &[Text], scope: &str) -> Option<Text> {
    ui.set_width(240.0);
    let id = ui.id().with("search");
    let mut search: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_default();
    ui.add(TextEdit::singleline(&mut search).hint_text("Find")).request_focus();
    let found = matching(names, &search);
    let mut chosen = found.first().copied().filter(|_| ui.input(|input| input.key_pressed(Key::Enter)));
    ScrollArea::vertical().max_height(300.0).show_rows(ui, ui.spacing().interact_size.y, found.len(), |ui, rows| {
        for name in &found[rows] {
            chosen = chosen.or(ui.button(short(name, scope)).clicked().then_some(*name));
        }
    });
    if chosen.is_some() {
        ui.close_menu()
    } else {
        ui.data_mut(|data| data.insert_temp(id, search))
    }
    chosen.cloned()
}

/// Shows a text field, and returns what was typed once the field is left.
pub fn text(ui: &mut Ui, text: &str, hint: &str, width: f32) -> Option<String> {
    let id = ui.next_auto_id();
    let mut typed = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| text.to_owned());
    let field = ui.add(TextEdit::singleline(&mut typed).hint_text(hint).desired_width(width));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    (field.lost_focus() && typed != text && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(typed)
}

fn number(ui: &mut Ui, spec: &Spec, number: f64, is_mixed: bool) -> Option<f64> {
    let (mut new, span) = (None, spec.range.end() - spec.range.start());
    let speed = if span.is_finite() && span > 0.0 { span / 300.0 } else { (number.abs() / 100.0).clamp(0.02, 0.5) };
    let field = DragValue::from_get_set(|set| {
        new = set.or(new);
        new.unwrap_or(number)
    });
    let field = field.speed(speed).range(spec.range.clone()).clamp_existing_to_range(false).update_while_editing(false);
    let spell = move |number: f64, _| if is_mixed { MIXED.to_owned() } else { orrery_content::format_number(number) };
    let unit = if spec.unit.is_empty() { String::new() } else { format!(" {}", spec.unit) };
    let is_dragged = ui.add(field.custom_formatter(spell).suffix(unit)).dragged();
    new.filter(|new| new.is_finite() && (is_mixed || *new != number))
        .map(|new| if is_dragged { values::rounded(new) } else { new })
}

/// Shows the field for a value. `value` is None for a name that is not given.
pub fn value(
    ui: &mut Ui,
    editor: &Editor,
    spec: &Spec,
    value: Option<&Value>,
    is_mixed: [bool; 3],
) -> Option<FieldEdit> {
    let (form, node) = (spec.fitting(value), values::node(value.cloned().unwrap_or_else(|| values::text(""))));
    let form = &Spec { input: form.input.clone(), ..spec.clone() };
    let (field, shown) =
        (Field::new("", &node), |text: &str| if is_mixed[0] { MIXED.to_owned() } else { text.to_owned() });
    let whole = match (&form.input, &node.value) {
        (InputKind::Number, Value::Number(now)) => number(ui, form, *now, is_mixed[0]).map(Value::Number),
        (InputKind::Boolean, &Value::Boolean(mut is_on)) => {
            let checkbox = egui::Checkbox::without_text(&mut is_on).indeterminate(is_mixed[0]);
            ui.add(checkbox).changed().then_some(Value::Boolean(is_on))
        }
        (InputKind::Text, Value::String(now)) => text(ui, &shown(now), "", 150.0).map(|new| values::text(&new)),
        (InputKind::Vector, Value::List(items)) if form.fits(&node.value) => {
            let mut axis = |axis: usize| number(ui, form, Field::new("", &items[axis]).number().ok()?, is_mixed[axis]);
            return [0, 1, 2]
                .map(|index| axis(index).map(|new| FieldEdit::Axis(index, new)))
                .into_iter()
                .flatten()
                .next();
        }
        (InputKind::Color, _) if form.fits(&node.value) => color(ui, field.color().ok()?, is_mixed[0]),
        (InputKind::Choice(_) | InputKind::Name(_), Value::String(now)) => {
            let label = shown(if now.is_empty() { "none" } else { short(now, editor.scope()) });
            let names = || match form.input {
                InputKind::Choice(choices) => choices.iter().map(|&choice| choice.into()).collect(),
                InputKind::Name(kind) => editor.choices(kind),
                _ => Vec::new(),
            };
            ui.menu_button(format!("{label} ⏷"), |ui| pick(ui, &names(), editor.scope()))
                .inner
                .flatten()
                .map(Value::String)
        }
        (InputKind::List(item), Value::List(_)) if is_mixed[0] => return mixed_list(ui, editor, item, &node.value),
        (InputKind::List(_), Value::List(_))
        | (InputKind::Map(_) | InputKind::Table(_) | InputKind::Properties(_), Value::Table(_)) => {
            ui.vertical(|ui| collection(ui, editor, form, &node)).inner
        }
        _ => ui
            .add(egui::Label::new(RichText::new(orrery_editor::text::spelled(&node.value)).monospace()).truncate())
            .clicked()
            .then_some(None)?,
    };
    whole.map(FieldEdit::Whole)
}

fn color(ui: &mut Ui, now: glam::Vec3, is_mixed: bool) -> Option<Value> {
    let mut bytes = now.to_array().map(|channel| (channel * 255.0).round() as u8);
    let picked = ui.color_edit_button_srgb(&mut bytes).changed();
    let picked = picked.then(|| values::color(glam::U8Vec3::from(bytes).as_vec3() / 255.0));
    let spelled = orrery_editor::text::spelled(&values::color(now));
    let typed = text(ui, if is_mixed { MIXED } else { spelled.trim_matches('"') }, "", 60.0);
    picked.or(typed
        .map(|typed| values::text(&typed))
        .filter(|it| Field::new("", &values::node(it.clone())).color().is_ok()))
}

fn mixed_list(ui: &mut Ui, editor: &Editor, item: &Spec, first: &Value) -> Option<FieldEdit> {
    let row = |ui: &mut Ui| {
        let same = ui
            .button(MIXED)
            .on_hover_text("Give them all the first's")
            .clicked()
            .then(|| FieldEdit::Whole(first.clone()));
        let added = match item.input {
            InputKind::Text => text(ui, "", "add to each", 90.0).map(|typed| values::text(&typed)),
            _ => {
                ui.small_button("+").on_hover_text("Add an item to each").clicked().then(|| editor.initial_value(item))
            }
        };
        same.or(added.map(FieldEdit::Append))
    };
    ui.horizontal(row).inner
}

/// Shows a list, or a table within a list. It is always set whole.
fn collection(ui: &mut Ui, editor: &Editor, spec: &Spec, whole: &orrery_content::Node) -> Option<Value> {
    let (given, mut change) = (parts(whole), None);
    let declared = spec.parts().iter().map(|part| part.name.clone());
    let keys: Vec<_> =
        if spec.parts().is_empty() { given.iter().map(|(key, _)| key.clone()).collect() } else { declared.collect() };
    for key in keys {
        let (part, path) = (spec.part(&key), [key.clone()]);
        let now = values::at(whole, &path).map(|node| node.value.clone());
        ui.horizontal_top(|ui| {
            if now.is_some() && ui.add(Button::new("×").small()).on_hover_text("Take it out").clicked() {
                change = Some((key.clone(), None));
            }
            if values::index_of(&key).is_none() {
                ui.label(&*key).on_hover_text(&*part.doc);
            }
            let now = now.or(part.default.clone());
            let new = value(ui, editor, &part, now.as_ref(), [false; 3]).map(|edit| match edit {
                FieldEdit::Whole(new) | FieldEdit::Append(new) => new,
                FieldEdit::Axis(axis, number) => {
                    let vector = values::node(now.unwrap_or_else(|| editor.initial_value(&part)));
                    values::changed(&vector, &[values::item(axis)], Some(Value::Number(number))).value
                }
            });
            change = change.take().or(new.map(|new| (key, Some(new))));
        });
    }
    let added = match &spec.input {
        InputKind::List(_) => {
            ui.small_button("+").on_hover_text("Add an item").clicked().then(|| values::item(given.len()))
        }
        InputKind::Map(_) => text(ui, "", "new key", 90.0).map(Text::from),
        _ => None,
    };
    let added = added.map(|key| {
        let last = given.last().map(|(_, node)| node.value.clone());
        (key.clone(), Some(last.unwrap_or_else(|| editor.initial_value(&spec.part(&key)))))
    });
    change.or(added).map(|(key, new)| values::changed(whole, &[key], new).value)
}

/// Shows a button that changes a value to the next of its key's types, for a key that may have several.
pub fn next_form(ui: &mut Ui, editor: &Editor, spec: &Spec, value: Option<&Value>) -> Option<Value> {
    let InputKind::Either(forms) = &spec.input else { return None };
    let index = forms.iter().position(|form| std::ptr::eq(form, spec.fitting(value)))?;
    let next = &forms[(index + 1) % forms.len()];
    ui.small_button("⬌").on_hover_text("Give it in another form").clicked().then_some(())?;
    let first =
        value.and_then(|value| parts(&values::node(value.clone())).into_iter().next()).map(|(_, node)| node.value);
    let carried = match (&next.input, value) {
        (InputKind::Vector, Some(number @ Value::Number(_))) => Some(values::list(vec![number.clone(); 3])),
        (InputKind::List(_), Some(number @ Value::Number(_))) => Some(values::list(vec![number.clone(); 2])),
        (InputKind::List(_), Some(one)) => Some(values::list([one.clone()])),
        // A name in place of a table is short for its first key.
        (InputKind::Table(keys), Some(name @ Value::String(_))) if matches!(keys[0].input, InputKind::Name(_)) => {
            Some(values::table([(keys[0].name.clone(), name.clone())]))
        }
        _ => first.filter(|first| next.fits(first)),
    };
    Some(carried.unwrap_or_else(|| editor.initial_value(next)))
}
