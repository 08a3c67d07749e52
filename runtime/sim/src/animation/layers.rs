//! Layers of playing clips, and the pose that they make together.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::clip::Clip;
use super::pose::{Pose, Rig};
use crate::hierarchy::handle::Object;

/// The most layers that one object may play at once.
pub const MAX_LAYERS: usize = 32;
/// The most clips that fade into each other on one layer. Past that the oldest is dropped.
const MAX_FADING: usize = 8;
/// Times that differ by less than this many seconds count as the same, since ticks do not add up exactly.
const MOMENT: f64 = 1e-6;

/// How a clip or a blend is played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playback {
    pub speed: f64,
    pub loops: bool,
    /// The seconds over which it fades in from what its layer showed.
    pub fade: f64,
    /// The layer's number, from 1. Higher ones go over lower ones.
    pub layer: u32,
    /// How much it covers the layers below, from 0 to 1.
    pub weight: f32,
    /// If set, only this node and its descendants are moved.
    pub mask: Option<Object>,
    /// If set, it starts this part of the way through, from 0 to 1.
    pub phase: Option<f32>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { speed: 1.0, loops: true, fade: 0.0, layer: 1, weight: 1.0, mask: None, phase: None }
    }
}

/// A clip, with the slot that each of its tracks moves.
#[derive(Serialize, Deserialize)]
pub(super) struct BoundClip {
    pub clip: Clip,
    pub slots: Vec<Option<u32>>,
    /// In a blend, the value at which it plays alone, and a factor on its rate.
    pub at: f32,
    pub speed: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Progress {
    /// How far one clip has played.
    Seconds(f64),
    /// The clips of a blend share one phase, from 0 to 1, so that feet stay in step. `at` chooses among them.
    Blend { at: f32, phase: f64 },
}

/// One thing that a layer plays: a clip, a blend or, as it fades out, nothing.
#[derive(Serialize, Deserialize)]
pub(super) struct Motion {
    pub clips: Vec<BoundClip>,
    pub progress: Progress,
    pub playback: Playback,
    /// The seconds for which it has played, whatever its speed.
    age: f64,
    pub has_ended: bool,
}

impl Motion {
    pub fn new(clips: Vec<BoundClip>, progress: Progress, playback: Playback) -> Self {
        Self { clips, progress, playback, age: 0.0, has_ended: false }
    }

    pub fn nothing(layer: u32, fade: f64) -> Self {
        Self::new(Vec::new(), Progress::Seconds(0.0), Playback { layer, fade, ..Playback::default() })
    }

    /// Returns how far it has faded in, from 0 to 1.
    fn presence(&self) -> f32 {
        if self.age + MOMENT >= self.playback.fade { 1.0 } else { (self.age / self.playback.fade) as f32 }
    }

    /// Whether it takes what it does not move itself back to the rest pose.
    fn restores_rest(&self) -> bool {
        self.playback.layer == 1 && self.playback.fade > 0.0
    }

    /// Returns the clips on either side of a blend's value, and how far it is from the first to the second.
    pub fn neighbours(&self, at: f32) -> Option<(&BoundClip, &BoundClip, f32)> {
        let next = self.clips.partition_point(|clip| clip.at <= at);
        let low = self.clips.get(next.saturating_sub(1))?;
        let high = self.clips.get(next).unwrap_or(low);
        Some((low, high, if high.at > low.at { (at - low.at) / (high.at - low.at) } else { 0.0 }))
    }

    /// Plays one tick, of so many seconds. Returns the name of a clip that has just ended.
    fn advance(&mut self, seconds: f64) -> Option<Arc<str>> {
        self.age += seconds;
        let (step, first) = (self.playback.speed * seconds, self.clips.first()?);
        match self.progress {
            Progress::Blend { at, phase } => {
                let (low, high, part) = self.neighbours(at)?;
                // A clip of one frame takes the rate of its neighbour.
                let rate = |it: &BoundClip| (it.clip.length > 0.0).then(|| it.speed / f64::from(it.clip.length));
                let (low, high) = (rate(low).or(rate(high))?, rate(high).or(rate(low))?);
                let phase = (phase + step * (low + (high - low) * f64::from(part))).rem_euclid(1.0);
                self.progress = Progress::Blend { at, phase };
                None
            }
            Progress::Seconds(time) => {
                let (time, length) = (time + step, f64::from(first.clip.length));
                if self.playback.loops {
                    self.progress = Progress::Seconds(if length > 0.0 { time.rem_euclid(length) } else { 0.0 });
                    return None;
                }
                let end = if step < 0.0 { 0.0 } else { length };
                let is_over = step != 0.0 && (time - end) * step.signum() >= -MOMENT;
                self.progress = Progress::Seconds(if is_over { end } else { time });
                (is_over && !std::mem::replace(&mut self.has_ended, true)).then(|| first.clip.name.clone())
            }
        }
    }

