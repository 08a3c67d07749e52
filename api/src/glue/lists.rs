//! Calls that are given a list of objects in the place of one.
//!
//! Such a call is the loop that a script would write: the function's own body runs for each item in turn. A function
//! may also have a [`Kernel`], which gives the same result for a whole batch of items in less time.

use orrery_sim::{BATCH, Object, World};

use super::args::{Args, ReadResult};
use super::caller::Caller;
use super::columns::{Columns, Room};
use super::declaration::Declaration;
use super::error::{BindingError, BindingResult};
use super::parameters::{Arg, Arity, ParameterType};
use crate::vm::layout::Stack;
use crate::vm::lists::{Batch, List};
use crate::vm::{Slot, Slots};

/// The time limit may stop a call after each so many items.
const ITEMS_PER_ROUND: usize = 16 * BATCH;

/// Does a function's work for a batch, and returns for how many of its first items. The function's own body does the
/// rest, and so a kernel leaves to it whatever is unusual or wrong.
pub(crate) type Kernel = fn(&mut World, &mut Columns, &mut Room) -> Option<usize>;

/// The kernel of a function that has no quicker way than its own body.
pub(crate) fn one_by_one(_: &mut World, _: &mut Columns, _: &mut Room) -> Option<usize> {
    None
}

/// How a function takes lists.
#[derive(Clone, Copy)]
pub(super) struct ListFunction {
    pub body: fn(&mut World, &Caller, &Stack) -> BindingResult<()>,
    pub kernel: Kernel,
}

impl ListFunction {
    /// Does the work for one round of items, from the index `first`. Returns where the next round starts, if any does.
    pub fn run_round(
        self,
        declaration: &Declaration,
        caller: &Caller,
        given: &Stack,
        first: usize,
    ) -> BindingResult<Option<usize>> {
        let (world, length) = (&mut *caller.world.borrow_mut(), common_length(declaration, given)?);
        let (mut batch, mut room, end) = (Batch::new(given), Room::default(), length.min(first + ITEMS_PER_ROUND));
        caller.has_effects.set(true);
        for start in (first..end).step_by(BATCH) {
            let count = BATCH.min(end - start);
            batch.load(start);
            let done = (count == BATCH).then(|| (self.kernel)(world, &mut Columns::of(&batch), &mut room));
            for item in done.flatten().unwrap_or(0)..count {
                (self.body)(world, caller, &batch.row(item)).map_err(|error| error.for_item(start + item))?;
            }
        }
        Ok((end < length).then_some(end))
    }
}

/// Returns how many objects there are. Every other list must be as long, and must stand for a parameter.
fn common_length(declaration: &Declaration, given: &Stack) -> BindingResult<usize> {
    let length = given.list(0).map_or(0, |objects| objects.length);
    let is_number = |index| match given.list(index) {
        Some(list) => {
            let mut items = list.items();
            items.load(0);
            // An empty list could be of either kind, and it is taken for the one that needs more arguments.
            items.each().take(1).all(|first| matches!(first.slot(0), Slot::Number(_) | Slot::Nil))
        }
        None => matches!(given.slot(index), Slot::Number(_)),
    };
    let taken = declaration.parameters.iter().fold(0, |taken, (_, form)| match form.arity {
        Arity::Vector | Arity::Place if is_number(taken) => taken + 3,
        Arity::Quaternion => taken + 4,
        _ => taken + 1,
    });
    for (index, list) in (1..given.len()).filter_map(|index| Some((index, given.list(index)?))) {
        if index >= taken {
            return Err(BindingError::usage(format!("argument {}, a list, is one too many", index + 1)));
        }
        if list.length != length {
            return Err(BindingError::new(
                format!("argument {} is a list of {}, but the list of objects has {length}", index + 1, list.length),
                "give a list as long as that of the objects, or one value for all; a point is vector.create(x, y, z)",
            ));
        }
    }
    Ok(length)
}

/// A list whose items must be objects.
pub(crate) struct ObjectList<'a>(List<'a>);

impl<'a> Arg<'a> for ObjectList<'a> {
    const TYPE: ParameterType = ParameterType::of("{ Object }");

    #[inline(always)]
    fn read(args: &mut Args<'a, impl Slots>, _: &World, name: &str) -> ReadResult<Self> {
        args.take_list().map(Self).ok_or_else(|| args.wrong(name, "a list of objects"))
    }
}

impl ObjectList<'_> {
    /// Returns what `read` gives for each. `read_batch` gives the same for a whole batch of any handles, or else leaves
    /// them to `read`. The list must be the call's first argument.
    #[inline(always)]
    pub fn map<T: Copy + Default>(
        &self,
        world: &mut World,
        read_batch: impl Fn(&World, &[Object; BATCH], &mut [T; BATCH]) -> Option<()>,
        read: impl Fn(&mut World, Object) -> T,
    ) -> BindingResult<Vec<T>> {
        let (mut items, mut results) = (self.0.items(), Vec::with_capacity(self.0.length));
        let (mut handles, mut batch) = ([Object::NONE; BATCH], [T::default(); BATCH]);
        for start in (0..self.0.length).step_by(BATCH) {
            items.load(start);
            items.read_handles(&mut handles);
            if start + BATCH <= self.0.length && read_batch(world, &handles, &mut batch).is_some() {
                results.extend_from_slice(&batch);
                continue;
            }
            for (index, item) in (start..self.0.length).zip(items.each()) {
                let args = &mut Args::new(&item);
                let Ok(object) = Object::read(args, world, "object") else { return Err(args.fault().for_item(index)) };
                results.push(read(world, object));
            }
        }
        Ok(results)
    }
}
