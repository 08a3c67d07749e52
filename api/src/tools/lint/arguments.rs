//! What the arguments of a call tell, as they are written.

use full_moon::ast::{self, Expression, FunctionArgs, UnOp};
use full_moon::tokenizer::{Token, TokenReference, TokenType};

pub(super) struct CallOutline {
    pub arguments: Vec<Argument>,
    /// Whether any number of values may follow those, since the last is a call or `...`.
    pub is_open: bool,
}

#[derive(Default)]
pub(super) struct Argument {
    pub literal: Option<Literal>,
    /// The text of a plain string, or of a table's `prefab`.
    pub name: Option<String>,
    /// The keys that a table is written with.
    pub keys: Vec<String>,
    /// The type of a table's first item, if that is written out.
    first_item: Option<Literal>,
}

/// The type of a value that is written out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Literal {
    Nil,
    Boolean,
    Number,
    String,
    Table,
    Function,
}

impl Argument {
    fn of(expression: &Expression) -> Self {
        let literal = match expression {
            Expression::String(token) => return Self::of_string(token),
            Expression::TableConstructor(table) => return Self::of_table(table),
            Expression::InterpolatedString(_) => Some(Literal::String),
            Expression::Number(_) => Some(Literal::Number),
            Expression::UnaryOperator { unop: UnOp::Minus(_), expression } => {
                Self::of(expression).literal.filter(|it| *it == Literal::Number)
            }
            Expression::Function(_) => Some(Literal::Function),
            Expression::Symbol(token) if text(token) == "nil" => Some(Literal::Nil),
            Expression::Symbol(token) if text(token) != "..." => Some(Literal::Boolean),
            _ => None,
        };
        Self { literal, ..Self::default() }
    }

    fn of_string(token: &Token) -> Self {
        Self { literal: Some(Literal::String), name: literal(token), ..Self::default() }
    }

    fn of_table(table: &ast::TableConstructor) -> Self {
        let key = |field: &ast::Field| if let ast::Field::NameKey { key, .. } = field { Some(text(key)) } else { None };
        Self {
            literal: Some(Literal::Table),
            name: prefab_in(table),
            keys: table.fields().iter().filter_map(key).collect(),
            first_item: match table.fields().iter().next() {
                Some(ast::Field::NoKey(item)) => Self::of(item).literal,
                _ => None,
            },
        }
    }

    fn is_list(&self) -> bool {
        self.literal == Some(Literal::Table) && self.keys.is_empty()
    }
}

impl CallOutline {
    pub fn of(arguments: &FunctionArgs) -> Option<Self> {
        let (arguments, is_open) = match arguments {
            FunctionArgs::Parentheses { arguments, .. } => {
                let is_open = arguments.iter().last().is_some_and(|last| match last {
                    Expression::Symbol(token) => text(token) == "...",
                    other => matches!(other, Expression::FunctionCall(_)),
                });
                (arguments.iter().take(arguments.len() - usize::from(is_open)).map(Argument::of).collect(), is_open)
            }
            FunctionArgs::String(token) => (vec![Argument::of_string(token)], false),
            FunctionArgs::TableConstructor(table) => (vec![Argument::of_table(table)], false),
            _ => return None,
        };
        Some(Self { arguments, is_open })
    }

    /// Returns the call with the first item of each list in that list's place.
    pub fn for_first_items(&self) -> Self {
        let item = |it: &Argument| Argument {
            literal: if it.is_list() { it.first_item } else { it.literal },
            ..Argument::default()
        };
        Self { arguments: self.arguments.iter().map(item).collect(), is_open: self.is_open }
    }
}

pub(super) fn text(token: &TokenReference) -> String {
    token.token().to_string()
}

pub(super) fn literal(token: &Token) -> Option<String> {
    if let TokenType::StringLiteral { literal, .. } = token.token_type() { Some(literal.to_string()) } else { None }
}

fn prefab_in(table: &ast::TableConstructor) -> Option<String> {
    table.fields().iter().find_map(|field| match field {
        ast::Field::NameKey { key, value, .. } if text(key) == "prefab" => {
            if let Expression::String(name) = &**value {
                literal(name)
            } else {
                None
            }
        }
        _ => None,
    })
}