    fn lay_over(&self, rig: &Rig, pose: &mut Pose, spare: &mut Pose) {
        let lay = |pose: &mut Pose, it: &BoundClip, time: f64| {
            rig.lay_over(pose, &it.clip, &it.slots, time as f32, self.playback.weight)
        };
        match self.progress {
            Progress::Seconds(time) => self.clips.iter().for_each(|clip| lay(pose, clip, time)),
            Progress::Blend { at, phase } => {
                let Some((low, high, part)) = self.neighbours(at) else { return };
                if part > 0.0 {
                    spare.copy(pose);
                    lay(spare, high, phase * f64::from(high.clip.length));
                }
                lay(pose, low, phase * f64::from(low.clip.length));
                if part > 0.0 {
                    pose.approach(spare, part);
                }
            }
        }
    }
}

/// Poses to work in, which are kept from one object to the next for their memory.
#[derive(Default)]
pub(super) struct Workspace {
    pub result: Pose,
    below: Pose,
    fading: Pose,
    spare: Pose,
}

/// What one layer plays, oldest first. There is at least one motion, and each fades in over those before it.
#[derive(Serialize, Deserialize)]
pub(super) struct Layer(pub Vec<Motion>);

impl Layer {
    pub fn newest(&self) -> &Motion {
        &self.0[self.0.len() - 1]
    }

    pub fn number(&self) -> u32 {
        self.newest().playback.layer
    }

    pub fn is_leaving(&self) -> bool {
        self.newest().clips.is_empty() || self.newest().has_ended
    }

    pub fn fade_to(&mut self, motion: Motion) {
        if self.0.len() == MAX_FADING {
            self.0.remove(0);
        }
        self.0.push(motion);
    }

    /// Plays one tick, of so many seconds. Returns the name of the newest clip if that has just ended.
    pub fn advance(&mut self, rig: &mut Rig, seconds: f64) -> Option<Arc<str>> {
        let was_fading = self.newest().age == 0.0 || self.newest().presence() < 1.0;
        let mut ended = None;
        for motion in &mut self.0 {
            ended = motion.advance(seconds);
        }
        if let Some(whole) = self.0.iter().rposition(|motion| motion.presence() >= 1.0) {
            self.0.drain(..whole);
        }
        if was_fading && self.newest().presence() >= 1.0 && self.newest().restores_rest() {
            rig.held.copy(&rig.rest);
        }
        ended
    }

    /// Lays the layer over `workspace.result`. A motion that has yet to play its first tick does not show.
    pub fn lay_over(&self, rig: &Rig, workspace: &mut Workspace) {
        let Workspace { result, below, fading, spare } = workspace;
        if let [only] = &self.0[..]
            && only.age > 0.0
            && only.presence() >= 1.0
        {
            return only.lay_over(rig, result, spare);
        }
        below.copy(result);
        for motion in self.0.iter().filter(|motion| motion.age > 0.0) {
            fading.copy(if motion.restores_rest() { &rig.rest } else { below });
            motion.lay_over(rig, fading, spare);
            result.approach(fading, motion.presence());
        }
    }

    /// Makes what the layer shows now the pose that is held.
    pub fn hold(&self, rig: &mut Rig) {
        let mut workspace = Workspace { result: rig.held.clone(), ..Workspace::default() };
        self.lay_over(rig, &mut workspace);
        rig.held = workspace.result;
    }

    /// Deals with a clip that has ended: layer 1 holds its last pose, and a higher one fades out. Returns whether the
    /// layer has more to play.
    pub fn carries_on(&mut self, rig: &mut Rig) -> bool {
        let Motion { has_ended, playback: Playback { layer, fade, .. }, .. } = *self.newest();
        let is_whole = self.newest().presence() >= 1.0;
        if has_ended && layer > 1 {
            self.fade_to(Motion::nothing(layer, fade));
            return true;
        }
        if has_ended && is_whole {
            self.hold(rig);
        }
        !(is_whole && self.is_leaving())
    }
}
