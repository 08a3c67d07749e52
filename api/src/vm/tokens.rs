use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult};

/// A script's names, symbols and literals as they are written, without its comments.
pub(super) struct Tokens<'a> {
    pub words: Vec<&'a str>,
    /// Of each word, in bytes.
    pub spans: Vec<Range<usize>>,
}

impl<'a> Tokens<'a> {
    /// None for a script that the lexer does not know.
    pub fn of(text: &'a str) -> Option<Self> {
        let LexerResult::Ok(tokens) = Lexer::new(text, LuaVersion::luau()).collect() else { return None };
        let tokens = tokens.iter().filter(|token| !token.token_type().is_trivia());
        let spans: Vec<_> = tokens.map(|token| token.start_position().bytes()..token.end_position().bytes()).collect();
        Some(Self { words: spans.iter().map(|span| text.get(span.clone())).collect::<Option<_>>()?, spans })
    }
}
