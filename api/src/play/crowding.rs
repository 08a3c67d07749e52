//! Keeps sensors and bodies that are heaped on one spot from stopping the game.

use std::rc::Rc;
use std::time::Duration;

use orrery_content::{BuiltObject, Diagnostic, Location};
use orrery_sim::physics::{Contact, Crowd};
use orrery_sim::{Object, World};
use rustc_hash::FxHashMap;

use super::blame::{Blame, WORTH_SHARING, set_by_mods};
use super::scene_state::SceneState;
use super::state::Shared;
use crate::packs::{PackId, Packs};
use crate::report::Report;
use crate::vm::Vm;

/// The keys of an object that decide what it touches.
const PHYSICAL_KEYS: [&str; 6] = ["sensor", "collider", "body", "translation", "scale", "orbit"];

/// The mod that has spawned each object or made it physical, with the line of its data if there is one.
type ModsByObject = FxHashMap<Object, (PackId, Option<Location>)>;

/// Steps the physics, and deals with sensors or bodies of which too many touch.
pub(crate) struct Crowding {
    pub(super) vm: Rc<Vm>,
    pub(super) packs: Rc<Packs>,
    pub(super) report: Shared<Report>,
    pub(super) world: Shared<World>,
    pub(super) scene_state: Shared<SceneState>,
    pub(super) blame: Rc<Blame>,
}

impl Crowding {
    /// Moves orbits and bodies. Too many touching bodies stand still for the tick, and are then thinned out.
    pub fn step_world(&self) {
        let (stepped, time) = self.vm.untimed(|| self.world.borrow_mut().step());
        self.account_for(Crowd::Bodies, stepped.is_ok(), time);
    }

    /// This tick's contacts. If there are too many, the sensors are thinned out and the rest are told in the next tick.
    pub fn find_contacts(&self) -> Vec<Contact> {
        let (contacts, time) = self.vm.untimed(|| {
            let world = &mut *self.world.borrow_mut();
            world.physics.contacts(&mut world.objects)
        });
        self.account_for(Crowd::Sensors, contacts.is_ok(), time);
        contacts.unwrap_or_default()
    }

    fn account_for(&self, crowd: Crowd, has_fitted: bool, time: Duration) {
        if !has_fitted {
            self.thin_out(crowd);
        } else if time >= WORTH_SHARING && self.packs.content().has_mods() {
            let (mods_by_object, counts) = (self.mods_by_object(), self.neighbour_counts(crowd));
            let weights =
                counts.iter().map(|(object, count)| (mods_by_object.get(object).map(|(pack, _)| *pack), 1 + count));
            self.blame.charge_mods(time, weights.collect(), &format!("its {}", plural(crowd)));
        }
    }

    fn neighbour_counts(&self, crowd: Crowd) -> Vec<(Object, usize)> {
        let world = &mut *self.world.borrow_mut();
        world.physics.neighbour_counts(&mut world.objects, crowd)
    }

    /// Takes out the mod that is behind the crowd. If the crowd is the game's own, its members lose their shapes.
    fn thin_out(&self, crowd: Crowd) {
        let (mods_by_object, counts) = (self.mods_by_object(), self.neighbour_counts(crowd));
        let mut borrowed = self.world.borrow_mut();
        let world = &mut *borrowed;
        let limit = world.physics.pair_limit(crowd);
        let problem = format!("over {limit} pairs of {} touch at once", plural(crowd));
        let help = "look for many objects that are made at one place, such as with no `translation`";

        let mut weights = FxHashMap::<PackId, usize>::default();
        for (pack, count) in counts.iter().filter_map(|(object, count)| Some((mods_by_object.get(object)?.0, count))) {
            *weights.entry(pack).or_default() += count;
        }
        let heaviest = weights.into_iter().max_by_key(|&(pack, weight)| (weight, pack.0));
        if let Some((culprit, _)) = heaviest
            .filter(|_| world.physics.fits(&mut world.objects, crowd, |object| !mods_by_object.contains_key(&object)))
        {
            let own = counts.iter().filter_map(|(object, count)| Some((count, mods_by_object.get(object)?)));
            let place = own.filter(|(_, (pack, _))| *pack == culprit).max_by_key(|(count, _)| **count);
            drop(borrowed);
            let error = Diagnostic::error(problem).at(place.and_then(|(_, (_, place))| place.clone()));
            return self.blame.stop_mod(&self.packs.name_of(culprit), error.help(help));
        }

        let heaped = world.physics.thin_out(&mut world.objects, crowd);
        let name = heaped.iter().find_map(|&object| world.objects.name(object));
        let example = name.map(|name| format!(", such as `{name}`,")).unwrap_or_default();
        let error = Diagnostic::error(format!("{problem}, so {} objects{example} have lost theirs", heaped.len()));
        self.report.borrow_mut().script_error(error.help(help));
    }

    fn mods_by_object(&self) -> ModsByObject {
        let (content, scene_state, mut mods_by_object) =
            (self.packs.content(), self.scene_state.borrow(), ModsByObject::default());
        if !content.has_mods() {
            return mods_by_object;
        }
        let objects = self.world.borrow().objects.all();
        let in_scene = scene_state.current.iter().flat_map(|running| &running.built).map(|(_, built)| built);
        let spawned = objects.iter().filter_map(|&object| Some(&scene_state.spawned.get(object)?.built));
        let mut pending: Vec<&BuiltObject> = in_scene.chain(spawned).collect();
        while let Some(BuiltObject { object, blueprint, children }) = pending.pop() {
            pending.extend(children.iter().map(|(_, child)| child));
            let mut values = PHYSICAL_KEYS.iter().filter_map(|key| blueprint.keys.get(key));
            if let Some((_, pack, place)) = values.find_map(|node| set_by_mods(&content, "", node).into_iter().next()) {
                mods_by_object.insert(*object, (self.packs.id_of(&pack), place));
            }
        }
        for object in objects {
            let packs = [scene_state.shaped_by.get(object), scene_state.spawned_by.get(object)].into_iter().flatten();
            if let Some(pack) = packs.copied().find(|&pack| content.is_mod(&self.packs.name_of(pack))) {
                mods_by_object.entry(object).or_insert((pack, None));
            }
        }
        mods_by_object
    }

    /// Notes who has given an object its sensor, collider or body.
    pub fn note_shaper(&self, object: Object) {
        if let Some(pack) = self.vm.running_pack() {
            self.scene_state.borrow_mut().shaped_by.insert(object, pack);
        }
    }
}

fn plural(crowd: Crowd) -> &'static str {
    match crowd {
        Crowd::Sensors => "sensors",
        Crowd::Bodies => "bodies",
    }
}
