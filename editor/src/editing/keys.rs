//! Setting, resetting, adding and taking out the keys of objects, the scene and materials.

use orrery_content::{AssetKind, Diagnostic, FileKind, Name, Node, REMOVE, Result, Text, Value};

use super::Editor;
use crate::level::{self, Address, path_of};
use crate::spec::{self, BEHAVIOURS, InputKind, Spec};
use crate::text::Document;
use crate::values::{self, KeyPath, index_of, joined};

/// Something that has keys.
#[derive(Clone, PartialEq)]
pub enum Subject {
    Object(Address),
    Scene,
    Material(Name),
}

impl Editor {
    pub fn set(&mut self, subjects: &[Subject], keys: &[Text], value: &Value) -> Result<()> {
        self.edit_each("Set", subjects, keys, |editor, subject| editor.write(subject, keys, Some(value.clone())))
    }

    /// Leaves the other two as each subject has them.
    pub fn set_axis(&mut self, subjects: &[Subject], keys: &[Text], axis: usize, number: f64) -> Result<()> {
        self.edit_each("Set", subjects, keys, |editor, subject| {
            let whole = match editor.value(subject, keys) {
                Some(list @ Value::List(_)) => list,
                Some(all @ Value::Number(_)) => values::list(vec![all; 3]),
                _ => values::vector(glam::Vec3::ZERO),
            };
            let whole = values::changed(&values::node(whole), &[values::item(axis)], Some(Value::Number(number)));
            editor.write(subject, keys, Some(whole.value))
        })
    }

    /// Adds an item to the list that each subject has.
    pub fn append(&mut self, subjects: &[Subject], keys: &[Text], item: &Value) -> Result<()> {
        self.edit_each("Add to", subjects, keys, |editor, subject| {
            editor.write(subject, &joined(keys, &values::item(usize::MAX)), Some(item.clone()))
        })
    }

    /// Goes back to what is inherited, or to the default.
    pub fn reset(&mut self, subjects: &[Subject], keys: &[Text]) -> Result<()> {
        self.edit_each("Reset", subjects, keys, |editor, subject| editor.forget(subject, keys))
    }

    /// Takes it out, even if it is inherited.
    pub fn remove(&mut self, subjects: &[Subject], keys: &[Text]) -> Result<()> {
        self.edit_each("Remove", subjects, keys, |editor, subject| editor.write(subject, keys, None))
    }

    /// Brings back a key that was taken out, or else gives it the least value that is sound.
    pub fn add(&mut self, subjects: &[Subject], keys: &[Text]) -> Result<()> {
        self.edit_each("Add", subjects, keys, |editor, subject| {
            editor.set_removed(subject, keys, false)?;
            editor.reread(subject)?;
            if editor.keys_of(subject).is_some_and(|all| values::at(&all, keys).is_some()) {
                return Ok(());
            }
            let spec = editor.specs.at(editor.spec_of(subject), keys);
            let (initial_value, was_valid) =
                (editor.initial_value(&spec), editor.description_problem(subject).is_none());
            let seeds = spec
                .fitting(Some(&initial_value))
                .parts()
                .iter()
                .map(|part| values::table([(part.name.clone(), editor.initial_value(part))]));
            let seeds: Vec<_> = [initial_value.clone()].into_iter().chain(seeds).collect();
            for seed in seeds {
                editor.write(subject, keys, Some(seed))?;
                editor.reread(subject)?;
                if !was_valid || editor.description_problem(subject).is_none() {
                    return Ok(());
                }
            }
            editor.write(subject, keys, Some(initial_value))
        })
    }

    /// Returns the value that a newly added key starts with.
    pub fn initial_value(&self, spec: &Spec) -> Value {
        match (&spec.default, &spec.input) {
            (Some(default), _) => default.clone(),
            (_, InputKind::Either(forms)) => self.initial_value(&forms[0]),
            (_, InputKind::Name(kind)) => values::text(self.choices(kind).first().map_or("", |name| name)),
            (_, InputKind::Number) => Value::Number(0f64.clamp(*spec.range.start(), *spec.range.end())),
            (_, InputKind::Boolean) => Value::Boolean(false),
            (_, InputKind::Text) => values::text(""),
            (_, InputKind::Vector) => values::vector(glam::Vec3::ZERO),
            (_, InputKind::Color) => values::color(glam::Vec3::ONE),
            _ => values::empty_table(),
        }
    }

