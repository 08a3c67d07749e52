//! A game that stands still, for an editor. Objects come and go one by one and get their `onInit`, so that they look
//! as they will in play; a mistake in one spoils no other.

use std::cell::RefMut;
use std::rc::Rc;

use orrery_content::{Assembly, Built, Content, Diagnostic, Entry, Made, Name, Result, Schema};
use orrery_sim::{Input, Object, World};

use crate::Game;

/// One of a scene's objects.
#[derive(Default)]
pub struct Shown {
    /// None if it could not be made.
    pub built: Option<Built>,
    /// What its scripts made.
    pub spawned: Vec<Object>,
    pub problem: Option<Diagnostic>,
}

pub struct Preview {
    pub game: Rc<Game>,
}

impl Preview {
    /// With the autoloads, and no scene.
    pub fn start(content: &Content) -> Result<Self> {
        let game = crate::check::scratch(content, crate::Execution::Interpreted)?;
        // One that cannot be made is missed only by the objects that name it, which then say so.
        game.spawn_autoloads().ok();
        game.report.borrow_mut().take_errors();
        Ok(Self { game })
    }

    pub fn world_mut(&self) -> RefMut<'_, World> {
        self.game.world.borrow_mut()
    }

    /// For the same packs, with other data files.
    pub fn set_content(&self, content: &Content) {
        self.game.content.replace(Rc::new(content.apart()));
        self.game.stage.borrow_mut().prefabs.clear();
    }

    pub fn read_properties<T>(&self, behaviour: &Name, read: impl FnOnce(&Schema) -> T) -> Result<T> {
        Ok(read(&self.game.behaviour(behaviour)?.definition().schema))
    }

    pub fn show(&self, entries: &[Entry]) -> Vec<Shown> {
        self.game.vm.begin_tick();
        self.game.vm.allowing(crate::tick::for_loading(&self.game.content()), || self.make_all(entries))
    }

    fn make_all(&self, entries: &[Entry]) -> Vec<Shown> {
        let (game, content) = (&self.game, self.game.content());
        let (mut shown, made): (Vec<_>, Vec<_>) = entries.iter().map(|entry| self.make(&content, entry)).unzip();
        let mut instances = Vec::new();
        for (index, (shown, made)) in shown.iter_mut().zip(&made).enumerate() {
            let mut outcome = Assembly::link(&mut self.world_mut(), made, &[]);
            for (made, given) in made.iter().flat_map(|made| made.after.behaviours.iter().map(move |it| (made, it))) {
                let checked = game.behaviour(&given.behaviour).and_then(|behaviour| {
                    behaviour.definition().schema.check(&content, &given.behaviour, &given.given)
                });
                let prepared =
                    checked.and_then(|()| game.prepare(made.object, made.root, &given.behaviour, &given.given));
                outcome = outcome.and(prepared.map(|prepared| instances.push((game.attach(prepared), index))));
            }
            shown.problem = shown.problem.take().or(outcome.err());
        }

        instances.sort_unstable_by_key(|(instance, _)| instance.turn());
        let (before, mut makers) = (game.world().created(), Vec::new());
        for (instance, index) in instances {
            game.initialise(vec![instance]);
            makers.push((game.world().created(), index));
            let error = game.report.borrow_mut().take_errors().into_iter().next();
            shown[index].problem = shown[index].problem.take().or(error);
        }
        let world = game.world();
        for object in world.created_after(before) {
            let (_, index) = makers[makers.partition_point(|(created, _)| *created < world.serial(object))];
            shown[index].spawned.push(object);
        }
        shown
    }

    fn make(&self, content: &Content, entry: &Entry) -> (Shown, Vec<Made>) {
        let mut world = self.world_mut();
        let mut assembly = Assembly::new(&mut world, content);
        let (built, made) = (assembly.create(Some(entry.name.clone()), &entry.blueprint, None), assembly.made);
        match built {
            Ok(built) => (Shown { built: Some(built), ..Shown::default() }, made),
            Err(problem) => {
                Assembly::discard(&mut world, &made);
                (Shown { problem: Some(problem), ..Shown::default() }, Vec::new())
            }
        }
    }

    /// With no `onDestroy`.
    pub fn take_away(&self, shown: impl IntoIterator<Item = Shown>) {
        let roots = shown.into_iter().flat_map(|it| it.spawned.into_iter().chain(it.built.map(|built| built.object)));
        let mut leaving = std::mem::take(&mut self.game.stage.borrow_mut().destroyed);
        leaving.extend(roots.flat_map(|root| self.game.end_objects(root)));
        self.game.remove(&leaving);
    }

    /// A tick in which only materials and particles move.
    pub fn idle(&self) {
        self.game.begin_hud();
        self.game.admit_newcomers();
        *self.game.events.borrow_mut() = Default::default();
        let mut world = self.world_mut();
        world.clock.paused = false;
        world.begin_tick(Input::default());
        world.update_effects();
    }
}
