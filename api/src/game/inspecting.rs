//! Looking at the live world from outside. No script runs, and nothing changes.

use std::collections::BTreeSet;
use std::fmt::Write;

use glam::{Vec2, Vec3};
use mlua::{Table, Value};
use orrery_content::{BuiltObject, format_number, printable};
use orrery_sim::{Object, Objects, rotation};

use super::Game;
use crate::vm::Slot;

/// How deep tables within tables are shown, how many fields of each, and how many characters of a value.
const MAX_DEPTH: usize = 3;
const MAX_FIELDS: usize = 60;
const MAX_VALUE: usize = 200;
/// The most rows of the tree. A filter finds the objects beyond them.
const MAX_ROWS: usize = 2000;

/// A line of the tree of objects.
pub struct ObjectRow {
    pub object: Object,
    pub label: String,
    /// How many ancestors of it are in the tree.
    pub depth: usize,
    pub has_children: bool,
}

fn label_of(objects: &Objects, object: Object) -> String {
    match objects.contains(object) {
        true => {
            printable(&format!("{} #{}", objects.name(object).as_deref().unwrap_or("object"), objects.serial(object)))
                .into()
        }
        false => "(destroyed)".to_owned(),
    }
}

fn triple(vector: Vec3) -> String {
    format!("[{}]", vector.to_array().map(|part| rounded(part.into())).join(", "))
}

fn rounded(number: f64) -> String {
    format_number(if number.abs() < 1e9 { (number * 1e3).round() / 1e3 + 0.0 } else { number })
}

fn shortened(text: &str) -> String {
    let end = text.char_indices().nth(MAX_VALUE).map(|(end, _)| end);
    printable(&end.map_or(text.to_owned(), |end| format!("{}…", &text[..end]))).into()
}

fn find_built(built: &BuiltObject, object: Object) -> Option<&BuiltObject> {
    Some(built)
        .filter(|it| it.object == object)
        .or_else(|| built.children.iter().find_map(|(_, it)| find_built(it, object)))
}

impl Game {
    /// Returns the objects with no parent, and under each one that is `open` its children. With a `filter`, it returns
    /// all the objects whose names have that in them.
    pub fn object_rows(&self, open: &BTreeSet<u64>, filter: &str) -> Vec<ObjectRow> {
        let (objects, filter, mut rows) = (&self.world().objects, filter.to_lowercase(), Vec::new());
        let is_listed = |&object: &Object| match filter.is_empty() {
            true => objects.parent(object).is_none(),
            false => objects.name(object).is_some_and(|name| name.to_lowercase().contains(&filter)),
        };
        let mut pending: Vec<_> =
            objects.all().into_iter().filter(is_listed).take(MAX_ROWS).map(|it| (it, 0)).collect();
        pending.reverse();
        while let Some((object, depth)) = pending.pop().filter(|_| rows.len() < MAX_ROWS) {
            let has_children = filter.is_empty() && objects.child_count(object) > 0;
            rows.push(ObjectRow { object, label: label_of(objects, object), depth, has_children });
            if has_children && open.contains(&object.to_bits()) {
                let first = pending.len();
                pending.extend(objects.children(object).take(MAX_ROWS).map(|child| (child, depth + 1)));
                pending[first..].reverse();
            }
        }
        rows
    }

    /// Returns the object that is drawn at a point of the window, which runs from -1 to 1, and then its ancestors.
    pub fn pick(&self, point: Vec2) -> Vec<Object> {
        let world = &mut *self.play.state.world.borrow_mut();
        let place = point * Vec2::new(0.5, -0.5) + 0.5;
        let is_under = |camera: &Object| {
            world
                .viewport_of(*camera)
                .is_ok_and(|it| it.corner.cmple(place).all() && place.cmple(it.corner + it.size).all())
        };
        let camera = world.shown_cameras().into_iter().rev().find(is_under);
        let ray = camera.and_then(|camera| world.camera_ray(camera, point).ok());
        // What hangs on the camera, such as a crosshair, would hide all else.
        let is_wanted = |object| world.objects.parent(object) != camera;
        let hit = ray.and_then(|(origin, direction)| world.drawn(1.0).pick(origin, direction, is_wanted));
        std::iter::successors(hit.map(|(object, ..)| object), |&object| world.objects.parent(object)).collect()
    }

