//! Starting and stopping an object's clips, and playing them in each tick.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::clip::Clip;
use super::layers::{BoundClip, Layer, MAX_LAYERS, Motion, Playback, Progress, Workspace};
use super::pose::{Pose, Rig, RigNode};
use crate::cores;
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::math::transform::Transform;

/// The most clips that scripts may give one object.
pub const MAX_OWN_CLIPS: usize = 256;
/// The poses of so many animated nodes take long enough to be worth waking other cores for.
const MIN_NODES_TO_SHARE: usize = 8000;
const OWNERS_PER_JOB: usize = 16;

#[derive(Debug, PartialEq, Eq)]
pub enum PlayError {
    NoSuchClip(Arc<str>),
    TooManyLayers,
    TooManyClips,
}

/// One clip of a blend.
pub struct BlendPoint {
    pub name: Arc<str>,
    /// The value of the blend at which the clip plays alone.
    pub at: f32,
    pub speed: f64,
}

/// The component of an object that has played a clip, or has clips of its own.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Animated {
    /// The clips that scripts have made, each with the object under which its nodes are found.
    own_clips: Vec<(Clip, Object)>,
    /// The layers, from the lowest up.
    layers: Vec<Layer>,
    rig: Rig,
    /// The pose that the layers make in this tick, and the clips that end in it.
    #[serde(skip)]
    next_pose: Pose,
    #[serde(skip)]
    ended: Vec<Arc<str>>,
}

impl Animated {
    fn bind(
        &mut self,
        objects: &Objects,
        owner: Object,
        point: BlendPoint,
        mask: Option<Object>,
    ) -> Result<BoundClip, PlayError> {
        let BlendPoint { name, at, speed } = point;
        let copy = objects.model_copy(owner);
        let own = self.own_clips.iter().find(|(clip, _)| clip.name == name).map(|(clip, root)| (clip, *root));
        let of_model = || Some((copy.as_ref()?.model.clips.iter().find(|clip| clip.name == name)?, owner));
        let (clip, root) = own.or_else(of_model).ok_or(PlayError::NoSuchClip(name.clone()))?;
        let placement = objects.model_placement(owner);
        self.rig.placement = placement.into();

        let find = |name: &str| {
            let in_model = copy.as_ref().and_then(|copy| {
                let index = copy.model.layout.index_of(name)?;
                Some((copy.objects[index].filter(|&it| objects.is_alive(it))?, &copy.model.layout.nodes[index]))
            });
            let by_name = || objects.is_alive(root).then(|| objects.find_child(root, name)).flatten();
            let object = if clip.is_relative { by_name() } else { in_model.map(|it| it.0).or_else(by_name) }?;
            let node = in_model.filter(|it| it.0 == object).map(|it| it.1);
            mask.is_none_or(|mask| objects.ancestry(object).any(|above| above == mask)).then(|| RigNode {
                object,
                parent: objects.parent(object),
                is_bone: node.is_some_and(|node| node.is_bone),
                is_placed: node.is_some_and(|node| node.parent.is_none()) && placement != Transform::IDENTITY,
            })
        };
        let slots =
            clip.tracks.iter().map(|track| self.rig.slot(objects, find(&track.node)?, track.property)).collect();
        Ok(BoundClip { clip: clip.clone(), slots, at, speed })
    }

    /// Has what is playing go on with the new clips of the same names. A clip that has gone stops.
    fn rebind(&mut self, objects: &Objects, owner: Object) {
        let mut layers = std::mem::take(&mut self.layers);
        for motion in layers.iter_mut().flat_map(|layer| &mut layer.0) {
            let (old, mask) = (std::mem::take(&mut motion.clips), motion.playback.mask);
            let points = old.into_iter().map(|it| BlendPoint { name: it.clip.name, at: it.at, speed: it.speed });
            motion.clips = points.filter_map(|point| self.bind(objects, owner, point, mask).ok()).collect();
        }
        self.layers = layers;
    }

    fn place_of(&self, layer: u32) -> Result<usize, usize> {
        self.layers.binary_search_by_key(&layer, Layer::number)
    }

    fn start(&mut self, motion: Motion) -> Result<(), PlayError> {
        let Playback { layer, fade, .. } = motion.playback;
        if layer == 1 && fade == 0.0 {
            self.hold_first_layer();
            // Other nodes stay, so that a model's doors and lids can be played one after another.
            for (slot, _) in self.rig.nodes.iter().enumerate().filter(|(_, node)| node.is_bone) {
                self.rig.held.transforms[slot] = self.rig.rest.transforms[slot];
            }
        }
        if self.place_of(layer).is_err() && self.layers.len() == MAX_LAYERS {
            let leaving = self.layers.iter().position(Layer::is_leaving).ok_or(PlayError::TooManyLayers)?;
            self.layers.remove(leaving);
        }
        match self.place_of(layer) {
            Ok(place) => self.layers[place].fade_to(motion),
            Err(place) => self.layers.insert(place, Layer(vec![motion])),
        }
        Ok(())
    }

