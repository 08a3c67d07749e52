//! Finding the buttons that a mod binds and that the game already uses.

use std::collections::BTreeSet;

use super::Content;
use super::finding::STD;
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Severity};
use crate::files::kind::FileKind;
use crate::pack::Pack;

/// Returns the pieces of a file between its quotation marks. Among them are all the names that it mentions.
fn quoted<'a>(pack: &'a Pack, path: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    pack.files.get(path).into_iter().flat_map(|file| file.raw_text().split(['"', '\'']).skip(1))
}

impl Content {
    /// Returns a warning for each button of a mod's own actions that already does something in the game.
    pub(super) fn buttons_shared_with_game(&self) -> Vec<Diagnostic> {
        let (own, mods) = self.packs.split_at(self.places[&self.game().name] + 1);
        let declared = mods.iter().flat_map(|pack| pack.manifest.input.iter().filter(|it| *it.0.pack() == *pack.name));
        let declared: Vec<_> = declared.collect();
        if declared.is_empty() {
            return Vec::new();
        }
        let (in_use, mut found) = (self.actions_of(own), Vec::new());
        for (action, origin, _) in declared {
            for button in self.actions.list(action.text(), 0).iter().map(|it| it.trim_start_matches('-')) {
                let has_it =
                    |other: &&Text| self.actions.list(other, 0).iter().any(|it| it.trim_start_matches('-') == button);
                found.extend(in_use.iter().copied().find(has_it).map(|other| {
                    let message = format!("`{action}` is on the button `{button}`, which the game uses for `{other}`");
                    let warning = Diagnostic::new(Severity::Warning, message).at(origin.location());
                    warning.help("it does both; give the mod's action another button")
                }));
            }
        }
        found
    }

    /// Returns the actions that a game's packs use in play. Of `std`'s, those are the ones that the packs mention, or
    /// that the files of `std` which they lead to do. Those of its menus work only while one is open.
    fn actions_of(&self, packs: &[Pack]) -> Vec<&Text> {
        let (Ok(std), mut mentioned) = (self.pack(STD), BTreeSet::new()) else { return Vec::new() };
        let own = packs.iter().filter(|pack| *pack.name != *STD);
        let texts =
            own.flat_map(|pack| pack.paths().filter(|it| !it.starts_with("tests/")).flat_map(|it| quoted(pack, it)));
        let mut pending: Vec<_> = texts.filter_map(|it| it.strip_prefix("std:").or(it.strip_prefix("@std/"))).collect();
        while let Some(name) = pending.pop() {
            if mentioned.insert(name) {
                for kind in [FileKind::Behaviour, FileKind::Module, FileKind::Prefab] {
                    let (_, folder, endings) = kind.traits();
                    let path = [folder, name, endings[0]].concat();
                    // A prefab may name a behaviour with no quotation marks.
                    let bare = std.files.get(&path).filter(|_| kind == FileKind::Prefab).into_iter();
                    pending.extend(bare.flat_map(|file| file.raw_text().split(|c: char| !c.is_alphanumeric())));
                    pending.extend(quoted(std, &path).map(|it| it.trim_start_matches("std:").trim_start_matches("./")));
                }
            }
        }
        let is_used = |action: &&Text| match action.split_once(':').unwrap_or_default() {
            (STD, bare) => mentioned.contains(bare) && !bare.starts_with("menu"),
            (pack, _) => packs.iter().any(|it| *it.name == *pack),
        };
        self.actions.names().filter(is_used).collect()
    }
}
