//! Placing, copying, naming, parenting and deleting objects, with the references to them kept right.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec3, Vec3};
use orrery_content::{Diagnostic, FileKind, Name, REMOVE, Result, Text, Value};
use orrery_sim::{Transform, rotation};

use super::Editor;
use super::keys::{Subject, set_removed};
use crate::level::{Address, CHILDREN, Reference, path_of};
use crate::scene_view::corners;
use crate::spec::{BEHAVIOURS, short};
use crate::text::Document;
use crate::values::{self, joined};

impl Editor {
    /// Returns the selected objects that are under no other that is.
    pub fn selected_roots(&self) -> Vec<Address> {
        let all: BTreeSet<_> = self.selection.iter().map(|address| &address[..]).collect();
        let is_root = |address: &&Address| (1..address.len()).all(|length| !all.contains(&address[..length]));
        self.selection.iter().filter(is_root).cloned().collect()
    }

    pub fn place_prefab(&mut self, prefab: &Name, point: Vec3, surface: Option<Vec3>) -> Result<()> {
        let keys = values::table([("prefab", values::text(short(prefab.text(), self.scope())))]);
        self.place(prefab.bare().rsplit('/').next().unwrap_or_default(), &keys, point, surface)
    }

    /// Adds an object at a point, and selects it. Given the normal of a `surface` there, it stands upright by gravity
    /// and rests on that.
    pub fn place(&mut self, name: &str, keys: &Value, point: Vec3, surface: Option<Vec3>) -> Result<()> {
        self.edit(&format!("Place {name}"), |editor| {
            let address = vec![editor.fresh_name(name, &mut BTreeMap::new())];
            let up = editor.scene_view.up_at(point);
            let keys =
                values::changed(&values::node(keys.clone()), &values::path("translation"), Some(values::vector(point)));
            editor.document().set(&path_of(&address), &keys.value);
            editor.show();
            if let Some(normal) = surface {
                let (upright, placed) = (rotation::from_to(DVec3::Y, up.into()).as_quat(), editor.global(&address));
                // What is put on a wall or a ceiling would be buried if it were lifted against gravity.
                let out = if normal.dot(up) > 0.5 { up } else { normal };
                let depths = editor.scene_view.bounds(&address).into_iter().flat_map(|(at, bounds)| {
                    corners(bounds).map(|corner| -(upright * (at.point_out(corner) - point)).dot(out))
                });
                let translation = point + out * (depths.fold(0.0, f32::max) * 100.0).round() / 100.0;
                editor.set_transform(
                    &address,
                    Transform { translation, rotation: upright * placed.rotation, ..placed },
                )?;
            }
            editor.selection = vec![address];
            Ok(())
        })
    }

    /// Selects the copies. Those that named each other name each other's copies.
    pub fn duplicate(&mut self) -> Result<()> {
        self.edit("Duplicate", |editor| {
            let (mut copies, mut numbers) = (BTreeMap::new(), BTreeMap::new());
            let roots = editor.own_roots("duplicated")?;
            let references =
                editor.level.references_to(&roots.iter().flat_map(|root| editor.level.subtree(root)).collect());
            for root in &roots {
                let copy = joined(&root[..root.len() - 1], &editor.fresh_name(&root[root.len() - 1], &mut numbers));
                let text = editor.document().copy(&path_of(root));
                editor.document().paste(&path_of(&copy), &text);
                copies.insert(root.clone(), copy);
            }
            editor.resolve();
            let copy_of = |address: &[Text]| {
                (1..=address.len())
                    .find_map(|length| Some([copies.get(&address[..length])?, &address[length..]].concat()))
            };
            for (reference, target) in references {
                let (Some(from), Some(target)) = (copy_of(&reference.from), copy_of(&target)) else { continue };
                editor.point_at(&Reference { from, ..reference }, &target)?;
            }
            editor.selection = roots.iter().map(|root| copies[root].clone()).collect();
            Ok(())
        })
    }

    /// Deletes the selection. An object that orbited or was locked to a deleted one keeps its centre, as a point. Other
    /// references are taken out.
    pub fn delete(&mut self) -> Result<()> {
        self.edit("Delete", |editor| {
            let roots = editor.selected_roots();
            let going: BTreeSet<_> = roots.iter().flat_map(|root| editor.level.subtree(root)).collect();
            // Last first, so that a list's other items keep their places.
            for (reference, target) in editor.level.references_to(&going).into_iter().rev() {
                if !going.contains(&reference.from) {
                    let point = (*reference.keys[reference.keys.len() - 1] == *"center"
                        && *reference.keys[0] != *BEHAVIOURS)
                        .then(|| values::vector(editor.global(&target).translation));
                    editor.write(&Subject::Object(reference.from), &reference.keys, point)?;
                    editor.resolve();
                }
            }
            for root in roots {
                let is_inherited = !editor.level.is_own(&root);
                editor.take_out(&root);
                if is_inherited {
                    set_removed(editor.document(), &path_of(&root), true);
                }
            }
            editor.selection.clear();
            Ok(())
        })
    }

