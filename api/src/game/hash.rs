//! One string for the state of a game, to tell whether two runs are the same.

use std::collections::VecDeque;
use std::ffi::c_void;

use mlua::{Table, Value};
use orrery_sim::World;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::play::state::GameState;
use crate::vm::Slot;

/// Returns a number's bytes without the sign of zero, on which native code and the interpreter may disagree.
fn bytes_of(number: f32) -> [u8; 4] {
    (number + 0.0).to_le_bytes()
}

/// Bytes that stand for a value whatever its address. None for tables, and for what is skipped: functions and threads.
fn plain_bytes(value: &Value) -> Option<Vec<u8>> {
    let tagged = |tag: u8, bytes: &[u8]| [&[tag], &(bytes.len() as u64).to_le_bytes()[..], bytes].concat();
    // Processors disagree on the sign of a NaN. For that of zero, see `bytes_of`.
    let number = |number: f64| if number.is_nan() { f64::NAN } else { number + 0.0 }.to_be_bytes();
    Some(match (value, Slot::of(value)) {
        (Value::String(text), _) => tagged(b's', &text.as_bytes()),
        (Value::Buffer(buffer), _) => tagged(b'B', &buffer.to_vec()),
        (_, Slot::Boolean(boolean)) => tagged(b'b', &[boolean.into()]),
        (_, Slot::Number(found)) => tagged(b'n', &number(found)),
        (_, Slot::Vector(vector)) => tagged(b'v', vector.to_array().map(|axis| number(axis.into())).as_flattened()),
        (_, Slot::Object(object)) => tagged(b'o', &object.to_bits().to_le_bytes()),
        _ => return None,
    })
}

/// Walks tables breadth first. A table stands for the number of its first visit, which takes care of cycles.
#[derive(Default)]
struct TableWalk {
    hasher: Xxh3,
    numbers: FxHashMap<*const c_void, u64>,
    pending: VecDeque<Table>,
}

impl TableWalk {
    fn mention(&mut self, table: &Table) {
        let next = self.numbers.len() as u64;
        let number = *self.numbers.entry(table.to_pointer()).or_insert(next);
        if number == next {
            self.pending.push_back(table.clone());
        }
        self.hasher.update(b"t");
        self.hasher.update(&number.to_le_bytes());
    }

    fn finish_tables(&mut self) {
        while let Some(table) = self.pending.pop_front() {
            // Keys that are tables or functions have no order, so their plain values are summed.
            let (mut sorted, mut unordered) = (Vec::new(), 0u64);
            for (key, value) in table.pairs::<Value, Value>().flatten() {
                match (plain_bytes(&key).filter(|_| !key.is_buffer()), plain_bytes(&value), value) {
                    (Some(key), Some(bytes), _) => sorted.push((key, Ok(bytes))),
                    (Some(key), None, Value::Table(inner)) => sorted.push((key, Err(inner))),
                    (Some(_), None, _) => {}
                    (None, bytes, _) => unordered = unordered.wrapping_add(xxh3_64(&bytes.unwrap_or_default())),
                }
            }
            sorted.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            for (key, value) in sorted {
                self.hasher.update(&key);
                match value {
                    Ok(bytes) => self.hasher.update(&bytes),
                    Err(inner) => self.mention(&inner),
                }
            }
            self.hasher.update(&unordered.to_le_bytes());
        }
    }
}

/// Hashes the transforms alone, which is quick enough for every tick.
pub(super) fn hash_of_transforms(world: &World) -> u64 {
    let hash = |(serial, at): (u64, orrery_sim::Transform)| {
        let ([x, y, z], [i, j, k, w], [a, b, c]) =
            (at.translation.to_array(), at.rotation.to_array(), at.scale.to_array());
        xxhash_rust::xxh3::xxh3_64_with_seed([x, y, z, i, j, k, w, a, b, c].map(bytes_of).as_flattened(), serial)
    };
    world.objects.transforms().map(hash).fold(0, u64::wrapping_add)
}

/// Hashes every object's transform, its velocities and its behaviours' fields, in the order of creation.
pub(super) fn hash_of_state(state: &GameState) -> String {
    let mut walk = TableWalk::default();
    let world = state.world.borrow();
    for object in world.objects.all() {
        let local = world.objects.transform(object);
        for number in [&local.translation.to_array()[..], &local.rotation.to_array(), &local.scale.to_array()].concat()
        {
            walk.hasher.update(&bytes_of(number));
        }
        walk.hasher.update(&world.objects.parent(object).map_or(0, |parent| parent.to_bits()).to_le_bytes());
        for number in [world.physics.linear_velocity(&world.objects, object), world.physics.angular_velocity(object)]
            .map(|v| v.to_array())
            .as_flattened()
        {
            walk.hasher.update(&bytes_of(*number));
        }
        for instance in state.instances.on(object) {
            walk.hasher.update(instance.behaviour.name.text().as_bytes());
            walk.mention(&instance.table);
        }
        walk.finish_tables();
    }
    format!("{:016x}", walk.hasher.digest())
}
