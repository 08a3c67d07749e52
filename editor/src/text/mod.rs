//! A TOML file that is edited one statement at a time, so that every other byte of it stays as it was.

mod inline;
mod lines;
mod statement;

use orrery_content::{Node, REMOVE, Result, Save, Source, Text, Value};
use toml_edit::Value as Toml;

use self::inline::to_toml;
pub(crate) use self::lines::{StatementChange, StatementOrder, Statements};
pub(crate) use self::statement::StatementRole;
use self::statement::{Statement, dotted, keys_in};
use crate::values::{self, index_of, item, joined};

/// Returns a value as a TOML file would have it.
pub fn spelled(value: &Value) -> String {
    to_toml(value).to_string()
}

/// A TOML file that can be changed a key at a time, while its comments and layout stay as they were.
pub struct Document {
    pack: Text,
    path: String,
    pub(crate) lines: Statements,
}

impl Document {
    /// Parses the text of the file at `path` in `pack`.
    pub fn parse(pack: &Text, path: &str, text: &str) -> Result<Self> {
        let mut document = Self { pack: pack.clone(), path: path.to_owned(), lines: Statements::default() };
        document.replace_text(text)?;
        document.lines.changes.clear();
        Ok(document)
    }

    pub fn replace_text(&mut self, text: &str) -> Result<()> {
        Node::parse(&Source::new(&self.pack, &self.path, text.trim_start_matches('\u{feff}').to_owned()))?;
        self.lines.replace_all(text);
        Ok(())
    }

    pub fn text(&self) -> String {
        self.lines.text()
    }

    /// Returns the document as the runtime would read it.
    pub fn source(&self) -> std::rc::Rc<Source> {
        let save = Save::new(self.pack.clone(), self.path.clone(), self.text().as_bytes());
        Source::new(&self.pack, &self.path, save.text.unwrap_or_default())
    }

    pub fn get(&self, path: &[Text]) -> Option<Node> {
        let read = |text| Node::parse(&Source::new(&self.pack, &self.path, text)).ok();
        if let Some(holder) = self.lines.holder(path).map(|place| self.lines.get(&place)) {
            let pair = read(format!("value = {}", &holder.text[holder.layout().value]))?;
            return values::at(pair.get("value")?, &path[holder.path.len()..]).cloned();
        }
        if self.lines.under(path).next()?.1.path.get(path.len()).is_some_and(|part| index_of(part).is_some()) {
            let items: Vec<_> = (0..).map_while(|index| self.get(&joined(path, &item(index)))).collect();
            return Some(items.first()?.with(Value::List(items.clone().into())));
        }
        read(self.copy(path))
    }

    pub fn has(&self, path: &[Text]) -> bool {
        self.lines.under(path).next().is_some() || self.get(path).is_some()
    }

    /// Returns the keys of a table, in no particular order.
    pub fn keys(&self, path: &[Text]) -> Vec<Text> {
        if self.lines.holder(path).is_some() {
            return self.get(path).iter().flat_map(Node::entries).map(|(key, _)| key.clone()).collect();
        }
        let mut keys: Vec<_> = self.lines.under(path).filter_map(|(_, it)| it.path.get(path.len()).cloned()).collect();
        keys.dedup();
        keys
    }

    /// Sorts keys into file order.
    pub(crate) fn place_of(&self, path: &[Text]) -> StatementOrder {
        self.lines.holder(path).or_else(|| self.lines.under(path).map(|it| it.0).min().cloned()).unwrap_or_default()
    }

    /// Writes only the parts that differ.
    pub fn set(&mut self, path: &[Text], new: &Value) {
        let old = self.get(path);
        if old.as_ref().is_some_and(|old| old.value == *new) {
            return;
        }
        if let Some(place) = self.lines.holder(path) {
            let is_reshaped = !old.as_ref().is_some_and(|old| has_same_shape(&old.value, new));
            return self.rewrite(&place, path, is_reshaped, |value| inline::update(value, old.as_ref(), new));
        }
        match (old.map(|old| old.value), new) {
            (Some(Value::Table(old)), Value::Table(entries)) => {
                entries.iter().for_each(|(key, node)| self.set(&joined(path, key), &node.value));
                let gone = old.iter().filter(|(key, _)| entries.iter().all(|(kept, _)| kept != key));
                gone.for_each(|(key, _)| self.remove(&joined(path, key)));
            }
            (Some(old), Value::List(items)) if has_same_shape(&old, new) => {
                items.iter().enumerate().for_each(|(index, node)| self.set(&joined(path, &item(index)), &node.value));
            }
            _ => {
                self.cut(path);
                self.insert(path, &to_toml(new));
            }
        }
    }

