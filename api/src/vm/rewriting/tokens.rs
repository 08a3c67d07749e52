use std::collections::BTreeMap;
use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult};

/// A script's names, symbols and literals, without its comments, and what is to stand in the place of some.
pub(super) struct Tokens<'a> {
    text: &'a str,
    /// As they are written.
    pub words: Vec<&'a str>,
    /// Of each word, in bytes.
    spans: Vec<Range<usize>>,
    /// By the word's index.
    pub changes: BTreeMap<usize, String>,
}

impl<'a> Tokens<'a> {
    /// None for a script that the lexer does not know.
    pub fn of(text: &'a str) -> Option<Self> {
        let LexerResult::Ok(tokens) = Lexer::new(text, LuaVersion::luau()).collect() else { return None };
        let tokens = tokens.iter().filter(|token| !token.token_type().is_trivia());
        let spans: Vec<_> = tokens.map(|token| token.start_position().bytes()..token.end_position().bytes()).collect();
        let words = spans.iter().map(|span| text.get(span.clone())).collect::<Option<_>>()?;
        let is_in_order = spans.is_sorted_by(|a, b| a.end <= b.start);
        is_in_order.then(|| Self { text, words, spans, changes: BTreeMap::new() })
    }

    /// With the changes.
    pub fn text(&self) -> String {
        let (mut changed, mut copied) = (String::new(), 0);
        for (&at, word) in &self.changes {
            changed.extend([&self.text[copied..self.spans[at].start], word]);
            copied = self.spans[at].end;
        }
        changed + &self.text[copied..]
    }
}
