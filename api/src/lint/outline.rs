//! What a script mentions, read from its syntax tree.

use std::collections::BTreeSet;

use full_moon::ast::{self, Call, Expression, FunctionArgs, Index, Parameter, Prefix, Stmt, Suffix, Var};
use full_moon::node::Node;
use full_moon::tokenizer::{Token, TokenReference, TokenType};
use full_moon::visitors::Visitor;

/// The parser recurses, and Luau allows expressions a thousand deep.
const STACK_BYTES: usize = 256 << 20;

/// A global that is read, as in `scene.spawn("ship")`.
pub(super) struct Use {
    pub global: String,
    pub member: Option<String>,
    /// If it is called: each argument's text, where that is a plain string or a table with one for `prefab`.
    pub arguments: Vec<Option<String>>,
    pub line: u32,
}

#[derive(Default)]
pub(super) struct Outline {
    pub uses: Vec<Use>,
    /// The globals that the file assigns.
    pub assigned: BTreeSet<String>,
    /// Its strings, and the names of the methods that it calls.
    pub words: BTreeSet<String>,
    /// Each local's name, and the bytes in which it is in scope.
    locals: Vec<(String, std::ops::Range<usize>)>,
    /// Where each open block ends.
    block_ends: Vec<usize>,
    /// Where the next `repeat` block's scope ends: after its condition.
    repeat_end: Option<usize>,
}

/// None for a script that the parser does not know.
pub(super) fn read(text: &str) -> Option<Outline> {
    let read = || {
        let mut outline = Outline::default();
        outline.visit_ast(&full_moon::parse(text).ok()?);
        Some(outline)
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, read).ok()?.join().ok()?
    })
}

fn start(node: &impl Node) -> usize {
    node.start_position().map_or(0, |position| position.bytes())
}

fn end(node: &impl Node) -> usize {
    node.tokens().map(|token| token.token().end_position().bytes()).max().unwrap_or(0)
}

fn text(token: &TokenReference) -> String {
    token.token().to_string()
}

fn literal(token: &Token) -> Option<String> {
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

impl Outline {
    fn declare<'a>(&mut self, names: impl IntoIterator<Item = &'a TokenReference>, scope: std::ops::Range<usize>) {
        self.locals.extend(names.into_iter().map(|name| (text(name), scope.clone())));
    }

    fn is_global(&self, name: &TokenReference) -> bool {
        let (text, at) = (text(name), start(name));
        !self.locals.iter().rev().any(|(local, scope)| *local == text && scope.contains(&at))
    }

    fn note<'a>(&mut self, name: &TokenReference, suffixes: impl Iterator<Item = &'a Suffix>) {
        let mut suffixes = suffixes.peekable();
        let member = match suffixes.next_if(|suffix| matches!(suffix, Suffix::Index(Index::Dot { .. }))) {
            Some(Suffix::Index(Index::Dot { name, .. })) => Some(text(name)),
            _ => None,
        };
        let plain = |argument: &Expression| match argument {
            Expression::String(token) => literal(token),
            Expression::TableConstructor(table) => prefab_in(table),
            _ => None,
        };
        let arguments = match suffixes.next() {
            Some(Suffix::Call(Call::AnonymousCall(arguments))) => match &**arguments {
                FunctionArgs::Parentheses { arguments, .. } => arguments.iter().map(plain).collect(),
                FunctionArgs::String(token) => vec![literal(token)],
                FunctionArgs::TableConstructor(table) => vec![prefab_in(table)],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        if self.is_global(name) {
            self.uses.push(Use {
                global: text(name),
                member,
                arguments,
                line: name.token().start_position().line() as u32,
            });
        }
    }

    fn assign(&mut self, name: &TokenReference) {
        if self.is_global(name) {
            self.assigned.insert(text(name));
        }
    }
}

impl Visitor for Outline {
    fn visit_block(&mut self, block: &ast::Block) {
        self.block_ends.push(self.repeat_end.take().unwrap_or_else(|| end(block)));
    }

    fn visit_block_end(&mut self, _: &ast::Block) {
        self.block_ends.pop();
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let block_end = self.block_ends.last().copied().unwrap_or(usize::MAX);
        match statement {
            Stmt::LocalAssignment(local) => self.declare(local.names(), end(local)..block_end),
            Stmt::ConstAssignment(local) => self.declare(local.names(), end(local)..block_end),
            Stmt::LocalFunction(local) => self.declare([local.name()], start(local)..block_end),
            Stmt::ConstFunction(local) => self.declare([local.name()], start(local)..block_end),
            Stmt::NumericFor(it) => self.declare([it.index_variable()], start(it.do_token())..end(it)),
            Stmt::GenericFor(it) => self.declare(it.names(), start(it.do_token())..end(it)),
            Stmt::Repeat(it) => self.repeat_end = Some(end(it)),
            Stmt::Assignment(it) => {
                it.variables().iter().for_each(|target| {
                    if let Var::Name(name) = target {
                        self.assign(name)
                    }
                });
            }
            Stmt::FunctionDeclaration(it) => {
                let (names, is_method) = (it.name().names(), it.name().method_name().is_some());
                if is_method {
                    self.locals.push(("self".to_owned(), start(it)..end(it)));
                }
                for name in names.iter().take(1) {
                    if is_method || names.len() > 1 { self.note(name, [].iter()) } else { self.assign(name) }
                }
            }
            _ => {}
        }
    }

    fn visit_function_body(&mut self, body: &ast::FunctionBody) {
        let names =
            body.parameters().iter().filter_map(|it| if let Parameter::Name(name) = it { Some(name) } else { None });
        self.declare(names, start(body)..end(body));
    }

    fn visit_var(&mut self, var: &Var) {
        match var {
            Var::Name(name) => self.note(name, [].iter()),
            Var::Expression(it) => {
                if let Prefix::Name(name) = it.prefix() {
                    self.note(name, it.suffixes())
                }
            }
            _ => {}
        }
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        if let Prefix::Name(name) = call.prefix() {
            self.note(name, call.suffixes());
        }
    }

    fn visit_method_call(&mut self, call: &ast::MethodCall) {
        self.words.insert(text(call.name()));
    }

    fn visit_string_literal(&mut self, token: &Token) {
        self.words.extend(literal(token));
    }
}
