//! Finding the mod behind a failure, and taking it out so that the game plays on.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use orrery_content::{Content, Diagnostic, Location, Node, Origin, Text, Value};
use rustc_hash::FxHashMap;

use super::behaviours::{Behaviour, Behaviours};
use super::instances::{Instance, Instances};
use super::scene_state::SceneState;
use super::state::Shared;
use crate::packs::{PackId, Packs};
use crate::report::{Report, with_more_help};
use crate::vm::{Account, Vm, errors};

/// Work that takes less than this in a tick is not shared out among the mods, since that takes a look at each object.
pub(crate) const WORTH_SHARING: Duration = Duration::from_millis(50);
/// How many of the values that mods have set an error names.
const MAX_VALUES_NAMED: usize = 5;

/// Returns the mod whose file or script a value came from.
fn mod_of<'a>(content: &Content, origin: &'a Origin) -> Option<&'a Text> {
    let pack = match origin {
        Origin::File { source, .. } => &source.pack,
        Origin::Script(pack) => pack,
    };
    Some(pack).filter(|pack| content.is_mod(pack))
}

/// Returns the values in a tree that mods have set, each with its dotted key and its mod.
pub(crate) fn set_by_mods(content: &Content, key: &str, node: &Node) -> Vec<(String, Text, Option<Location>)> {
    if let Value::Table(entries) = &node.value
        && !entries.is_empty()
    {
        let inner =
            |(name, node): &(Text, Node)| set_by_mods(content, format!("{key}.{name}").trim_start_matches('.'), node);
        return entries.iter().flat_map(inner).collect();
    }
    mod_of(content, &node.origin)
        .map(|pack| (key.to_owned(), pack.clone(), node.origin.location()))
        .into_iter()
        .collect()
}

/// Decides which pack is at fault for an error or for slow work, and stops a mod that is.
pub(crate) struct Blame {
    pub(super) vm: Rc<Vm>,
    pub(super) packs: Rc<Packs>,
    pub(super) report: Shared<Report>,
    pub(super) behaviours: Rc<Behaviours>,
    pub(super) instances: Rc<Instances>,
    pub(super) scene_state: Shared<SceneState>,
    pub(super) stopped_mods: Shared<BTreeMap<Text, Diagnostic>>,
}

impl Blame {
    /// Returns the mod whose code or file failed within a call of another pack's behaviour.
    pub fn mod_at_fault(&self, instance: &Instance, error: &Diagnostic, thrown: &mlua::Error) -> Option<Text> {
        let content = self.packs.content();
        // A mod's own behaviour rests, whichever files it was running.
        let is_games = !instance.behaviour.account.is_mod();
        let places = error.location.clone().into_iter().chain(self.vm.direct_callers(thrown));
        places.map(|place| place.source.pack.clone()).find(|pack| is_games && content.is_mod(pack))
    }

    /// Stops a mod. None of its code runs from now on, and the next tick begins by taking it out.
    pub fn stop_mod(&self, name: &Text, reason: Diagnostic) {
        let Some(account) = self.vm.mod_account(name) else { return };
        self.vm.halt(&account);
        if self.packs.content().has_pack(name) && !self.stopped_mods.borrow().contains_key(name) {
            self.report.borrow_mut().leave_out(Content::left_out_error(name, &reason));
            self.stopped_mods.borrow_mut().insert(name.clone(), reason);
        }
    }

    /// Reports the code that has been stopped for passing a limit since this was last called.
    #[inline]
    pub fn report_overruns(&self) {
        for account in self.vm.take_stopped() {
            self.report_overrun(&account);
        }
    }

    #[cold]
    fn report_overrun(&self, account: &Rc<Account>) {
        let Some(overrun) = account.overrun() else { return };
        let error = errors::overran(&self.packs.content(), &overrun, account.is_mod());
        if account.is_mod() {
            return self.stop_mod(&self.packs.name_of(account.pack), error);
        }
        let behaviours = self.behaviours.ranked();
        // A test's own overrun is one of its failures, and no error of the game's.
        if let Some(behaviour) = behaviours.iter().find(|behaviour| Rc::ptr_eq(&behaviour.account, account)) {
            let error = self.name_mods_in(error, behaviour.instances().iter().map(|instance| &**instance));
            self.report.borrow_mut().script_error(error.at(Location::new(&behaviour.definition().source, None)));
        }
    }

