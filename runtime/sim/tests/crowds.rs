//! Crowds, against answers that are worked out the slow way.

use std::collections::BTreeSet;

use glam::{Quat, Vec3};
use orrery_sim::physics::{CollisionShape, ContactKind, Layers, Sensor};
use orrery_sim::{Input, Object, Space, Transform, World};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn point(seed: u32) -> Vec3 {
    Vec3::new((seed % 13) as f32, (seed / 13 % 7) as f32, (seed / 91 % 5) as f32) * 0.77 - 3.0
}

fn spawn(world: &mut World, seed: u32) -> Object {
    let object =
        world.objects.spawn(None, Transform { translation: point(seed), ..Transform::IDENTITY }, None).unwrap();
    world.physics.set_sensor(
        &mut world.objects,
        object,
        Some(Sensor { shape: CollisionShape::Sphere(0.5), layers: Layers::default(), swept: false }),
    );
    object
}

proptest! {
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// A tick of few moves searches the tree, and one of many sweeps the list.
    #[test]
    fn overlaps_are_those_of_testing_every_pair(ticks in prop::collection::vec(prop::collection::vec((0..80usize, 0..1000u32), 0..40), 12)) {
        let (mut world, mut told) = (World::default(), BTreeSet::new());
        let mut objects: Vec<_> = (0..80).map(|index| spawn(&mut world, index * 37)).collect();
        for changes in ticks {
            world.begin_tick(Input::default());
            for (index, seed) in changes {
                if seed % 8 == 0 {
                    let gone = world.destroy(objects[index]);
                    told.retain(|pair: &[u64; 2]| !pair.contains(&world.objects.serial(objects[index])));
                    world.remove(&gone);
                    objects[index] = spawn(&mut world, seed);
                } else {
                    world.objects.set_translation(objects[index], point(seed), Space::Global).unwrap();
                }
            }
            for contact in world.physics.contacts(&mut world.objects).unwrap() {
                let pair = contact.pair.map(|side| world.objects.serial(side));
                let is_news = if contact.kind == ContactKind::Begin { told.insert(pair) } else { told.remove(&pair) };
                prop_assert!(world.physics.commit_contact(&world.objects, &contact) && is_news);
            }
            let pairs = objects.iter().flat_map(|&a| objects.iter().map(move |&b| [a, b]));
            let near = pairs.filter(|&[a, b]| world.objects.transform(a).translation.distance(world.objects.transform(b).translation) <= 1.0);
            let near: BTreeSet<_> = near.map(|pair| pair.map(|side| world.objects.serial(side))).filter(|[a, b]| a < b).collect();
            prop_assert_eq!(&told, &near);
        }
    }

    #[test]
    fn what_is_drawn_is_the_product_of_each_lineage(ticks in prop::collection::vec(prop::collection::vec((0..200usize, 0..1000u32), 0..300), 4)) {
        let mut world = World::default();
        let objects: Vec<_> = (0..200).map(|_| world.objects.spawn(None, Transform::IDENTITY, None).unwrap()).collect();
        let slowly = |world: &World, object| {
            let lineage: Vec<_> = std::iter::successors(Some(object), |&it| world.objects.parent(it)).collect();
            lineage.iter().fold(Vec3::ZERO, |point, &it| world.objects.transform(it).point_out(point))
        };
        for changes in ticks {
            let before: Vec<_> = objects.iter().map(|&object| slowly(&world, object)).collect();
            world.begin_tick(Input::default());
            for (index, seed) in changes {
                match seed % 4 {
                    0 => drop(world.set_parent(objects[index], objects.get(seed as usize / 4).copied(), false)),
                    1 => world.objects.rotate(objects[index], Quat::from_rotation_y(seed as f32), Space::Local),
                    _ => world.objects.set_translation(objects[index], point(seed), Space::Parent).unwrap(),
                }
            }
            world.objects.update_transforms();
            for (&object, before) in objects.iter().zip(before) {
                prop_assert!(world.drawn(1.0).transform(object).translation.abs_diff_eq(slowly(&world, object), 1e-4));
                prop_assert!(world.drawn(0.0).transform(object).translation.abs_diff_eq(before, 1e-4));
            }
        }
    }
}

#[test]
fn a_handle_fits_in_32_bits_and_never_comes_back_however_often_its_slot_is_used() {
    let (mut world, mut seen) = (World::default(), BTreeSet::new());
    let first = world.objects.spawn(None, Transform::IDENTITY, None).unwrap();
    let mut object = first;
    for _ in 0..10_000 {
        assert_eq!(Object::from_compact(object.to_compact()), Some(object));
        assert!(seen.insert(object.to_compact()));
        let destroyed = world.destroy(object);
        world.remove(&destroyed);
        assert!(!world.objects.contains(object) && !world.objects.contains(first));
        object = world.objects.spawn(None, Transform::IDENTITY, None).unwrap();
    }
    assert_eq!((world.objects.count(), world.objects.all()), (1, vec![object]));
}
