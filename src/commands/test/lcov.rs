//! `--coverage`.

use std::path::Path;

use orrery_api::testing::Coverage;
use orrery_content::{Result, printable, writing};

use super::workers::TestRunner;
use crate::desktop::output::print_line;

/// Paths are from the current folder where they can be, so that other tools find the files.
pub fn write(path: &Path, runner: &TestRunner, counted: &Coverage) -> Result<()> {
    let here = std::env::current_dir().and_then(dunce::canonicalize).unwrap_or_default();
    let mut lcov = String::new();
    for content in &runner.packs {
        let (pack, mut total) = (content.main(), (0, 0));
        print_line(&format!("\nline coverage of {}:", pack.name));
        for (label, blank) in Coverage::blank(content, &runner.setup.options)?.0 {
            let lines = counted.0.get(&label).unwrap_or(&blank);
            let (hit, found) = (lines.values().filter(|&&hits| hits > 0).count(), lines.len());
            let file = pack
                .folder()
                .map_or(label.clone().into(), |folder| orrery_content::on_disk(folder, &label[pack.name.len() + 1..]));
            let file = file.strip_prefix(&here).unwrap_or(&file).to_string_lossy();
            lcov += &format!("SF:{}\n", printable(&file).replace('\n', "\\n"));
            lcov.extend(lines.iter().map(|(line, hits)| format!("DA:{line},{hits}\n")));
            lcov += &format!("LF:{found}\nLH:{hit}\nend_of_record\n");
            print_line(&coverage_row((hit, found), &label));
            total = (total.0 + hit, total.1 + found);
        }
        print_line(&coverage_row(total, "in all"));
    }
    writing::write_file(path, lcov.as_bytes())
}

pub fn coverage_row((hit, found): (usize, usize), name: &str) -> String {
    let share = (1000 * hit).checked_div(found).unwrap_or(1000) as f64 / 10.0;
    format!("  {share:5.1}%  {:>9}  {name}", format!("{hit}/{found}"))
}
