//! Which fonts a text is drawn in.

use std::rc::Rc;

use orrery_sim::hud::Label;

use super::Content;
use crate::assets::AssetKind;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::name::Text;
use crate::pack::Pack;
use crate::text::Font;

impl Content {
    /// Returns the fonts for a text, in the order in which each character is looked for: those that it asks for, those
    /// of its pack, those of the game, the built-in one and, if that is not enough, every other.
    pub fn fonts_for(&self, label: &Label) -> Vec<Rc<Font>> {
        let own =
            label.pack.as_ref().and_then(|name| self.pack(name).ok()).filter(|pack| pack.name != self.main().name);
        let declared = own.into_iter().chain([self.main()]).flat_map(|pack| self.fonts_of(pack));
        let named = label.fonts.iter().cloned().chain(declared);
        let mut fonts: Vec<_> = named.filter_map(|name| self.font(&name)).chain([Font::plain()]).collect();
        if !label.text.is_ascii()
            && !label.text.chars().all(|it| it.is_control() || fonts.iter().any(|font| font.has(it)))
        {
            let others = self.packs.iter().flat_map(|pack| self.fonts_of(pack)).chain(self.assets_of(AssetKind::Font));
            fonts.extend(others.filter_map(|name| self.font(&name)));
        }
        fonts
    }

    fn fonts_of(&self, pack: &Pack) -> impl Iterator<Item = Text> {
        pack.manifest.fonts.iter().map(|(name, origin)| {
            let (name, found) = self.find_asset(name, AssetKind::Font);
            found.unwrap_or_else(|error| self.note_problem(&name, origin.blame(error)));
            name
        })
    }

    /// Returns an error for each font that a manifest names and that is not there.
    pub(super) fn check_fonts(&self) -> impl Iterator<Item = Diagnostic> {
        let declared = self.packs.iter().flat_map(|pack| &pack.manifest.fonts);
        declared.filter_map(|(name, origin)| Some(origin.blame(self.find_asset(name, AssetKind::Font).1.err()?)))
    }
}
