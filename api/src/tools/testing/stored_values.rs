//! `toMatchSnapshot`: comparing a value's text with a stored one.

use orrery_content::Result;

use super::test_game::TestGame;

const MAX_DIFFERENCES: usize = 10;

impl TestGame {
    /// Returns the end of a sentence that says how they differ, or None if they do not.
    pub fn compare_snapshot(&self, text: &str, name: &str) -> Result<Option<String>> {
        let (content, path) = (self.play.packs.content(), format!("tests/snapshots/{name}.snap"));
        let problem = match content.main().bytes(&path) {
            Err(error) => error.message,
            Ok(stored) => {
                let stored = String::from_utf8_lossy(&stored);
                let (stored, actual): (Vec<_>, Vec<_>) =
                    (stored.trim_start_matches('\u{feff}').trim_end().lines().collect(), text.lines().collect());
                if stored == actual {
                    return Ok(None);
                }
                format!("they differ:{}{}", lines_only_in(&stored, &actual, '-'), lines_only_in(&actual, &stored, '+'))
            }
        };
        if self.setup()?.updates {
            return self.update_reference(&path, format!("{text}\n").as_bytes()).map(|()| None);
        }
        Ok(Some(format!(", but {problem}\nhelp: if this value is right, run the tests with --update")))
    }
}

/// Each line gives the whole path to one value, so the order of the lines tells nothing more.
fn lines_only_in(these: &[&str], others: &[&str], sign: char) -> String {
    let others: std::collections::BTreeSet<_> = others.iter().collect();
    these
        .iter()
        .filter(|line| !others.contains(line))
        .take(MAX_DIFFERENCES)
        .map(|line| format!("\n  {sign} {line}"))
        .collect()
}
