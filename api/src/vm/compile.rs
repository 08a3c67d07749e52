//! Source to bytecode, cached because every test loads its scripts afresh.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::chunk::Compiler;
use orrery_content::{Diagnostic, Location, Result, Source, Text};
use rustc_hash::FxHashMap;

use super::{advice, errors};

type Bytecode = Rc<[u8]>;
/// A file's label, and how it is compiled.
type CacheKey = (Text, Detail);

/// What bytecode holds for tools.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Detail {
    /// Whether the times that each line is run are counted.
    pub counts_lines: bool,
    /// Whether it has the names of local variables, for a debugger.
    pub names_locals: bool,
}

thread_local! {
    /// The latest version of each pack's file.
    static SCRIPTS: RefCell<FxHashMap<CacheKey, (Rc<Source>, Bytecode)>> = RefCell::default();
    /// The runtime's own files, by the address of their text.
    static OWN: RefCell<FxHashMap<*const u8, Bytecode>> = RefCell::default();
}

/// Returns the compiler. Optimisation level 2 would inline functions, and so take frames out of tracebacks.
fn compiler() -> Compiler {
    Compiler::new().set_optimization_level(1).set_type_info_level(1)
}

pub(crate) fn check_syntax(source: &Rc<Source>) -> Result<(), Diagnostic> {
    compile(source, Detail::default()).map(drop)
}

pub(super) fn compile(source: &Rc<Source>, detail: Detail) -> Result<Bytecode, Diagnostic> {
    let key = (source.label.clone(), detail);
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
    let compiler = compiler().set_debug_level(1 + u8::from(detail.names_locals));
    let compiled = compiler.set_coverage_level(detail.counts_lines.into()).compile(&source.text);
    let bytecode = compiled.map(Bytecode::from).map_err(|error| syntax_error(source, error))?;
    SCRIPTS.with_borrow_mut(|scripts| scripts.insert(key, (source.clone(), bytecode.clone())));
    Ok(bytecode)
}

/// Compiles text that a script has made. An error is what follows the name of the code in a message.
pub(super) fn text(text: &[u8]) -> Result<Vec<u8>, String> {
    // The compiler cannot be interrupted, and takes under a second for this much.
    const MAX_BYTES: usize = 1 << 20;
    if text.len() > MAX_BYTES {
        return Err(": the text is over 1 MiB".to_owned());
    }
    // Luau would take a NUL for the end. Bytecode always has one.
    if text.contains(&0) {
        return Err(": only source text can be loaded, with no NUL character".to_owned());
    }
    compiler().compile(text).map_err(|error| match error {
        mlua::Error::SyntaxError { message, .. } => format!(":{}", message.trim_start_matches(':')),
        other => format!(": {other}"),
    })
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
