//! The manual's examples run.
//!
//! A page's `lua` and `toml` blocks make up one pack, over what `tests/manual/PAGE/` holds. A block that starts with
//! a path in a comment is that file. Other Lua is the body of a test, after the page's `prelude.lua`; other TOML is a
//! scene if it has `objects`, and else a prefab. The pack must pass `check` and its tests, and every scene, prefab
//! and behaviour must play for a second.

use std::fs;
use std::path::Path;

use crate::support::Folder;

fn files_under(root: &Path) -> Vec<(String, Vec<u8>)> {
    let files = walkdir::WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            (
                file.path().strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/"),
                fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}

fn examples(page: &str, prelude: &str) -> Vec<(String, String)> {
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let file = |(number, (language, text)): (usize, (&str, &str))| {
        let named = text
            .strip_prefix(if language == "lua" { "-- " } else { "# " })
            .and_then(|rest| rest.split_whitespace().next());
        match named.filter(|path| path.ends_with(language)) {
            Some(path) => (path.to_owned(), text.to_owned()),
            None if language == "lua" => (
                format!("tests/example{number}_test.lua"),
                format!("it('runs', function()\n{prelude}\n{text}\nsim.step(60) end)"),
            ),
            None if text.contains("objects.") => (format!("scenes/example{number}.toml"), text.to_owned()),
            None => (format!("prefabs/example{number}.toml"), text.to_owned()),
        }
    };
    blocks.filter(|(language, _)| ["lua", "toml"].contains(language)).enumerate().map(file).collect()
}

fn play(path: &str) -> Option<String> {
    let (folder, name) = path.rsplit_once('.')?.0.split_once('/')?;
    let start = match folder {
        "scenes" => format!("sim.load('{name}')"),
        "prefabs" => format!("stage() scene.spawn('{name}')"),
        "behaviours" => format!("stage() object.addBehaviour(scene.spawn {{}}, '{name}')"),
        _ => return None,
    };
    Some(format!("it('{path}', function() {start} sim.step(60) end)\n"))
}

#[test]
fn every_example_runs() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = files_under(&root.join("docs"))
        .into_iter()
        .chain([("home.md".to_owned(), fs::read(root.join("README.md")).unwrap())]);
    let (mut failures, mut count) = (Vec::new(), 0);
    for (name, page) in pages
        .filter_map(|(path, bytes)| Some((path.strip_suffix(".md")?.to_owned(), String::from_utf8(bytes).unwrap())))
    {
        let (folder, support) = (Folder::with(&[]), root.join("tests/manual").join(&name));
        let prelude = fs::read_to_string(support.join("prelude.lua")).unwrap_or_default();
        let examples = examples(&page, &prelude);
        if examples.is_empty() {
            continue;
        }
        count += examples.len();
        files_under(&support).iter().for_each(|(path, bytes)| folder.write(path, bytes));
        examples.iter().for_each(|(path, text)| folder.write(path, text));
        let plays: String = examples.iter().filter_map(|(path, _)| play(path)).collect();
        folder.write(
            "tests/plays_test.lua",
            format!("local function stage()\n{prelude}\nend\nit('stages', stage)\n{plays}"),
        );
        let runs = ["check game", "test game"].map(|line| folder.orrery(line));
        failures.extend(
            runs.iter().filter(|ran| ran.status != 0).map(|ran| format!("--- {name}.md\n{}{}", ran.out, ran.err)),
        );
    }
    assert!(failures.is_empty() && count > 30, "{}", failures.join("\n"));
}
