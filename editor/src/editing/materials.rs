//! Materials: another pack's is edited as a patch, or copied.

use orrery_content::{FileKind, Name, Node, Result, Value};

use super::Editor;
use super::keys::Subject;
use crate::level::is_in;
use crate::text::Document;
use crate::values::{self, path};

impl Editor {
    /// Returns the files that a material's edited file patches, and then the edited file itself.
    pub(crate) fn material_files(&self, name: &Name) -> (Vec<Node>, Option<Node>) {
        let label = format!("{}/{}", self.stored.main().name, self.path_for(FileKind::Material, name));
        let mut files = self.content.trees(FileKind::Material, name).unwrap_or_default();
        let own = files.split_off(files.iter().take_while(|file| !is_in(&file.origin, &label)).count());
        (files, own.into_iter().next())
    }

    /// Returns the material of the first selected object's shape.
    pub fn selected_material(&self) -> Option<Name> {
        match self.value(&Subject::Object(self.selection.first()?.clone()), &path("shape.material"))? {
            Value::String(name) => Some(Name::qualify(&name, "")),
            _ => None,
        }
    }

    /// Makes a material in the main pack, like another or plain, and gives it to the selected shapes.
    pub fn new_material(&mut self, bare: &str, like: Option<&Name>) -> Result<Name> {
        let pack = self.stored.main().name.clone();
        let keys = like.and_then(|like| self.keys_of(&Subject::Material(like.clone())));
        let keys = keys.map(|keys| self.specs.respelled(&self.specs.material, &keys, &pack));
        let keys = keys.unwrap_or_else(|| values::node(values::table([("color", values::text("#cccccc"))])));
        let mut document = Document::parse(&pack, "", "")?;
        for (key, node) in keys.entries() {
            match &**key {
                "layers" => {
                    node.entries().iter().for_each(|(name, it)| document.set(&[key.clone(), name.clone()], &it.value))
                }
                _ => document.set(std::slice::from_ref(key), &node.value),
            }
        }
        self.edit("New material", |editor| {
            let name = editor.create(FileKind::Material, bare, &document.text())?;
            for subject in editor.selection.clone().into_iter().map(Subject::Object) {
                if editor.value(&subject, &path("shape")).is_some() {
                    editor.write(&subject, &path("shape.material"), Some(values::text(name.text())))?;
                }
            }
            Ok(name)
        })
    }
}
