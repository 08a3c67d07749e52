use crate::{Name, patches};

/// What a file holds, which its folder tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Behaviour,
    Module,
    Prefab,
    Scene,
    Material,
    Sky,
}

impl Kind {
    const ALL: [Self; 6] = [Self::Behaviour, Self::Module, Self::Prefab, Self::Scene, Self::Material, Self::Sky];

    /// The kind and name of the file at a path in a pack, or of the one that it patches.
    pub fn of(pack: &str, path: &str) -> Option<(Self, Name)> {
        let (pack, path) = patches::target(path).unwrap_or((pack, path));
        Self::ALL
            .into_iter()
            .find_map(|kind| Some((kind, Name::qualify(&format!("{pack}:{}", kind.name_at(path)?), pack))))
    }

    /// Its noun, its folder and its files' endings.
    pub(crate) fn traits(self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self {
            Self::Behaviour => ("behaviour", "behaviours/", &[".lua", ".luau"]),
            Self::Module => ("module", "lib/", &[".lua", ".luau"]),
            Self::Prefab => ("prefab", "prefabs/", &[".toml"]),
            Self::Scene => ("scene", "scenes/", &[".toml"]),
            Self::Material => ("material", "materials/", &[".toml"]),
            Self::Sky => ("sky", "skies/", &[".toml"]),
        }
    }

    /// Of the file of that name, within its pack.
    pub fn path_of(self, name: &Name) -> String {
        let (_, folder, endings) = self.traits();
        [folder, name.bare(), endings[0]].concat()
    }

    pub(crate) fn name_at(self, path: &str) -> Option<&str> {
        let (_, folder, endings) = self.traits();
        endings.iter().find_map(|ending| path.strip_prefix(folder)?.strip_suffix(ending))
    }
}
