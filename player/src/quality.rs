//! Lowers the quality, and then the resolution, until a device keeps up.

use std::time::Duration;

use orrery_api::settings::QUALITIES;

/// Frames are judged together, once there have been so many of them over so long. Their median is taken, so that
/// loading a scene or compiling a shader counts for nothing.
const MIN_FRAMES: usize = 5;
const MIN_PERIOD: Duration = Duration::from_secs(1);
/// A frame that takes longer than this costs a step of quality.
const SLOW_FRAME: Duration = Duration::from_millis(25);
/// One that takes longer than this costs a step of resolution. A phone that saves power draws every 33 ms by choice.
const VERY_SLOW_FRAME: Duration = Duration::from_millis(40);
const RESOLUTIONS: [f32; 4] = [1.0, 0.8, 0.63, 0.5];

pub struct QualityGovernor {
    /// An index into `QUALITIES`.
    quality: usize,
    /// An index into `RESOLUTIONS`.
    resolution: usize,
    frames: Vec<Duration>,
}

impl QualityGovernor {
    /// A phone or a tablet starts at medium quality, and anything else at high.
    pub fn new(is_handheld: bool) -> Self {
        Self { quality: if is_handheld { 1 } else { 2 }, resolution: 0, frames: Vec::new() }
    }

    /// Takes the time from one frame to the next.
    pub fn note_frame(&mut self, interval: Duration) {
        self.frames.push(interval);
        if self.frames.len() < MIN_FRAMES || self.frames.iter().sum::<Duration>() < MIN_PERIOD {
            return;
        }
        self.frames.sort_unstable();
        let median = self.frames[self.frames.len() / 2];
        self.frames.clear();
        if median > SLOW_FRAME && self.quality > 0 {
            self.quality -= 1;
        } else if median > VERY_SLOW_FRAME {
            self.resolution = (self.resolution + 1).min(RESOLUTIONS.len() - 1);
        }
    }

    pub fn quality(&self) -> &'static str {
        QUALITIES[self.quality]
    }

    /// Returns the part of the screen's own resolution to draw at, along each side.
    pub fn resolution(&self) -> f32 {
        RESOLUTIONS[self.resolution]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settles_at(milliseconds: impl Fn(&QualityGovernor, u64) -> u64) -> (&'static str, f32) {
        let mut governor = QualityGovernor::new(false);
        (0..1000).for_each(|frame| governor.note_frame(Duration::from_millis(milliseconds(&governor, frame))));
        (governor.quality(), governor.resolution())
    }

    #[test]
    fn it_gives_up_no_more_than_the_device_needs() {
        assert_eq!(settles_at(|_, frame| if frame % 100 == 0 { 3000 } else { 16 }), ("high", 1.0));
        assert_eq!(settles_at(|it, _| if it.quality() == "high" { 50 } else { 16 }), ("medium", 1.0));
        assert_eq!(settles_at(|_, _| 33), ("low", 1.0));
        assert_eq!(settles_at(|it, _| (60.0 * it.resolution().powi(2)) as u64), ("low", 0.8));
        assert_eq!(settles_at(|_, _| 500), ("low", 0.5));
    }
}
