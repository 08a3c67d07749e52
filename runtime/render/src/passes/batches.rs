//! Sorts a frame's shapes into one batch for each draw call.

use orrery_sim::mesh::Topology;
use orrery_sim::{Blending, cores};

use super::culling::{BatchKey, Criteria, Culler, CullingRule, Group, Instances, MeshInstance};
use super::poses::Poses;
use crate::gpu::Gpu;
use crate::gpu::uploads::MeshBuffers;
use crate::request::FrameRequest;
use crate::view::FrameView;

/// So many runs of shapes take longer to cull than another core takes to wake.
const MIN_RUNS_PER_CORE: usize = 16;

/// What a batch's shader needs to know of its mesh.
#[derive(Clone, Copy, Default)]
pub(crate) struct MeshTraits {
    pub is_from_model: bool,
    pub lacks_normals: bool,
    pub topology: Topology,
}

pub(crate) struct Batch {
    pub key: BatchKey,
    pub buffers: MeshBuffers,
    pub traits: MeshTraits,
    pub blending: Option<Blending>,
    /// What each core has found, in order, with the index of its culler. Joining them would take as long as was saved.
    parts: Vec<(usize, Instances)>,
}

impl Batch {
    fn of(Group { key, mesh, .. }: &Group, gpu: &mut Gpu, frame: &FrameRequest) -> Self {
        let traits = mesh.model_data.as_ref().map_or_else(MeshTraits::default, |data| MeshTraits {
            is_from_model: true,
            lacks_normals: !data.has_normals,
            topology: data.topology,
        });
        let blending = frame.world.world.materials.get(key.material).blending.or(key.faded.then_some(Blending::Mix));
        Self { key: *key, buffers: gpu.uploads.mesh(&mut gpu.device, mesh), traits, blending, parts: Vec::new() }
    }

    pub fn visible(&self) -> Vec<&[MeshInstance]> {
        self.parts.iter().map(|(_, part)| &part.visible[..]).collect()
    }

    pub fn shadow_casters(&self, cascade: usize) -> Vec<&[MeshInstance]> {
        self.parts.iter().map(|(_, part)| &part.shadow_casters[cascade][..]).collect()
    }
}

#[derive(Default)]
pub(crate) struct Batches {
    /// The batches, sorted by key.
    pub all: Vec<Batch>,
    poses: Poses,
    /// There is one for each core that is at work.
    cullers: Vec<Culler>,
}

impl Batches {
    /// Culls the shapes and sorts them into batches. Their order is the same on any number of cores.
    pub fn gather(&mut self, gpu: &mut Gpu, frame: &FrameRequest, view: &FrameView) {
        self.cullers.iter_mut().for_each(|culler| culler.spare.clear());
        for Batch { key, parts, .. } in self.all.drain(..) {
            parts.into_iter().for_each(|(index, part)| _ = self.cullers[index].spare.insert(key, part));
        }
        let rules: Vec<_> = frame.world.world.materials.all().map(|it| CullingRule::of(it, frame)).collect();
        let criteria = Criteria { view, rules: &rules };
        frame.world.with_shape_runs(|runs| {
            let parts = cores::parts_for(runs.len(), MIN_RUNS_PER_CORE);
            self.cullers.resize_with(parts, Culler::default);
            let part = |index: usize| &runs[index * runs.len() / parts..(index + 1) * runs.len() / parts];
            cores::share(self.cullers.iter_mut().enumerate(), |(), (index, culler)| culler.cull(part(index), criteria));
        });
        self.add_bending(frame, criteria);
        self.poses.upload(gpu);

        let cullers = self.cullers.iter_mut().enumerate();
        let mut groups: Vec<_> =
            cullers.flat_map(|(index, it)| it.groups.drain(..).map(move |it| (index, it))).collect();
        groups.sort_unstable_by_key(|(index, group)| (group.key, *index));
        for (index, group) in groups {
            let started = self.all.pop_if(|batch| batch.key == group.key);
            let mut batch = started.unwrap_or_else(|| Batch::of(&group, gpu, frame));
            batch.parts.push((index, group.instances));
            self.all.push(batch);
        }
    }

    /// Poses the shapes that can bend, and culls them after all the others.
    fn add_bending(&mut self, frame: &FrameRequest, criteria: Criteria) {
        self.poses.clear();
        let bending: Vec<_> = self.cullers.iter_mut().flat_map(|culler| culler.bending.drain(..)).collect();
        for (object, shape, tint, at) in bending {
            if let Some((data, last)) = shape.mesh.model_data.as_deref().zip(self.cullers.last_mut()) {
                last.add(&shape, tint, self.poses.add(&frame.world, object, (&shape.mesh, data), at), criteria);
            }
        }
    }
}
