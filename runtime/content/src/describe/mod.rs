//! From data to things in the world: prefabs, scenes, materials, skies and behaviours' properties.
//!
//! It may use `library` and the modules below that.

pub(crate) mod assembler;
pub(crate) mod blueprint;
pub mod clips;
mod for_scripts;
pub mod joints;
pub mod looks;
pub(crate) mod materials;
pub mod physics;
pub(crate) mod properties;
pub(crate) mod references;
pub(crate) mod resolver;
pub(crate) mod saving;
pub(crate) mod scene;
mod settings;
pub(crate) mod skies;

use std::rc::Rc;

use self::blueprint::{Blueprint, NamedBlueprint};
use self::resolver::Resolver;
use self::scene::Scene;
use crate::data::tree::{Node, Value};
use crate::diagnostic::name::{Name, Text};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::kind::FileKind;
use crate::library::Content;

impl Content {
    pub fn prefab(&self, name: &Name) -> Result<Rc<Blueprint>> {
        Resolver::new(self).object(name.bare(), &self.reference_to(name)?)
    }

    /// Returns a description that is nothing but a prefab's name.
    fn reference_to(&self, name: &Name) -> Result<Node> {
        let file = self.file(FileKind::Prefab, name)?.tree()?;
        Ok(file.with(Value::Table([("prefab".into(), file.with(Value::String(name.text().clone())))].into())))
    }

    /// Returns the object that a script's table describes.
    pub fn describe(&self, description: &Node) -> Result<Rc<Blueprint>> {
        Resolver::new(self).object("description", description)
    }

    /// Returns a scene's object, from its descriptions in the scene's file and in each patch. There must be at least
    /// one.
    pub fn entry(&self, name: &Text, layers: &[Node]) -> Result<NamedBlueprint> {
        let table = |key: &Text, node: Node| node.with(Value::Table([(key.clone(), node.clone())].into()));
        let files: Vec<_> = layers.iter().map(|layer| table(&"objects".into(), table(name, layer.clone()))).collect();
        Resolver::new(self).entries_of(&files, "objects")?.pop().ok_or_else(|| Diagnostic::error("no description"))
    }

    pub fn scene(&self, name: &Name) -> Result<Scene> {
        Scene::read(self, name.bare(), &self.trees(FileKind::Scene, name)?)
    }

    /// Notes as problems the deleted prefabs and behaviours that a blueprint is made from.
    pub fn note_deleted_parts(&self, blueprint: &Blueprint) {
        if self.has_deleted_files() {
            blueprint.prefabs.iter().for_each(|name| self.note_if_deleted(FileKind::Prefab, name));
            blueprint.behaviours.iter().for_each(|it| self.note_if_deleted(FileKind::Behaviour, &it.behaviour));
            blueprint.children.iter().for_each(|child| self.note_deleted_parts(&child.blueprint));
        }
    }
}
