//! Reloading TOML: the difference between the old and the new description is applied to the living objects.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use orrery_content::{
    Assembly, Blueprint, Content, Field, Kind, Made, Name, Node, Result, Scene, Source, Text, Value, suggest,
};
use orrery_sim::{Material, Object};

use super::Aftermath;
use crate::Game;
use crate::spawning::Recipe;

/// All that a batch of saves changes, worked out before any of it is applied.
#[derive(Default)]
struct Plan {
    materials: Vec<(Name, Material)>,
    prefabs: Vec<(Name, Rc<Blueprint>)>,
    /// Oldest first.
    spawned: Vec<(Object, Rc<Blueprint>)>,
    running: Option<Rc<Scene>>,
    /// One that a script has set.
    sky: Option<orrery_sim::Sky>,
}

impl Game {
    pub(super) fn try_data(&self, batch: &[Rc<Source>], aftermath: &mut Aftermath) -> Result<()> {
        let mut candidate = (*self.content()).clone();
        batch.iter().try_for_each(|source| candidate.replace(source.clone()))?;
        let saved = batch.iter().filter_map(|source| Kind::of(&source.pack, source.path()));
        let saved: Vec<_> = saved.filter(|(_, name)| candidate.has_pack(name.pack())).collect();
        let plan = self.plan(&candidate, &saved, &[])?;
        self.reloads.borrow_mut().wants_reopening |= candidate.needs_reopening_since(&self.content());
        self.content.replace(Rc::new(candidate));
        self.apply(plan, aftermath);
        Ok(())
    }

    /// Takes up packs in which these models are new.
    pub(super) fn remodel(&self, content: Rc<Content>, models: Vec<Name>, aftermath: &mut Aftermath) -> Result<()> {
        let mut plan = Plan::default();
        if !models.is_empty() {
            plan = self.plan(&content, &[], &models)?;
            let world = self.world.borrow();
            let worn =
                world.materials.names().filter(|name| models.iter().any(|model| name.starts_with(&**model.text())));
            let worn = worn.map(|name| Name::qualify(name, ""));
            plan.materials =
                worn.map(|name| content.material(&name).map(|material| (name, material))).collect::<Result<_>>()?;
        }
        self.content.replace(content);
        self.apply(plan, aftermath);
        Ok(())
    }

    /// A script is judged alone, or a property could never be renamed: neither file is good until both are saved.
    /// So data in use may be left setting what its behaviour no longer takes. That is reported, and plays on.
    pub(super) fn report_stale_data(&self) {
        let mut in_use: Vec<_> = self.stage.borrow().prefabs.values().cloned().collect();
        in_use.extend(
            self.stage.borrow().running.iter().flat_map(|it| &it.scene.objects).map(|entry| entry.blueprint.clone()),
        );
        let content = self.content();
        let mut stale = Vec::new();
        for error in in_use.iter().filter_map(|blueprint| self.check_properties(&content, blueprint).err()) {
            let key: Text = format!("stale {}", error.location.as_ref().map_or("", |at| &at.source.label)).into();
            if !stale.contains(&key) {
                self.report.borrow_mut().file_error(key.clone(), error);
                stale.push(key);
            }
        }
        let before = std::mem::replace(&mut self.reloads.borrow_mut().stale, stale.clone());
        before.iter().filter(|key| !stale.contains(key)).for_each(|key| self.report.borrow_mut().clear_file_error(key));
    }