    /// Returns the names of all things of a kind: the main pack's first. All but objects' are qualified.
    pub fn choices(&self, kind: &str) -> Vec<Text> {
        let files = |kind| self.content.names_of(kind).iter().map(|name| name.text().clone()).collect();
        let assets = |asset_kind| {
            self.content.assets_of(asset_kind).iter().map(|name| name.replacen(":assets/", ":", 1).into()).collect()
        };
        let mut names: Vec<Text> = match kind {
            "prefab" => files(FileKind::Prefab),
            "material" => files(FileKind::Material),
            "scene" => self.scenes().iter().map(|name| name.text().clone()).collect(),
            "sky" => files(FileKind::Sky),
            "behaviour" => files(FileKind::Behaviour),
            "texture" => assets(AssetKind::Texture),
            "model" => assets(AssetKind::Model),
            "sound" => assets(AssetKind::Sound),
            "font" => assets(AssetKind::Font),
            "shader" => assets(AssetKind::Shader),
            "action" => self.content.actions().names().cloned().collect(),
            _ => self.level.names().cloned().collect(),
        };
        names.sort_by_cached_key(|name| {
            (spec::short(name, self.scope()) == &**name, name.starts_with("std:"), name.clone())
        });
        names
    }

    /// Returns the value that is in effect for a key, with qualified names.
    pub fn value(&self, subject: &Subject, keys: &[Text]) -> Option<Value> {
        let (mut spec, mut node) = (self.spec_of(subject).clone(), self.keys_of(subject)?);
        for key in keys {
            spec = self.specs.part(&spec, key);
            node = values::at(&node, std::slice::from_ref(key))
                .cloned()
                .or_else(|| spec.default.clone().map(values::node))?;
        }
        Some(self.specs.respelled(&spec, &node, "").value)
    }

    fn edit_each(
        &mut self,
        verb: &str,
        subjects: &[Subject],
        keys: &[Text],
        mut operation: impl FnMut(&mut Self, &Subject) -> Result<()>,
    ) -> Result<()> {
        let label = format!("{verb} {}", keys.last().map_or("", |key| key));
        self.edit(&label, |editor| subjects.iter().try_for_each(|subject| operation(editor, subject)))
    }

    /// Sets a key, or with no value takes it out. Names in the value are qualified.
    pub(crate) fn write(&mut self, subject: &Subject, keys: &[Text], value: Option<Value>) -> Result<()> {
        // A list is inherited whole or not at all.
        if let Some(start) = keys.iter().position(|part| index_of(part).is_some()) {
            let list = values::node(self.value(subject, &keys[..start]).unwrap_or_else(|| values::list([])));
            return self.write(subject, &keys[..start], Some(values::changed(&list, &keys[start..], value).value));
        }
        let Some(value) = value else {
            self.forget(subject, keys)?;
            let is_inherited = self.inherited(subject).is_some_and(|all| values::at(&all, keys).is_some());
            return self.set_removed(subject, keys, is_inherited);
        };
        let (spec, scope) = (self.specs.at(self.spec_of(subject), keys), self.scope_of(subject).to_owned());
        let value = self.specs.respelled(&spec, &values::node(value), &scope).value;
        let (document, path) = self.locate(subject, keys)?;
        // `model = "ship"` is short for a table.
        if let [key, _] = keys
            && **key == *"model"
            && let Some(file @ Value::String(_)) = document.get(&path[..path.len() - 1]).map(|node| node.value)
        {
            document.set(&path[..path.len() - 1], &values::table([("file", file)]));
        }
        document.set(&path, &value);
        Ok(())
    }

    /// Takes a key out of the file, and the tables that are left saying nothing.
    pub(crate) fn forget(&mut self, subject: &Subject, keys: &[Text]) -> Result<()> {
        let inherited = self.inherited(subject);
        let (document, path) = self.locate(subject, keys)?;
        if !document.has(&path) {
            return Ok(());
        }
        document.remove(&path);
        for kept in (1..keys.len()).rev() {
            let table = &path[..path.len() - keys.len() + kept];
            let is_implied = [BEHAVIOURS, level::CHILDREN].contains(&&*keys[kept - 1])
                || inherited.as_ref().is_some_and(|all| values::at(all, &keys[..kept]).is_some());
            if is_implied && document.keys(table).is_empty() {
                document.remove(table);
            }
        }
        Ok(())
    }

