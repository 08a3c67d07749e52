//! Copies Luau's sources, applies the patches to the copy, and compiles it together with the C++ in `cpp/`.

mod patches;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use walkdir::WalkDir;

const LIBRARIES: [&str; 10] =
    ["Ast", "Bytecode", "CodeGen", "Common", "Compiler", "Config", "Custom", "Inliner", "Require", "VM"];

fn main() {
    println!("cargo::rerun-if-changed=cpp");
    // Clippy links nothing, so it is spared minutes of C++. For macOS it is the only check that the C++ compiles.
    if cfg!(clippy) && variable("CARGO_CFG_TARGET_OS") != "macos" {
        return;
    }
    let out = PathBuf::from(variable("OUT_DIR"));
    let luau = out.join("luau");
    copy_folder(&find_sources(&out), &luau);
    for patch in patches::all() {
        patch.apply(&luau);
    }
    compile(&luau);
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}

/// `luau0-src` does not say where its files are, so Cargo is asked. The question is about a package that depends on
/// nothing else, since an answer about this workspace would need the tests' dependencies to be downloaded too.
fn find_sources(out: &Path) -> PathBuf {
    let manifest = out.join("probe/Cargo.toml");
    fs::create_dir_all(out.join("probe")).expect("the build folder can be written");
    let text = "package = { name = 'probe', edition = '2024' }\nlib.path = 'lib.rs'\nworkspace = {}\n\
                dependencies.luau0-src = '=0.22.0'\n";
    fs::write(&manifest, text).expect("the build folder can be written");
    let output = Command::new(variable("CARGO"))
        .args(["metadata", "--offline", "--format-version=1", "--filter-platform", &variable("HOST")])
        .arg("--manifest-path")
        .arg(&manifest)
        .output()
        .expect("Cargo starts");
    assert!(output.status.success(), "cargo metadata failed: {}", String::from_utf8_lossy(&output.stderr));
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).expect("Cargo prints JSON");
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let found = packages.find(|package| package["name"] == "luau0-src").and_then(|it| it["manifest_path"].as_str());
    Path::new(found.expect("luau0-src is among the packages")).with_file_name("luau")
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.map(|entry| entry.expect("the sources can be read").into_path()).filter(|path| path.is_file())
}

fn copy_folder(from: &Path, to: &Path) {
    for file in files_in(from) {
        let copy = to.join(file.strip_prefix(from).expect("the file is in the folder"));
        fs::create_dir_all(copy.with_file_name("")).expect("the build folder can be written");
        fs::write(copy, fs::read(&file).expect("the sources can be read")).expect("the build folder can be written");
    }
}

fn compile(luau: &Path) {
    // A browser runs no machine code that a program has made.
    let is_web = variable("CARGO_CFG_TARGET_OS") == "emscripten";
    let is_wanted = |path: &PathBuf| !(is_web && path.starts_with(luau.join("CodeGen")));
    let sources = files_in(luau).filter(is_wanted).chain(files_in(Path::new("cpp")));
    let mut build = cc::Build::new();
    if is_web {
        // Rust unwinds with these, and Luau's errors pass through its frames.
        build.flag("-fwasm-exceptions");
    }
    build
        .cpp(true)
        .std("c++17")
        .warnings(false)
        .include("cpp")
        .includes(LIBRARIES.map(|library| luau.join(library).join("include")))
        .includes(["Bytecode/src", "VM/src"].map(|folder| luau.join(folder)))
        .files(sources.filter(|path| path.extension().is_some_and(|ending| ending == "cpp")))
        // Luau's own assertions slow its compiler and its collector by a sixth.
        .define("NDEBUG", None)
        // A fused multiply and add rounds differently, and only some processors have one.
        .flag_if_supported("-ffp-contract=off")
        .flag_if_supported("-fno-math-errno")
        // mlua expects this limit, and these names with C linkage.
        .define("LUAI_MAXCSTACK", "1000000")
        // mlua-sys calls into the library without depending on this crate, so it may be linked first.
        .link_lib_modifier("+whole-archive");
    for api in ["LUA_API", "LUACODE_API", "LUACODEGEN_API", "LUAJITINLINER_API"] {
        build.define(api, "extern \"C\"");
    }
    build.compile("luau");
}
