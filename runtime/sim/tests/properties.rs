//! Seeded property tests of the maths.

use glam::{DVec3, Quat, Vec3};
use orrery_sim::orbit::{self, Orbit, OrbitPath, OrbitPlane};
use orrery_sim::{Center, Input, Object, Space, Transform, World, rotation};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SPACES: [Space; 3] = [Space::Global, Space::Parent, Space::Local];

fn point(reach: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-reach..reach).prop_map(Vec3::from_array)
}

/// The axes come up often, since the poles are where formulas break.
fn direction() -> impl Strategy<Value = Vec3> {
    let axes = prop::sample::select(vec![Vec3::X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::new(1.0, 0.0, 1.0).normalize()]);
    prop_oneof![axes, point(1.0).prop_filter_map("zero", Vec3::try_normalize)]
}

fn turn() -> impl Strategy<Value = Quat> {
    point(180.0).prop_map(|angles| rotation::from_euler(angles.as_dvec3()))
}

fn transform() -> impl Strategy<Value = Transform> {
    let scale = prop::array::uniform3(0.5f32..2.0).prop_map(Vec3::from_array);
    (point(10.0), turn(), scale).prop_map(|(translation, rotation, scale)| Transform { translation, rotation, scale })
}

/// Returns the last, which is the deepest.
fn chain(world: &mut World, transforms: &[Transform]) -> Object {
    transforms.iter().fold(None, |parent, &local| world.objects.spawn(None, local, parent).ok()).unwrap()
}

fn at(world: &mut World, translation: Vec3) -> Object {
    chain(world, &[Transform { translation, ..Transform::IDENTITY }])
}

fn step(world: &mut World) {
    world.begin_tick(Input::default());
    world.step().unwrap();
    world.objects.update_transforms();
}

