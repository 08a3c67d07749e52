//! Cubic curves through or near four control values, for `t` from 0 to 1.

/// Runs from `a` to `d`, pulled toward `b` and `c`.
pub fn bezier([a, b, c, d]: [f64; 4], t: f64) -> f64 {
    let s = 1.0 - t;
    s * s * s * a + 3.0 * s * s * t * b + 3.0 * s * t * t * c + t * t * t * d
}

/// Runs from `b` to `c`, with the slopes that their neighbours give.
pub fn catmull_rom([a, b, c, d]: [f64; 4], t: f64) -> f64 {
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

/// Returns a span of a uniform B-spline: near `b` and `c`, through neither.
pub fn b_spline([a, b, c, d]: [f64; 4], t: f64) -> f64 {
    (a + 4.0 * b + c + t * (3.0 * (c - a) + t * (3.0 * (a - 2.0 * b + c) + t * (3.0 * (b - c) + d - a)))) / 6.0
}
