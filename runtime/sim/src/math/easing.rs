//! Easing curves, from 0 at `t` = 0 to 1 at `t` = 1.

use std::f64::consts::{FRAC_PI_2, TAU};

type Curve = fn(f64) -> f64;

/// The curves, each as it eases in. Easing out is its mirror image.
const CURVES: [(&str, Curve); 10] = [
    ("quad", |t| t * t),
    ("cubic", |t| t * t * t),
    ("quart", |t| t * t * t * t),
    ("quint", |t| t * t * t * t * t),
    ("sine", |t| 1.0 - libm::cos(t * FRAC_PI_2)),
    ("expo", |t| libm::exp2(10.0 * (t - 1.0))),
    ("circ", |t| 1.0 - (1.0 - t * t).sqrt()),
    // It dips by a tenth.
    ("back", |t| t * t * (2.70158 * t - 1.70158)),
    ("elastic", |t| libm::exp2(10.0 * (t - 1.0)) * libm::cos((t - 1.0) * TAU / 0.3)),
    ("bounce", bounce),
];
const ENDS: [&str; 3] = ["In", "Out", "InOut"];

/// Returns the height of a ball that falls and hops three times, keeping half its speed, with time running backward.
fn bounce(t: f64) -> f64 {
    let time = (1.0 - t) * 2.75;
    let hop = |middle: f64, half: f64| half * half - (time - middle) * (time - middle);
    [hop(0.0, 1.0), hop(1.5, 0.5), hop(2.25, 0.25), hop(2.625, 0.125)].into_iter().fold(0.0, f64::max)
}

/// Returns the names of the easings: `linear`, and each curve with each ending, such as `quadIn` and `sineInOut`.
pub fn names() -> impl Iterator<Item = String> {
    ["linear".to_owned()]
        .into_iter()
        .chain(CURVES.iter().flat_map(|(curve, _)| ENDS.map(|end| format!("{curve}{end}"))))
}

/// Returns an easing's value at `t`, or None for an unknown name. `t` is clamped to 0..1, and the ends are exact.
pub fn ease(name: &str, t: f64) -> Option<f64> {
    let t = t.clamp(0.0, 1.0);
    if name == "linear" {
        return Some(t);
    }
    let (curve, end) = CURVES.iter().find_map(|(prefix, curve)| Some((curve, name.strip_prefix(prefix)?)))?;
    let ease_in = |t: f64| if t == 0.0 || t == 1.0 { t } else { curve(t) };
    match end {
        "In" => Some(ease_in(t)),
        "Out" => Some(1.0 - ease_in(1.0 - t)),
        "InOut" if t < 0.5 => Some(ease_in(2.0 * t) / 2.0),
        "InOut" => Some(1.0 - ease_in(2.0 - 2.0 * t) / 2.0),
        _ => None,
    }
}
