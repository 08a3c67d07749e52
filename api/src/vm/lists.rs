//! Reading the lists among a fast binding's arguments, a batch of items at a time.
#![expect(unsafe_code, reason = "it copies values out of Luau's tables")]

use std::ffi::c_int;

use mlua::ffi;
use orrery_sim::{BATCH, Object, Rows};
use prefetch_index::prefetch_index;
use smallvec::SmallVec;
use wide::i32x4;

use super::layout::{Stack, StackValue};
use super::slots::Slots;

/// So many fill a line of the cache.
const VALUES_PER_LINE: usize = 4;

/// A table that is empty or has a first item. It is read without its metatable, so no script runs meanwhile.
#[derive(Clone, Copy)]
pub(crate) struct List<'a> {
    table: &'a StackValue,
    pub length: usize,
}

impl<'a> List<'a> {
    pub(super) fn of(table: &'a StackValue) -> Option<Self> {
        // SAFETY: the value is a table, which its `Stack` keeps alive.
        let length =
            table.is_table().then(|| unsafe { orrery_luau::orrery_list_length((&raw const *table).cast()) })?;
        Some(Self { table, length: length.try_into().ok()? })
    }

    pub fn items(self) -> Items<'a> {
        Items { list: self, in_table: None, spare: [StackValue::NIL; BATCH] }
    }
}

/// One batch of a list's items.
pub(crate) struct Items<'a> {
    list: List<'a>,
    /// A whole batch that the table holds in a row is read where it is. Any other is copied to `spare`.
    in_table: Option<&'a [StackValue; BATCH]>,
    spare: [StackValue; BATCH],
}

impl Items<'_> {
    /// Reads the batch that starts at the index `first`, from 0.
    pub fn load(&mut self, first: usize) {
        let (table, count) = (&raw const *self.list.table, self.list.length.saturating_sub(first).min(BATCH));
        let spare = self.spare.as_mut_ptr();
        // SAFETY: there is room for so many. The table keeps them alive, and cannot change while its `Stack` lives.
        unsafe {
            let read = orrery_luau::orrery_read_list(table.cast(), first as c_int, count as c_int, spare.cast());
            let is_in_table = read != spare.cast_const().cast();
            self.in_table = (is_in_table && count == BATCH).then(|| &*read.cast());
            if is_in_table && (1..BATCH).contains(&count) {
                spare.copy_from_nonoverlapping(read.cast(), count);
            }
        }
        // The work between two batches keeps the processor from foreseeing the next one.
        if let Some(values) = self.in_table {
            (BATCH..2 * BATCH).step_by(VALUES_PER_LINE).for_each(|index| prefetch_index(values, index));
        }
    }

    #[inline(always)]
    fn values(&self) -> &[StackValue; BATCH] {
        self.in_table.unwrap_or(&self.spare)
    }

    /// Returns each item as if it were a call's only argument. Those past the list's end mean nothing.
    #[inline(always)]
    pub fn each(&self) -> impl Iterator<Item = Stack<'_>> {
        self.values().iter().map(|value| Stack { values: std::slice::from_ref(value) })
    }

    /// Returns the items four at a time: their first words, their second words, their third words and their tags.
    #[inline(always)]
    fn fours(&self) -> impl Iterator<Item = [i32x4; 4]> {
        let fours = self.values().as_chunks::<4>().0.iter();
        fours.map(|four| i32x4::transpose(four.map(|value| i32x4::from_array(value.words()))))
    }

    /// Copies a whole batch of handles, with [`Object::NONE`] for an item that is no handle.
    #[inline(always)]
    pub fn read_handles(&self, handles: &mut [Object; BATCH]) {
        let mut compact = [[0; 4]; BATCH / 4];
        for (four, [words, _, _, tags]) in compact.iter_mut().zip(self.fours()) {
            *four = (words & tags.simd_eq(i32x4::splat(ffi::LUA_TLIGHTUSERDATA))).to_array();
        }
        for (handle, bits) in handles.iter_mut().zip(compact.as_flattened()) {
            *handle = Object::from_compact(bits.cast_unsigned()).unwrap_or(Object::NONE);
        }
    }

    /// Copies a whole batch of vectors. Returns false unless each is one, with no part that is NaN or over `limit`.
    #[inline(always)]
    pub fn read_vectors(&self, limit: f32, rows: &mut Rows<f32>) -> bool {
        let (most, mut is_wrong) = (i32x4::splat(limit.to_bits().cast_signed()), i32x4::splat(0));
        for (index, [x, y, z, tags]) in self.fours().enumerate() {
            is_wrong |= !tags.simd_eq(i32x4::splat(ffi::LUA_TVECTOR));
            for (row, parts) in rows.0.iter_mut().zip([x, y, z]) {
                // Without their signs, floats are in the order of their bits, with NaN last.
                is_wrong |= (parts & i32x4::splat(i32::MAX)).simd_gt(most);
                row.as_chunks_mut().0[index] = parts.to_array().map(|bits| f32::from_bits(bits.cast_unsigned()));
            }
        }
        is_wrong.none()
    }
}

/// The arguments of a call that was given lists, for one batch of their items.
pub(crate) struct Batch<'a> {
    pub given: Stack<'a>,
    /// Each list, with its index among the arguments.
    lists: Vec<(usize, Items<'a>)>,
    /// The arguments as they were given, but with one item in the place of each list.
    row: SmallVec<[StackValue; 12]>,
}

impl<'a> Batch<'a> {
    pub fn new(given: &'a Stack<'a>) -> Self {
        let lists = (0..given.len()).filter_map(|index| Some((index, given.list(index)?.items()))).collect();
        Self { given: *given, lists, row: SmallVec::from_slice(given.values) }
    }

    /// Reads the batch that starts at the index `first` of each list.
    pub fn load(&mut self, first: usize) {
        self.lists.iter_mut().for_each(|(_, items)| items.load(first));
    }

    /// Returns the items of an argument, if that is a list.
    #[inline(always)]
    pub fn items(&self, argument: usize) -> Option<&Items<'a>> {
        self.lists.iter().find(|(index, _)| *index == argument).map(|(_, items)| items)
    }

    /// Returns the arguments for one item of the batch.
    #[inline(always)]
    pub fn row(&mut self, item: usize) -> Stack<'_> {
        let row = &mut self.row[..];
        self.lists.iter().for_each(|(index, items)| row[*index] = items.values()[item]);
        Stack { values: row }
    }
}
