//! Compiles the checker against the headers of the Luau that `luau-analyze` bundles.

use std::{env, path::PathBuf, process::Command};

fn main() {
    println!("cargo::rerun-if-changed=src");
    let luau = bundled_luau();
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .warnings(false)
        .includes(["Analysis", "Ast", "Common", "Config"].map(|part| luau.join(part).join("include")))
        .file("src/check.cpp")
        .compile("check");
}

/// The crate does not export its include path, so Cargo is asked where it lies.
fn bundled_luau() -> PathBuf {
    let output = Command::new(env::var("CARGO").unwrap())
        .args(["metadata", "--locked", "--format-version=1", "--filter-platform", &env::var("TARGET").unwrap()])
        .output()
        .expect("cargo should start");
    assert!(output.status.success(), "cargo metadata failed: {}", String::from_utf8_lossy(&output.stderr));
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let package = packages.iter().find(|package| package["name"] == "luau-analyze").unwrap();
    PathBuf::from(package["manifest_path"].as_str().unwrap()).with_file_name("luau")
}
