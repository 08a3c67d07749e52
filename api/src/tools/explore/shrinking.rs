//! Cutting a sighting down. Each change to its input is tried from the start, and kept if the fault still shows.

use std::collections::BTreeSet;

use glam::Vec2;
use orrery_content::Result;
use orrery_sim::Input;

use super::Sighting;
use super::subject::{Checkpoint, Fault, Step, Subject, length_of};

/// The most ticks that are spent on one fault: so many times its own, within these bounds.
const EFFORT: u64 = 60;
const TICKS_SPENT: (u64, u64) = (60_000, 400_000);

struct Shrinker<'a> {
    subject: &'a mut Subject,
    start: Checkpoint,
    best: Sighting,
    ticks_left: u64,
}

pub(super) fn shrink(subject: &mut Subject, sighting: Sighting) -> Result<Sighting> {
    subject.take_faults();
    let ticks_left = (EFFORT * sighting.ticks()).clamp(TICKS_SPENT.0, TICKS_SPENT.1);
    let mut shrinker = Shrinker { start: subject.checkpoint()?, subject, best: sighting, ticks_left };
    loop {
        let before = shrinker.best.steps.clone();
        shrinker.drop_controls()?;
        shrinker.drop_stretches()?;
        shrinker.shorten_steps()?;
        if shrinker.best.steps == before {
            return Ok(shrinker.best);
        }
    }
}

/// Joins the neighbours that hold the same, and leaves out what is empty.
fn tidied(mut steps: Vec<Step>) -> Vec<Step> {
    steps.retain(|step| step.ticks > 0);
    steps.iter_mut().for_each(|step| step.input.actions.retain(|_, values| !values.is_empty()));
    steps.dedup_by(|next, step| {
        let is_same = next.input == step.input && next.input.text.is_empty();
        step.ticks += if is_same { next.ticks } else { 0 };
        is_same
    });
    steps
}

impl Shrinker<'_> {
    /// Tries the best steps so far with a change. If they show the fault, they are the best, up to that tick.
    fn attempt(&mut self, change: impl FnOnce(&mut Vec<Step>)) -> Result<bool> {
        let mut steps = self.best.steps.clone();
        change(&mut steps);
        let mut steps = tidied(steps);
        if steps == self.best.steps || self.ticks_left < length_of(&steps).max(1) {
            return Ok(false);
        }
        self.ticks_left -= 1;
        self.subject.go_back_to(&self.start)?;
        for index in 0..steps.len() {
            for (ticks, input) in (1..).zip(steps[index].clone().inputs()) {
                if self.subject.is_over() {
                    return Ok(false);
                }
                self.ticks_left = self.ticks_left.saturating_sub(1);
                if let Some(Fault { report, .. }) =
                    self.subject.tick(input).into_iter().find(|fault| fault.name == self.best.fault)
                {
                    steps.truncate(index + 1);
                    steps[index].ticks = ticks;
                    (self.best.steps, self.best.report) = (steps, report);
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Tries to do without each control, all the way through.
    fn drop_controls(&mut self) -> Result<()> {
        let mut everywhere = |change: &dyn Fn(&mut Input)| {
            self.attempt(|steps| steps.iter_mut().for_each(|step| change(&mut step.input)))
        };
        everywhere(&|input| *input = Input::default())?;
        everywhere(&|input| input.motion = Vec2::ZERO)?;
        everywhere(&|input| input.pointer = Vec2::ZERO)?;
        let held = self
            .best
            .steps
            .iter()
            .flat_map(|step| step.input.actions.values())
            .flat_map(|values| values.keys().cloned());
        for action in held.collect::<BTreeSet<_>>() {
            let release =
                |step: &mut Step| step.input.actions.values_mut().for_each(|values| _ = values.remove(&action));
            self.attempt(|steps| steps.iter_mut().for_each(release))?;
        }
        Ok(())
    }

    /// Tries to cut out each half of the steps, then each quarter and so on. Where that fails, it tries to sit still.
    fn drop_stretches(&mut self) -> Result<()> {
        let mut size = self.best.steps.len();
        while size > 0 {
            let mut end = self.best.steps.len();
            while end > 0 {
                let stretch = end.saturating_sub(size)..end;
                if !self.attempt(|steps| drop(steps.drain(stretch.clone())))? {
                    self.attempt(|steps| {
                        steps[stretch.clone()].iter_mut().for_each(|step| step.input = Input::default())
                    })?;
                }
                end = stretch.start.min(self.best.steps.len());
            }
            size /= 2;
        }
        Ok(())
    }

    fn shorten_steps(&mut self) -> Result<()> {
        for index in (0..self.best.steps.len()).rev() {
            let mut cut = self.best.steps.get(index).map_or(0, |step| step.ticks - 1);
            while cut > 0 && self.best.steps.get(index).is_some() {
                if self.best.steps[index].ticks <= cut || !self.attempt(|steps| steps[index].ticks -= cut)? {
                    cut /= 2;
                }
            }
        }
        Ok(())
    }
}
