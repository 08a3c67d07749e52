//! Moving many orbiters at once. Those whose moves concern nothing else are shared among the cores, and the rest are
//! moved afterwards, in their order. So the number of cores changes no result.

use glam::DVec3;

use super::orbit::{Angles, OrbitState};
use crate::cores;
use crate::hierarchy::center::Center;
use crate::hierarchy::handle::Object;
use crate::hierarchy::nodes::{NodeRun, TransformNodes};
use crate::hierarchy::spaces::move_to_global;
use crate::math::BATCH;

/// So many take longer to move than another core takes to wake.
const MIN_ORBITERS_TO_SHARE: usize = 8192;
const ORBITERS_PER_JOB: usize = 16 * BATCH;

/// One application of every orbit and sphere lock.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub number: u32,
    /// How far the orbits go on.
    pub ticks: f64,
}

/// Some of the orbiters, for one core to move.
struct Job<'a> {
    orbits: &'a mut [OrbitState],
    slots: &'a [u32],
    nodes: NodeRun<'a>,
    /// Those that it could not move, each as its slot, its centre and its offset from that.
    left: Vec<(u32, Center, DVec3)>,
}

/// Moves the orbiters in these slots. Those whose parents or centres have yet to move are left `pending`.
pub(super) fn move_orbiters(
    nodes: &mut TransformNodes,
    orbits: &mut [OrbitState],
    slots: &[u32],
    pass: Pass,
    pending: &mut Vec<Object>,
) {
    // A swarm mostly has one centre. A job can see no node outside its run, so it is told where that is.
    let hub = orbits.last().and_then(|last| last.center.object());
    let hub = hub.filter(|&hub| nodes[hub].parent.is_none() && nodes[hub].is_placed_in(pass.number));
    let hub = hub.map(|hub| (hub, Center::Object(hub).position(nodes)));

    let is_shared = orbits.len() >= MIN_ORBITERS_TO_SHARE && cores::count() > 1;
    let size = if is_shared { ORBITERS_PER_JOB } else { usize::MAX };
    // Objects that were made in turn mostly have slots in turn.
    let runs = nodes.runs(slots.chunks(size).map(|slots| slots[0] as usize));
    let jobs = orbits.chunks_mut(size).zip(slots.chunks(size)).zip(runs);
    let mut jobs: Vec<_> =
        jobs.map(|((orbits, slots), nodes)| Job { orbits, slots, nodes, left: Vec::new() }).collect();
    cores::share(jobs.iter_mut(), |(): &mut (), job| move_alone(job, hub, pass));

    let left: Vec<_> = jobs.into_iter().map(|job| job.left).collect();
    for (slot, center, offset) in left.into_iter().flatten() {
        let Some(object) = nodes.object_in(slot) else { continue };
        let is_placed = |leader: Object| nodes[leader].is_placed_in(pass.number);
        if nodes[object].parent.is_some() || !center.object().is_none_or(is_placed) {
            pending.push(object);
            continue;
        }
        let position = center.position(nodes) + offset;
        nodes[object].following.pass = pass.number;
        move_to_global(nodes, object, position);
    }
}

/// Takes a job's orbits on, and moves those that go round a fixed point or the `hub`, and concern nothing else.
#[cfg_attr(
    target_arch = "x86_64",
    multiversion::multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+avx512bw", "x86_64+avx2"))
)]
fn move_alone(job: &mut Job<'_>, hub: Option<(Object, DVec3)>, pass: Pass) {
    let Job { orbits, slots, nodes, left } = job;
    // A copy of the run, which the compiler can keep in registers.
    let mut nodes = std::mem::take(nodes);
    for (batch, slots) in orbits.chunks_mut(BATCH).zip(slots.chunks(BATCH)) {
        let angles = Angles::after(batch, pass.ticks);
        for ((orbiting, &slot), index) in batch.iter().zip(slots).zip(0..BATCH) {
            let offset = angles.offset_of(orbiting, index);
            orbiting.fetch_ahead();
            let center = match orbiting.center {
                Center::Point(point) => Some(point.as_dvec3()),
                Center::Object(leader) => hub.filter(|(hub, _)| *hub == leader).map(|(_, place)| place),
            };
            if !center.is_some_and(|center| nodes.place_alone(slot, (center + offset).as_vec3(), pass.number)) {
                left.push((slot, orbiting.center, offset));
            }
        }
    }
}
