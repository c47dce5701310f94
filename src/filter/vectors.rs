//! Vectors at a byte a dimension, and their cosines in SIMD.

use wide::{f32x4, i16x8, i32x4};

use super::cosine::{check_length, peak};
use crate::{Error, Result};

/// Dimensions in one SIMD block: eight in the high bytes of its lanes, eight in the low.
const BLOCK: usize = 16;
/// Added to each low byte, so that it never borrows from the high one.
const BIAS: i16 = 128;

/// A vector quantized to a byte a dimension, and scaled so that its largest number is ±127.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Direction(pub Vec<i8>);

impl Direction {
    pub fn of(vector: &[f64]) -> Result<Self> {
        let peak = peak(vector)?;
        Ok(Self(vector.iter().map(|number| (number / peak * 127.0).round_ties_even() as i8).collect()))
    }

    /// The direction of a weighted sum of vectors, each taken at unit length. Empty ones are passed over.
    pub fn of_sum(parts: &[(&[f64], f64)]) -> Result<Self> {
        let mut given = parts.iter().filter(|(vector, _)| !vector.is_empty());
        let first = given.clone().next().map_or(&[][..], |(vector, _)| vector);
        if given.clone().count() < 2 {
            return Self::of(first);
        }
        let mut sum = vec![0.0; first.len()];
        given.try_for_each(|(vector, weight)| {
            check_length(vector.len(), first.len())?;
            sum.iter_mut().zip(unit(vector)?).for_each(|(sum, number)| *sum += weight * number);
            Ok::<(), Error>(())
        })?;
        // Opposite vectors may cancel.
        Self::of(&sum).or_else(|_| Self::of(first))
    }

    /// A step toward another direction of the same size.
    pub fn toward(&self, other: &Self, weight: f64) -> Option<Self> {
        let numbers = |direction: &Self| direction.0.iter().map(|&number| number.into()).collect::<Vec<f64>>();
        Self::of_sum(&[(&numbers(self), 1.0), (&numbers(other), weight)]).ok()
    }

    /// Zero for the zero vector, which only a forged snapshot holds.
    fn inverse_length(&self) -> f32 {
        let squares: i32 = self.0.iter().map(|&number| i32::from(number).pow(2)).sum();
        if squares == 0 { 0.0 } else { (squares as f32).sqrt().recip() }
    }

    /// The high and low halves of each block.
    fn blocks(&self) -> impl Iterator<Item = (i16x8, i16x8)> {
        self.0.chunks(BLOCK).map(|numbers| {
            let half = |start: usize| std::array::from_fn(|lane| numbers.get(start + lane).map_or(0, |&n| n.into()));
            (i16x8::from_array(half(0)), i16x8::from_array(half(BLOCK / 2)))
        })
    }
}

fn unit(vector: &[f64]) -> Result<Vec<f64>> {
    let peak = peak(vector)?;
    let length = vector.iter().map(|number| (number / peak).powi(2)).sum::<f64>().sqrt();
    Ok(vector.iter().map(|number| number / peak / length).collect())
}

/// A query's direction, laid out to multiply packed rows without unpacking them.
///
/// A lane holds `256·high + low + BIAS`. Multiplying it whole by the query's low number gives the
/// low product, with a surplus of `256·high` times that number. One shift isolates `high`, and the
/// factor for it takes the surplus back.
struct Probe {
    factors: Vec<[i16x8; 2]>,
    bias: i32,
    inverse_length: f32,
}

impl Probe {
    fn new(direction: &Direction) -> Self {
        let factors: Vec<_> = direction.blocks().map(|(high, low)| [high - (low << 8), low]).collect();
        let bias = factors.iter().map(|[_, low]| low.dot(i16x8::splat(BIAS)).reduce_add()).sum();
        Self { factors, bias, inverse_length: direction.inverse_length() }
    }

    /// Four rows at a time share each load of the query.
    fn dots(&self, rows: [&[i16x8]; 4]) -> [f32; 4] {
        let count = self.factors.len();
        let (a, b, c, d) = (&rows[0][..count], &rows[1][..count], &rows[2][..count], &rows[3][..count]);
        let mut sums = [i32x4::ZERO; 4];
        for (block, factors) in self.factors.iter().enumerate() {
            sums[0] += products(a[block], factors);
            sums[1] += products(b[block], factors);
            sums[2] += products(c[block], factors);
            sums[3] += products(d[block], factors);
        }
        let [a, b, c, d] = i32x4::transpose(sums);
        ((a + b + c + d - self.bias).round_float() * self.inverse_length).to_array()
    }
}

#[inline(always)]
fn products(packed: i16x8, [high, low]: &[i16x8; 2]) -> i32x4 {
    (packed >> 8_u32).dot(*high) + packed.dot(*low)
}

/// A direction for each of a number of rows. A row may have none.
#[derive(Debug, Default)]
pub struct Matrix {
    dimensions: usize,
    blocks: Vec<i16x8>,
    /// NaN for a row with no direction, which then has a cosine of NaN.
    inverse_lengths: Vec<f32>,
}

impl Matrix {
    /// Zero until a direction is set.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    pub fn has(&self, row: usize) -> bool {
        self.inverse_lengths.get(row).is_some_and(|inverse| !inverse.is_nan())
    }

    /// Sets one row of at least `rows`. The first direction fixes the dimensions.
    pub fn set(&mut self, row: usize, direction: &Direction, rows: usize) -> Result<()> {
        if self.dimensions == 0 {
            self.dimensions = direction.0.len();
        }
        check_length(direction.0.len(), self.dimensions)?;
        self.grow(rows.max(row + 1).next_multiple_of(4))?;
        let width = self.width();
        for (block, (high, low)) in self.blocks[row * width..].iter_mut().zip(direction.blocks()) {
            *block = (high << 8) + low + BIAS;
        }
        self.inverse_lengths[row] = direction.inverse_length();
        Ok(())
    }

    pub fn get(&self, row: usize) -> Option<Direction> {
        let mut numbers = Vec::with_capacity(self.width() * BLOCK);
        for &block in self.has(row).then(|| self.row(row))? {
            for half in [block >> 8_u32, (block & i16x8::splat(0xff)) - BIAS] {
                numbers.extend(half.to_array().map(|number| number as i8));
            }
        }
        numbers.truncate(self.dimensions);
        Some(Direction(numbers))
    }

    /// The cosine of every row, padded to a multiple of four. Empty if the dimensions differ.
    pub fn cosines(&self, query: &Direction) -> Vec<f32> {
        if query.0.len() != self.dimensions {
            return Vec::new();
        }
        let probe = Probe::new(query);
        let mut cosines = self.inverse_lengths.clone();
        for (group, scales) in cosines.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let first = group * 4;
            let dots = probe.dots([self.row(first), self.row(first + 1), self.row(first + 2), self.row(first + 3)]);
            *scales = (f32x4::from_array(*scales) * f32x4::from_array(dots)).to_array();
        }
        cosines
    }

    fn grow(&mut self, rows: usize) -> Result<()> {
        let more = rows.saturating_sub(self.inverse_lengths.len());
        if more > 0 {
            let reserved = self.blocks.try_reserve(more * self.width());
            reserved.map_err(|_| Error::out_of_range("there is no memory for the tools' vectors"))?;
            self.blocks.resize(rows * self.width(), i16x8::ZERO);
            self.inverse_lengths.resize(rows, f32::NAN);
        }
        Ok(())
    }

    #[inline(always)]
    fn width(&self) -> usize {
        self.dimensions.div_ceil(BLOCK)
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[i16x8] {
        &self.blocks[row * self.width()..][..self.width()]
    }
}
