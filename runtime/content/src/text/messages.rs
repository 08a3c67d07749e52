//! The messages of one language's file, in Fluent.

use std::collections::BTreeSet;
use std::rc::Rc;

use fluent_bundle::resolver::ResolverError;
use fluent_bundle::resolver::errors::ReferenceKind;
use fluent_bundle::{FluentArgs, FluentBundle, FluentError, FluentResource, FluentValue};
use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};
use unic_langid::LanguageIdentifier;

use crate::diagnostic::name::Text;
use crate::diagnostic::source::Source;
use crate::diagnostic::{Diagnostic, Location, Result};

/// The most brackets that one message may open. The parser calls itself for each.
const MAX_BRACKETS: usize = 500;
/// The longest that a line may be, in bytes. A message may repeat others a hundred times over.
const MAX_LINE: usize = 20_000;
/// The most digits of a number. Fluent's rules for plurals cannot take more.
const MAX_DIGITS: usize = 15;
const MAX_DECIMALS: u8 = 6;

/// A value that is put into a message.
pub enum Argument {
    Text(Text),
    /// It must be finite, and have at most 15 digits before its point.
    Number(f64),
}

/// Says whether a name is that of a language, such as `de` or `pt-BR`.
pub fn is_language(name: &str) -> bool {
    name.split('-').next().is_some_and(|code| code.len() <= 3)
        && name.parse::<LanguageIdentifier>().is_ok_and(|language| language == name)
}

#[derive(Clone, Debug)]
pub(crate) struct Messages {
    pub source: Rc<Source>,
    resource: Rc<FluentResource>,
}

impl Messages {
    pub fn parse(source: &Rc<Source>) -> Result<Self> {
        let language = source.label.rsplit('/').next().unwrap_or_default().trim_end_matches(".ftl");
        if !is_language(language) || !source.label.ends_with(&format!("/locales/{language}.ftl")) {
            let error = Diagnostic::error("the file is not named after a language").at(Location::new(source, None));
            return Err(error.help("put it right under locales, with a name such as en.ftl, de.ftl or pt-BR.ftl"));
        }
        check_size(source)?;
        let resource = FluentResource::try_new(source.text.clone()).map_err(|(_, errors)| {
            let line = source.line_at(errors[0].slice.as_ref().unwrap_or(&errors[0].pos).start);
            let error = Diagnostic::error(format!("not valid Fluent: {}", errors[0].kind.to_string().to_lowercase()));
            error.at(Location::new(source, line)).help("a message looks like: greeting = Hello, { $name }!")
        })?;
        let (messages, mut seen) = (Self { source: source.clone(), resource: Rc::new(resource) }, BTreeSet::new());
        for (key, place, pattern) in messages.patterns() {
            let blame = |error: Diagnostic| error.at(messages.location_of(place));
            check_pattern(pattern).map_err(blame)?;
            if !seen.insert(key.clone()) {
                return Err(blame(Diagnostic::error(format!("`{key}` is given twice")).help("take one out")));
            }
        }
        Ok(messages)
    }

    /// Returns where a part of the resource's own text is.
    fn location_of(&self, part: &str) -> Location {
        Location::new(&self.source, self.source.line_at(part.as_ptr().addr() - self.resource.source().as_ptr().addr()))
    }

    /// Returns each text with its key and the name in the file. A term's key starts with a dash.
    fn patterns(&self) -> impl Iterator<Item = (String, &str, &Pattern<&str>)> {
        let entries = self.resource.entries().filter_map(|entry| match entry {
            Entry::Message(it) => Some((it.id.name.to_owned(), it.id.name, it.value.as_ref(), &it.attributes)),
            Entry::Term(it) => Some((format!("-{}", it.id.name), it.id.name, Some(&it.value), &it.attributes)),
            _ => None,
        });
        entries.flat_map(|(key, name, value, attributes)| {
            let own = value.map(|value| (key.clone(), name, value));
            own.into_iter()
                .chain(attributes.iter().map(move |it| (format!("{key}.{}", it.id.name), it.id.name, &it.value)))
        })
    }

    /// Returns the keys that scripts can ask for, each with where it is.
    pub fn keys(&self) -> impl Iterator<Item = (String, Location)> {
        self.patterns().filter(|(key, ..)| !key.starts_with('-')).map(|(key, name, _)| (key, self.location_of(name)))
    }
}

fn check_size(source: &Rc<Source>) -> Result<()> {
    let mut brackets = 0;
    for (number, line) in (1..).zip(source.text.lines()) {
        let is_name =
            |name: &str| name.trim_end().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        let starts_message = line.split_once('=').is_some_and(|(name, _)| is_name(name));
        brackets = if starts_message { 0 } else { brackets } + line.matches(['{', '(']).count();
        if brackets > MAX_BRACKETS || line.len() > MAX_LINE {
            let error = format!("a message may have {MAX_BRACKETS} brackets, and a line {MAX_LINE} bytes");
            return Err(Diagnostic::error(error).at(Location::new(source, number)).help("split the message"));
        }
    }
    Ok(())
}

