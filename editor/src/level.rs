//! What the scene's file describes, kept up to date one object at a time.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexMap;
use orrery_content::{
    Blueprint, Content, Diagnostic, Field, FileKind, Name, NamedBlueprint, Node, Origin, REMOVE, Result, Text, Value,
};
use orrery_sim::{Frame, Transform};
use rustc_hash::FxHashMap;

use crate::spec::{BEHAVIOURS, Specs};
use crate::text::{Document, StatementOrder, StatementRole};
use crate::values::{self, KeyPath, joined};

pub const OBJECTS: &str = "objects";
pub const CHILDREN: &str = "children";

/// The way to an object: the name of a top-level object, and then the names of children.
pub type Address = Vec<Text>;

/// Returns where an object's keys are in the scene's file.
pub fn path_of(address: &[Text]) -> KeyPath {
    let keys = [OBJECTS].into_iter().chain(std::iter::repeat(CHILDREN));
    keys.zip(address).flat_map(|(key, name)| [key.into(), name.clone()]).collect()
}

/// A key that names an object.
#[derive(Clone)]
pub struct Reference {
    pub from: Address,
    pub keys: KeyPath,
    pub name: Text,
}

pub struct DescribedObject {
    /// The object's blueprint, made from as many of its keys as are valid.
    pub entry: NamedBlueprint,
    pub problem: Option<Diagnostic>,
    pub references: Vec<Reference>,
    /// What the file has for it.
    own: Option<Node>,
    /// The object's place in the order of creation. A patch's own objects come after the inherited ones.
    order: (usize, StatementOrder),
}

pub struct Level {
    pub name: Name,
    /// The path of the file that is being edited, in the main pack.
    pub path: String,
    pub label: String,
    /// If the edited file is a patch, these are the files beneath it without their objects, and then those objects.
    pub under: Vec<Node>,
    inherited: IndexMap<Text, Vec<Node>>,
    pub objects: FxHashMap<Text, DescribedObject>,
    /// For each name, the top-level objects that have it or have a descendant with it.
    holders: FxHashMap<Text, BTreeSet<Text>>,
}

/// The objects and names that have changed since the scene was last shown.
#[derive(Default)]
pub struct LevelChanges {
    pub objects: BTreeSet<Text>,
    /// The names that some object has gained or lost.
    pub names: BTreeSet<Text>,
}

impl Level {
    /// Makes a level that has no objects until [`Self::update`] is called.
    pub fn new(content: &Content, name: Name, path: String) -> Result<Self> {
        let label = format!("{}/{path}", content.main().name);
        let (mut under, mut inherited) = (Vec::new(), IndexMap::<_, Vec<_>>::new());
        let files = if path.starts_with("patches/") { content.trees(FileKind::Scene, &name)? } else { Vec::new() };
        for file in files.iter().take_while(|file| !is_in(&file.origin, &label)) {
            under.push(values::changed(file, &[OBJECTS.into()], None));
            let objects = file.get(OBJECTS);
            removals(objects.and_then(|it| it.get(REMOVE))).iter().for_each(|name| drop(inherited.shift_remove(name)));
            for (name, node) in objects.iter().flat_map(|it| it.entries()).filter(|(name, _)| **name != *REMOVE) {
                inherited.entry(name.clone()).or_default().push(node.clone());
            }
        }
        Ok(Self { name, path, label, under, inherited, objects: FxHashMap::default(), holders: FxHashMap::default() })
    }

