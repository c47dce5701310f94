use super::limits::MAX_DIMENSIONS;
use crate::{Error, Result};

/// The cosine of two vectors at full precision: that of equal vectors is exactly 1.
///
/// ```
/// assert_eq!(toolsift::filter::cosine(&[3.0, 4.0], &[1.0, 0.0])?, 0.6);
/// # Ok::<(), toolsift::Error>(())
/// ```
pub fn cosine(a: &[f64], b: &[f64]) -> Result<f64> {
    let (unit_a, unit_b) = (power_of_two_below(peak(a)?), power_of_two_below(peak(b)?));
    check_length(b.len(), a.len())?;
    let (mut dot, mut squares_a, mut squares_b) = (0.0, 0.0, 0.0);
    for (a, b) in a.iter().zip(b) {
        let (a, b) = (a / unit_a, b / unit_b);
        dot += a * b;
        squares_a += a * a;
        squares_b += b * b;
    }
    Ok((dot / f64::sqrt(squares_a * squares_b)).clamp(-1.0, 1.0))
}

/// The largest absolute value in a vector. Fails if the vector is empty, zero, not finite or too long.
pub fn peak(vector: &[f64]) -> Result<f64> {
    if vector.len() > MAX_DIMENSIONS {
        return Err(Error::out_of_range(format!("a vector may have at most {MAX_DIMENSIONS} dimensions")));
    }
    // Absolute values sort in the same order as their bits, with NaN last.
    let peak = f64::from_bits(vector.iter().map(|number| number.abs().to_bits()).max().unwrap_or_default());
    if peak > 0.0 && peak.is_finite() { Ok(peak) } else { Err(Error::invalid("a vector is empty, zero or not finite")) }
}

pub fn check_length(found: usize, expected: usize) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    Err(Error::invalid(format!("a vector has {found} dimensions, where others have {expected}")))
}

/// Dividing by this is exact, and keeps the squares from overflowing or vanishing.
fn power_of_two_below(size: f64) -> f64 {
    f64::from_bits(size.to_bits() & f64::INFINITY.to_bits()).max(f64::MIN_POSITIVE)
}