    pub fn rename(&mut self, address: &Address, name: &str) -> Result<()> {
        let name = name.trim();
        if address.last().is_some_and(|old| **old == *name) {
            return Ok(());
        }
        if name.is_empty() || name == REMOVE || name.contains(char::is_control) {
            return Err(Diagnostic::error(format!("`{name}` cannot be an object's name")).help("type another"));
        }
        if self.level.has_name(name) {
            return Err(Diagnostic::error(format!("the scene has a `{name}` already")).help("type another name"));
        }
        self.edit("Rename", |editor| editor.give_name(address, name.into()).map(drop))
    }

    /// Puts the selection under an object, or under none, and leaves it where it is in the world.
    pub fn set_parent(&mut self, parent: &[Text]) -> Result<()> {
        self.edit("Set parent", |editor| editor.move_under(parent))
    }

    /// Moves the selection into a new prefab, and leaves one object of that in its place.
    pub fn save_as_prefab(&mut self, bare: &str) -> Result<()> {
        self.edit("Save as prefab", |editor| {
            let roots = editor.own_roots("saved as a prefab")?;
            let address = match &roots[..] {
                [] => return Err(Diagnostic::error("nothing is selected")),
                [only] => only.clone(),
                _ => {
                    let center =
                        roots.iter().map(|root| editor.global(root).translation).sum::<Vec3>() / roots.len() as f32;
                    let group = vec![editor.fresh_name(bare.rsplit('/').next().unwrap_or(bare), &mut BTreeMap::new())];
                    editor.document().set(&path_of(&group), &values::table([("translation", values::vector(center))]));
                    editor.resolve();
                    editor.move_under(&group).map(|()| group)?
                }
            };
            editor.resolve();
            let (path, pack) = (path_of(&address), editor.stored.main().name.clone());
            let mut prefab = Document::parse(&pack, "", &editor.document().copy(&path))?;
            let staying = ["translation", "rotation"];
            staying.iter().for_each(|key| prefab.remove(&values::path(key)));
            if *editor.scope() != *pack {
                editor.qualify_names(&mut prefab, &address, &[]);
            }
            let text = Some(prefab.text()).filter(|text| !text.trim().is_empty());
            let name = editor.create(FileKind::Prefab, bare, text.as_deref().unwrap_or("tags = []\n"))?;
            let name = values::text(short(name.text(), editor.scope()));
            let document = editor.document();
            document.set(&joined(&path, "prefab"), &name);
            let going = document.keys(&path).into_iter().filter(|key| **key != *"prefab" && !staying.contains(&&**key));
            going.for_each(|key| document.remove(&joined(&path, &key)));
            editor.selection = vec![address];
            Ok(())
        })
    }

    /// Qualifies the names that move from a patch into a prefab: in the patch a bare name means the patched pack, but
    /// in the prefab it would mean the mod.
    fn qualify_names(&self, prefab: &mut Document, address: &[Text], path: &[Text]) {
        for (key, node) in self.level.own(address).iter().flat_map(|own| own.entries()) {
            let (at, qualify) = (joined(path, key), |name: &str| Name::qualify(name, self.scope()).text().clone());
            let named = node.entries().iter().filter(|(name, _)| **name != *REMOVE);
            match (&**key, &node.value) {
                ("prefab", Value::String(name)) => prefab.set(&at, &Value::String(qualify(name))),
                (CHILDREN, _) => {
                    named.for_each(|(name, _)| self.qualify_names(prefab, &joined(address, name), &joined(&at, name)))
                }
                (BEHAVIOURS, _) => named.for_each(|(name, given)| {
                    prefab.set(
                        &joined(&at, name),
                        &self.specs.respelled(&self.specs.behaviour(&qualify(name)), given, "").value,
                    );
                    if *name != qualify(name) {
                        prefab.rename(&joined(&at, name), &qualify(name));
                    }
                }),
                _ if prefab.has(&at) => {
                    prefab.set(&at, &self.specs.respelled(&self.specs.object.part(key), node, "").value)
                }
                _ => {}
            }
        }
    }

