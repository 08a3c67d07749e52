//! What is known of a function or a table of the API: enough to check its calls, and to write its manual and its types.

use mlua::MultiValue;

use super::c_functions::EntryPoints;
use super::caller::Caller;
use super::error::BindingResult;
use super::parameters::{Arity, ParameterType};
use crate::vm::{Slot, ValueSlots};

/// A function that is given the world and its [`Caller`]. Lua calls it almost as cheaply as one of its own.
pub(crate) struct FastBinding {
    pub declaration: Declaration,
    pub entry_points: EntryPoints,
}

/// A function that takes Lua's own values or calls back into Lua. It is given a context of the type `C`.
pub(crate) struct FullBinding<C> {
    pub declaration: Declaration,
    pub function: FullFunction<C>,
}

/// The body of a full binding. It returns None to yield.
type FullFunction<C> = fn(&C, &Caller, &ValueSlots) -> BindingResult<Option<MultiValue>>;

/// The functions that one use of `fast_bindings!` or `full_bindings!` declares.
pub(crate) enum Bindings<C: 'static> {
    Fast(&'static [FastBinding]),
    Full(&'static [FullBinding<C>]),
    /// Each does the work of the full binding of its name, in a call that passes no table. If it fails, that one runs.
    Shortcuts(&'static [FastBinding]),
}

pub(crate) struct Declaration {
    /// The name of the function's table, which is empty for a global function.
    pub table: &'static str,
    pub name: &'static str,
    pub doc: &'static [&'static str],
    pub parameters: &'static [(&'static str, ParameterType)],
    /// The Luau types of the results, with commas between them.
    pub results: &'static str,
    /// Whether it also takes a list of objects, and then a list for any other argument.
    pub takes_lists: bool,
}

/// One way to spell a call: each parameter's name and Luau type.
pub(crate) type Signature = Vec<(String, String)>;

impl Declaration {
    pub fn full_name(&self) -> String {
        if self.table.is_empty() { self.name.to_owned() } else { format!("{}.{}", self.table, self.name) }
    }

    /// Says whether a call of the function sets [`Caller::has_effects`].
    pub fn has_effects(&self) -> bool {
        !matches!(self.table, "" | "math" | "mesh" | "Random" | "script") || self.name == "print"
    }

    /// Returns every way to call the function. The first has each vector as three numbers.
    pub fn signatures(&self) -> Vec<Signature> {
        let vectors = self.parameters.iter().filter(|(_, form)| matches!(form.arity, Arity::Vector)).count();
        let mut signatures = vec![Signature::new()];
        for &(name, ParameterType { luau, optional, arity, .. }) in self.parameters {
            let numbers = |prefix: &str, axes: &str| {
                axes.chars().map(|axis| (format!("{prefix}{axis}"), "number".into())).collect()
            };
            let whole = || vec![(name.to_owned(), if optional { format!("{luau}?") } else { luau.to_owned() })];
            let spellings: Vec<Signature> = match arity {
                Arity::One => vec![whole()],
                Arity::Vector => vec![numbers(if vectors > 1 { &name[..1] } else { "" }, "xyz"), whole()],
                Arity::Place => vec![whole(), numbers("", "xyz")],
                Arity::Quaternion => vec![numbers("", "xyzw")],
                Arity::Hidden => vec![Signature::new()],
                Arity::Rest => vec![vec![("...".to_owned(), luau.to_owned())]],
            };
            let longer = signatures.iter().flat_map(|start| spellings.iter().map(|end| [&start[..], end].concat()));
            signatures = longer.collect();
        }
        signatures
    }

    /// Returns every way to call the function with a list of objects.
    pub fn list_signatures(&self) -> Vec<Signature> {
        let one_or_list = |(name, luau): &(String, String)| match luau.strip_suffix('?') {
            Some(luau) => (name.clone(), format!("({luau} | {{ {luau} }})?")),
            None => (name.clone(), format!("{luau} | {{ {luau} }}")),
        };
        let objects = || std::iter::once(("objects".to_owned(), "{ Object }".to_owned()));
        let with_lists = |signature: &Signature| objects().chain(signature[1..].iter().map(one_or_list)).collect();
        self.signatures().iter().filter(|_| self.takes_lists).map(with_lists).collect()
    }

    /// Returns the names of the parameters, as in `(object, x, y, z, space)`.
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

/// A table of the API, such as `object`. Its full bindings are given a context of the type `C`.
pub(crate) struct ApiTable<C: 'static> {
    /// The name is empty for global functions.
    pub name: &'static str,
    /// This text starts the table's page of the manual.
    pub doc: &'static str,
    pub constants: &'static [Constant],
    pub bindings: &'static [Bindings<C>],
}

impl<C> ApiTable<C> {
    pub const fn new(name: &'static str, doc: &'static str, bindings: &'static [Bindings<C>]) -> Self {
        Self { name, doc, constants: &[], bindings }
    }

    /// Returns the declarations of its functions, in the order of the manual.
    pub fn functions(&self) -> Vec<&'static Declaration> {
        let of_group = |group: &'static Bindings<C>| match group {
            Bindings::Fast(bindings) => bindings.iter().map(|binding| &binding.declaration).collect::<Vec<_>>(),
            Bindings::Full(bindings) => bindings.iter().map(|binding| &binding.declaration).collect(),
            Bindings::Shortcuts(_) => Vec::new(),
        };
        self.bindings.iter().flat_map(of_group).collect()
    }

    pub(super) fn shortcut(&self, name: &str) -> Option<&'static FastBinding> {
        let of_group = |group: &'static Bindings<C>| if let Bindings::Shortcuts(them) = *group { them } else { &[] };
        self.bindings.iter().flat_map(of_group).find(|shortcut| shortcut.declaration.name == name)
    }
}

/// Returns a function's name in Lua. One that is a keyword of Rust is declared with `r#` before it.
pub(crate) const fn lua_name(name: &'static str) -> &'static str {
    if matches!(name.as_bytes(), [b'r', b'#', ..]) { name.split_at(2).1 } else { name }
}