    /// Removes a key. The table that held it stays, though it may be left empty.
    pub fn remove(&mut self, path: &[Text]) {
        let Some((_, parent)) = path.split_last().filter(|_| self.has(path)) else { return };
        if let Some(table) = self.lines.holder(parent).and_then(|_| self.get(parent)) {
            return self.set(parent, &values::changed(&table, &path[parent.len()..], None).value);
        }
        if parent.len() > 1
            && let [only] = &self.lines.places_under(parent)[..]
            && let pair @ Statement { role: StatementRole::Pair, .. } = self.lines.get(only)
            && parent.len() > pair.depth
        {
            let layout = pair.layout();
            let key = &pair.text[..layout.keys[parent.len() - pair.depth - 1].end];
            let text = [key, " = {}", &pair.text[layout.value.end..]].concat();
            return self.lines.write(only, Some(Statement { text, path: parent.to_vec(), ..pair.clone() }));
        }
        self.cut(path);
        // A scene's `objects` and a material's `layers` mean nothing by being there.
        if parent.len() > 1 && !self.has(parent) {
            self.insert(parent, &to_toml(&values::empty_table()));
        }
    }

    /// Renames a key. The table that holds it must not have the new key.
    pub fn rename(&mut self, path: &[Text], name: &Text) {
        let Some((old, parent)) = path.split_last() else { return };
        if let Some(place) = self.lines.holder(parent) {
            return self.rewrite(&place, parent, false, |table| inline::rename(table, old, name));
        }
        for place in self.lines.places_under(path) {
            self.lines.write(&place, Some(self.lines.get(&place).renamed(parent.len(), name)));
        }
    }

    /// Returns a table as a file of its own, with its comments and spelling.
    pub fn copy(&self, path: &[Text]) -> String {
        if let Some(holder) = self.lines.holder(path).map(|place| self.lines.get(&place)) {
            let (span, rest) = (holder.layout().value, &path[holder.path.len()..]);
            let comment = holder.text[span.end..].trim();
            let comment = if rest.is_empty() && !comment.is_empty() { format!("{comment}\n") } else { String::new() };
            let lines = holder.text[span].parse().map(|mut value| inline::as_lines(inline::reach(&mut value, rest)));
            return comment + &lines.unwrap_or_default();
        }
        let (mut own, mut sections) = (String::new(), String::new());
        for place in self.lines.places_under(path) {
            let statement = self.lines.get(&place);
            let part = if statement.depth > path.len() { &mut sections } else { &mut own };
            part.extend((statement.role == StatementRole::Header && statement.depth > path.len()).then_some('\n'));
            part.extend(self.lines.comments_above(&place).iter().map(|comment| &*self.lines.get(comment).text));
            let text = match statement.role {
                StatementRole::Header if statement.depth == path.len() => comment_of(statement),
                StatementRole::Header => statement.rerooted(keys_in(path), &[]),
                _ => statement.rerooted(path.len().saturating_sub(statement.depth), &[]),
            };
            *part += &text;
            part.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'));
        }
        own + &sections
    }

    /// Makes a table, which must be new, of what [`Self::copy`] gave.
    pub fn paste(&mut self, path: &[Text], copy: &str) {
        if self.lines.holder(path).is_some() {
            return self.insert(path, &inline::from_lines(copy));
        }
        let statements = statement::split(copy, &[]);
        let (comments, body) =
            statements.split_at(statements.iter().take_while(|it| it.role == StatementRole::Comment).count());
        let end = self.lines.end_of_section(&self.lines.last_under(self.longest_known(path)));
        let mut text = if end == [0] { String::new() } else { "\n".to_owned() };
        text.extend(comments.iter().map(|comment| &*comment.text));
        text += &format!("[{}]\n", dotted(path));
        text.extend(
            body.iter().map(|it| if it.role == StatementRole::Header { it.rerooted(0, path) } else { it.text.clone() }),
        );
        self.lines.insert_after(&end, &text, &[]);
    }