    /// Reads again the objects that changes to the file have touched.
    pub fn update(&mut self, document: &mut Document, content: &Content, specs: &Specs, changes: &mut LevelChanges) {
        let (mut names, mut is_all) = (BTreeSet::new(), false);
        for (role, path) in std::mem::take(&mut document.lines.touched) {
            match &path[..] {
                [objects, name] if **objects == *OBJECTS && **name != *REMOVE => drop(names.insert(name.clone())),
                [objects, ..] => is_all |= **objects == *OBJECTS && role == StatementRole::Pair,
                [] => is_all = true,
            }
        }
        if is_all {
            names.extend(self.objects.keys().chain(self.inherited.keys()).cloned());
            names.extend(document.keys(&[OBJECTS.into()]).into_iter().filter(|name| **name != *REMOVE));
        }
        let removed = removals(document.get(&[OBJECTS.into(), REMOVE.into()]).as_ref());
        for name in names {
            let old: BTreeSet<_> = self.objects.remove(&name).iter().flat_map(|old| old.entry.names()).collect();
            self.describe(&name, removed.contains(&name), document, content, specs);
            let new: BTreeSet<_> = self.objects.get(&name).iter().flat_map(|new| new.entry.names()).collect();
            for held in old.symmetric_difference(&new) {
                let holders = self.holders.entry(held.clone()).or_default();
                if !holders.remove(&name) {
                    holders.insert(name.clone());
                }
                changes.names.insert(held.clone());
            }
            changes.objects.insert(name);
        }
    }

    fn describe(&mut self, name: &Text, is_removed: bool, document: &Document, content: &Content, specs: &Specs) {
        let (path, inherited) =
            (path_of(std::slice::from_ref(name)), self.inherited.get_full(name).filter(|_| !is_removed));
        let (own, under) = (document.get(&path), inherited.map_or(&[][..], |(.., layers)| layers));
        let read = |own: Option<&Node>| content.entry(name, &under.iter().chain(own).cloned().collect::<Vec<_>>());
        let Some(top) = own.as_ref().or(under.last()) else { return };
        let (entry, problem) = match read(own.as_ref()) {
            Ok(entry) => (entry, None),
            Err(problem) => {
                let sound = salvaged(top, &|node| read(Some(node)).is_ok());
                let marked = || {
                    content
                        .entry(name, &[salvaged(top, &|node| content.entry(name, std::slice::from_ref(node)).is_ok())])
                };
                let Ok(entry) = read(Some(&sound)).or_else(|_| marked()) else { return };
                (entry, Some(problem))
            }
        };
        let order = inherited
            .map_or_else(|| (usize::MAX, document.place_of(&path)), |(index, ..)| (index, StatementOrder::new()));
        self.objects.insert(name.clone(), DescribedObject { entry, problem, references: Vec::new(), own, order });
        let mut references = Vec::new();
        for from in self.subtree(std::slice::from_ref(name)) {
            let mut note = |keys: &KeyPath, name: &Text| {
                references.push(Reference { from: from.clone(), keys: keys.clone(), name: name.clone() })
            };
            if let Some(keys) = self.keys(&from) {
                specs.each_reference(&specs.object, &keys, &mut KeyPath::new(), &mut note);
            }
        }
        self.objects.entry(name.clone()).and_modify(|described| described.references = references);
    }

