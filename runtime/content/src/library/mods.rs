//! The mods that were found and are not loaded: those that are left out, and those that are off.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Content;
use super::load_order::{self, LeftOut};
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Result};
use crate::pack::Pack;

#[derive(Clone, Debug, Default)]
pub(crate) struct Unloaded {
    /// Those that could be opened, by name.
    pub packs: BTreeMap<Text, Pack>,
    pub left_out: Vec<LeftOut>,
    /// Those that the player has turned off, and those that need them.
    pub turned_off: Vec<Text>,
    /// The bundled examples that have not been turned on.
    pub examples: BTreeSet<Text>,
    /// The copies of loaded mods that another version has taken the place of.
    pub superseded: Vec<Pack>,
}

/// How one mod stands.
pub enum ModState<'a> {
    Loaded,
    LeftOut(&'a Diagnostic),
    Off,
    /// It is one of the bundled examples, which are off until they are turned on.
    Offered,
}

impl Content {
    /// Takes out mods, each for a reason, and with them the mods that need them.
    pub fn leave_out(&mut self, mods: impl IntoIterator<Item = (Text, Diagnostic)>) -> Result<()> {
        let mods: BTreeMap<_, _> = mods.into_iter().collect();
        let rest = self.packs.iter().map(|pack| pack.name.clone()).filter(|name| !mods.contains_key(name));
        self.load_only(&rest.collect(), &mods)
    }

    /// Loads the bundled examples among `on`, and then takes out the mods that are `off` and those that need them. That
    /// is no error. A mod that was left out only because of one of those is loaded.
    pub fn switch_mods(&mut self, on: &[Text], off: &[Text]) -> Result<()> {
        let mut wanted: BTreeSet<_> = self.packs.iter().map(|pack| pack.name.clone()).collect();
        let mut going: BTreeSet<_> =
            self.mods().filter(|(name, ..)| off.contains(name)).map(|(name, ..)| name.clone()).collect();
        let coming: Vec<_> = on.iter().filter(|name| self.unloaded.examples.contains(*name)).cloned().collect();
        if going.is_empty() && coming.is_empty() {
            return Ok(());
        }
        let needs_one = |going: &BTreeSet<Text>, pack: &Pack| pack.needed_packs().any(|name| going.contains(name));
        while let Some((name, ..)) =
            self.mods().find(|(name, pack, _)| !going.contains(*name) && pack.is_some_and(|it| needs_one(&going, it)))
        {
            going.insert(name.clone());
        }
        let unloaded = Rc::make_mut(&mut self.unloaded);
        unloaded.examples.retain(|name| !coming.contains(name));
        going.retain(|name| !unloaded.examples.contains(name) && !unloaded.turned_off.contains(name));
        let retried = unloaded.left_out.extract_if(.., |it| it.depends_on_others || going.contains(&it.name));
        wanted.extend(retried.map(|it| it.name).chain(coming));
        unloaded.turned_off.extend(going);
        wanted.retain(|name| !unloaded.turned_off.contains(name));
        self.load_only(&wanted, &BTreeMap::new())
    }

    /// Loads those of the `wanted` packs that can be loaded together, and no others.
    fn load_only(&mut self, wanted: &BTreeSet<Text>, broken: &BTreeMap<Text, Diagnostic>) -> Result<()> {
        let unloaded = Rc::make_mut(&mut self.unloaded);
        let mut all = unloaded.packs.clone();
        all.extend(self.packs.iter().map(|pack| (pack.name.clone(), pack.clone())));
        let waiting = all.clone().into_iter().filter(|(name, _)| wanted.contains(name));
        self.packs = load_order::arrange(waiting.collect(), &self.main, broken, &mut unloaded.left_out)?.0;
        self.packs.iter().for_each(|pack| drop(all.remove(&pack.name)));
        unloaded.packs = all;
        self.index()
    }

    /// Returns every mod that was found, with its pack unless that could not be opened.
    pub fn mods(&self) -> impl Iterator<Item = (&Text, Option<&Pack>, ModState<'_>)> {
        let Unloaded { packs, left_out, turned_off, examples, .. } = &*self.unloaded;
        let loaded = self.packs.iter().filter(|pack| self.is_mod(&pack.name));
        let others = (left_out.iter().map(|it| (&it.name, ModState::LeftOut(&it.cause))))
            .chain(turned_off.iter().map(|name| (name, ModState::Off)))
            .chain(examples.iter().map(|name| (name, ModState::Offered)));
        (loaded.map(|pack| (&pack.name, Some(pack), ModState::Loaded)))
            .chain(others.map(|(name, state)| (name, packs.get(name), state)))
    }

    /// Returns a mod that was found and is not loaded.
    pub(crate) fn unloaded_pack(&self, name: &str) -> Option<&Pack> {
        self.unloaded.packs.get(name)
    }

    pub fn turned_off(&self) -> &[Text] {
        &self.unloaded.turned_off
    }

    /// Returns the copies of mods that were passed over for another version.
    pub fn superseded(&self) -> &[Pack] {
        &self.unloaded.superseded
    }

    /// Returns an error for each mod that was left out.
    pub fn left_out(&self) -> Vec<Diagnostic> {
        self.unloaded.left_out.iter().map(LeftOut::diagnostic).collect()
    }

    /// Returns the error that says that a mod was left out for a reason.
    pub fn left_out_error(name: &Text, cause: &Diagnostic) -> Diagnostic {
        LeftOut::broken(name.clone(), cause.clone()).diagnostic()
    }
}
