//! Declaring the script API. A function is declared once, in [`leaves!`] or [`branches!`]; its argument checks,
//! its manual entry and its type definition all come from that declaration.

mod args;
mod fault;
mod parameters;
mod results;
mod slots;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use mlua::{MultiValue, Table, Value};
use orrery_content::{Field, Name, Origin, Result, Text};
use orrery_sim::{Random, World};

pub(crate) use self::args::{Args, Read};
pub(crate) use self::fault::{Fault, Outcome};
pub(crate) use self::parameters::*;
pub(crate) use self::results::*;
pub(crate) use self::slots::{Kind, Slot, Slots, ValueSlots};
use crate::Game;
use crate::vm::PackId;
use crate::vm::adapter::{LeafFunction, Stack};

/// The pack whose copy of the API was called.
pub(crate) struct Caller {
    game: Weak<Game>,
    /// The game's, which is all that most calls need.
    pub world: Rc<RefCell<World>>,
    pub pack: Text,
    /// The pack's number, if it is a mod.
    pub mod_id: Option<PackId>,
    pub random: Cell<Random>,
    /// The pack has called a function that reads or changes more than Lua's own values and its random stream.
    pub has_effects: Cell<bool>,
}

impl Caller {
    pub fn new(game: &Game, pack: Text) -> Self {
        let random = Cell::new(Random::new(game.options.seed, &pack));
        let mod_id = game.mod_account(&pack).map(|account| account.pack);
        Self { game: game.this.clone(), world: game.world.clone(), random, mod_id, pack, has_effects: Cell::new(false) }
    }

    pub fn game(&self) -> Outcome<Rc<Game>> {
        self.game.upgrade().ok_or_else(Fault::internal)
    }

    pub fn qualify(&self, name: &str) -> Name {
        Name::qualify(name, &self.pack)
    }

    /// Reads a value as the key of a data file would be read. nil is None.
    pub fn read<T>(
        &self,
        game: &Game,
        key: &str,
        value: &Value,
        read: impl FnOnce(Field) -> Result<T>,
    ) -> Result<Option<T>> {
        (!value.is_nil()).then(|| read(Field::new(key, &game.data_of(key, value, self.origin())?))).transpose()
    }

    /// Reads a table of options, which may be left out.
    pub fn options<T>(
        &self,
        game: &Game,
        table: Option<&Table>,
        known: &[&str],
        read: impl FnOnce(Field) -> Result<T>,
    ) -> Result<T> {
        read(Field::new("options", &game.tree_of(table, self.origin())?).table(known)?)
    }

    /// Of the tables that it passes.
    pub fn origin(&self) -> Origin {
        Origin::Script(self.pack.clone())
    }
}

/// A function that is given the world and no Lua.
pub(crate) trait Leaf {
    type Results: Returns;

    /// The results are not returned, for the reason that [`args::Refused`] gives.
    fn call(world: &mut World, caller: &Caller, stack: &Stack, results: &mut Option<Self::Results>) -> Outcome<()>;
}

/// A function that takes Lua's own values, or calls back. It returns None to yield.
pub(crate) type Branch = fn(&Game, &Caller, &ValueSlots) -> Outcome<Option<MultiValue>>;

#[derive(Clone, Copy)]
pub(crate) enum Body {
    Leaf(LeafFunction),
    Branch(Branch),
}

pub(crate) struct Binding {
    /// Empty for a global function.
    pub module: &'static str,
    pub name: &'static str,
    pub doc: &'static [&'static str],
    pub parameters: &'static [(&'static str, Form)],
    /// As Luau types, with commas between them.
    pub results: &'static str,
    pub body: Body,
}

/// One way to spell a call: each parameter's name and Luau type.
pub(crate) type Signature = Vec<(String, String)>;

impl Binding {
    pub fn full_name(&self) -> String {
        if self.module.is_empty() { self.name.to_owned() } else { format!("{}.{}", self.module, self.name) }
    }

    /// See [`Caller::has_effects`].
    pub fn has_effects(&self) -> bool {
        !matches!(self.module, "" | "math" | "mesh" | "Random" | "script") || self.name == "print"
    }

    /// Every way to call it. The first has each vector as three numbers.
    pub fn signatures(&self) -> Vec<Signature> {
        let vectors = self.parameters.iter().filter(|(_, form)| matches!(form.spread, Spread::Vector)).count();
        let mut signatures = vec![Signature::new()];
        for &(name, Form { luau, optional, spread }) in self.parameters {
            let numbers = |prefix: &str, axes: &str| {
                axes.chars().map(|axis| (format!("{prefix}{axis}"), "number".into())).collect()
            };
            let whole = || vec![(name.to_owned(), if optional { format!("{luau}?") } else { luau.to_owned() })];
            let spellings: Vec<Signature> = match spread {
                Spread::One => vec![whole()],
                Spread::Vector => vec![numbers(if vectors > 1 { &name[..1] } else { "" }, "xyz"), whole()],
                Spread::Place => vec![whole(), numbers("", "xyz")],
                Spread::Quaternion => vec![numbers("", "xyzw")],
                Spread::Hidden => vec![Signature::new()],
                Spread::Rest => vec![vec![("...".to_owned(), luau.to_owned())]],
            };
            let longer = signatures.iter().flat_map(|start| spellings.iter().map(|end| [&start[..], end].concat()));
            signatures = longer.collect();
        }
        signatures
    }