    /// Sorts objects into the order in which they are made.
    pub fn order_of(&self, name: &Text) -> impl Ord + use<'_> {
        self.objects.get(name).map(|described| (&described.order, &described.entry.name))
    }

    /// Returns the entries from the top of an address down, as far as they exist.
    fn ancestry<'a>(&'a self, address: &[Text]) -> impl Iterator<Item = &'a NamedBlueprint> {
        let mut names = address.iter();
        let top = names.next().and_then(|name| self.objects.get(name)).map(|described| &described.entry);
        std::iter::successors(top, move |parent| child(&parent.blueprint, names.next()?))
    }

    pub fn entry(&self, address: &[Text]) -> Option<&NamedBlueprint> {
        self.ancestry(address).nth(address.len().checked_sub(1)?)
    }

    /// Returns an object's global transform as it is described, before anything moves. An empty address is the world.
    pub fn global(&self, address: &[Text]) -> Transform {
        self.frame(address).transform
    }

    /// Returns the frame that an object's children are placed in.
    pub fn frame(&self, address: &[Text]) -> Frame {
        self.ancestry(address).fold(Frame::default(), |frame, entry| frame.child(&entry.blueprint.transform))
    }

    /// Returns the addresses of an object and its descendants, nearest first.
    pub fn subtree(&self, address: &[Text]) -> Vec<Address> {
        let (mut found, mut next) = (Vec::from_iter(self.entry(address).map(|entry| (address.to_vec(), entry))), 0);
        while let Some((address, entry)) = found.get(next).cloned() {
            found.extend(entry.blueprint.children.iter().map(|child| (joined(&address, &child.name), child)));
            next += 1;
        }
        found.into_iter().map(|(address, _)| address).collect()
    }

    /// Returns whether this file defines an object, rather than a prefab, a model or the scene beneath a patch.
    pub fn is_own(&self, address: &[Text]) -> bool {
        self.own(address).is_some() && self.entry(address).is_some_and(|entry| is_in(&entry.origin, &self.label))
    }

    /// Returns whether an object comes with a prefab or a model.
    pub fn is_part(&self, address: &[Text]) -> bool {
        address.len() > 1 && !self.is_own(address) && self.beneath(address).is_empty()
    }

    /// Returns the keys that this file gives an object.
    pub fn own(&self, address: &[Text]) -> Option<&Node> {
        values::at(self.objects.get(address.first()?)?.own.as_ref()?, &path_of(address)[2..])
    }

    /// Returns the keys that the scene beneath a patch gives an object, file by file.
    pub fn beneath(&self, address: &[Text]) -> Vec<&Node> {
        let is_inherited = self.objects.get(&address[0]).is_some_and(|top| top.order.0 < usize::MAX);
        let layers = self.inherited.get(&address[0]).filter(|_| is_inherited).into_iter().flatten();
        layers.filter_map(|layer| values::at(layer, &path_of(address)[2..])).collect()
    }

    /// Returns an object's merged keys, including invalid ones. Of its tags, only its own are included.
    pub fn keys(&self, address: &[Text]) -> Option<Node> {
        let (mut keys, own) = (self.entry(address)?.blueprint.keys.clone(), self.own(address));
        if let Some(own) = own.filter(|_| self.objects[&address[0]].problem.is_some()) {
            if own.get("prefab").is_some() && self.entry(address)?.blueprint.prefabs.is_empty() {
                // Those of its stand-in are not its own.
                keys = keys.with(values::empty_table());
            }
            let parts = own.entries().iter().filter(|(key, _)| !["prefab", CHILDREN, REMOVE].contains(&&**key));
            let own = values::rebuilt(own, parts.map(|(key, node)| (key.clone(), qualified(key, node))));
            keys = Node::merged(&[keys.clone(), own]).unwrap_or(keys);
        }
        Some(values::changed(
            &keys,
            &["tags".into()],
            own.and_then(|own| own.get("tags")).map(|tags| tags.value.clone()),
        ))
    }

    /// Returns the blueprint that an object would have with none of its own keys but its prefab.
    pub fn bare(&self, content: &Content, address: &[Text]) -> Option<Rc<Blueprint>> {
        let top = self.objects.get(address.first()?)?;
        let under = self.beneath(&address[..1]).into_iter();
        let layers: Vec<_> = under.cloned().chain(top.own.as_ref().map(|own| skeleton(own, &address[1..]))).collect();
        let entry = content.entry(&address[0], &layers).ok()?;
        Some(address[1..].iter().try_fold(&entry, |parent, name| child(&parent.blueprint, name))?.blueprint.clone())
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.holders.get(name).is_some_and(|holders| !holders.is_empty()) || self.inherited.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &Text> {
        self.holders.iter().filter(|(_, holders)| !holders.is_empty()).map(|(name, _)| name)
    }

    /// Returns the object that a reference means: the nearest of that name, and else the first.
    pub fn target_of(&self, Reference { from, name, .. }: &Reference) -> Option<Address> {
        let within = |root: &[Text]| self.subtree(root).into_iter().find(|found| found.last() == Some(name));
        let first = || self.holders.get(name)?.iter().min_by_key(|top| self.order_of(top));
        (1..=from.len())
            .rev()
            .find_map(|length| within(&from[..length]))
            .or_else(|| within(std::slice::from_ref(first()?)))
    }

    /// Returns each reference to one of these objects, with the one that it means; in a fixed order.
    pub fn references_to(&self, targets: &BTreeSet<Address>) -> Vec<(Reference, Address)> {
        let names: BTreeSet<_> = targets.iter().filter_map(|address| address.last()).collect();
        let all = self.objects.values().flat_map(|described| &described.references);
        let named = all.filter(|it| names.contains(&it.name)).filter_map(|it| Some((it.clone(), self.target_of(it)?)));
        let mut found: Vec<_> = named.filter(|(_, target)| targets.contains(target)).collect();
        found.sort_by(|(a, _), (b, _)| a.from.cmp(&b.from));
        found
    }
}

