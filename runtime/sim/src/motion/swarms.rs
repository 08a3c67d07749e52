//! Moving many orbiters at once. Those whose moves concern nothing else are shared among the cores, and the rest are
//! moved afterwards, in their order. So the number of cores changes no result.

use glam::DVec3;

use super::orbit::{OrbitState, find_offsets};
use crate::cores;
use crate::hierarchy::center::Center;
use crate::hierarchy::handle::Object;
use crate::hierarchy::nodes::{NodeRun, TransformNodes};
use crate::math::BATCH;
use crate::math::transform::in_range;

/// So many take longer to move than another core takes to wake.
const MIN_ORBITERS_TO_SHARE: usize = 8192;
const ORBITERS_PER_JOB: usize = 40 * BATCH;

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
        let position = (center.position(nodes) + offset).as_vec3();
        nodes[object].following.pass = pass.number;
        if in_range(position) && position != nodes[object].local.translation {
            nodes.edit(object).translation = position;
        }
    }
}

/// Takes a job's orbits on, and moves those that go round a fixed point or the `hub`, and concern nothing else.
#[cfg_attr(target_arch = "x86_64", multiversion::multiversion(targets("x86_64+avx2")))]
fn move_alone(job: &mut Job<'_>, hub: Option<(Object, DVec3)>, pass: Pass) {
    let mut offsets = [DVec3::ZERO; BATCH];
    for (batch, slots) in job.orbits.chunks_mut(BATCH).zip(job.slots.chunks(BATCH)) {
        find_offsets(batch, pass.ticks, &mut offsets);
        for ((orbiting, &slot), &offset) in batch.iter().zip(slots).zip(&offsets) {
            orbiting.fetch_ahead();
            let center = match orbiting.center {
                Center::Point(point) => Some(point.as_dvec3()),
                Center::Object(leader) => hub.filter(|(hub, _)| *hub == leader).map(|(_, place)| place),
            };
            if !center.is_some_and(|center| job.nodes.place_alone(slot, (center + offset).as_vec3(), pass.number)) {
                job.left.push((slot, orbiting.center, offset));
            }
        }
    }
}
