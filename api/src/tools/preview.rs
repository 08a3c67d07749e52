//! A game that stands still, for an editor. Objects come and go one by one and get their `onInit`, so that they look
//! as they will in play; a mistake in one spoils no other.

use std::cell::RefMut;
use std::rc::Rc;

use orrery_content::{Assembler, BuiltObject, Content, Diagnostic, Name, NamedBlueprint, ObjectChange, Result, Schema};
use orrery_sim::{Input, Object, World};

use super::error_collector::ErrorCollector;
use crate::game::{Game, Options};
use crate::host::Host;
use crate::vm::TimeLimits;

/// One of a scene's objects.
#[derive(Default)]
pub struct PreviewObject {
    /// The object and its children, or None if it could not be made.
    pub built: Option<BuiltObject>,
    /// The objects that its scripts spawned.
    pub spawned: Vec<Object>,
    pub problem: Option<Diagnostic>,
}

pub struct Preview {
    pub game: Game,
    errors: Rc<ErrorCollector>,
}

impl Preview {
    /// Starts a preview with the autoloads, and no scene.
    pub fn start(content: &Content, host: &Host) -> Result<Self> {
        let mut options = Options::new(host.isolated());
        let errors = ErrorCollector::install(&mut options);
        let game = Game::empty(content, options)?;
        // One that cannot be made is missed only by the objects that name it, which then say so.
        game.play.scenes.spawn_autoloads().ok();
        errors.take(&game);
        Ok(Self { game, errors })
    }

    pub fn world_mut(&self) -> RefMut<'_, World> {
        self.game.play.state.world.borrow_mut()
    }

    /// Switches to the same packs with other data files.
    pub fn set_content(&self, content: &Content) {
        self.game.play.packs.replace(Rc::new(content.with_own_problems()));
        self.game.play.state.scene_state.borrow_mut().prefabs.clear();
    }

    pub fn read_properties<T>(&self, behaviour: &Name, read: impl FnOnce(&Schema) -> T) -> Result<T> {
        Ok(read(&self.game.play.state.behaviours.load(&self.game.play.scripts, behaviour)?.definition().schema))
    }

    pub fn show(&self, entries: &[NamedBlueprint]) -> Vec<PreviewObject> {
        self.game.play.vm.begin_tick();
        self.game.play.vm.with_limits(TimeLimits::for_loading(&self.game.content()), || self.make_all(entries))
    }

    fn make_all(&self, entries: &[NamedBlueprint]) -> Vec<PreviewObject> {
        let (game, content) = (&self.game, self.game.content());
        let (mut shown, made): (Vec<_>, Vec<_>) = entries.iter().map(|entry| self.make(&content, entry)).unzip();
        let mut instances = Vec::new();
        for (index, (shown, made)) in shown.iter_mut().zip(&made).enumerate() {
            let mut outcome = Assembler::link(&mut self.world_mut(), made, &[]);
            for (made, given) in made.iter().flat_map(|made| made.after.behaviours.iter().map(move |it| (made, it))) {
                let checked =
                    game.play.state.behaviours.load(&game.play.scripts, &given.behaviour).and_then(|behaviour| {
                        behaviour.definition().schema.check(&content, &given.behaviour, &given.given)
                    });
                let prepared = checked
                    .and_then(|()| game.play.lifecycle.prepare(made.object, made.root, &given.behaviour, &given.given));
                outcome = outcome
                    .and(prepared.map(|prepared| instances.push((game.play.state.instances.attach(prepared), index))));
            }
            shown.problem = shown.problem.take().or(outcome.err());
        }

        instances.sort_unstable_by_key(|(instance, _)| instance.run_order());
        let (before, mut spawned_by) = (game.world().objects.created(), Vec::new());
        for (instance, index) in instances {
            game.play.lifecycle.initialise(vec![instance]);
            spawned_by.push((game.world().objects.created(), index));
            let error = self.errors.take(game).into_iter().next();
            shown[index].problem = shown[index].problem.take().or(error);
        }
        let world = game.world();
        for object in world.objects.created_after(before) {
            let (_, index) =
                spawned_by[spawned_by.partition_point(|(created, _)| *created < world.objects.serial(object))];
            shown[index].spawned.push(object);
        }
        shown
    }

    fn make(&self, content: &Content, entry: &NamedBlueprint) -> (PreviewObject, Vec<ObjectChange>) {
        let mut world = self.world_mut();
        let mut assembler = Assembler::new(&mut world, content);
        let (built, made) = (assembler.create(Some(entry.name.clone()), &entry.blueprint, None), assembler.made);
        match built {
            Ok(built) => (PreviewObject { built: Some(built), ..PreviewObject::default() }, made),
            Err(problem) => {
                Assembler::discard(&mut world, &made);
                (PreviewObject { problem: Some(problem), ..PreviewObject::default() }, Vec::new())
            }
        }
    }

    /// Removes objects, without running `onDestroy`.
    pub fn take_away(&self, shown: impl IntoIterator<Item = PreviewObject>) {
        let roots = shown.into_iter().flat_map(|it| it.spawned.into_iter().chain(it.built.map(|built| built.object)));
        let mut leaving = std::mem::take(&mut self.game.play.state.scene_state.borrow_mut().destroyed);
        leaving.extend(roots.flat_map(|root| self.game.play.spawner.end_objects(root)));
        self.game.play.spawner.remove(&leaving);
    }

    /// Runs a tick in which only materials and particles move.
    pub fn idle(&self) {
        self.game.play.state.event_queue.take();
        self.world_mut().clock.paused = false;
        self.game.begin_tick(Input::default());
        self.world_mut().update_effects();
    }
}
