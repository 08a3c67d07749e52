//! The safe side of `bridge.cpp`.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::path::{Path, PathBuf};

// Links Luau.
use luau_analyze as _;

use crate::require;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    pub path: PathBuf,
    pub line: u32,
    pub message: String,
}

/// A set, since a module's findings come again with each file that requires it.
pub type Findings = BTreeSet<Finding>;

/// Checks `files` and the modules that they require. An `Err` holds what is wrong with the definitions.
pub fn check(definitions: &Path, files: &[PathBuf]) -> Result<Findings, Findings> {
    let mut context = Context::default();
    let host = Host { context: (&raw mut context).cast(), resolve, report };
    let definitions = to_c(definitions);
    let files: Vec<CString> = files.iter().map(|path| to_c(path)).collect();
    let paths: Vec<*const c_char> = files.iter().map(|path| path.as_ptr()).collect();
    // SAFETY: every pointer outlives the call, and the bridge keeps none.
    let valid = unsafe { typecheck_files(&host, definitions.as_ptr(), paths.as_ptr(), paths.len()) };
    if valid { Ok(context.findings) } else { Err(context.findings) }
}

#[derive(Default)]
struct Context {
    findings: Findings,
    /// Keeps the last answer of `resolve` alive while the bridge copies it.
    resolved: CString,
}

#[repr(C)]
struct Host {
    context: *mut c_void,
    resolve: unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char) -> *const c_char,
    report: unsafe extern "C" fn(*mut c_void, *const c_char, c_uint, *const c_char),
}

unsafe extern "C" {
    fn typecheck_files(host: &Host, definitions: *const c_char, paths: *const *const c_char, count: usize) -> bool;
}

unsafe extern "C" fn resolve(context: *mut c_void, from: *const c_char, request: *const c_char) -> *const c_char {
    // SAFETY: the bridge passes the context from `check`, and C strings.
    let (context, from, request) = unsafe { (&mut *context.cast::<Context>(), from_c(from), from_c(request)) };
    // Luau reports a name that it cannot read as an unknown require.
    context.resolved = to_c(&require::resolve(Path::new(&from), &request).unwrap_or_else(|| request.into()));
    context.resolved.as_ptr()
}

unsafe extern "C" fn report(context: *mut c_void, path: *const c_char, line: c_uint, message: *const c_char) {
    // SAFETY: the bridge passes the context from `check`, and C strings.
    let (context, path, message) = unsafe { (&mut *context.cast::<Context>(), from_c(path), from_c(message)) };
    context.findings.insert(Finding { path: path.into(), line, message });
}

fn to_c(path: &Path) -> CString {
    CString::new(path.as_os_str().as_encoded_bytes()).expect("a path holds no NUL")
}

unsafe fn from_c(text: *const c_char) -> String {
    // SAFETY: the caller passes a C string.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}
