//! Reloading TOML: the difference between the old and the new description is applied to the living objects.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use orrery_content::{
    Assembler, Blueprint, Content, Field, FileKind, Name, ObjectChange, Result, Scene, Source, Text, suggest,
};
use orrery_sim::{Material, Object};

use super::{FollowUp, Reloader};
use crate::game::prefab_scripts;
use crate::play::scene_state::SpawnSource;
use crate::play::validation::name_in;

/// The changes that a batch of saves makes. They are all worked out before any is applied.
#[derive(Default)]
struct DataChanges {
    materials: Vec<(Name, Material)>,
    prefabs: Vec<(Name, Rc<Blueprint>)>,
    /// The spawned objects whose blueprints change, oldest first.
    spawned: Vec<(Object, Rc<Blueprint>)>,
    running: Option<Rc<Scene>>,
    /// The new version of a sky that a script has set.
    sky: Option<orrery_sim::Sky>,
}

impl Reloader {
    pub(super) fn try_data(&self, batch: &[Rc<Source>], follow_up: &mut FollowUp) -> Result<()> {
        let mut candidate = (*self.play.packs.content()).clone();
        batch.iter().try_for_each(|source| candidate.replace(source.clone()))?;
        let saved = batch.iter().filter_map(|source| FileKind::of(&source.pack, source.path()));
        let mut saved: Vec<_> = saved.filter(|(_, name)| candidate.has_pack(name.pack())).collect();
        batch.iter().try_for_each(|source| candidate.pack(&source.pack)?.settings().map(drop))?;
        let scripted = prefab_scripts::run_for(&self.play, &mut candidate)?.into_iter();
        let scripted = scripted.filter(|name| candidate.check_exists(FileKind::Prefab, name).is_ok());
        saved.extend(scripted.map(|name| (FileKind::Prefab, name)));
        let plan = self.plan(&candidate, &saved, &[])?;
        if candidate.needs_reopening_since(&self.play.packs.content()) {
            self.play.machine.wants_reopening.set(true);
        }
        self.play.packs.replace(Rc::new(candidate));
        self.apply(plan, follow_up);
        Ok(())
    }

    /// Takes up packs in which these models are new.
    pub(super) fn reload_models(
        &self,
        content: Rc<Content>,
        models: Vec<Name>,
        follow_up: &mut FollowUp,
    ) -> Result<()> {
        let mut plan = DataChanges::default();
        if !models.is_empty() {
            plan = self.plan(&content, &[], &models)?;
            let world = self.play.state.world.borrow();
            let worn =
                world.materials.names().filter(|name| models.iter().any(|model| name.starts_with(&**model.text())));
            let worn = worn.map(|name| Name::qualify(name, ""));
            plan.materials =
                worn.map(|name| content.material(&name).map(|material| (name, material))).collect::<Result<_>>()?;
        }
        self.play.packs.replace(content);
        self.apply(plan, follow_up);
        Ok(())
    }

    /// Brings the objects into line with some files, as if those had just been saved.
    pub(super) fn update_objects(
        &self,
        files: &[(FileKind, Name)],
        models: &[Name],
        follow_up: &mut FollowUp,
    ) -> Result<()> {
        self.plan(&self.play.packs.content(), files, models).map(|plan| self.apply(plan, follow_up))
    }

    /// Reports data in use that sets a property which its behaviour no longer takes. A script is judged alone, or a
    /// property could never be renamed: neither file is good until both are saved. So data in use may be left setting
    /// what its behaviour no longer takes. That is reported, and plays on.
    pub(super) fn report_stale_data(&self) {
        let mut in_use: Vec<_> = self.play.state.scene_state.borrow().prefabs.values().cloned().collect();
        in_use.extend(
            self.play
                .state
                .scene_state
                .borrow()
                .current
                .iter()
                .flat_map(|it| &it.scene.objects)
                .map(|entry| entry.blueprint.clone()),
        );
        let content = self.play.packs.content();
        let mut stale = Vec::new();
        for error in
            in_use.iter().filter_map(|blueprint| self.play.validator.check_properties(&content, blueprint).err())
        {
            let key: Text = format!("stale {}", error.location.as_ref().map_or("", |at| &at.source.label)).into();
            if !stale.contains(&key) {
                self.play.report.borrow_mut().file_error(key.clone(), error);
                stale.push(key);
            }
        }
        let before = std::mem::replace(&mut self.pending.borrow_mut().stale, stale.clone());
        before
            .iter()
            .filter(|key| !stale.contains(key))
            .for_each(|key| self.play.report.borrow_mut().clear_file_error(key));
    }