    /// Changes what is at `path`, which lies within the value of the pair at `place`.
    fn rewrite(&mut self, place: &StatementOrder, path: &[Text], is_reshaped: bool, change: impl FnOnce(&mut Toml)) {
        let mut statement = self.lines.get(place).clone();
        let span = statement.layout().value;
        let Ok(mut value) = statement.text[span.clone()].parse::<Toml>() else { return };
        change(inline::reach(&mut value, &path[statement.path.len()..]));
        if is_reshaped && !statement.text[span.clone()].contains('\n') {
            inline::tidy(&mut value);
        }
        statement.text.replace_range(span, &self.lines.with_line_ends(&value.to_string()));
        self.lines.write(place, Some(statement));
    }

    /// Takes out the statements at a path and below it; for a table, with the comments that stand above them.
    fn cut(&mut self, path: &[Text]) {
        let with_comments = |place: StatementOrder| {
            let statement = self.lines.get(&place);
            let is_value = statement.role == StatementRole::Pair && statement.path.len() == path.len();
            let mut going = if is_value { Vec::new() } else { self.lines.comments_above(&place) };
            going.push(place);
            let above = self.lines.before(&going[0]).next().filter(|(_, above)| above.role == StatementRole::Blank);
            going.extend(
                above
                    .filter(|_| statement.role == StatementRole::Header)
                    .map(|(initial_value, _)| initial_value.clone()),
            );
            going
        };
        let going: Vec<_> = self.lines.places_under(path).into_iter().flat_map(with_comments).collect();
        going.iter().for_each(|place| self.lines.write(place, None));
    }

    /// Adds a new key: beside its nearest kin, and in their style.
    fn insert(&mut self, path: &[Text], value: &Toml) {
        if let Some(place) = self.lines.holder(path) {
            return self.rewrite(&place, path, true, |target| inline::replace(target, value.clone()));
        }
        let (known, is_table) = (self.longest_known(path), value.is_inline_table());
        let pair = |depth: usize| format!("{} = {value}\n", dotted(&path[depth..]));
        let follows_sections =
            |last: &Statement| last.depth > 1 || last.path.last().is_some_and(|key| **key == *REMOVE);
        // Each object of a scene, and each layer of a material, gets a section.
        let wants_section = known.len() < 2
            && path.len() + usize::from(is_table) > 2
            && (known.is_empty() || follows_sections(self.lines.get(&self.lines.last_under(known))));
        let kin = (!wants_section).then(|| self.lines.under(known)).into_iter().flatten();
        match kin.filter(|(_, it)| it.depth <= known.len()).max_by_key(|(place, _)| *place) {
            Some((place, statement)) => {
                let opening =
                    self.lines.after(place).take_while(|(_, it)| *place == [0] && it.role == StatementRole::Comment);
                let (place, depth) = (opening.last().map_or(place, |(last, _)| last).clone(), statement.depth);
                let meets_header =
                    depth == 0 && self.lines.after(&place).next().is_some_and(|it| it.1.role == StatementRole::Header);
                self.lines.insert_after(&place, &(pair(depth) + if meets_header { "\n" } else { "" }), &path[..depth]);
            }
            None => {
                let depth =
                    if wants_section { 2 } else { known.len() + usize::from(is_table || path.len() > known.len() + 1) };
                self.paste(&path[..depth], &if depth == path.len() { inline::as_lines(value) } else { pair(depth) });
            }
        }
    }

    /// Returns the longest start of a path that has statements under it.
    fn longest_known<'a>(&self, path: &'a [Text]) -> &'a [Text] {
        let mut starts = (1..path.len()).rev().map(|length| &path[..length]);
        starts.find(|start| self.lines.under(start).next().is_some()).unwrap_or_default()
    }
}

/// Returns the comment at the end of a header's line, as a line of its own.
fn comment_of(header: &Statement) -> String {
    let rest = &header.text[header.layout().keys.last().map_or(header.text.len(), |key| key.end)..];
    rest.find('#').map(|start| rest[start..].to_owned()).unwrap_or_default()
}

fn has_same_shape(old: &Value, new: &Value) -> bool {
    let [old_parts, new_parts] = [old, new].map(|value| values::parts(&values::node(value.clone())));
    matches!(old, Value::Table(_)) == matches!(new, Value::Table(_))
        && old_parts.len() == new_parts.len()
        && old_parts.iter().all(|(key, old)| {
            new_parts.iter().any(|(found, new)| found == key && has_same_shape(&old.value, &new.value))
        })
}
