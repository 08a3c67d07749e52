//! Keeps sensors and bodies that are heaped on one spot from stopping the game.

use std::time::Duration;

use orrery_content::{Built, Diagnostic, Location};
use orrery_sim::Object;
use orrery_sim::physics::{Contact, Crowd};
use rustc_hash::FxHashMap;

use crate::Game;
use crate::blame::{WORTH_SHARING, set_by_mods};
use crate::vm::PackId;

/// The keys of an object that decide what it touches.
const PHYSICAL_KEYS: [&str; 6] = ["sensor", "collider", "body", "translation", "scale", "orbit"];

/// For each object that a mod has spawned or made physical: the mod, and the line of its data if there is one.
type Authors = FxHashMap<Object, (PackId, Option<Location>)>;

impl Game {
    /// Moves orbits and bodies. Too many touching bodies stand still for the tick, and are then thinned out.
    pub(crate) fn step_world(&self) {
        let (stepped, time) = self.vm.untimed(|| self.world.borrow_mut().step());
        self.settle_up(Crowd::Bodies, stepped.is_ok(), time);
    }

    /// This tick's contacts. If there are too many, the sensors are thinned out and the rest are told in the next tick.
    pub(crate) fn find_contacts(&self) -> Vec<Contact> {
        let (contacts, time) = self.vm.untimed(|| self.world.borrow_mut().contacts());
        self.settle_up(Crowd::Sensors, contacts.is_ok(), time);
        contacts.unwrap_or_default()
    }

    fn settle_up(&self, crowd: Crowd, has_fitted: bool, time: Duration) {
        if !has_fitted {
            self.thin_out(crowd);
        } else if time >= WORTH_SHARING && self.content().has_mods() {
            let (authors, counts) = (self.authors(), self.world.borrow_mut().neighbour_counts(crowd));
            let weights = counts.iter().map(|(object, count)| (authors.get(object).map(|(pack, _)| *pack), 1 + count));
            self.share_out(time, weights.collect(), &format!("its {}", plural(crowd)));
        }
    }

    /// Takes out the mod that is behind the crowd. If the crowd is the game's own, its members lose their shapes.
    fn thin_out(&self, crowd: Crowd) {
        let authors = self.authors();
        let mut world = self.world.borrow_mut();
        let (limit, counts) = (world.pair_limit(crowd), world.neighbour_counts(crowd));
        let problem = format!("over {limit} pairs of {} touch at once", plural(crowd));
        let help = "look for many objects that are made at one place, such as with no `translation`";

        let mut weights = FxHashMap::<PackId, usize>::default();
        for (pack, count) in counts.iter().filter_map(|(object, count)| Some((authors.get(object)?.0, count))) {
            *weights.entry(pack).or_default() += count;
        }
        let heaviest = weights.into_iter().max_by_key(|&(pack, weight)| (weight, pack.0));
        if let Some((culprit, _)) = heaviest.filter(|_| world.fits(crowd, |object| !authors.contains_key(&object))) {
            let own = counts.iter().filter_map(|(object, count)| Some((count, authors.get(object)?)));
            let place = own.filter(|(_, (pack, _))| *pack == culprit).max_by_key(|(count, _)| **count);
            drop(world);
            let error = Diagnostic::error(problem).at(place.and_then(|(_, (_, place))| place.clone()));
            return self.stop_mod(&self.pack_name(culprit), error.help(help));
        }

        let heaped = world.thin_out(crowd);
        let name = heaped.iter().find_map(|&object| world.name(object));
        let example = name.map(|name| format!(", such as `{name}`,")).unwrap_or_default();
        let error = Diagnostic::error(format!("{problem}, so {} objects{example} have lost theirs", heaped.len()));
        self.report.borrow_mut().script_error(error.help(help));
    }

    fn authors(&self) -> Authors {
        let (content, stage, mut authors) = (self.content(), self.stage.borrow(), Authors::default());
        if !content.has_mods() {
            return authors;
        }
        let objects = self.world.borrow().objects();
        let in_scene = stage.running.iter().flat_map(|running| &running.built).map(|(_, built)| built);
        let spawned = objects.iter().filter_map(|&object| Some(&stage.spawned.get(object)?.built));
        let mut pending: Vec<&Built> = in_scene.chain(spawned).collect();
        while let Some(Built { object, blueprint, children }) = pending.pop() {
            pending.extend(children.iter().map(|(_, child)| child));
            let mut values = PHYSICAL_KEYS.iter().filter_map(|key| blueprint.keys.get(key));
            if let Some((_, pack, place)) = values.find_map(|node| set_by_mods(&content, "", node).into_iter().next()) {
                authors.insert(*object, (self.pack_id(&pack), place));
            }
        }
        for object in objects {
            let packs = [stage.shapers.get(object), stage.makers.get(object)].into_iter().flatten();
            if let Some(pack) = packs.copied().find(|&pack| content.is_mod(&self.pack_name(pack))) {
                authors.entry(object).or_insert((pack, None));
            }
        }
        authors
    }

    /// Notes who has given an object its sensor, collider or body.
    pub(crate) fn note_shaper(&self, object: Object) {
        if let Some(pack) = self.vm.running_pack() {
            self.stage.borrow_mut().shapers.insert(object, pack);
        }
    }
}

fn plural(crowd: Crowd) -> &'static str {
    match crowd {
        Crowd::Sensors => "sensors",
        Crowd::Bodies => "bodies",
    }
}