    fn move_under(&mut self, parent: &[Text]) -> Result<()> {
        let roots = self.own_roots("given another parent")?;
        if roots.iter().any(|root| parent.starts_with(root)) {
            return Err(Diagnostic::error("an object cannot be put under itself").help("choose another parent"));
        }
        let references = self.level.references_to(&roots.iter().flat_map(|root| self.level.subtree(root)).collect());
        let (mut moved, mut numbers) = (BTreeMap::new(), BTreeMap::new());
        for root in &roots {
            let mut new = joined(parent, &root[root.len() - 1]);
            if new != *root {
                if self.level.entry(&new).is_some() || self.document().has(&path_of(&new)) {
                    new = joined(parent, &self.fresh_name(&root[root.len() - 1], &mut numbers));
                }
                let (local, text) =
                    (self.level.frame(parent).local_of(&self.global(root)), self.document().copy(&path_of(root)));
                self.take_out(root);
                self.document().paste(&path_of(&new), &text);
                self.resolve();
                self.set_transform(&new, local)?;
            }
            moved.insert(root.clone(), new);
        }
        self.resolve();
        let now = |address: &[Text]| {
            let found = (1..=address.len())
                .find_map(|length| Some([moved.get(&address[..length])?, &address[length..]].concat()));
            found.unwrap_or_else(|| address.to_vec())
        };
        for (reference, target) in references {
            self.point_at(&Reference { from: now(&reference.from), ..reference }, &now(&target))?;
        }
        self.selection = self.selection.iter().map(|address| now(address)).collect();
        Ok(())
    }

    /// Makes a reference mean an object, which gets a new name if its own would be taken for another's.
    fn point_at(&mut self, reference: &Reference, target: &[Text]) -> Result<()> {
        let (mut from, Some(mut name)) = (reference.from.clone(), target.last().cloned()) else { return Ok(()) };
        let meant = self.level.target_of(&Reference { name: name.clone(), ..reference.clone() });
        if meant.as_deref() != Some(target) && self.level.is_own(target) {
            name = self.fresh_name(&name, &mut BTreeMap::new());
            from = self.give_name(target, name.clone())?(&from);
        }
        if name != reference.name && self.level.entry(&from).is_some() {
            self.write(&Subject::Object(from), &reference.keys, Some(Value::String(name)))?;
            self.resolve();
        }
        Ok(())
    }

    /// Returns what turns an old address into the new.
    fn give_name(&mut self, address: &[Text], name: Text) -> Result<impl Fn(&Address) -> Address + use<>> {
        self.check_own(address, "renamed")?;
        let references = self.level.references_to(&[address.to_vec()].into());
        self.document().rename(&path_of(address), &name);
        self.resolve();
        let (old, new) = (address.to_vec(), joined(&address[..address.len() - 1], &name));
        let now = move |address: &Address| {
            address.strip_prefix(&old[..]).map_or(address.clone(), |rest| [&new, rest].concat())
        };
        for (reference, _) in references {
            self.write(&Subject::Object(now(&reference.from)), &reference.keys, Some(Value::String(name.clone())))?;
            self.resolve();
        }
        self.selection = self.selection.iter().map(&now).collect();
        Ok(now)
    }

    /// Takes an object's keys out of the file, and a `children` that is left empty.
    fn take_out(&mut self, address: &[Text]) {
        let (path, document) = (path_of(address), self.document());
        document.remove(&path);
        if address.len() > 1 && document.keys(&path[..path.len() - 1]).is_empty() {
            document.remove(&path[..path.len() - 1]);
        }
    }

    fn own_roots(&self, verb: &str) -> Result<Vec<Address>> {
        let roots = self.selected_roots();
        roots.iter().try_for_each(|root| self.check_own(root, verb)).map(|()| roots)
    }

    fn check_own(&self, address: &[Text], verb: &str) -> Result<()> {
        if self.level.is_own(address) {
            return Ok(());
        }
        let from = if self.level.is_part(address) { "a prefab" } else { "the scene that this patches" };
        let error = Diagnostic::error(format!("`{}` comes from {from}, and cannot be {verb} here", address.join(".")));
        Err(error.help("change its keys, or delete it and place another"))
    }

    /// Returns a name like `like` that nothing in the scene has. `numbers` holds the last that each stem was given in
    /// this operation.
    fn fresh_name(&self, like: &str, numbers: &mut BTreeMap<String, u32>) -> Text {
        if !self.level.has_name(like) && like != REMOVE && !like.is_empty() && numbers.is_empty() {
            return like.into();
        }
        let stem = like.trim_end_matches(|c: char| c.is_ascii_digit());
        let last = numbers.entry(stem.to_owned()).or_insert(1);
        *last = (*last + 1..).find(|number| !self.level.has_name(&format!("{stem}{number}"))).unwrap_or_default();
        format!("{stem}{last}").into()
    }
}