    /// Adds to an error of the game's which mods have changed the instances that failed, or those near them.
    pub fn name_mods_in<'a>(&self, error: Diagnostic, failed: impl IntoIterator<Item = &'a Instance>) -> Diagnostic {
        let content = self.packs.content();
        if !content.has_mods() {
            return error;
        }
        let own: Vec<_> = failed.into_iter().filter(|instance| !instance.behaviour.account.is_mod()).collect();
        let Some(first) = own.first() else { return error };
        let changes_to =
            |instance: &Instance| Some(self.changes_by_mods(&content, instance)).filter(|it| !it.is_empty());
        let from_neighbours = || {
            let is_caller = |behaviour: &&Rc<Behaviour>| {
                let file = format!("{}:", behaviour.definition().source.label);
                !Rc::ptr_eq(behaviour, &first.behaviour) && error.traceback.iter().any(|frame| frame.starts_with(&file))
            };
            let callers: Vec<_> =
                self.behaviours.ranked().iter().filter(is_caller).flat_map(|it| it.instances()).collect();
            let relatives = [first.object, first.root].into_iter().flat_map(|object| self.instances.on(object));
            relatives.chain(callers).filter(|it| !it.behaviour.account.is_mod()).find_map(|it| changes_to(&it))
        };
        let changes = own.iter().find_map(|instance| changes_to(instance)).or_else(from_neighbours);
        changes.into_iter().flatten().take(MAX_VALUES_NAMED).fold(error, with_more_help)
    }

    /// Returns a sentence for each value of an instance that a mod has set, and for each mod that patches its
    /// behaviour.
    fn changes_by_mods(&self, content: &Content, instance: &Instance) -> Vec<String> {
        let behaviour = &instance.behaviour.name;
        let values =
            set_by_mods(content, "", &instance.filled_from.borrow().1).into_iter().map(|(key, pack, place)| {
                let what = if key.is_empty() {
                    format!("added `{behaviour}`")
                } else {
                    format!("set `{key}` of `{behaviour}`")
                };
                format!("the mod `{pack}` {what}{}", place.map(|place| format!(", at {place}")).unwrap_or_default())
            });
        let patches = content.patches_of(&instance.behaviour.definition().source).unwrap_or_default();
        let patches = patches.iter().filter(|patch| content.is_mod(&patch.pack));
        values
            .chain(patches.map(|patch| format!("the mod `{}` patches `{behaviour}`, in {}", patch.pack, patch.label)))
            .collect()
    }

    /// Mods pay for the frames of the game's objects that they have spawned.
    pub fn charge_mods_for_frames(&self, behaviour: &Behaviour) {
        let time = self.vm.spent_by(&behaviour.account);
        if time < WORTH_SHARING || behaviour.account.is_mod() || !self.packs.content().has_mods() {
            return;
        }
        let spawned_by: Vec<_> = behaviour
            .instances()
            .iter()
            .map(|it| (self.scene_state.borrow().spawned_by.get(it.object).copied(), 1))
            .collect();
        if self.charge_mods(time, spawned_by, "the frames of the objects that it spawned") > 0.5 {
            behaviour.account.reset();
        }
    }

    /// Charges each mod its part of `time`, by the weights of the things that it is behind. Returns the part that mods
    /// have paid, from 0 to 1.
    pub fn charge_mods(&self, time: Duration, weights: Vec<(Option<PackId>, usize)>, work: &str) -> f64 {
        let total: usize = weights.iter().map(|(_, weight)| weight).sum();
        let mut by_pack = FxHashMap::<PackId, usize>::default();
        for (pack, weight) in weights.into_iter().filter_map(|(pack, weight)| Some((pack?, weight))) {
            *by_pack.entry(pack).or_default() += weight;
        }
        let mut paid = 0.0;
        for (pack, weight) in by_pack {
            let (name, part) = (self.packs.name_of(pack), weight as f64 / total as f64);
            let Some(account) = self.vm.mod_account(&name) else { continue };
            paid += part;
            if self.vm.charge(&account, time.mul_f64(part)) {
                let error = Diagnostic::error(format!("{work} took more time than a mod may have"));
                self.stop_mod(&name, error.help("a mod may take 0.1 s of each tick, and 2 s at once; make fewer"));
            }
        }
        paid
    }
}
