//! A batch of vectors, laid out as vector instructions want them.

use super::BATCH;

/// A row for each of x, y and z.
#[derive(Clone, Copy, Default)]
pub struct Rows<T>(pub [[T; BATCH]; 3]);

impl<T: Copy> Rows<T> {
    pub fn all(vector: impl Into<[T; 3]>) -> Self {
        Self(vector.into().map(|part| [part; BATCH]))
    }

    #[inline(always)]
    pub fn get<V: From<[T; 3]>>(&self, index: usize) -> V {
        let Self([x, y, z]) = self;
        V::from([x[index], y[index], z[index]])
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, index: usize, vector: impl Into<[T; 3]>) {
        let Self([x, y, z]) = self;
        [x[index], y[index], z[index]] = vector.into();
    }
}