fn child<'a>(parent: &'a Blueprint, name: &Text) -> Option<&'a NamedBlueprint> {
    parent.children.iter().find(|child| child.name == *name)
}

pub fn is_in(origin: &Origin, label: &str) -> bool {
    matches!(origin, Origin::File { source, .. } if *source.label == *label)
}

/// Returns the keys in a `remove` list.
pub fn removals(list: Option<&Node>) -> Vec<Text> {
    list.and_then(|list| Field::new(REMOVE, list).strings().ok()).unwrap_or_default()
}

/// Returns an object's description without its children, and with the names of its behaviours qualified.
pub fn as_keys(description: &Node) -> Node {
    let keys = description.entries().iter().filter(|(key, _)| **key != *CHILDREN);
    values::rebuilt(description, keys.map(|(key, node)| (key.clone(), qualified(key, node))))
}

/// Returns the value of one of an object's keys, with the names of its behaviours qualified.
fn qualified(key: &str, node: &Node) -> Node {
    if key != BEHAVIOURS || !matches!(node.value, Value::Table(_)) {
        return node.clone();
    }
    let named = node.entries().iter().filter(|(name, _)| **name != *REMOVE);
    values::rebuilt(node, named.map(|(name, given)| (node.origin.qualify(name).text().clone(), given.clone())))
}

/// Returns the keys of a description that decide what the descendant at `rest` inherits.
fn skeleton(own: &Node, rest: &[Text]) -> Node {
    let part = |(key, node): &(Text, Node)| match (&**key, rest.split_first()) {
        ("prefab", _) | ("model", Some(_)) => Some((key.clone(), node.clone())),
        (CHILDREN, Some((name, rest))) => {
            Some((key.clone(), values::rebuilt(node, [(name.clone(), skeleton(node.get(name)?, rest))])))
        }
        _ => None,
    };
    own.with(Value::Table(own.entries().iter().filter_map(part).collect()))
}

/// Returns as much of a description as passes a test. An object that has lost its prefab becomes a magenta cube.
fn salvaged(node: &Node, is_valid: &dyn Fn(&Node) -> bool) -> Node {
    let mut entries = node.entries().to_vec();
    entries.sort_by_key(|(key, _)| (**key != *"prefab", **key == *CHILDREN));
    let mut kept = node.with(values::empty_table());
    for (key, part) in entries {
        let with = |kept: &Node, part: &Node| {
            values::rebuilt(kept, values::parts(kept).into_iter().chain([(key.clone(), part.clone())]))
        };
        if is_valid(&with(&kept, &part)) {
            kept = with(&kept, &part);
        } else if *key == *CHILDREN {
            let salvage = |(name, child): &(Text, Node)| {
                let alone = |child: &Node| with(&kept, &values::rebuilt(&part, [(name.clone(), child.clone())]));
                (name.clone(), salvaged(child, &|child| is_valid(&alone(child))))
            };
            kept = with(
                &kept,
                &part.with(Value::Table(part.entries().iter().filter(|it| *it.0 != *REMOVE).map(salvage).collect())),
            );
        }
    }
    if node.get("prefab").is_some() && kept.get("prefab").is_none() && kept.get("shape").is_none() {
        kept = values::changed(&kept, &values::path("shape.mesh"), Some(values::text("cube")));
        kept = values::changed(&kept, &values::path("tint"), Some(values::text("#ff00ff")));
    }
    kept
}