fn same_turn(a: Quat, b: Quat, tolerance: f32) -> bool {
    a.abs_diff_eq(b, tolerance) || a.abs_diff_eq(-b, tolerance)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn points_and_vectors_go_round_between_any_two_spaces(family in prop::array::uniform3(transform()), given in point(10.0)) {
        let mut world = World::default();
        let object = chain(&mut world, &family);
        for (from, to) in SPACES.into_iter().flat_map(|from| SPACES.map(|to| (from, to))) {
            let there = world.objects.convert_point(object, given, from, to);
            prop_assert!(world.objects.convert_point(object, there, to, from).abs_diff_eq(given, 1e-3));
            let there = world.objects.convert_vector(object, given, from, to);
            prop_assert!(world.objects.convert_vector(object, there, to, from).abs_diff_eq(given, 1e-3));
        }
    }

    #[test]
    fn what_is_set_is_read_back(family in prop::array::uniform3(transform()), place in point(10.0), aim in turn()) {
        let mut world = World::default();
        let object = chain(&mut world, &family);
        for space in [Space::Global, Space::Parent] {
            world.objects.set_translation(object, place, space).unwrap();
            world.objects.set_rotation(object, aim, space);
            prop_assert!(world.objects.translation(object, space).abs_diff_eq(place, 1e-3));
            prop_assert!(same_turn(world.objects.rotation(object, space), aim, 1e-5));
        }
    }

    #[test]
    fn euler_angles_give_back_their_rotation(angles in point(720.0), pitch in prop::sample::select(vec![None, Some(90.0), Some(-90.0), Some(89.999)])) {
        let original = rotation::from_euler(angles.with_x(pitch.unwrap_or(angles.x)).as_dvec3());
        let read = rotation::to_euler(original);
        prop_assert!(read.abs().cmple(DVec3::new(90.0, 180.0, 180.0)).all());
        prop_assert!(same_turn(rotation::from_euler(read), original, 1e-5));
    }

    #[test]
    fn a_change_of_parent_can_keep_the_global_transform(old in prop::array::uniform2(transform()), new in prop::array::uniform2(transform())) {
        let mut world = World::default();
        let (object, parent) = (chain(&mut world, &old), chain(&mut world, &new));
        let before = world.objects.global(object);
        world.set_parent(object, Some(parent), true).unwrap();
        let after = world.objects.global(object);
        prop_assert!(after.translation.abs_diff_eq(before.translation, 1e-3) && after.scale.abs_diff_eq(before.scale, 1e-4));
        prop_assert!(same_turn(after.rotation, before.rotation, 1e-5));
    }

    /// Whatever was read or settled on the way, no cached transform is out of date.
    #[test]
    fn lazy_transforms_agree_with_fresh_ones(edits in prop::collection::vec((0..6usize, 0..6usize, 0..4u8, transform()), 1..40)) {
        let mut world = World::default();
        let objects: Vec<_> = (0..6).map(|_| at(&mut world, Vec3::X)).collect();
        for (a, b, kind, edit) in edits {
            match kind {
                0 => drop(world.set_parent(objects[a], Some(objects[b]), false)),
                1 => world.objects.set_translation(objects[a], edit.translation, Space::Parent).unwrap(),
                2 => world.objects.rotate(objects[a], edit.rotation, Space::Local),
                _ => step(&mut world),
            }
            let mut family: Vec<_> = std::iter::successors(Some(objects[b]), |&it| world.objects.parent(it)).map(|it| world.objects.transform(it)).collect();
            family.reverse();
            let mut fresh = World::default();
            let copy = chain(&mut fresh, &family);
            prop_assert_eq!(world.objects.global(objects[b]), fresh.objects.global(copy));
        }
    }

    #[test]
    fn looking_gives_back_any_rotation_from_its_axes_at_any_lengths(
        turn in turn(),
        exponents in prop::array::uniform2(-30..30),
        lean in -5f32..5.0,
    ) {
        let [ahead, up] = exponents.map(|exponent| 10f32.powi(exponent));
        let leaning_up = turn * Vec3::new(0.0, 1.0, lean);
        let found = rotation::looking(turn * Vec3::NEG_Z * ahead, leaning_up * up, &Quat::IDENTITY);
        prop_assert!(same_turn(found, turn, 1e-5), "{found} is not {turn}");
    }

    #[test]
    fn looking_aims_true_and_stays_upright(family in prop::array::uniform2(transform()), toward in direction()) {
        let mut world = World::default();
        let object = chain(&mut world, &family);
        let target = world.objects.translation(object, Space::Global) + toward * 20.0;
        world.objects.look_at(object, target, None, Space::Global, 1.0);
        let aim = world.objects.rotation(object, Space::Global);
        prop_assert!((aim * Vec3::NEG_Z).abs_diff_eq(toward, 1e-5));
        prop_assert!((aim * Vec3::X).y.abs() < 1e-5 && (aim * Vec3::Y).y > -1e-5);
    }

    #[test]
    fn an_arc_is_a_slerp(from in turn(), axis in direction(), degrees in -360.0..360.0, part in 0.0..1.0f32, near: bool) {
        let degrees = if near { degrees / 12.0 } else { degrees };
        let to = from * rotation::about(axis.as_dvec3(), degrees);
        let shortest = (degrees + 540.0) % 360.0 - 180.0;
        let exact = from * rotation::about(axis.as_dvec3(), shortest * f64::from(part));
        let found = rotation::along_arc(from, to, part);
        prop_assert!(found.abs_diff_eq(exact, 3e-6) || found.abs_diff_eq(-exact, 3e-6), "{found} is not {exact}");
    }

    #[test]
    fn from_to_joins_any_two_directions(from in direction(), other in direction(), opposite: bool) {
        let to = if opposite { -from } else { other };
        let turned = rotation::from_to(from.as_dvec3(), to.as_dvec3()) * from.as_dvec3();
        prop_assert!(turned.abs_diff_eq(to.as_dvec3(), 1e-6));
    }

    #[test]
    fn an_orbit_keeps_its_radius_plane_and_speed(center in point(50.0), start in direction(), bank in -180.0..180.0, speed in -400.0..400.0f64) {
        let mut world = World::default();
        let body = at(&mut world, center + start * 30.0);
        let radial = (world.objects.translation(body, Space::Global) - center).as_dvec3();
        let normal = orbit::normal(radial, bank);
        prop_assert!(normal.is_normalized() && normal.dot(radial).abs() < 1e-9);
        world.objects.start_orbit(body, Center::Point(center), Orbit { speed, plane: OrbitPlane::Bank(bank), path: OrbitPath::Ratio(1.0) }).unwrap();
        for tick in 1..=90 {
            step(&mut world);
            let offset = (world.objects.translation(body, Space::Global) - center).as_dvec3();
            prop_assert!((offset.length() - 30.0).abs() < 1e-4 && offset.dot(normal).abs() < 1e-4);
            prop_assert!(offset.abs_diff_eq(glam::DQuat::from_axis_angle(normal, (speed * f64::from(tick) / 60.0).to_radians()) * radial, 1e-4));
        }
    }

    #[test]
    fn a_kepler_orbit_is_an_ellipse_that_sweeps_equal_areas(start in direction(), eccentricity in 0.0..0.99f64) {
        let mut world = World::default();
        let body = at(&mut world, start * 10.0);
        let orbit = Orbit { speed: 180.0, plane: OrbitPlane::Bank(25.0), path: OrbitPath::Eccentricity(eccentricity) };
        world.objects.start_orbit(body, Center::Point(Vec3::ZERO), orbit).unwrap();
        let (toward_start, major) = (start.as_dvec3(), 10.0 / (1.0 - eccentricity));
        let across = orbit::normal(toward_start, 25.0).cross(toward_start);
        for tick in 1..120 {
            step(&mut world);
            let place = world.objects.translation(body, Space::Global).as_dvec3();
            let (cos, sin) = (place.dot(toward_start) / major + eccentricity, place.dot(across) / major / (1.0 - eccentricity.powi(2)).sqrt());
            prop_assert!((cos.hypot(sin) - 1.0).abs() < 1e-4);
            let swept = sin.atan2(cos).rem_euclid(std::f64::consts::TAU) - eccentricity * sin;
            prop_assert!((swept.to_degrees() - 3.0 * f64::from(tick)).abs() < 1e-2);
        }
    }

    #[test]
    fn a_lap_of_a_sphere_comes_home_in_any_number_of_steps(
        center in point(100.0), start in direction(), heading in turn(), bearing in 0.0..7.0f64, steps in 1..500u32,
    ) {
        let mut world = World::default();
        let walker = chain(&mut world, &[Transform { translation: center + start, rotation: heading, ..Transform::IDENTITY }]);
        world.objects.lock(walker, Center::Point(center), 50.0).unwrap();
        let home = world.objects.global(walker);
        prop_assert!(home.translation.abs_diff_eq(center + start * 50.0, 1e-3));
        let stride = std::f64::consts::TAU * 50.0 / f64::from(steps);
        for _ in 0..steps {
            world.objects.move_on_sphere(walker, stride * bearing.sin(), stride * bearing.cos()).unwrap();
            step(&mut world);
            let now = world.objects.global(walker);
            prop_assert!((now.translation - center).abs_diff_eq(now.rotation * Vec3::Y * 50.0, 1e-3));
        }
        let end = world.objects.global(walker);
        prop_assert!(end.translation.abs_diff_eq(home.translation, 2e-3) && same_turn(end.rotation, home.rotation, 1e-4));
    }

    #[test]
    fn turning_toward_another_and_going_the_distance_arrives(here in direction(), there in direction(), heading in turn()) {
        let mut world = World::default();
        let hunter = chain(&mut world, &[Transform { translation: here, rotation: heading, ..Transform::IDENTITY }]);
        let prey = at(&mut world, there * 80.0);
        world.objects.lock(hunter, Center::Point(Vec3::ZERO), 20.0).unwrap();
        world.objects.turn_toward(hunter, prey, 180.0).unwrap();
        let distance = world.objects.arc_distance(hunter, prey).unwrap();
        world.objects.move_on_sphere(hunter, 0.0, distance).unwrap();
        prop_assert!(world.objects.translation(hunter, Space::Global).abs_diff_eq(there * 20.0, 1e-3));
    }
}