    fn plan(&self, content: &Content, saved: &[(Kind, Name)], models: &[Name]) -> Result<Plan> {
        let of_kind = |wanted| saved.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, name)| name);
        let is_outdated = |blueprint: &Blueprint| {
            blueprint.any(&|part| of_kind(Kind::Prefab).chain(models).any(|name| part.prefabs.contains(name)))
        };
        let mut plan = Plan::default();
        for name in of_kind(Kind::Material) {
            plan.materials.push((name.clone(), content.material(name)?));
        }

        for name in of_kind(Kind::Sky) {
            content.sky_named(name)?;
            plan.sky = self.stage.borrow().sky.as_ref().map(|sky| content.sky(Field::new("sky", sky))).transpose()?;
        }
        let mut prefabs: BTreeSet<_> = of_kind(Kind::Prefab).cloned().collect();
        prefabs.extend(
            self.stage
                .borrow()
                .prefabs
                .iter()
                .filter(|(_, blueprint)| is_outdated(blueprint))
                .map(|(name, _)| name.clone()),
        );
        for name in prefabs {
            plan.prefabs.push((name.clone(), self.checked_prefab(content, &name)?));
        }

        let running = self.stage.borrow().running.as_ref().map(|running| (running.name.clone(), running.scene.clone()));
        for name in of_kind(Kind::Scene).filter(|name| running.as_ref().is_none_or(|(running, _)| running != *name)) {
            self.checked_scene(content, name, self.autoload_names(content))?;
        }
        let mut arriving = BTreeSet::new();
        if let Some((name, scene)) = running
            && (of_kind(Kind::Scene).any(|saved| *saved == name)
                || of_kind(Kind::Sky).next().is_some()
                || scene.objects.iter().any(|entry| is_outdated(&entry.blueprint)))
        {
            let new = self.checked_scene(content, &name, self.autoload_names(content))?;
            arriving = &new.names() - &scene.names();
            let old: BTreeMap<_, _> = scene.objects.iter().map(|entry| (&entry.name, &*entry.blueprint)).collect();
            new.objects.iter().try_for_each(|entry| {
                self.check_new_names(old.get(&entry.name).copied(), &entry.blueprint, &arriving)
            })?;
            plan.running = Some(Rc::new(new));
        }

        let objects =
            if plan.prefabs.is_empty() && models.is_empty() { Vec::new() } else { self.world.borrow().objects() };
        let mut checked = BTreeSet::new();
        for object in objects {
            let spawned =
                self.stage.borrow().spawned.get(object).map(|it| (it.recipe.clone(), it.built.blueprint.clone()));
            let Some((recipe, before)) = spawned.filter(|(_, before)| is_outdated(before)) else { continue };
            let after = match &recipe {
                Recipe::Description(description) => content.describe(description)?,
                Recipe::Prefab(name) => {
                    plan.prefabs.iter().find(|(planned, _)| planned == name).map_or(&before, |(_, after)| after).clone()
                }
            };
            if checked.insert(Rc::as_ptr(&after)) {
                self.check_new_names(Some(&before), &after, &arriving)?;
            }
            plan.spawned.push((object, after));
        }
        Ok(plan)
    }

    /// Reads a prefab, and rehearses it. What it names outside itself is known only where it is spawned.
    pub(crate) fn checked_prefab(&self, content: &Content, name: &Name) -> Result<Rc<Blueprint>> {
        let blueprint = content.prefab(name)?;
        self.check_properties(content, &blueprint)?;
        let outside = self.references(&blueprint)?.iter().filter_map(name_in).cloned().collect();
        self.rehearse(content, outside, |assembly| {
            assembly.create(blueprint.name.clone(), &blueprint, None).map(drop)
        })?;
        Ok(blueprint)
    }

    /// The names that a scene can count on, even if the autoloads are yet to be spawned or have been destroyed.
    pub(crate) fn autoload_names(&self, content: &Content) -> Vec<Text> {
        let mut names = self.lasting_names();
        for (name, _) in content.autoloads() {
            names.push(name.bare().into());
            content.prefab(name).inspect(|blueprint| names.extend(blueprint.names())).ok();
        }
        // Such as those that an autoload or a test spawned: the scene's own objects come and go with its file.
        let own: BTreeSet<_> = self.stage.borrow().running.iter().flat_map(|running| running.scene.names()).collect();
        names.extend(self.world.borrow().names().into_iter().filter(|name| !own.contains(name)));
        names
    }

    /// Checks that the objects which `after` names, and `before` did not, are alive or `arriving` with the scene.
    fn check_new_names(&self, before: Option<&Blueprint>, after: &Blueprint, arriving: &BTreeSet<Text>) -> Result<()> {
        // The old description may name a behaviour that has since gone, with its file or its mod.
        let old = before.and_then(|before| self.references(before).ok()).unwrap_or_default();
        let new = self.references(after)?;
        let world = self.world.borrow();
        let is_missing = |name: &&Text| {
            world.named(name).next().is_none() && !arriving.contains(*name) && !after.names().contains(name)
        };
        match new
            .iter()
            .filter(|node| !old.contains(node))
            .find_map(|node| Some((node, name_in(node).filter(is_missing)?)))
        {
            Some((node, name)) => {
                Err(node.origin.error(format!("there is no object named `{name}`")).help(suggest(name, world.names())))
            }
            None => Ok(()),
        }
    }

    fn references(&self, blueprint: &Blueprint) -> Result<Vec<Node>> {
        let mut found = Vec::new();
        blueprint.try_each(&mut |part| {
            found.extend(
                part.orbit
                    .iter()
                    .map(|key| &key.center)
                    .chain(part.sphere_lock.iter().map(|(center, _)| center))
                    .cloned(),
            );
            self.each_reference(part, &mut |node| {
                found.push(node.clone());
                Ok(())
            })
        })?;
        Ok(found)
    }

    /// What the plan could not foresee, such as a centre that a script has destroyed, is reported and skipped.
    fn apply(&self, plan: Plan, aftermath: &mut Aftermath) {
        let (content, mut world, mut stage) = (self.content(), self.world.borrow_mut(), self.stage.borrow_mut());
        for (name, material) in plan.materials {
            world.materials.define(name.text(), material);
        }
        stage.prefabs.extend(plan.prefabs);
        if let Some((running, scene)) = stage.running.as_ref().zip(plan.running.as_ref()) {
            if running.scene.gravity != scene.gravity {
                world.gravity = scene.gravity;
            }
            if running.scene.sky != scene.sky {
                world.sky = scene.sky.clone();
            }
            if running.scene.post != scene.post {
                world.post = scene.post.clone();
            }
        }
        plan.sky.into_iter().for_each(|sky| world.sky = sky);
        let mut assembly = Assembly::new(&mut world, &content);
        let mut outcomes = Vec::new();
        if let Some((running, scene)) = stage.running.as_mut().zip(plan.running) {
            outcomes.push(assembly.update_entries(&mut running.built, &scene.objects, None));
            running.scene = scene;
        }
        let mut renamed = Vec::new();
        for (object, blueprint) in plan.spawned {
            let Some(spawned) = stage.spawned.get_mut(object) else { continue };
            renamed.extend(
                blueprint
                    .name
                    .clone()
                    .filter(|_| spawned.built.blueprint.name != blueprint.name)
                    .map(|name| (object, name)),
            );
            outcomes.push(assembly.update(&mut spawned.built, &blueprint, object));
        }
        let Assembly { made, dropped, .. } = assembly;
        renamed.into_iter().for_each(|(object, name)| world.set_name(object, name));
        let gone: BTreeSet<_> = dropped
            .iter()
            .filter(|&&root| world.is_alive(root))
            .flat_map(|&root| world.subtree(root))
            .filter_map(|object| world.name(object))
            .collect();
        let come: BTreeSet<_> =
            made.iter().filter(|made| made.before.is_none()).filter_map(|made| world.name(made.object)).collect();
        aftermath.remade.extend(&gone & &come);
        drop((world, stage));

        dropped.into_iter().for_each(|object| self.destroy(object));
        outcomes.push(Assembly::link(&mut self.world.borrow_mut(), &made, &aftermath.remade));
        outcomes.extend(made.iter().map(|made| self.update_behaviours(made, aftermath)));
        aftermath.errors.extend(outcomes.into_iter().filter_map(Result::err));
    }

    fn update_behaviours(&self, Made { object, root, before, after }: &Made, aftermath: &mut Aftermath) -> Result<()> {
        let old = before.as_ref().map_or(&[][..], |before| &before.behaviours);
        for gone in old.iter().filter(|old| after.behaviours.iter().all(|new| new.behaviour != old.behaviour)) {
            self.remove_behaviour(*object, &gone.behaviour);
        }
        // An `onDestroy` may have destroyed it.
        for new in after.behaviours.iter().filter(|_| self.world.borrow().is_alive(*object)) {
            match self.instance(*object, &new.behaviour) {
                Some(instance) if !old.contains(new) => self.refill_into(&instance, Some(&new.given), aftermath),
                None if old.iter().all(|old| old.behaviour != new.behaviour) => {
                    self.attach(self.prepare(*object, *root, &new.behaviour, &new.given)?);
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn name_in(node: &Node) -> Option<&Text> {
    if let Value::Reference(name) = &node.value { Some(name) } else { None }
}
