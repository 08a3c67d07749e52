//! Models' node animations.

use std::sync::Arc;

use glam::{Quat, Vec4};

use crate::clock::TICK_SECONDS;
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::hierarchy::spaces::Space;

#[derive(Debug, PartialEq)]
pub struct Clip {
    pub name: Arc<str>,
    /// The clip's length in seconds.
    pub length: f32,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnimatedProperty {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    Linear,
    /// A cubic spline. Each time has three values: the tangent in, the value, and the tangent out.
    Cubic,
}

/// The keyframes of one property of one node. There is at least one time, in seconds, with finite values for each.
#[derive(Debug, PartialEq)]
pub struct Track {
    /// The name of the descendant that the track moves.
    pub node: Arc<str>,
    pub property: AnimatedProperty,
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    pub values: Vec<Vec4>,
}

impl Track {
    fn at(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&key| key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let t = if span > 0.0 { ((time - self.times[from]) / span).clamp(0.0, 1.0) } else { 0.0 };
        match (self.interpolation, self.property) {
            (Interpolation::Step, _) => self.values[from],
            (Interpolation::Linear, AnimatedProperty::Rotation) => {
                Quat::from_vec4(self.values[from]).slerp(Quat::from_vec4(self.values[to]), t).into()
            }
            (Interpolation::Linear, _) => self.values[from].lerp(self.values[to], t),
            (Interpolation::Cubic, _) => {
                let [start, leaving, arriving, end] =
                    [3 * from + 1, 3 * from + 2, 3 * to, 3 * to + 1].map(|at| self.values[at]);
                start.lerp(end, t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * (span * t * (1.0 - t))
            }
        }
    }
}

struct Animated {
    clips: Arc<[Clip]>,
    playing: Option<PlayingClip>,
}

#[derive(Clone)]
struct PlayingClip {
    clip: usize,
    /// The object that each track moves.
    nodes: Arc<[Option<Object>]>,
    time: f64,
    speed: f64,
    loops: bool,
}

impl Objects {
    /// Sets an object's clips. A clip that is playing goes on from where it is, if a new clip has its name.
    pub fn set_clips(&mut self, object: Object, clips: Option<Arc<[Clip]>>) {
        let playing = self
            .component_mut::<Animated>(object)
            .and_then(|old| old.playing.take().map(|playing| (old.clips[playing.clip].name.clone(), playing)));
        self.set_component(object, clips.map(|clips| Animated { clips, playing: None }));
        if let Some((name, PlayingClip { time, speed, loops, .. })) = playing
            && self.play_clip(object, &name, speed, loops)
            && let Some(Animated { playing: Some(playing), .. }) = self.component_mut(object)
        {
            playing.time = time;
        }
    }

    pub fn clips(&self, object: Object) -> Arc<[Clip]> {
        self.entities.get::<&Animated>(object.entity()).map(|animated| animated.clips.clone()).unwrap_or_default()
    }

    /// Plays a clip from its start or, with a negative speed, from its end. Returns false if there is no such clip.
    pub fn play_clip(&mut self, object: Object, name: &str, speed: f64, loops: bool) -> bool {
        let clips = self.clips(object);
        let Some(clip) = clips.iter().position(|clip| *clip.name == *name) else { return false };
        let nodes = clips[clip].tracks.iter().map(|track| self.find_child(object, &track.node)).collect();
        let time = if speed < 0.0 { clips[clip].length.into() } else { 0.0 };
        self.set_playing(object, Some(PlayingClip { clip, nodes, time, speed, loops }));
        true
    }

    pub fn stop_clip(&mut self, object: Object) {
        self.set_playing(object, None);
    }

    fn set_playing(&mut self, object: Object, playing: Option<PlayingClip>) {
        if let Some(animated) = self.component_mut::<Animated>(object) {
            animated.playing = playing;
        }
    }

    pub(crate) fn animate(&mut self) {
        let mut poses = Vec::new();
        for (entity, animated) in self.entities.query_mut::<(hecs::Entity, &mut Animated)>() {
            let Some(playing) = &mut animated.playing else { continue };
            let (time, length) =
                (playing.time + playing.speed * TICK_SECONDS, f64::from(animated.clips[playing.clip].length));
            playing.time =
                if playing.loops && length > 0.0 { time.rem_euclid(length) } else { time.clamp(0.0, length) };
            poses.push((self.nodes[Object::of(entity)].serial, animated.clips.clone(), playing.clone()));
            animated.playing.take_if(|playing| !playing.loops && playing.time != time);
        }
        poses.sort_unstable_by_key(|&(serial, ..)| serial);
        for (_, clips, playing) in poses {
            for (track, node) in clips[playing.clip].tracks.iter().zip(&*playing.nodes) {
                let (Some(node), value) = (node.filter(|&node| self.is_alive(node)), track.at(playing.time as f32))
                else {
                    continue;
                };
                // What the world cannot hold is left out.
                match track.property {
                    AnimatedProperty::Translation => drop(self.set_translation(node, value.truncate(), Space::Parent)),
                    AnimatedProperty::Rotation => {
                        self.set_rotation(node, Quat::from_vec4(value.normalize_or(Vec4::W)), Space::Parent)
                    }
                    AnimatedProperty::Scale => drop(self.set_scale(node, value.truncate())),
                }
            }
        }
    }
}
