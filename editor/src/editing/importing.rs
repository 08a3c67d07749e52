//! Bringing a model into the pack, as a prefab.

use std::path::Path;

use orrery_content::{AssetKind, Diagnostic, FileKind, Name, Result, Save, files_used_by, on_disk, writing};

use super::Editor;
use crate::text::Document;
use crate::values;

const ASSETS: &str = "assets/";

impl Editor {
    /// Makes a prefab of a model, and returns its name. Unless the model is among the pack's assets, it is copied there
    /// with the files that it uses. Nothing is written if it is broken, and no file is replaced.
    pub fn import_model(&mut self, file: &Path) -> Result<Name> {
        let leaf = file.file_name().unwrap_or_default().to_string_lossy();
        if AssetKind::of(&leaf) != Some(AssetKind::Model) {
            return Err(
                Diagnostic::error(format!("`{leaf}` is not a glTF model")).help("export it as a .glb, and drop that")
            );
        }
        let Some(folder) = self.stored.main().folder().map(Path::to_owned) else {
            return Err(
                Diagnostic::error("a bundled or zipped pack cannot take a model").help("save a copy of it first")
            );
        };
        let bare = self.free_prefab_name(leaf.split('.').next().unwrap_or_default(), &folder);
        let is_the_file = |path: &&str| dunce::canonicalize(file).is_ok_and(|file| file == on_disk(&folder, path));
        let known = self.stored.main().asset_paths().find(is_the_file).map(String::from);
        let path = known.map_or_else(|| self.copy_model(file, &bare, &folder), Ok)?;

        let mut document = Document::parse(&self.stored.main().name, "", "")?;
        document.set(&values::path("model"), &values::text(path.strip_prefix(ASSETS).unwrap_or(&path)));
        self.edit("Import a model", |editor| editor.create(FileKind::Prefab, &bare, &document.text()))
    }

    /// Returns a name like `stem` that no prefab has, and no folder of models.
    fn free_prefab_name(&self, stem: &str, folder: &Path) -> String {
        let words: Vec<_> =
            stem.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty()).collect();
        let stem = if words.is_empty() { "model".to_owned() } else { words.join("-") };
        let (prefabs, pack) = (self.content.names_of(FileKind::Prefab), &self.stored.main().name);
        let is_free = |name: &String| {
            prefabs.iter().all(|known| known.pack() != &**pack || !known.bare().eq_ignore_ascii_case(name))
                && !on_disk(folder, &format!("{ASSETS}models/{name}")).exists()
        };
        [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{number}"))).find(is_free).unwrap_or(stem)
    }

    /// Copies a model into a folder of its own, and returns its path in the pack.
    fn copy_model(&mut self, file: &Path, bare: &str, folder: &Path) -> Result<String> {
        let read = |file: &Path| {
            let error = |error: std::io::Error| {
                Diagnostic::error(format!("cannot read `{}`: {}", file.display(), error.kind()))
            };
            std::fs::read(file).map_err(|it| error(it).help("keep a model's files together, or export a .glb"))
        };
        let ending = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (path, bytes, mut copies) = (format!("{ASSETS}models/{bare}/{bare}.{ending}"), read(file)?, Vec::new());
        // A model could name any file of the designer's, which would then be shipped with the game.
        let may_copy =
            |used: &String| AssetKind::of(used) == Some(AssetKind::Texture) || used.to_lowercase().ends_with(".bin");
        for used in files_used_by(&bytes).into_iter().filter(may_copy) {
            let Some(inside) = orrery_content::resolve_relative(&path, &used).filter(|it| it.starts_with(ASSETS))
            else {
                continue;
            };
            let bytes = read(&on_disk(&file.with_file_name(""), &used))?;
            if std::fs::read(on_disk(folder, &inside)).is_ok_and(|there| there != bytes) {
                return Err(Diagnostic::error(format!("the pack already has another {inside}"))
                    .help("export the model as a .glb"));
            }
            copies.push((inside, bytes));
        }
        copies.push((path.clone(), bytes));

        let mut tried = self.stored.clone();
        for (path, bytes) in &copies {
            tried.replace_asset(&Save::new(tried.main().name.clone(), path.clone(), bytes))?;
        }
        copies.iter().try_for_each(|(path, bytes)| writing::write_file(&on_disk(folder, path), bytes))?;
        self.stored = tried;
        self.rebuild().map(|()| path)
    }
}
