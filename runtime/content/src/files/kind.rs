use serde::{Deserialize, Serialize};

use crate::diagnostic::name::Name;
use crate::diagnostic::source::patch_target;

/// What a file holds, which its folder tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileKind {
    Behaviour,
    Module,
    Prefab,
    Scene,
    Material,
    Sky,
    /// A file that scripts read as a table.
    Data,
    /// The texts of one language.
    Locale,
}

impl FileKind {
    const ALL: [Self; 8] =
        [Self::Behaviour, Self::Module, Self::Prefab, Self::Scene, Self::Material, Self::Sky, Self::Data, Self::Locale];

    /// Returns the kind and name of the file at a path in a pack, or of the one that it patches.
    pub fn of(pack: &str, path: &str) -> Option<(Self, Name)> {
        let (pack, path) = patch_target(path).unwrap_or((pack, path));
        Self::ALL
            .into_iter()
            .find_map(|kind| Some((kind, Name::qualify(&format!("{pack}:{}", kind.name_at(path)?), pack))))
    }

    /// Returns the kind's noun, its folder and its files' endings.
    pub(crate) fn traits(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Behaviour => ("behaviour", "behaviours/", &[".lua", ".luau"]),
            Self::Module => ("module", "lib/", &[".lua", ".luau"]),
            Self::Prefab => ("prefab", "prefabs/", &[".toml"]),
            Self::Scene => ("scene", "scenes/", &[".toml"]),
            Self::Material => ("material", "materials/", &[".toml"]),
            Self::Sky => ("sky", "skies/", &[".toml"]),
            Self::Data => ("data file", "data/", &[".toml", ".json", ".csv"]),
            Self::Locale => ("language", "locales/", &[".ftl"]),
        }
    }

    /// Returns the path of the file of that name, within its pack.
    pub fn path_of(self, name: &Name) -> String {
        let (_, folder, endings) = self.traits();
        [folder, name.bare(), endings[0]].concat()
    }

    pub(crate) fn name_at(self, path: &str) -> Option<&str> {
        let (_, folder, endings) = self.traits();
        endings.iter().find_map(|ending| path.strip_prefix(folder)?.strip_suffix(ending))
    }
}