fn check_pattern(pattern: &Pattern<&str>) -> Result<()> {
    pattern.elements.iter().try_for_each(|element| match element {
        PatternElement::Placeable { expression } => check_expression(expression),
        PatternElement::TextElement { .. } => Ok(()),
    })
}

fn check_expression(expression: &Expression<&str>) -> Result<()> {
    match expression {
        Expression::Inline(inline) => check_inline(inline),
        Expression::Select { selector, variants } => {
            check_inline(selector).and_then(|()| variants.iter().try_for_each(|it| check_pattern(&it.value)))
        }
    }
}

/// Refuses the numbers and the options that Fluent would fail on, or ignore.
fn check_inline(inline: &InlineExpression<&str>) -> Result<()> {
    let arguments = match inline {
        InlineExpression::NumberLiteral { value } if value.len() > MAX_DIGITS => {
            return Err(Diagnostic::error(format!("a number has over {MAX_DIGITS} digits")).help("put it in quotes"));
        }
        InlineExpression::Placeable { expression } => return check_expression(expression),
        InlineExpression::TermReference { arguments: Some(arguments), .. } => arguments,
        InlineExpression::FunctionReference { id, arguments } => {
            let is_known = arguments.named.iter().all(|option| match (option.name.name, &option.value) {
                ("minimumFractionDigits", InlineExpression::NumberLiteral { value }) => {
                    value.parse().is_ok_and(|digits: u8| digits <= MAX_DECIMALS)
                }
                (name, value) => {
                    name == "type" && matches!(value, InlineExpression::StringLiteral { value: "ordinal" | "cardinal" })
                }
            });
            if id.name != "NUMBER" || !is_known {
                let error = Diagnostic::error(format!("`{}` is unknown, or has an unknown option", id.name));
                return Err(error.help(r#"there is NUMBER($n), with type: "ordinal" or minimumFractionDigits: 0 to 6"#));
            }
            arguments
        }
        _ => return Ok(()),
    };
    arguments.positional.iter().chain(arguments.named.iter().map(|named| &named.value)).try_for_each(check_inline)
}

/// The messages of one pack in one language: a file's, and then its patches'.
pub(crate) struct Bundle {
    pub files: Vec<Messages>,
    fluent: FluentBundle<Rc<FluentResource>>,
}

impl std::fmt::Debug for Bundle {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "the messages of {} files", self.files.len())
    }
}

impl Bundle {
    pub fn new(language: &str, files: Vec<Messages>) -> Self {
        let mut fluent = FluentBundle::new(vec![language.parse().unwrap_or_default()]);
        // The marks that Fluent would put round each value make texts that look alike differ.
        fluent.set_use_isolating(false);
        fluent.add_builtins().ok();
        files.iter().for_each(|file| fluent.add_resource_overriding(file.resource.clone()));
        Self { files, fluent }
    }

    pub fn is_made_of(&self, files: &[Messages]) -> bool {
        self.files.iter().map(|it| Rc::as_ptr(&it.resource)).eq(files.iter().map(|it| Rc::as_ptr(&it.resource)))
    }

    /// Returns a message, if there is one, and the first thing that is wrong with it. With no `arguments`, those that
    /// it lacks are no mistake.
    pub fn format(&self, key: &str, arguments: Option<&[(Text, Argument)]>) -> Option<(String, Option<Diagnostic>)> {
        let (name, attribute) = key.split_once('.').map_or((key, None), |(name, attribute)| (name, Some(attribute)));
        let message = self.fluent.get_message(name)?;
        let pattern = attribute.map_or(message.value(), |name| Some(message.get_attribute(name)?.value()))?;
        let values = arguments.into_iter().flatten().map(|(name, argument)| match argument {
            Argument::Text(text) => (&**name, FluentValue::from(&**text)),
            Argument::Number(number) => (&**name, FluentValue::from(number + 0.0)),
        });
        let (values, mut errors) = (values.collect::<FluentArgs>(), Vec::new());
        let text = self.fluent.format_pattern(pattern, Some(&values), &mut errors).into_owned();
        let problem = errors.iter().find_map(|error| match error {
            FluentError::ResolverError(ResolverError::Reference(ReferenceKind::Variable { id })) => {
                arguments.map(|_| {
                    let error = Diagnostic::error(format!("the message `{key}` needs the value `{id}`"));
                    error.help(format!("pass it: hud.translate(\"{key}\", {{ {id} = ... }})"))
                })
            }
            FluentError::ResolverError(error) => Some(
                Diagnostic::error(format!("in the message `{key}`: {error}"))
                    .help("name only other messages of the same file"),
            ),
            _ => None,
        });
        let place =
            || self.files.iter().rev().flat_map(Messages::keys).find(|(known, _)| known == key).map(|(_, at)| at);
        Some((text, problem.map(|problem| problem.at(place()))))
    }
}
