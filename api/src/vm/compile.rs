//! Source to bytecode, cached because every test loads its scripts afresh.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::chunk::Compiler;
use orrery_content::{Diagnostic, Location, Source, Text};
use rustc_hash::FxHashMap;

use super::rewriting::{self, Rewritten};
use super::{advice, errors};
use crate::binding::Binding;
use crate::modules;

type Bytecode = Rc<[u8]>;

#[derive(Clone)]
pub(super) struct Compiled {
    source: Rc<Source>,
    pub bytecode: Bytecode,
    /// As [`Rewritten::packed`].
    pub packed: Rc<[&'static Binding]>,
    pub may_be_native: bool,
}

/// Native code fuses the multiply and the add of these, and the interpreter does not.
const FUSED: [&str; 2] = ["math.lerp", "vector.lerp"];

thread_local! {
    /// The latest version of each pack's file.
    static SCRIPTS: RefCell<FxHashMap<(Text, bool), Compiled>> = RefCell::default();
    /// By the address of the text.
    static OWN: RefCell<FxHashMap<*const u8, Bytecode>> = RefCell::default();
}

/// Level 2 would inline functions, and so take frames out of tracebacks.
fn compiler() -> Compiler {
    // The compiler would otherwise call the C library's routines directly, past our portable ones.
    let replaced = modules::replaced_builtins().chain(FUSED.map(String::from));
    Compiler::new().set_optimization_level(1).set_type_info_level(1).set_disabled_builtins(replaced)
}

pub(crate) fn check_syntax(source: &Rc<Source>) -> Result<(), Diagnostic> {
    compile(source, false).map(drop)
}

pub(super) fn compile(source: &Rc<Source>, coverage: bool) -> Result<Compiled, Diagnostic> {
    let key = (source.label.clone(), coverage);
    let cached = SCRIPTS.with_borrow(|scripts| scripts.get(&key).filter(|it| Rc::ptr_eq(&it.source, source)).cloned());
    if let Some(compiled) = cached {
        return Ok(compiled);
    }
    let Rewritten { text, packed, may_floor_a_vector } = rewriting::rewrite(&source.text);
    // What fails is compiled again as it was written, for errors about the script's own words.
    let (bytecode, packed) = match attempt(&text, coverage) {
        Some(bytecode) => (bytecode, packed.into()),
        None => (as_written(source, coverage)?, Rc::default()),
    };
    let compiled = Compiled { source: source.clone(), bytecode, packed, may_be_native: !may_floor_a_vector };
    SCRIPTS.with_borrow_mut(|scripts| scripts.insert(key, compiled.clone()));
    Ok(compiled)
}

fn attempt(text: &str, coverage: bool) -> Option<Bytecode> {
    let text = Some(text).filter(|text| !text.contains('\0'))?;
    compiler().set_coverage_level(coverage.into()).compile(text).ok().map(Bytecode::from)
}

pub(super) fn as_written(source: &Rc<Source>, coverage: bool) -> Result<Bytecode, Diagnostic> {
    // Luau would take it for the end of the file.
    if let Some(at) = source.text.find('\0') {
        let error = Diagnostic::error("the script holds a NUL character").at(Location::new(source, source.line_at(at)));
        return Err(error.help("take it out; in a string, write \\0"));
    }
    let bytecode = compiler().set_coverage_level(coverage.into()).compile(&source.text);
    bytecode.map(Bytecode::from).map_err(|error| syntax_error(source, error))
}

pub(super) fn own(text: &'static str) -> mlua::Result<Bytecode> {
    OWN.with_borrow_mut(|own| match own.get(&text.as_ptr()) {
        Some(bytecode) => Ok(bytecode.clone()),
        None => Ok(own.entry(text.as_ptr()).insert_entry(compiler().compile(text)?.into()).get().clone()),
    })
}

fn syntax_error(source: &Rc<Source>, error: mlua::Error) -> Diagnostic {
    let mlua::Error::SyntaxError { message, .. } = error else { return errors::internal(error) };
    let numbered =
        message.trim_start_matches(':').split_once(": ").and_then(|(line, rest)| Some((line.parse().ok()?, rest)));
    // An error at the end of the file is reported on the line after the last.
    let location = Location::new(source, numbered.map(|(line, _): (u32, _)| line.min(source.last_line())));
    let help = advice::for_syntax(location.line_text().unwrap_or_default()).map(String::from);
    Diagnostic { help, ..Diagnostic::error(numbered.map_or(&*message, |(_, rest)| rest)).at(location) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_type_of_the_api_has_native_code_expect_a_userdata() {
        let (_, definitions) = crate::reference::files().into_iter().find(|(name, _)| name.ends_with(".luau")).unwrap();
        let names: Vec<_> = (definitions.lines())
            .filter_map(|line| line.strip_prefix("export type ").or(line.strip_prefix("declare extern type ")))
            .filter_map(|rest| rest.split([' ', '<']).next())
            .collect();
        let taking = |name: &str| {
            attempt(&rewriting::rewrite(&format!("type T = {name} return function(a: T) end")).text, false).unwrap()
        };
        assert!(names.contains(&"Object") && taking("Unknown") != taking("any"));
        for name in names {
            assert_eq!(taking(name), taking("any"), "{name}");
        }
    }
}
