//! A TOML file cut into headers, pairs, comments and blank lines, each with its exact text.

use std::ops::Range;

use orrery_content::Text;
use rustc_hash::FxHashMap;
use toml_edit::Key;
use toml_parser::lexer::{Token, TokenKind};

use crate::values::{KeyPath, index_of, item};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StatementRole {
    Blank,
    Comment,
    Header,
    Pair,
}

#[derive(Clone)]
pub struct Statement {
    /// The statement's text, with its line end. A pair may span several lines.
    pub text: String,
    pub role: StatementRole,
    /// The key path of a header's table or a pair's value, from the root.
    pub path: KeyPath,
    /// How much of `path` is its header's.
    pub depth: usize,
}

/// Where a statement's parts are in its text.
pub struct Layout {
    pub keys: Vec<Range<usize>>,
    /// The span of the value, which is empty unless the statement is a pair.
    pub value: Range<usize>,
}

impl Statement {
    pub fn layout(&self) -> Layout {
        let mut tokens = tokens(&self.text).filter(|(kind, _)| !is_trivia(*kind));
        let keys = tokens.by_ref().take_while(|(kind, _)| *kind != TokenKind::Equals);
        let is_key = |kind| matches!(kind, TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString);
        let keys = keys.filter(|(kind, _)| is_key(*kind)).map(|(_, span)| span).collect();
        Layout { keys, value: tokens.map(|(_, span)| span).reduce(|all, next| all.start..next.end).unwrap_or_default() }
    }

    pub fn is_trivia(&self) -> bool {
        matches!(self.role, StatementRole::Blank | StatementRole::Comment)
    }

    /// Returns the statement with another key at one place in its path.
    pub fn renamed(&self, at: usize, name: &Text) -> Self {
        let mut renamed = self.clone();
        renamed.path[at] = name.clone();
        let written = if self.role == StatementRole::Header {
            Some(keys_in(&self.path[..at]))
        } else {
            at.checked_sub(self.depth)
        };
        if let Some(index) = written {
            renamed.text.replace_range(self.layout().keys[index].clone(), &dotted(&renamed.path[at..=at]));
        }
        renamed
    }

    /// Returns the statement's text, with the first `count` of its written keys replaced by `prefix`.
    pub fn rerooted(&self, count: usize, prefix: &[Text]) -> String {
        let (keys, dot) = (self.layout().keys, if prefix.is_empty() { "" } else { "." });
        [&self.text[..keys[0].start], &dotted(prefix), dot, &self.text[keys[count].start..]].concat()
    }
}

/// Returns how many parts of a path a header spells out.
pub fn keys_in(path: &[Text]) -> usize {
    path.iter().filter(|part| index_of(part).is_none()).count()
}

pub fn dotted(path: &[Text]) -> String {
    path.iter().map(|key| Key::new(&**key).to_string()).collect::<Vec<_>>().join(".")
}

fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, Range<usize>)> {
    toml_parser::Source::new(text).lex().map(|token: Token| (token.kind(), token.span().start()..token.span().end()))
}

fn is_trivia(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Whitespace | TokenKind::Comment | TokenKind::Newline | TokenKind::Eof)
}

/// Splits valid TOML with no byte-order mark into statements. Pairs before its first header are in the table `within`.
pub fn split(text: &str, within: &[Text]) -> Vec<Statement> {
    let (mut statements, mut header, mut counts) =
        (Vec::new(), within.to_vec(), FxHashMap::<KeyPath, usize>::default());
    for text in lines(text) {
        let role = match text.trim_start().bytes().next() {
            None => StatementRole::Blank,
            Some(b'#') => StatementRole::Comment,
            Some(b'[') => StatementRole::Header,
            Some(_) => StatementRole::Pair,
        };
        let mut statement = Statement { text: text.to_owned(), role, path: KeyPath::new(), depth: 0 };
        let decoded = |span: Range<usize>| Text::from(text[span].parse::<Key>().as_ref().map_or("", Key::get));
        let keys: KeyPath = statement.layout().keys.into_iter().map(decoded).collect();
        if role == StatementRole::Header {
            header.clear();
            for (index, key) in keys.iter().enumerate() {
                header.push(key.clone());
                if index + 1 == keys.len() && text.trim_start().starts_with("[[") {
                    *counts.entry(header.clone()).or_default() += 1;
                }
                header.extend(counts.get(&header).map(|count| item(count - 1)));
            }
        }
        if !statement.is_trivia() {
            statement.path =
                header.iter().cloned().chain(keys.into_iter().filter(|_| role == StatementRole::Pair)).collect();
            statement.depth = header.len();
        }
        statements.push(statement);
    }
    statements
}

/// Cuts text at the line ends that are outside strings, lists and inline tables.
fn lines(text: &str) -> Vec<&str> {
    let (mut lines, mut start, mut open) = (Vec::new(), 0, 0);
    for (kind, span) in tokens(text) {
        match kind {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => open += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => open -= 1,
            TokenKind::Newline | TokenKind::Eof if open == 0 && span.end > start => {
                lines.push(&text[std::mem::replace(&mut start, span.end)..span.end]);
            }
            _ => {}
        }
    }
    lines
}
