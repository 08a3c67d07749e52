//! Sorts a frame's shapes into one batch for each draw call.

use orrery_sim::mesh::Topology;
use orrery_sim::{Blending, cores};

use super::culling::{BatchKey, Criteria, Culler, CullingRule, Group, Instances};
use super::poses::Poses;
use crate::gpu::Gpu;
use crate::gpu::uploads::MeshBuffers;
use crate::request::FrameRequest;
use crate::view::FrameView;

/// So many runs of shapes take longer to cull than another core takes to wake, and its lists to copy.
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
    pub instances: Instances,
}

impl Batch {
    fn of(Group { key, mesh, instances, .. }: Group, gpu: &mut Gpu, frame: &FrameRequest) -> Self {
        let traits = mesh.model_data.as_ref().map_or_else(MeshTraits::default, |data| MeshTraits {
            is_from_model: true,
            lacks_normals: !data.has_normals,
            topology: data.topology,
        });
        let blending = frame.world.world.materials.get(key.material).blending.or(key.faded.then_some(Blending::Mix));
        Self { key, buffers: gpu.uploads.mesh(&mut gpu.device, &mesh), traits, blending, instances }
    }
}

#[derive(Default)]
pub(crate) struct Batches {
    /// The batches, sorted by key.
    pub all: Vec<Batch>,
    poses: Poses,
    /// There is one for each core that is at work. The first ends up with all the instances.
    cullers: Vec<Culler>,
}

impl Batches {
    /// Culls the shapes and sorts them into batches. Their order is the same on any number of cores.
    pub fn gather(&mut self, gpu: &mut Gpu, frame: &FrameRequest, view: &FrameView) {
        let rules: Vec<_> = frame.world.world.materials.all().map(|it| CullingRule::of(it, frame)).collect();
        let criteria = Criteria { view, rules: &rules };
        frame.world.with_shape_runs(|runs| {
            let parts = cores::parts_for(runs.len(), MIN_RUNS_PER_CORE);
            self.cullers.resize_with(parts, Culler::default);
            self.cullers[0].spare = self.all.drain(..).map(|batch| (batch.key, batch.instances)).collect();
            let part = |index: usize| &runs[index * runs.len() / parts..(index + 1) * runs.len() / parts];
            cores::share(self.cullers.iter_mut().enumerate(), |(), (index, culler)| culler.cull(part(index), criteria));
        });
        let Some((first, others)) = self.cullers.split_first_mut() else { return };
        others.iter_mut().for_each(|other| first.take_from(other));

        self.poses.clear();
        for (object, shape, tint, at) in std::mem::take(&mut first.bending) {
            if let Some(data) = shape.mesh.model_data.as_deref() {
                first.add(&shape, tint, self.poses.add(&frame.world, object, (&shape.mesh, data), at), criteria);
            }
        }
        self.all.extend(first.groups.drain(..).map(|group| Batch::of(group, gpu, frame)));
        self.all.sort_unstable_by_key(|batch| batch.key);
        self.poses.upload(gpu);
    }
}
