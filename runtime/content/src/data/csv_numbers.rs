//! Numbers as spreadsheets write them, with a point or a comma for the decimals and the other between the thousands.

/// A whole number with more digits than this would be rounded, so it is a code and stays text.
const MAX_DIGITS: usize = 15;

/// Returns the number that a cell is if `mark` sets off its decimals. A leading zero makes it text, as in 007.
pub(super) fn number_in(cell: &str, mark: char) -> Option<f64> {
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = cell.strip_prefix(['-', '−']);
    let body = unsigned.unwrap_or(cell);
    let (mantissa, exponent) = body.split_at(body.find(['e', 'E']).unwrap_or(body.len()));
    let (whole, decimals) = mantissa.split_once(mark).map_or((mantissa, None), |(whole, rest)| (whole, Some(rest)));
    let groups: Vec<_> = whole.split([if mark == '.' { ',' } else { '.' }, '\u{a0}', '\u{202f}']).collect();
    let is_well_grouped =
        groups.len() == 1 || ((1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3));
    let whole = groups.concat();
    let is_number = is_well_grouped
        && digits(&whole)
        && (whole == "0" || !whole.starts_with('0'))
        && decimals
            .map_or((1..=MAX_DIGITS).contains(&whole.len()), |decimals| !decimals.is_empty() && digits(decimals));
    let text = format!("{}{whole}.{}{exponent}", if unsigned.is_some() { "-" } else { "" }, decimals.unwrap_or("0"));
    text.parse().ok().filter(|number: &f64| is_number && number.is_finite())
}

/// Returns the decimal mark that a cell shows to be in use, if it is a number with one mark alone.
pub(super) fn mark_shown_by(cell: &str) -> Option<char> {
    match ['.', ','].map(|mark| number_in(cell, mark).is_some()) {
        [true, false] => Some('.'),
        [false, true] => Some(','),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_told_from_text() {
        let numbers = [("0", 0.0), ("-12", -12.0), ("−0.5", -0.5), (".25", 0.25), ("1,234.5", 1234.5), ("1E+3", 1e3)];
        numbers.into_iter().for_each(|(cell, number)| assert_eq!(number_in(cell, '.'), Some(number), "{cell}"));
        for text in ["007", "", "-", "1.", "1.2.3", "12,34", "0,123", "e5", "1e", "1e999", "+44", "1234567890123456"] {
            assert_eq!(number_in(text, '.'), None, "{text}");
        }
        assert_eq!(
            ["1,5", "1.5", "1,234", "15", "0,125"].map(mark_shown_by),
            [Some(','), Some('.'), None, None, Some(',')]
        );
    }
}