    /// Ends layer 1, and leaves what it moved where it is.
    fn hold_first_layer(&mut self) {
        if let Ok(place) = self.place_of(1) {
            self.layers.remove(place).hold(&mut self.rig);
        }
    }

    fn advance(&mut self, seconds: f64) {
        self.ended.extend(self.layers.iter_mut().filter_map(|layer| layer.advance(&mut self.rig, seconds)));
    }

    /// Works out the pose in `workspace.result`. It reads no object.
    fn make_pose(&self, workspace: &mut Workspace) {
        workspace.result.copy(&self.rig.held);
        self.layers.iter().for_each(|layer| layer.lay_over(&self.rig, workspace));
    }

    /// Puts the objects in the pose. One that was made ahead is made again if something else has moved them since.
    fn apply_pose(&mut self, objects: &mut Objects, workspace: &mut Workspace, is_made_ahead: bool) {
        let is_current = !self.rig.notice_changes(objects) && is_made_ahead;
        if !is_current {
            self.make_pose(workspace);
        }
        self.rig.write(objects, if is_current { &self.next_pose } else { &workspace.result });
        self.layers.retain_mut(|layer| layer.carries_on(&mut self.rig));
    }
}

impl Objects {
    /// Lends out an object's animation, so that it can be changed along with the objects that it moves.
    fn with_animated<T>(&mut self, object: Object, work: impl FnOnce(&mut Animated, &mut Self) -> T) -> T {
        let lent = self.component_mut::<Option<Box<Animated>>>(object).and_then(Option::take);
        let mut animated = lent.unwrap_or_default();
        let result = work(&mut animated, self);
        match self.component_mut::<Option<Box<Animated>>>(object) {
            Some(place) => *place = Some(animated),
            None => self.set_component(object, Some(Some(animated))),
        }
        result
    }

    fn read_animated<T>(&self, object: Object, read: impl FnOnce(&Animated) -> Option<T>) -> Option<T> {
        read(self.entities.get::<&Option<Box<Animated>>>(object.entity()).ok()?.as_deref()?)
    }

    /// Does as [`Self::with_animated`], unless the object has never been animated.
    fn if_animated(&mut self, object: Object, work: impl FnOnce(&mut Animated, &mut Self)) {
        if self.read_animated(object, |_| Some(())).is_some() {
            self.with_animated(object, work);
        }
    }

    /// Returns the clips of an object's model, and then its own. One of its own replaces a model's of the same name.
    pub fn clips(&self, object: Object) -> Vec<Clip> {
        let own: Vec<Clip> = self
            .read_animated(object, |it| Some(it.own_clips.iter().map(|(clip, _)| clip.clone()).collect()))
            .unwrap_or_default();
        let mut clips = self.model_copy(object).map(|copy| copy.model.clips.to_vec()).unwrap_or_default();
        clips.retain(|clip| own.iter().all(|other| other.name != clip.name));
        clips.extend(own);
        clips
    }

    /// Gives an object a clip of its own, with the object under which its nodes are found, or takes it away.
    pub fn set_own_clip(&mut self, object: Object, name: &str, clip: Option<(Clip, Object)>) -> Result<(), PlayError> {
        self.with_animated(object, |animated, objects| {
            animated.own_clips.retain(|(old, _)| *old.name != *name);
            if clip.is_some() && animated.own_clips.len() == MAX_OWN_CLIPS {
                return Err(PlayError::TooManyClips);
            }
            animated.own_clips.extend(clip);
            animated.rebind(objects, object);
            Ok(())
        })
    }

    /// Has the clips that are playing go on from where they are, after the object's model has changed.
    pub(crate) fn rebind_clips(&mut self, object: Object) {
        self.if_animated(object, |animated, objects| animated.rebind(objects, object));
    }

    /// Plays a clip from its start or, with a negative speed, from its end.
    pub fn play_clip(&mut self, object: Object, name: &str, playback: Playback) -> Result<(), PlayError> {
        self.with_animated(object, |animated, objects| {
            animated.rig.notice_changes(objects);
            let bound =
                animated.bind(objects, object, BlendPoint { name: name.into(), at: 0.0, speed: 1.0 }, playback.mask)?;
            let phase = playback.phase.unwrap_or(if playback.speed < 0.0 { 1.0 } else { 0.0 });
            let start = Progress::Seconds((phase * bound.clip.length).into());
            animated.start(Motion::new(vec![bound], start, playback))
        })
    }

