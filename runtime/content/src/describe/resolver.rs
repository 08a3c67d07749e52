//! Merging. An object is a stack of descriptions: its prefab's prefab, its prefab, each with its patches, then
//! its own keys.

use std::rc::Rc;

use indexmap::IndexMap;
use orrery_sim::MAX_OBJECTS;

use super::blueprint::{Blueprint, NamedBlueprint};
use crate::assets::models;
use crate::data::fields::Field;
use crate::data::keys;
use crate::data::merge::{APPEND, MAX_NESTING, REMOVE, first_kept, merge_object, removed_by};
use crate::data::tree::{Node, Value};
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::{Diagnostic, Result, suggest};
use crate::files::kind::FileKind;
use crate::library::Content;

#[derive(Clone)]
struct MergeLayer {
    node: Node,
    /// The prefabs that led to this description, outermost first.
    via: Rc<[Name]>,
}

/// Turns descriptions into blueprints.
pub(crate) struct Resolver<'a> {
    content: &'a Content,
    /// A few prefabs that each hold several of the next describe more objects than could ever be made.
    objects: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self { content, objects: 0 }
    }

    pub fn object(&mut self, key: &str, description: &Node) -> Result<Rc<Blueprint>> {
        self.blueprint(key, vec![MergeLayer { node: description.clone(), via: Rc::default() }], 0)
    }

    /// Returns the objects under `key` in a file and its patches.
    pub fn entries_of(&mut self, files: &[Node], key: &str) -> Result<Vec<NamedBlueprint>> {
        let layers: Vec<_> = files.iter().map(|file| MergeLayer { node: file.clone(), via: Rc::default() }).collect();
        self.entries(values_under(&layers, key)?, key, 0)
    }

    /// Returns an object as one description, with its prefabs and those of its children merged in.
    pub fn flattened(&mut self, key: &str, description: &Node) -> Result<Node> {
        self.flatten(key, vec![MergeLayer { node: description.clone(), via: Rc::default() }], 0, false)
    }

    fn flatten(&mut self, key: &str, mut layers: Vec<MergeLayer>, depth: usize, is_in_model: bool) -> Result<Node> {
        let (merged, _) = self.merge_own_keys(key, &mut layers, depth)?;
        let (tables, has_model) = (values_under(&layers, "children")?, is_in_model || merged.get("model").is_some());
        // A model's nodes are no part of the description, so what is removed from them has to stay in it.
        let removals = |layers: &[MergeLayer]| {
            let lists = layers.iter().filter_map(|layer| Field::new(REMOVE, layer.node.get(REMOVE)?).list().ok());
            let names: Rc<[Node]> = lists.flatten().map(|name| name.node.clone()).collect();
            (!names.is_empty()).then(|| (Text::from(REMOVE), merged.with(Value::List(names))))
        };
        let mut children: Vec<_> = removals(&tables).filter(|_| has_model).into_iter().collect();
        for (name, stack) in stacks_by_name(tables, "children")? {
            children.push((name.clone(), self.flatten(&name, stack, depth + 1, has_model)?));
        }
        let children = (!children.is_empty()).then(|| ("children".into(), merged.with(Value::Table(children.into()))));
        let entries = merged.entries().iter().cloned().chain(removals(&layers).filter(|_| is_in_model)).chain(children);
        Ok(merged.with(Value::Table(entries.collect())))
    }

    /// Merges all but the children, after putting the prefabs under `layers`. Returns the prefabs' names too.
    fn merge_own_keys(&mut self, key: &str, layers: &mut Vec<MergeLayer>, depth: usize) -> Result<(Node, Vec<Name>)> {
        let top = layers[layers.len() - 1].node.clone();
        self.objects += 1;
        if depth > MAX_NESTING {
            let error = top.origin.error(format!("children are nested over {MAX_NESTING} deep"));
            return Err(error.help("put them side by side, or join them with object.setParent"));
        }
        if self.objects > MAX_OBJECTS {
            return Err(top.origin.blame(orrery_sim::WorldError::TooManyObjects));
        }
        let prefabs = self.add_prefabs(layers)?;
        let mut own = layers.iter().map(|layer| own_keys(Field::new(key, &layer.node))).collect::<Result<Vec<_>>>()?;
        own.extend(united_tags(layers)?.map(|tags| top.with(Value::Table([("tags".into(), tags)].into()))));
        Ok((merge_object(&own)?, prefabs))
    }

    fn blueprint(&mut self, key: &str, mut layers: Vec<MergeLayer>, depth: usize) -> Result<Rc<Blueprint>> {
        let (merged, mut prefabs) = self.merge_own_keys(key, &mut layers, depth)?;
        let mut children = values_under(&layers, "children")?;
        if let Some(model) = Field::new(key, &merged).get("model") {
            prefabs.push(self.add_model(model, &layers, &mut children)?);
        }
        let children = self.entries(children, "children", depth + 1)?;
        Ok(Rc::new(Blueprint::read(self.content, Field::new(key, &merged), prefabs, children)?))
    }

    /// Puts the prefabs that `layers` start from under them, and returns their names, nearest first.
    fn add_prefabs(&self, layers: &mut Vec<MergeLayer>) -> Result<Vec<Name>> {
        let mut prefabs = Vec::new();
        let mut reference = values_under(layers, "prefab")?.pop();
        while let Some(MergeLayer { node, via }) = reference {
            let name = Field::new("prefab", &node).name()?;
            let via: Rc<[Name]> = via.iter().chain([&name]).cloned().collect();
            if let Some(start) = via[..via.len() - 1].iter().position(|outer| *outer == name) {
                let cycle: Vec<_> = via[start..].iter().map(Name::to_string).collect();
                let error = node.origin.error(format!("prefabs form a cycle: {}", cycle.join(" -> ")));
                return Err(error.help("a prefab cannot start from, or hold, itself"));
            }
            if prefabs.len() == MAX_NESTING {
                let error = node.origin.error(format!("prefabs are nested over {MAX_NESTING} deep"));
                return Err(error.help("start from a prefab nearer the base"));
            }
            let mut files = self.content.trees(FileKind::Prefab, &name).map_err(|error| node.origin.blame(error))?;
            // A script has seen each prefab of a pack whole, so its changes to one do not pass to the pack's others.
            if prefabs.last().is_none_or(|heir: &Name| heir.pack() != name.pack()) {
                files.extend(self.content.scripted_patches_of(&name).iter().cloned());
            }
            let count = files.len();
            layers.splice(0..0, files.into_iter().map(|node| MergeLayer { node, via: via.clone() }));
            reference = values_under(&layers[..count], "prefab")?.pop();
            prefabs.push(name);
        }
        Ok(prefabs)
    }

    /// Puts a model's nodes under the layers' own `children`, which may merge over them. Returns the model's name.
    fn add_model(&self, model: Field, layers: &[MergeLayer], children: &mut Vec<MergeLayer>) -> Result<Name> {
        let (name, file) = (self.content.model_named_by(model)?, model.get("file").unwrap_or(model).node);
        let names_file = |layer: &MergeLayer| {
            layer.node.get("model").is_some_and(|model| model.entries().is_empty() || model.get("file").is_some())
        };
        // A layer that removes the children takes with them the nodes of a model from below it, but not of its own.
        if layers.iter().rposition(names_file) >= Some(first_kept(layers.iter().map(|layer| &layer.node), "children")?)
        {
            let placement = model.transform()?;
            let node =
                self.content.model(&name).map_or_else(|| models::placeholder(file), |it| it.describe(file, &placement));
            children.insert(0, MergeLayer { node, via: Rc::default() });
        }
        Ok(Name::qualify(&name, ""))
    }

    fn entries(&mut self, tables: Vec<MergeLayer>, key: &str, depth: usize) -> Result<Vec<NamedBlueprint>> {
        let entry = |(name, stack): (Text, Vec<MergeLayer>)| {
            let origin = stack[0].node.origin.clone();
            Ok(NamedBlueprint { origin, blueprint: self.blueprint(&name, stack, depth)?, name })
        };
        stacks_by_name(tables, key)?.into_iter().map(entry).collect()
    }
}

