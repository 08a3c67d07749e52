//! CSV text, as a spreadsheet saves it, to a list of rows that are keyed by the header.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::csv_numbers::{mark_shown_by, number_in};
use super::merge::REMOVE;
use super::tree::{Node, Origin, Value};
use crate::diagnostic::name::Text;
use crate::diagnostic::source::Source;
use crate::diagnostic::{Diagnostic, Result};

const SEPARATORS: [u8; 3] = *b",;\t";
/// What a spreadsheet saves in place of a formula that has failed.
const FAILURES: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

/// A row that is not empty. Its cells have no space round them.
struct Row {
    /// Where it starts and ends in the file, in bytes.
    span: std::ops::Range<usize>,
    cells: csv::StringRecord,
}

impl Row {
    fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(str::trim).enumerate().filter(|(_, cell)| !cell.is_empty())
    }
}

/// A file, cut into cells at one separator.
struct Sheet<'a> {
    source: &'a Rc<Source>,
    separator: u8,
    rows: Vec<Row>,
    /// The first row with several cells, if the file has columns. Those above it are titles.
    header: Option<usize>,
}

/// Returns the rows as a list. Those of a patch become a table, in which each is under its first cell.
pub(crate) fn parse(source: &Rc<Source>) -> Result<Node> {
    let (first_column, list) = read(source)?;
    let (true, Value::List(rows)) = (source.is_patch(), &list.value) else { return Ok(list) };
    let (mut entries, mut removed, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    for row in rows.iter() {
        let key = row.get(&first_column).and_then(key_of).filter(|key| seen.insert(key.clone())).ok_or_else(|| {
            row.origin
                .error(format!("the row has no `{first_column}` of its own"))
                .help("a patch finds each row by its first cell")
        })?;
        match row.get(REMOVE).map(|node| &node.value) {
            Some(Value::Boolean(true)) => removed.push(row.with(Value::String(key))),
            _ => {
                let cells = row.entries().iter().filter(|(column, _)| **column != *REMOVE);
                entries.push((key, row.with(Value::Table(cells.cloned().collect()))));
            }
        }
    }
    entries.extend((!removed.is_empty()).then(|| (REMOVE.into(), list.with(Value::List(removed.into())))));
    Ok(list.with(Value::Table(entries.into())))
}

/// Returns the text by which a patch knows the row that starts with this cell.
pub(crate) fn key_of(cell: &Node) -> Option<Text> {
    match &cell.value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string().into()),
        _ => None,
    }
}

/// Returns the name of the first column, and the list of rows.
pub(crate) fn read(source: &Rc<Source>) -> Result<(Text, Node)> {
    // Excel reads and writes such a line.
    if let [b's', b'e', b'p', b'=', separator, b'\n', ..] = *source.text.as_bytes() {
        return Sheet::cut(source, separator, "sep=;\n".len()).convert();
    }
    let mut sheets = SEPARATORS.map(|separator| Sheet::cut(source, separator, 0));
    sheets.sort_by_cached_key(|sheet| Reverse((sheet.fit(), sheet.separator == b';')));
    match &sheets {
        [best, next, _] if best.fit().is_some() && best.fit() == next.fit() => {
            let [one, other] = [best, next].map(|sheet| char::from(sheet.separator).escape_default());
            let error =
                best.origin(&best.rows[0]).error(format!("the columns may be set apart by `{one}` or by `{other}`"));
            Err(error.help("say which on a first line of its own, such as sep=;"))
        }
        [best, ..] => best.convert(),
    }
}

impl<'a> Sheet<'a> {
    fn cut(source: &'a Rc<Source>, separator: u8, start: usize) -> Self {
        let text = &source.text[start..];
        let mut builder = csv::ReaderBuilder::new();
        let mut reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        let (mut rows, mut cells, mut from) = (Vec::new(), csv::StringRecord::new(), 0);
        // Reading UTF-8 from memory, with rows of any length, has no way to fail.
        while let Ok(true) = reader.read_record(&mut cells) {
            let (first, end) =
                (text.len() - text[from..].trim_start_matches('\n').len(), reader.position().byte() as usize);
            rows.extend(
                Some(Row { span: start + first..start + end, cells: cells.clone() })
                    .filter(|row| row.filled().count() > 0),
            );
            from = end;
        }
        // A list of one column may have a comma in it, and that makes no header.
        let header = rows.iter().position(|row| row.filled().count() > 1).filter(|&header| {
            header == 0
                || (header + 1 < rows.len() && rows[header].filled().any(|(_, cell)| number_in(cell, '.').is_none()))
        });
        Self { source, separator, rows, header }
    }

    /// Returns how well the separator suits the file: whether all rows are as long as the header, how early that
    /// comes, and how many columns it names.
    fn fit(&self) -> Option<(bool, Reverse<usize>, usize)> {
        let (header, rows) = self.rows[self.header?..].split_first()?;
        let is_even = rows.iter().all(|row| row.cells.len() == header.cells.len());
        Some((is_even, Reverse(header.span.start), header.filled().count()))
    }