    /// Plays a blend of clips. It takes over the value and the phase of a blend that the layer was playing.
    pub fn play_blend(&mut self, object: Object, points: Vec<BlendPoint>, playback: Playback) -> Result<(), PlayError> {
        self.with_animated(object, |animated, objects| {
            animated.rig.notice_changes(objects);
            let bound = points.into_iter().map(|point| animated.bind(objects, object, point, playback.mask));
            let mut clips = bound.collect::<Result<Vec<_>, _>>()?;
            clips.sort_by(|a, b| a.at.total_cmp(&b.at));
            let before = animated.place_of(playback.layer).ok().map(|place| animated.layers[place].newest().progress);
            let (at, phase) = if let Some(Progress::Blend { at, phase }) = before { (at, phase) } else { (0.0, 0.0) };
            let motion =
                Motion::new(clips, Progress::Blend { at, phase: playback.phase.map_or(phase, f64::from) }, playback);
            // What only the old clips moved goes back to rest, as it does between the clips of the blend.
            if playback.layer == 1 && playback.fade == 0.0 {
                animated.hold_first_layer();
                animated.rig.held = animated.rig.rest.clone();
            }
            animated.start(motion)
        })
    }

    /// Sets the value that chooses among the clips of a layer's blend. It does nothing if the layer plays none.
    pub fn set_blend(&mut self, object: Object, layer: u32, value: f32) {
        let Some(Some(animated)) = self.component_mut::<Option<Box<Animated>>>(object) else { return };
        let Ok(place) = animated.place_of(layer) else { return };
        for motion in &mut animated.layers[place].0 {
            if let Progress::Blend { at, .. } = &mut motion.progress {
                *at = value;
            }
        }
    }

    /// Stops one layer, or all. With no fade, stopping all of them or layer 1 leaves the nodes where they are.
    pub fn stop_clips(&mut self, object: Object, layer: Option<u32>, fade: f64) {
        self.if_animated(object, |animated, objects| {
            animated.rig.notice_changes(objects);
            match layer {
                None if fade == 0.0 => {
                    animated.layers.clear();
                    animated.rig.held = animated.rig.written.clone();
                }
                Some(1) if fade == 0.0 => animated.hold_first_layer(),
                _ => {
                    let playing = animated.layers.iter().map(Layer::number).filter(|&number| number > 1);
                    // Layer 1 may hold a pose though it no longer plays.
                    let numbers: Vec<_> =
                        playing.chain([1]).filter(|&it| layer.is_none_or(|only| only == it)).collect();
                    numbers.into_iter().for_each(|number| drop(animated.start(Motion::nothing(number, fade))));
                }
            }
        });
    }

    /// Returns the clip that a layer plays, and how many seconds into it it is. Of a blend, that is the nearer clip.
    pub fn playing_clip(&self, object: Object, layer: u32) -> Option<(Arc<str>, f64)> {
        self.read_animated(object, |animated| {
            let layer = Some(&animated.layers[animated.place_of(layer).ok()?]).filter(|layer| !layer.is_leaving())?;
            match layer.newest().progress {
                Progress::Seconds(time) => Some((layer.newest().clips.first()?.clip.name.clone(), time)),
                Progress::Blend { at, phase } => {
                    let (low, high, part) = layer.newest().neighbours(at)?;
                    let clip = if part < 0.5 { &low.clip } else { &high.clip };
                    Some((clip.name.clone(), phase * f64::from(clip.length)))
                }
            }
        })
    }

    /// Plays one tick of every object's clips, oldest object first.
    pub(crate) fn animate(&mut self, seconds: f64) {
        let all = self.entities.query_mut::<(hecs::Entity, &mut Option<Box<Animated>>)>().into_iter();
        let mut playing: Vec<_> = all
            .filter_map(|(entity, it)| {
                Some((Object::of(entity), &mut **it.as_mut().filter(|it| !it.layers.is_empty())?))
            })
            .collect();
        let nodes: usize = playing.iter().map(|(_, animated)| animated.rig.nodes.len()).sum();
        let is_made_ahead = nodes >= MIN_NODES_TO_SHARE && cores::count() > 1;
        if is_made_ahead {
            cores::share(playing.chunks_mut(OWNERS_PER_JOB), |workspace: &mut Workspace, job| {
                for (_, animated) in job {
                    animated.advance(seconds);
                    animated.make_pose(workspace);
                    std::mem::swap(&mut animated.next_pose, &mut workspace.result);
                }
            });
        } else {
            playing.iter_mut().for_each(|(_, animated)| animated.advance(seconds));
        }
        let mut owners: Vec<_> = playing.into_iter().map(|(owner, _)| owner).collect();
        owners.sort_unstable_by_key(|&owner| self.serial(owner));
        let (mut workspace, mut ended) = (Workspace::default(), Vec::new());
        for owner in owners {
            self.with_animated(owner, |animated, objects| {
                animated.apply_pose(objects, &mut workspace, is_made_ahead);
                ended.extend(animated.ended.drain(..).map(|name| (owner, name)));
            });
        }
        self.ended_clips = ended;
    }

    /// Returns the clips that ended in the last step, each with the object that played it.
    pub fn take_ended_clips(&mut self) -> Vec<(Object, Arc<str>)> {
        std::mem::take(&mut self.ended_clips)
    }
}