    /// Puts a key on, or takes it off, the `remove` list of its table.
    pub(crate) fn set_removed(&mut self, subject: &Subject, keys: &[Text], is_removed: bool) -> Result<()> {
        let (document, path) = self.locate(subject, keys)?;
        set_removed(document, &path, is_removed);
        Ok(())
    }

    /// Returns the file that holds a key, and its path there.
    fn locate(&mut self, subject: &Subject, keys: &[Text]) -> Result<(&mut Document, KeyPath)> {
        let (file, mut path) = match subject {
            Subject::Material(name) => (self.open_file(FileKind::Material, name)?, KeyPath::new()),
            Subject::Scene => (self.level.path.clone(), KeyPath::new()),
            Subject::Object(address) if self.level.entry(address).is_some() => {
                (self.level.path.clone(), path_of(address))
            }
            Subject::Object(_) => return Err(Diagnostic::error("the object is gone")),
        };
        let (scope, base) = (self.scope().to_owned(), path.len());
        let document = &mut self.open_path(&file)?.document;
        path.extend_from_slice(keys);
        if keys.len() > 1 && *keys[0] == *BEHAVIOURS && !document.has(&path[..base + 2]) {
            path[base + 1] = spec::short(&keys[1], &scope).into();
        }
        Ok((document, path))
    }

    /// Brings [`Self::keys_of`] up to date within an operation.
    fn reread(&mut self, subject: &Subject) -> Result<()> {
        if matches!(subject, Subject::Material(_)) {
            self.content = self.with_edits_so_far(false)?;
        }
        self.resolve();
        Ok(())
    }

    pub(crate) fn spec_of(&self, subject: &Subject) -> &Spec {
        match subject {
            Subject::Object(_) => &self.specs.object,
            Subject::Scene => &self.specs.scene,
            Subject::Material(_) => &self.specs.material,
        }
    }

    fn scope_of<'a>(&'a self, subject: &'a Subject) -> &'a str {
        if let Subject::Material(name) = subject { name.pack() } else { self.scope() }
    }

    /// Returns a subject's keys, merged with all that it inherits.
    pub(crate) fn keys_of(&self, subject: &Subject) -> Option<Node> {
        match subject {
            Subject::Object(address) => self.level.keys(address),
            Subject::Scene => {
                Node::merged(&self.level.under.iter().cloned().chain([self.scene_keys()]).collect::<Vec<_>>()).ok()
            }
            Subject::Material(name) => Node::merged(&self.content.trees(FileKind::Material, name).ok()?).ok(),
        }
    }

    /// Returns the keys that a subject has in the file that is being edited, with behaviours' names qualified.
    pub(crate) fn own_keys(&self, subject: &Subject) -> Option<Node> {
        match subject {
            Subject::Object(address) => self.level.own(address).map(level::as_keys),
            Subject::Scene => Some(self.scene_keys()),
            Subject::Material(name) => self.material_files(name).1,
        }
    }

    /// Returns the keys that a subject would have without its own.
    pub(crate) fn inherited(&self, subject: &Subject) -> Option<Node> {
        let merged = |files: &[Node]| files.first().and_then(|_| Node::merged(files).ok());
        match subject {
            Subject::Object(address) => self.level.bare(&self.content, address).map(|bare| bare.keys.clone()),
            Subject::Scene => merged(&self.level.under),
            Subject::Material(name) => merged(&self.material_files(name).0),
        }
    }

    /// Returns what is wrong with a subject's keys, if anything.
    fn description_problem(&self, subject: &Subject) -> Option<Diagnostic> {
        match subject {
            Subject::Object(address) => self.level.objects.get(address.first()?)?.problem.clone(),
            Subject::Scene => self.read_scene_keys().err(),
            Subject::Material(name) => self.content.material(name).err(),
        }
    }

    pub fn problem_of(&self, subject: &Subject) -> Option<Diagnostic> {
        if let Subject::Object(address) = subject {
            self.problem(address.first()?).cloned()
        } else {
            self.description_problem(subject)
        }
    }
}

pub(crate) fn set_removed(document: &mut Document, path: &[Text], is_removed: bool) {
    let Some((key, table)) = path.split_last() else { return };
    let list = joined(table, REMOVE);
    let mut keys = level::removals(document.get(&list).as_ref());
    if keys.contains(key) == is_removed {
        return;
    }
    keys.retain(|listed| listed != key);
    keys.extend(is_removed.then(|| key.clone()));
    if keys.is_empty() {
        document.remove(&list)
    } else {
        document.set(&list, &values::list(keys.into_iter().map(Value::String)))
    }
}