    fn origin(&self, row: &Row) -> Origin {
        Origin::File { source: self.source.clone(), span: row.span.start as u32..row.span.end as u32 }
    }

    fn convert(&self) -> Result<(Text, Node)> {
        let is_unclosed = |row: &&Row| {
            let text = self.source.text[row.span.clone()].trim_end();
            (text.contains('\n') || row.cells.iter().any(|cell| cell.contains('\n')))
                && text.matches('"').count() % 2 == 1
        };
        if let Some(row) = self.rows.iter().find(is_unclosed) {
            let error = self.origin(row).error("a quote is opened here, and never closed");
            return Err(error.help("close it; within quotes, write a quote as two"));
        }
        let Some((header, rows)) = self.rows[self.header.unwrap_or(0)..].split_first() else {
            let error = Diagnostic::error("the file has no header").help("name the columns in the first row");
            return Err(Origin::File { source: self.source.clone(), span: 0..0 }.blame(error));
        };
        let names = self.column_names(header, rows)?;
        let marks = self.decimal_marks(&names, rows)?;
        let convert = |row: &Row| {
            let origin = self.origin(row);
            let entry = |(column, cell): (usize, &str)| {
                let name = names.get(column).cloned().flatten().ok_or_else(|| {
                    let error = origin.error(format!("`{cell}` is in column {}, which has no name", column + 1));
                    error.help("name the column in the header, put a cell with a separator in quotes, and keep a title to one cell")
                })?;
                let value = self.value_of(cell, marks[column]).map_err(|error| origin.blame(error))?;
                Ok((name, Node { value, origin: origin.clone() }))
            };
            Ok(Node { value: Value::Table(row.filled().map(entry).collect::<Result<_>>()?), origin: origin.clone() })
        };
        let list =
            Node { value: Value::List(rows.iter().map(convert).collect::<Result<_>>()?), origin: self.origin(header) };
        Ok((names.into_iter().flatten().next().unwrap_or_default(), list))
    }

    fn column_names(&self, header: &Row, rows: &[Row]) -> Result<Vec<Option<Text>>> {
        let (origin, mut seen) = (self.origin(header), BTreeSet::new());
        if let Some((_, twice)) = header.filled().find(|(_, name)| !seen.insert(*name)) {
            return Err(origin.error(format!("two columns are named `{twice}`")).help("give each a name of its own"));
        }
        if header.filled().all(|(_, name)| number_in(name, '.').or(number_in(name, ',')).is_some()) {
            return Err(origin.error("the first row has only numbers").help("name the columns in a row above it"));
        }
        if self.header.is_none() && rows.first().is_some_and(|row| row.span.start > header.span.end) {
            let error = origin.error("this may be a title, or the name of the file's only column");
            return Err(error.help("take out the title, or else the empty row under the name"));
        }
        Ok(header.cells.iter().map(|name| Some(name.trim()).filter(|name| !name.is_empty()).map(Text::from)).collect())
    }

    /// Returns each column's decimal mark: the one that its own cells show, or else the one that all the others' do.
    fn decimal_marks(&self, names: &[Option<Text>], rows: &[Row]) -> Result<Vec<Option<char>>> {
        let mut shown = vec![None::<(char, &str)>; names.len()];
        for (row, (column, cell)) in rows.iter().flat_map(|row| row.filled().map(move |cell| (row, cell))) {
            let Some((mark, known)) = mark_shown_by(cell).zip(shown.get_mut(column)) else { continue };
            let (first_mark, first) = *known.get_or_insert((mark, cell));
            if first_mark != mark {
                let error = self.origin(row).error(format!("one column has both `{first}` and `{cell}`"));
                return Err(error.help("write all decimals with a point, or all with a comma"));
            }
        }
        let all: BTreeSet<_> = shown.iter().flatten().map(|(mark, _)| *mark).collect();
        let common = all.first().copied().filter(|_| all.len() == 1);
        Ok(shown.into_iter().map(|own| own.map(|(mark, _)| mark).or(common)).collect())
    }

    fn value_of(&self, cell: &str, mark: Option<char>) -> Result<Value> {
        if FAILURES.contains(&cell) {
            let error = Diagnostic::error(format!("`{cell}` is a formula that has failed"));
            return Err(error.help("mend the cell in the spreadsheet, and save again"));
        }
        let number = match (mark, number_in(cell, '.'), number_in(cell, ',')) {
            (Some(','), _, number) | (Some(_), number, _) => number,
            // A file that is cut at commas has points for its decimals, unless it shows otherwise.
            (None, Some(one), Some(other))
                if one != other && (cell.contains(',') || (self.separator != b',' && self.header.is_some())) =>
            {
                let error = Diagnostic::error(format!("`{cell}` may be {one} or {other}"));
                return Err(error.help("write it with no mark between its thousands, or with one more decimal"));
            }
            (None, number, _) => number,
        };
        let boolean = [true, false].into_iter().find(|boolean| cell.eq_ignore_ascii_case(&boolean.to_string()));
        Ok(number.map(Value::Number).or(boolean.map(Value::Boolean)).unwrap_or_else(|| Value::String(cell.into())))
    }
}