    /// As `(object, x, y, z, space)`.
    pub fn usage(&self) -> String {
        let names: Vec<_> = self.signatures().swap_remove(0).into_iter().map(|(name, _)| name).collect();
        format!("({})", names.join(", "))
    }
}

pub(crate) struct Constant {
    pub name: &'static str,
    pub doc: &'static str,
    pub value: Slot<'static>,
    pub luau: &'static str,
}

/// A table of the API.
pub(crate) struct Module {
    /// Empty for global functions.
    pub name: &'static str,
    /// The start of its page of the manual.
    pub doc: &'static str,
    pub constants: &'static [Constant],
    pub bindings: &'static [&'static [Binding]],
}

impl Module {
    pub const fn new(name: &'static str, doc: &'static str, bindings: &'static [&'static [Binding]]) -> Self {
        Self { name, doc, constants: &[], bindings }
    }

    /// Whether it adds to one of Luau's own tables.
    pub fn extends_library(&self) -> bool {
        self.name == "math"
    }

    pub fn functions(&self) -> impl Iterator<Item = &'static Binding> + use<> {
        self.bindings.iter().copied().flatten()
    }
}

macro_rules! or_unit {
    () => {
        ()
    };
    ($results:ty) => {
        $results
    };
}

/// Declares a variable for each parameter.
macro_rules! read_all {
    ($slots:expr, $world:expr, $($parameter:ident: $type:ty),*) => {
        let args = &mut $crate::binding::Args::new($slots);
        $(let Ok($parameter) = <$type as $crate::binding::Arg>::read(args, $world, stringify!($parameter)) else {
            return Err(args.fault());
        };)*
        args.finish()?;
    };
}

macro_rules! declaration {
    ($module:literal, $name:ident, [$($doc:literal)*], [$($parameter:ident: $type:ty),*], $results:ty, $body:expr) => {
        $crate::binding::Binding {
            module: $module,
            name: stringify!($name),
            doc: &[$($doc),*],
            parameters: &[$((stringify!($parameter), <$type as $crate::binding::Arg>::FORM)),*],
            results: <$results as $crate::binding::Returns>::LUAU,
            body: $body,
        }
    };
}

/// Declares functions that are given `&mut World` and the [`Caller`], under the names in the first line.
macro_rules! leaves {
    (
        $visibility:vis $list:ident in $module:literal: |$world:pat_param, $caller:pat_param|
        $($(#[doc = $doc:literal])* fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $(-> $results:ty)? $body:block)*
    ) => {
        $visibility const $list: &[$crate::binding::Binding] = &[$({
            type Results = $crate::binding::or_unit!($($results)?);
            struct Function;
            impl $crate::binding::Leaf for Function {
                type Results = Results;

                #[inline(always)]
                #[allow(unused_variables, reason = "not every function has arguments, or needs all that it is given")]
                #[allow(non_snake_case, reason = "parameters bear their names in Lua")]
                fn call(
                    world: &mut orrery_sim::World,
                    caller: &$crate::binding::Caller,
                    stack: &$crate::vm::adapter::Stack,
                    out: &mut Option<Results>,
                ) -> $crate::binding::Outcome<()> {
                    $crate::binding::read_all!(stack, world, $($parameter: $type),*);
                    if $module != "math" {
                        caller.has_effects.set(true);
                    }
                    let ($world, $caller) = (world, caller);
                    let results: Results = $body;
                    *out = Some(results);
                    Ok(())
                }
            }
            let body = $crate::vm::adapter::leaf::<Function>();
            $crate::binding::declaration!($module, $name, [$($doc)*], [$($parameter: $type),*], Results, body)
        }),*];
    };
}

/// Declares functions that are given the [`Game`] and the [`Caller`], with nothing borrowed.
macro_rules! branches {
    (
        $visibility:vis $list:ident in $module:literal: |$game:pat_param, $caller:pat_param|
        $($(#[doc = $doc:literal])* fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $(-> $results:ty)? $body:block)*
    ) => {
        $visibility const $list: &[$crate::binding::Binding] = &[$({
            type Results = $crate::binding::or_unit!($($results)?);
            #[allow(unused_variables, reason = "not every function has arguments, or needs all that it is given")]
            #[allow(non_snake_case, reason = "parameters bear their names in Lua")]
            fn call(
                game: &$crate::Game,
                $caller: &$crate::binding::Caller,
                slots: &$crate::binding::ValueSlots,
            ) -> $crate::binding::Outcome<Option<mlua::MultiValue>> {
                $crate::binding::read_all!(slots, &game.world.borrow(), $($parameter: $type),*);
                let $game = game;
                let results: Results = $body;
                Ok($crate::binding::Returns::into_values(results, &game.vm.lua)?)
            }
            let body = $crate::binding::Body::Branch(call);
            $crate::binding::declaration!($module, $name, [$($doc)*], [$($parameter: $type),*], Results, body)
        }),*];
    };
}

pub(crate) use {branches, declaration, leaves, or_unit, read_all};