    /// Returns where the active camera shows a point, from -1 to 1 across the window. None if it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let world = &mut *self.play.state.world.borrow_mut();
        let camera = world.active_camera()?;
        let (view, at) = (world.viewport_of(camera).ok()?, world.project(camera, point).ok()??);
        Some(((view.corner + view.size * (at * Vec2::new(0.5, -0.5) + 0.5)) * 2.0 - 1.0) * Vec2::new(1.0, -1.0))
    }

    /// Returns an object's keys and each of its behaviours' `self`, as lines of text. None if it has been destroyed.
    pub fn describe(&self, object: Object) -> Option<String> {
        let (world, scene_state) = (self.world(), self.play.state.scene_state.borrow());
        let objects = Some(&world.objects).filter(|objects| objects.is_alive(object))?;
        let local = objects.transform(object);
        let mut text = label_of(objects, object);
        let mut keys = vec![
            ("translation".into(), triple(local.translation)),
            ("rotation".into(), triple(rotation::to_euler(local.rotation).as_vec3())),
            ("scale".into(), triple(local.scale)),
            ("visible".into(), objects.is_visible(object).to_string()),
        ];
        let velocity = world.physics.linear_velocity(objects, object);
        keys.extend((velocity != Vec3::ZERO).then(|| ("velocity".into(), triple(velocity))));
        let spawned =
            std::iter::successors(Some(object), |&it| objects.parent(it)).filter_map(|it| scene_state.spawned.get(it));
        let in_scene = scene_state.current.iter().flat_map(|scene| &scene.built).map(|(_, built)| built);
        let built = spawned.map(|it| &it.built).chain(in_scene).find_map(|built| find_built(built, object));
        for (key, node) in built.iter().flat_map(|built| built.blueprint.keys.entries()) {
            if **key != *"behaviours" && keys.iter().all(|(live, _)| live != key) {
                keys.push((key.clone(), shortened(&node.to_toml())));
            }
        }
        keys.iter().try_for_each(|(key, value)| write!(text, "\n{key} = {value}")).ok()?;
        for instance in self.play.state.instances.on(object) {
            let rests = if instance.is_awake() { "" } else { ", resting after an error" };
            write!(text, "\n\nself of {}{rests}", instance.behaviour.name).ok()?;
            write_fields(&mut text, objects, &instance.table, 1);
        }
        Some(text)
    }
}

fn write_fields(text: &mut String, objects: &Objects, table: &Table, depth: usize) {
    let show = |value: &Value| match (value, Slot::of(value)) {
        (Value::String(text), _) => shortened(&format!("{:?}", text.to_string_lossy())),
        (_, Slot::Boolean(boolean)) => boolean.to_string(),
        (_, Slot::Number(number)) => rounded(number),
        (_, Slot::Vector(vector)) => triple(vector),
        (_, Slot::Object(object)) => label_of(objects, object),
        (_, other) => format!("({})", other.type_name()),
    };
    let mut fields: Vec<_> = table.pairs::<Value, Value>().flatten().take(MAX_FIELDS + 1).collect();
    let has_more = fields.len() > MAX_FIELDS;
    fields.sort_by_cached_key(|(key, _)| (key.as_usize(), show(key)));
    for (key, value) in fields.iter().take(MAX_FIELDS) {
        text.extend(["\n", &"  ".repeat(depth), show(key).trim_matches('"')]);
        match value.as_table().filter(|inner| depth < MAX_DEPTH && !inner.is_empty()) {
            Some(inner) => write_fields(text, objects, inner, depth + 1),
            None => text.extend([" = ", &show(value)]),
        }
    }
    text.extend(has_more.then(|| format!("\n{}…", "  ".repeat(depth))));
}