#[test]
fn drawing_interpolates_moves_but_not_teleports_or_spawns() {
    let mut world = World::default();
    let [mover, jumper, sitter] = [(); 3].map(|()| at(&mut world, Vec3::ZERO));
    let rider = world.objects.spawn(None, Transform::IDENTITY, Some(mover)).unwrap();
    world.begin_tick(Input::default());
    world.objects.set_translation(sitter, Vec3::X * 8.0, Space::Global).unwrap();
    world.begin_tick(Input::default());
    let newcomer = at(&mut world, Vec3::ZERO);
    for object in [mover, newcomer] {
        world.objects.set_translation(object, Vec3::X * 8.0, Space::Global).unwrap();
    }
    world.teleport(jumper, Vec3::X * 8.0, Space::Global).unwrap();
    world.objects.update_transforms();
    let drawn =
        [mover, rider, jumper, sitter, newcomer].map(|object| world.drawn(0.25).transform(object).translation.x);
    assert_eq!(drawn, [2.0, 2.0, 8.0, 8.0, 8.0]);
}

#[test]
fn a_hierarchy_deeper_than_any_stack_moves_and_goes() {
    let mut world = World::default();
    let root = at(&mut world, Vec3::ZERO);
    let link = Transform { translation: Vec3::X, ..Transform::IDENTITY };
    let tip = (0..200_000).fold(root, |parent, _| world.objects.spawn(None, link, Some(parent)).unwrap());
    world.objects.translate(root, Vec3::Y, Space::Global).unwrap();
    assert_eq!(world.objects.translation(tip, Space::Global), Vec3::new(200_000.0, 1.0, 0.0));
    let destroyed = world.destroy(root);
    world.remove(&destroyed);
    assert!(!world.objects.contains(tip) && world.objects.count() == 0);
}

#[test]
fn a_vector_is_within_a_limit_by_its_parts_and_not_by_its_length() {
    for limit in [orrery_sim::MAX_MAGNITUDE, f32::MAX] {
        assert!(orrery_sim::is_within(Vec3::new(limit, -limit, limit), limit));
        for part in [limit.next_up(), -limit.next_up(), f32::NAN] {
            assert!(!orrery_sim::is_within(Vec3::new(0.0, part, 0.0), limit), "{part}");
        }
    }
}
