//! The generated parts of the manual.

use std::fs;
use std::path::Path;

#[test]
fn the_api_manual_and_definitions_are_up_to_date() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/api");
    let mut wanted = orrery_api::reference::files();
    if std::env::var_os("ORRERY_UPDATE_DOCS").is_some() {
        fs::remove_dir_all(&folder).unwrap();
        fs::create_dir(&folder).unwrap();
        wanted.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    }
    let read = |file: fs::DirEntry| (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap());
    let mut found: Vec<_> = fs::read_dir(&folder).unwrap().flatten().map(read).collect();
    found.sort();
    wanted.sort();
    assert!(found == wanted, "docs/api is stale: run `ORRERY_UPDATE_DOCS=1 cargo test reference`");
}
