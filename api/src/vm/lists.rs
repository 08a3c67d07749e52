//! Reading the lists among a fast binding's arguments, a batch of items at a time.
#![expect(unsafe_code, reason = "it copies values out of Luau's tables")]

use std::ffi::c_int;

use orrery_sim::BATCH;
use smallvec::SmallVec;

use super::layout::{Stack, StackValue};
use super::slots::Slots;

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
        Items { list: self, values: [StackValue::NIL; BATCH] }
    }
}

/// One batch of a list's items. Past the list's end they mean nothing.
pub(crate) struct Items<'a> {
    list: List<'a>,
    values: [StackValue; BATCH],
}

impl Items<'_> {
    /// Reads the batch that starts at the index `first`, from 0.
    pub fn load(&mut self, first: usize) {
        let (table, count) = (&raw const *self.list.table, self.list.length.saturating_sub(first).min(BATCH));
        // SAFETY: there is room for so many. The table keeps them alive, and cannot change while its `Stack` lives.
        unsafe {
            orrery_luau::orrery_read_list(
                table.cast(),
                first as c_int,
                count as c_int,
                self.values.as_mut_ptr().cast(),
            );
        }
    }

    /// Returns one item, as if it were a call's only argument.
    #[inline(always)]
    pub fn item(&self, index: usize) -> Stack<'_> {
        Stack { values: std::slice::from_ref(&self.values[index]) }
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
        self.lists.iter().for_each(|(index, items)| row[*index] = items.values[item]);
        Stack { values: row }
    }
}
