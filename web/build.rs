//! Tells emscripten how to link the player.

const SETTINGS: &[&str] = &[
    // The page imports the player as a module, and then calls into it.
    "MODULARIZE",
    "EXPORT_ES6",
    "ENVIRONMENT=web",
    "EXPORTED_FUNCTIONS=_main,_orrery_inbox,_orrery_request,_orrery_samples",
    "EXPORTED_RUNTIME_METHODS=GL,HEAPU8,HEAPF32,UTF8ToString",
    "ALLOW_MEMORY_GROWTH",
    "MAXIMUM_MEMORY=4GB",
    // As on a desktop's main thread. The default is too small for the recursion that Luau allows.
    "STACK_SIZE=8MB",
    "INITIAL_MEMORY=64MB",
    "MIN_WEBGL_VERSION=2",
    "MAX_WEBGL_VERSION=2",
];

fn main() {
    SETTINGS.iter().for_each(|setting| println!("cargo::rustc-link-arg-bins=-s{setting}"));
}
