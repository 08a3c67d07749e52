//! Keeps a pack's GLSL from running for ever: every turn of every loop counts against one budget.

use std::rc::Rc;

use crate::diagnostic::source::Source;
use crate::diagnostic::{Diagnostic, Location, Result};

/// A variable that the renderer declares.
pub const BUDGET: &str = "orreryTurnsLeft";
const MAX_BYTES: usize = 64 << 10;

/// Replaces comments with spaces, so that everything else stays where it is.
fn without_comments(text: &str) -> String {
    let (mut code, mut rest) = (String::new(), text);
    while let Some(start) = [rest.find("//"), rest.find("/*")].into_iter().flatten().min() {
        let end = if rest[start..].starts_with("//") {
            rest[start..].find('\n')
        } else {
            rest[start + 2..].find("*/").map(|end| end + 4)
        };
        let end = end.map_or(rest.len(), |end| start + end);
        code += &rest[..start];
        code.extend(rest[start..end].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        rest = &rest[end..];
    }
    code + rest
}

pub(crate) fn bounded(source: &Rc<Source>) -> Result<String> {
    let refuse = |at: usize, message: &str, help: &str| {
        Err(Diagnostic::error(message).at(Location::new(source, source.line_at(at))).help(help))
    };
    if source.text.len() > MAX_BYTES || source.text.trim().is_empty() {
        return refuse(0, "the shader is blank, or over 64 KiB", "save it with something in it, and no more than that");
    }
    let code = without_comments(&source.text);
    if let Some(at) = code
        .find(|c: char| matches!(c, '#' | '\\') || !(c.is_ascii_graphic() || c.is_ascii_whitespace()))
        .or(code.find(BUDGET))
    {
        return refuse(
            at,
            "a pack's shader is plain ASCII, with no preprocessor",
            "leave out #version, and write `const` for #define",
        );
    }
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut insertions = Vec::new();
    for (at, word) in code.match_indices("for").chain(code.match_indices("while")) {
        let after = at + word.len();
        if code[..at].ends_with(is_word) || code[after..].starts_with(is_word) {
            continue;
        }
        let mut depth = 0;
        let close = code[after..].find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ')' && depth == 0
        });
        match close.map(|close| after + close).zip(code[after..].find('(')) {
            Some((close, _)) if word == "for" => {
                insertions.push((close + 1, format!(" if (--{BUDGET} < 0) break; else ")))
            }
            Some((close, open)) => {
                insertions.extend([(after + open + 1, format!("--{BUDGET} >= 0 && (")), (close, ")".to_owned())])
            }
            None => return refuse(at, "the loop's brackets are not closed", "add the missing one"),
        }
    }
    insertions.sort_by_key(|&(at, _)| std::cmp::Reverse(at));
    Ok(insertions.iter().fold(code, |code, (at, text)| [&code[..*at], text, &code[*at..]].concat()))
}