/// Returns the descriptions of each object in some tables of named objects, lowest first.
fn stacks_by_name(tables: Vec<MergeLayer>, key: &str) -> Result<IndexMap<Text, Vec<MergeLayer>>> {
    let mut stacks = IndexMap::<Text, Vec<MergeLayer>>::new();
    for MergeLayer { node, via } in tables {
        for name in removed_by(&node)? {
            stacks.shift_remove(&name);
        }
        let entries = Field::new(key, &node)
            .map()
            .map_err(|error| error.help(format!("give each a name: {key}.flag = {{ translation = [0, 1, 0] }}")))?;
        for entry in entries.filter(|entry| entry.key != REMOVE) {
            if let Some(name) = entry.get("name") {
                return Err(name.error(format!("`{}` is named by its key", entry.key)).help("take out `name`"));
            }
            stacks.entry(entry.key.into()).or_default().push(MergeLayer { node: entry.node.clone(), via: via.clone() });
        }
    }
    Ok(stacks)
}

/// Returns what each layer has under `key`, from the last that removes the key.
fn values_under(layers: &[MergeLayer], key: &str) -> Result<Vec<MergeLayer>> {
    let kept = &layers[first_kept(layers.iter().map(|layer| &layer.node), key)?..];
    Ok(kept
        .iter()
        .filter_map(|MergeLayer { node, via }| Some(MergeLayer { node: node.get(key)?.clone(), via: via.clone() }))
        .collect())
}

