//! Source to bytecode, cached because every test loads its scripts afresh.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::chunk::Compiler;
use orrery_content::{Diagnostic, Location, Source, Text};
use rustc_hash::FxHashMap;

use super::{advice, errors};
use crate::modules;

type Bytecode = Rc<[u8]>;
type Compiled = (Rc<Source>, Bytecode);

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

pub(crate) fn compile(source: &Rc<Source>) -> Result<Bytecode, Diagnostic> {
    compile_for(source, false)
}

pub(super) fn compile_for(source: &Rc<Source>, coverage: bool) -> Result<Bytecode, Diagnostic> {
    let key = (source.label.clone(), coverage);
    let cached =
        SCRIPTS.with_borrow(|scripts| scripts.get(&key).filter(|(known, _)| Rc::ptr_eq(known, source)).cloned());
    if let Some((_, bytecode)) = cached {
        return Ok(bytecode);
    }
    // Luau would take it for the end of the file.
    if let Some(at) = source.text.find('\0') {
        let error = Diagnostic::error("the script holds a NUL character").at(Location::new(source, source.line_at(at)));
        return Err(error.help("take it out; in a string, write \\0"));
    }
    let bytecode: Bytecode = compiler()
        .set_coverage_level(coverage.into())
        .compile(&source.text)
        .map_err(|error| syntax_error(source, error))?
        .into();
    SCRIPTS.with_borrow_mut(|scripts| scripts.insert(key, (source.clone(), bytecode.clone())));
    Ok(bytecode)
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