    fn plan(&self, content: &Content, saved: &[(FileKind, Name)], models: &[Name]) -> Result<DataChanges> {
        let of_kind = |wanted| saved.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, name)| name);
        let is_outdated = |blueprint: &Blueprint| {
            blueprint.any(&|part| of_kind(FileKind::Prefab).chain(models).any(|name| part.prefabs.contains(name)))
        };
        of_kind(FileKind::Locale).try_for_each(|name| content.check_language(name))?;
        let mut plan = DataChanges::default();
        for name in of_kind(FileKind::Material) {
            plan.materials.push((name.clone(), content.material(name)?));
        }

        for name in of_kind(FileKind::Sky) {
            content.sky_named(name)?;
            plan.sky = self
                .play
                .state
                .scene_state
                .borrow()
                .sky
                .as_ref()
                .map(|sky| content.sky(Field::new("sky", sky)))
                .transpose()?;
        }
        let mut prefabs: BTreeSet<_> = of_kind(FileKind::Prefab).cloned().collect();
        prefabs.extend(
            self.play
                .state
                .scene_state
                .borrow()
                .prefabs
                .iter()
                .filter(|(_, blueprint)| is_outdated(blueprint))
                .map(|(name, _)| name.clone()),
        );
        for name in prefabs {
            plan.prefabs.push((name.clone(), self.play.validator.checked_prefab(content, &name)?));
        }

        let running = self
            .play
            .state
            .scene_state
            .borrow()
            .current
            .as_ref()
            .map(|running| (running.name.clone(), running.scene.clone()));
        for name in of_kind(FileKind::Scene).filter(|name| running.as_ref().is_none_or(|(running, _)| running != *name))
        {
            self.play.validator.checked_scene(content, name, self.play.validator.autoload_names(content))?;
        }
        let mut arriving = BTreeSet::new();
        if let Some((name, scene)) = running
            && (of_kind(FileKind::Scene).any(|saved| *saved == name)
                || of_kind(FileKind::Sky).next().is_some()
                || scene.objects.iter().any(|entry| is_outdated(&entry.blueprint)))
        {
            let new = self.play.validator.checked_scene(content, &name, self.play.validator.autoload_names(content))?;
            arriving = &new.names() - &scene.names();
            let old: BTreeMap<_, _> = scene.objects.iter().map(|entry| (&entry.name, &*entry.blueprint)).collect();
            new.objects.iter().try_for_each(|entry| {
                self.check_new_names(old.get(&entry.name).copied(), &entry.blueprint, &arriving)
            })?;
            plan.running = Some(Rc::new(new));
        }

        let objects = if plan.prefabs.is_empty() && models.is_empty() {
            Vec::new()
        } else {
            self.play.state.world.borrow().objects.all()
        };
        let mut checked = BTreeSet::new();
        for object in objects {
            let spawned = self
                .play
                .state
                .scene_state
                .borrow()
                .spawned
                .get(object)
                .map(|it| (it.source.clone(), it.built.blueprint.clone()));
            let Some((source, before)) = spawned.filter(|(_, before)| is_outdated(before)) else { continue };
            let after = match &source {
                SpawnSource::Description(description) => content.describe(description)?,
                SpawnSource::Prefab(name) => {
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

    /// Checks that the objects which `after` names, and `before` did not, are alive or `arriving` with the scene.
    fn check_new_names(&self, before: Option<&Blueprint>, after: &Blueprint, arriving: &BTreeSet<Text>) -> Result<()> {
        // The old description may name a behaviour that has since gone, with its file or its mod.
        let old = before.and_then(|before| self.play.validator.references(before).ok()).unwrap_or_default();
        let new = self.play.validator.references(after)?;
        let world = self.play.state.world.borrow();
        let is_missing = |name: &&Text| {
            world.objects.named(name).next().is_none() && !arriving.contains(*name) && !after.names().contains(name)
        };
        match new
            .iter()
            .filter(|node| !old.contains(node))
            .find_map(|node| Some((node, name_in(node).filter(is_missing)?)))
        {
            Some((node, name)) => Err(node
                .origin
                .error(format!("there is no object named `{name}`"))
                .help(suggest(name, world.objects.names()))),
            None => Ok(()),
        }
    }

    /// Applies the changes to the world. What the plan could not foresee, such as a centre that a script has destroyed,
    /// is reported and skipped.
    fn apply(&self, plan: DataChanges, follow_up: &mut FollowUp) {
        let (content, mut world, mut scene_state) =
            (self.play.packs.content(), self.play.state.world.borrow_mut(), self.play.state.scene_state.borrow_mut());
        for (name, material) in plan.materials {
            world.materials.define(name.text(), material);
        }
        scene_state.prefabs.extend(plan.prefabs);
        if let Some((running, scene)) = scene_state.current.as_ref().zip(plan.running.as_ref()) {
            if running.scene.gravity != scene.gravity {
                world.physics.gravity = scene.gravity;
            }
            if running.scene.sky != scene.sky {
                world.sky = scene.sky.clone();
            }
            if running.scene.post != scene.post {
                world.post = scene.post.clone();
            }
        }
        if let Some(sky) = plan.sky {
            world.sky = sky;
        }
        let mut assembler = Assembler::new(&mut world, &content);
        let mut outcomes = Vec::new();
        if let Some((running, scene)) = scene_state.current.as_mut().zip(plan.running) {
            outcomes.push(assembler.update_entries(&mut running.built, &scene.objects, None));
            running.scene = scene;
        }
        let mut renamed = Vec::new();
        for (object, blueprint) in plan.spawned {
            let Some(spawned) = scene_state.spawned.get_mut(object) else { continue };
            renamed.extend(
                blueprint
                    .name
                    .clone()
                    .filter(|_| spawned.built.blueprint.name != blueprint.name)
                    .map(|name| (object, name)),
            );
            outcomes.push(assembler.update(&mut spawned.built, &blueprint, object));
        }
        let Assembler { made, dropped, .. } = assembler;
        renamed.into_iter().for_each(|(object, name)| world.objects.set_name(object, name));
        let gone: BTreeSet<_> = dropped
            .iter()
            .filter(|&&root| world.objects.is_alive(root))
            .flat_map(|&root| world.objects.subtree(root))
            .filter_map(|object| world.objects.name(object))
            .collect();
        let come: BTreeSet<_> = made
            .iter()
            .filter(|made| made.before.is_none())
            .filter_map(|made| world.objects.name(made.object))
            .collect();
        follow_up.remade.extend(&gone & &come);
        drop((world, scene_state));

        dropped.into_iter().for_each(|object| self.play.spawner.destroy(object));
        outcomes.push(Assembler::link(&mut self.play.state.world.borrow_mut(), &made, &follow_up.remade));
        outcomes.extend(made.iter().map(|made| self.update_behaviours(made, follow_up)));
        follow_up.errors.extend(outcomes.into_iter().filter_map(Result::err));
    }

    fn update_behaviours(
        &self,
        ObjectChange { object, root, before, after }: &ObjectChange,
        follow_up: &mut FollowUp,
    ) -> Result<()> {
        let old = before.as_ref().map_or(&[][..], |before| &before.behaviours);
        for gone in old.iter().filter(|old| after.behaviours.iter().all(|new| new.behaviour != old.behaviour)) {
            self.play.lifecycle.remove_behaviour(*object, &gone.behaviour);
        }
        // An `onDestroy` may have destroyed it.
        for new in after.behaviours.iter().filter(|_| self.play.state.world.borrow().objects.is_alive(*object)) {
            match self.play.state.instances.find(*object, &new.behaviour) {
                Some(instance) if !old.contains(new) => self.refill_into(&instance, Some(&new.given), follow_up),
                None if old.iter().all(|old| old.behaviour != new.behaviour) => {
                    self.play.state.instances.attach(self.play.lifecycle.prepare(
                        *object,
                        *root,
                        &new.behaviour,
                        &new.given,
                    )?);
                }
                _ => {}
            }
        }
        Ok(())
    }
}