fn united_tags(layers: &[MergeLayer]) -> Result<Option<Node>> {
    let kept = layers[first_kept(layers.iter().map(|layer| &layer.node), "tags")?..].iter().map(|layer| &layer.node);
    let (mut last, mut tags) = (None, Vec::new());
    for list in kept.flat_map(|layer| [Some(layer), layer.get(APPEND)]).flatten().filter_map(|table| table.get("tags"))
    {
        Field::new("tags", list).strings()?;
        tags.extend(Field::new("tags", list).list()?.map(|tag| tag.node.clone()));
        last = Some(list);
    }
    Ok(last.map(|last| last.with(Value::List(tags.into()))))
}

/// Returns a layer ready to merge: its keys checked and its behaviours qualified, without those that merge in ways of
/// their own.
fn own_keys(layer: Field) -> Result<Node> {
    let layer = layer.keys(keys::OBJECT)?;
    let removed = removed_by(layer.node)?;
    if let Some(unknown) = removed.iter().find(|key| keys::OBJECT.iter().all(|known| *known.name != ***key)) {
        let error = layer.get(REMOVE).unwrap_or(layer).error(format!("unknown key `{unknown}` in `{REMOVE}`"));
        return Err(error.help(suggest(unknown, keys::OBJECT.iter().map(|key| key.name))));
    }
    let mut entries = Vec::new();
    for (key, node) in layer.node.entries() {
        let field = Field::new(key, node);
        let node = match &**key {
            "children" | "prefab" | "tags" => continue,
            "behaviours" => qualify_keys(field)?,
            APPEND => field.keys(keys::OBJECT)?.node.clone(),
            "model" if matches!(node.value, Value::String(_)) => {
                node.with(Value::Table([("file".into(), node.clone())].into()))
            }
            _ => node.clone(),
        };
        entries.push((key.clone(), node));
    }
    Ok(layer.node.with(Value::Table(entries.into())))
}

fn qualify_keys(table: Field) -> Result<Node> {
    let qualify = |name: &str| table.node.origin.qualify(name).text().clone();
    let advise = |error: Diagnostic| error.help("give each behaviour a table of properties: behaviours.spinner = {}");
    let entries = table.map().map_err(advise)?.map(|entry| {
        if entry.key == REMOVE {
            let names = entry.strings()?.into_iter().map(|name| entry.node.with(Value::String(qualify(&name))));
            return Ok((REMOVE.into(), entry.node.with(Value::List(names.collect()))));
        }
        entry.map().map(|_| (qualify(entry.key), entry.node.clone())).map_err(advise)
    });
    let entries: Rc<[(Text, Node)]> = entries.collect::<Result<_>>()?;
    let mut seen = rustc_hash::FxHashSet::default();
    match entries.iter().find(|(name, _)| entries.len() > 1 && !seen.insert(name)) {
        Some((name, second)) => {
            Err(second.origin.error(format!("`{name}` is given twice")).help("join the two tables"))
        }
        None => Ok(table.node.with(Value::Table(entries))),
    }
}
