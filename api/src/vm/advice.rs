//! What would work, for errors that Luau itself raises. The guesses come from the line that failed.

use std::collections::BTreeMap;

use orrery_content::{Location, edit_distance, suggest};

/// The members of each table of the API, by the table's name.
pub(super) type ApiMembers = BTreeMap<&'static str, Vec<&'static str>>;

/// Returns the line without its strings and its comment.
fn code_of(line: &str) -> String {
    let (mut code, mut quote, mut escaped) = (String::new(), None, false);
    for c in line.chars() {
        match quote {
            Some(end) if c == end && !escaped => quote = None,
            Some(_) => escaped = c == '\\' && !escaped,
            None if matches!(c, '"' | '\'' | '`') => quote = Some(c),
            None if c == '-' && code.ends_with('-') => break,
            None => code.push(c),
        }
    }
    code
}

/// Names, with their dots: `object.rotate`.
fn paths_in(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').filter(|path| !path.is_empty())
}

pub(super) fn for_syntax(line: &str) -> Option<&'static str> {
    let code = code_of(line);
    let has = |signs: &[&str]| signs.iter().any(|sign| code.contains(sign));
    Some(if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) {
        "this is the mark of a merge conflict: keep one side, and take out the marks"
    } else if paths_in(&code).any(|word| word == "goto") || code.trim_start().starts_with("::") {
        "Luau has no `goto` or labels: write `continue`, `break` or `return`"
    } else if has(&["<const>", "<close>"]) {
        "Luau has no `<const>` or `<close>`: write a plain `local`"
    } else if has(&["!", "&&", "||"]) {
        "write `~=`, `not`, `and` and `or`"
    } else if has(&["&", "|", "<<", ">>"]) || code.replace("~=", "").contains('~') {
        "Luau has no bitwise operators: write bit32.band, bit32.bor, bit32.bxor, bit32.bnot, bit32.lshift or bit32.rshift"
    } else if code.trim_start().starts_with("//") || code.trim_start().starts_with("/*") {
        "a comment starts with --"
    } else if has(&["“", "”", "‘", "’"]) {
        "use straight quotes (\"), not curly ones"
    } else if has(&["++"]) {
        "write `+= 1`"
    } else {
        return None;
    })
}

pub(super) fn for_run_time(message: &str, location: &Location, api: &ApiMembers) -> Option<String> {
    if message.contains("readonly table") {
        return Some("the API's tables and frozen ones cannot be changed: use a table of your own".to_owned());
    }
    if message.contains("stack overflow") {
        return Some("look for a function that calls itself without end".to_owned());
    }
    if message.contains("attempt to index Object") {
        return Some("a handle has no fields: pass it to the object functions, or to object.getBehaviour".to_owned());
    }
    if message.contains("attempt to yield across") {
        return Some("only a task can wait, in its own body: start one with task.spawn".to_owned());
    }
    let code = code_of(location.line_text()?);
    let about_self = || for_wrong_self(location).filter(|_| code.contains("self") && message.contains("attempt to"));
    if !message.contains("nil") {
        return about_self();
    }
    let for_field = |path: &str| for_lone_field(path, &location.source.text);
    paths_in(&code)
        .find_map(|path| for_missing(path, api))
        .or_else(about_self)
        .or_else(|| paths_in(&code).find_map(for_field))
}

/// Returns advice if the line is in a method that was defined with no `self`, or with two.
pub(crate) fn for_wrong_self(location: &Location) -> Option<String> {
    let above: Vec<_> = location.source.text.lines().take(location.line? as usize).collect();
    let header = above.iter().rev().find_map(|line| line.split_once("function ")?.1.split_once(')'))?.0;
    let (name, parameters) = header.split_once('(')?;
    if paths_in(parameters).any(|word| word == "self") {
        let (owner, method) = name.split_once(':')?;
        return Some(format!(
            "a colon gives `self` already: take it out of the brackets, or write function {owner}.{method}"
        ));
    }
    let (owner, method) = name.split_once('.').filter(|_| !name.contains(':'))?;
    Some(format!("`self` comes from a colon: write function {owner}:{method}"))
}

/// Returns advice if `path` is a field of `self` that the file has nowhere else, and looks like a misspelling of a word
/// that it has.
fn for_lone_field(path: &str, text: &str) -> Option<String> {
    let field = path.strip_prefix("self.")?.split('.').next().filter(|field| (3..64).contains(&field.len()))?;
    let words = || paths_in(text).flat_map(|path| path.split('.'));
    let is_near =
        |word: &&str| *word != field && word.len() < 64 && edit_distance(word, field) <= field.len().div_ceil(5);
    let meant = words().filter(|word| *word == field).nth(1).is_none().then(|| words().find(is_near))??;
    Some(format!("nothing in the file sets `self.{field}`; did you mean `self.{meant}`?"))
}

fn for_missing(path: &str, api: &ApiMembers) -> Option<String> {
    for_left_out(path).or_else(|| {
        let (table, rest) = path.split_once('.')?;
        let members = api.get(table)?;
        let member = rest.split('.').next().filter(|member| !rest.is_empty() && !members.contains(member))?;
        Some(format!("`{table}` has no `{member}`; {}", suggest(member, members)))
    })
}

/// Returns advice if `path` is something that other versions of Lua have, and scripts do not.
pub(crate) fn for_left_out(path: &str) -> Option<String> {
    let (table, member) = path.split_once('.').unwrap_or((path, ""));
    let instead = match table {
        "os" => "time comes from application.getTotalFrameTime",
        "io" | "dofile" | "loadfile" | "package" => "code and data come from require",
        "load" => "write loadstring",
        "getfenv" | "setfenv" | "_ENV" => "a file's own globals are `_G`, and files share values through require",
        "collectgarbage" | "gcinfo" => "the runtime looks after memory",
        "math" if ["type", "tointeger", "maxinteger", "mininteger", "ult"].contains(&member) => {
            return Some("Luau has one kind of number: use math.floor, or `n % 1 == 0`".to_owned());
        }
        _ => return None,
    };
    Some(format!("scripts have no `{table}`: {instead}"))
}
