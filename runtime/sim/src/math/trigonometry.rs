//! Sine and cosine of degrees, from sums and products alone: the same bits everywhere, and no branch for a compiler
//! to stop at when it does several at once.

/// The largest angle from which quarter turns can be taken off exactly.
const MAX_DEGREES: f64 = 1e12;
/// Adding this to a number rounds it to a whole number, which is then in the low bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;

/// Returns the terms of Taylor's series after the first: those of x^`first`, x^(`first` + 2) and so on. Within an
/// eighth of a turn the rest are below a 64-bit float's last digit.
const fn series(first: usize) -> [f64; 8] {
    let (mut terms, mut factorial, mut power) = ([0.0; 8], 1.0, 1);
    while power <= first + 14 {
        factorial *= power as f64;
        if power >= first && (power - first).is_multiple_of(2) {
            let index = (power - first) / 2;
            terms[index] = if index.is_multiple_of(2) { -1.0 } else { 1.0 } / factorial;
        }
        power += 1;
    }
    terms
}

/// Evaluates a polynomial in pairs of terms, so that few of the products wait for each other.
#[inline(always)]
fn polynomial([a, b, c, d, e, f, g, h]: [f64; 8], x: f64) -> f64 {
    let squared = x * x;
    (a + b * x + (c + d * x) * squared) + (e + f * x + (g + h * x) * squared) * (squared * squared)
}

#[inline(always)]
fn within_an_eighth(degrees: f64) -> (f64, f64) {
    let x = degrees.to_radians();
    let squared = x * x;
    (
        x + x * squared * polynomial(const { series(3) }, squared),
        1.0 + squared * polynomial(const { series(2) }, squared),
    )
}

#[inline(always)]
fn within_range(degrees: f64) -> (f64, f64) {
    let rounded = degrees * (1.0 / 90.0) + ROUNDER;
    let (sin, cos) = within_an_eighth(degrees - (rounded - ROUNDER) * 90.0);
    let (quarters, sin, cos) = (rounded.to_bits(), sin.to_bits(), cos.to_bits());
    let swapped = (sin ^ cos) & (quarters & 1).wrapping_neg();
    let signed = |bits: u64, quarters: u64| f64::from_bits(bits ^ swapped ^ ((quarters & 2) << 62)) + 0.0;
    (signed(sin, quarters), signed(cos, quarters.wrapping_add(1)))
}

#[inline(always)]
fn in_range(degrees: f64) -> f64 {
    if degrees.abs() > MAX_DEGREES { libm::fmod(degrees, 360.0) } else { degrees }
}

#[inline(always)]
pub(crate) fn sin_cos(degrees: f64) -> (f64, f64) {
    // As a tick's worth of turning is.
    if degrees.abs() < 45.0 { within_an_eighth(degrees + 0.0) } else { within_range(in_range(degrees)) }
}

/// Returns the sines and the cosines of many angles, with the same bits that [`sin_cos`] gives.
#[inline(always)]
pub(crate) fn sines_and_cosines<const COUNT: usize>(degrees: &[f64; COUNT]) -> ([f64; COUNT], [f64; COUNT]) {
    let (mut sines, mut cosines) = ([0.0; COUNT], [0.0; COUNT]);
    let each = degrees.iter().zip(sines.iter_mut().zip(&mut cosines));
    // Without their signs, floats are in the order of their bits, with NaN last.
    let largest = f64::from_bits(degrees.iter().fold(0, |largest, degrees| degrees.abs().to_bits().max(largest)));
    if largest < 45.0 {
        each.for_each(|(degrees, (sin, cos))| (*sin, *cos) = within_an_eighth(degrees + 0.0));
    } else if largest < MAX_DEGREES {
        each.for_each(|(degrees, (sin, cos))| (*sin, *cos) = within_range(*degrees));
    } else {
        each.for_each(|(degrees, (sin, cos))| (*sin, *cos) = sin_cos(*degrees));
    }
    (sines, cosines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_libm_and_are_exact_at_quarter_turns() {
        for degrees in (-20_000..20_000).map(|step| f64::from(step) * 0.37).chain([1e11 + 0.5, -3e38]) {
            let ((sin, cos), wanted) = (sin_cos(degrees), libm::sincos(libm::remainder(degrees, 360.0).to_radians()));
            assert!((sin - wanted.0).abs() < 1e-15 && (cos - wanted.1).abs() < 1e-15, "{degrees}");
            assert_eq!(sines_and_cosines(&[degrees; 4]), ([sin; 4], [cos; 4]));
        }
        assert_eq!([0.0, 90.0, 180.0, -90.0].map(sin_cos), [(0.0, 1.0), (1.0, 0.0), (0.0, -1.0), (-1.0, 0.0)]);
    }
}
