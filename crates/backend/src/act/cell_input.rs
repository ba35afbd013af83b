//! What a value means to a spreadsheet: what to type for it, and whether a cell then holds it.

use glovebox_protocol::Value;

use super::numeral::{exact_number, is_numeral, keeps};
use super::route::key;
use super::value::as_text;
use crate::{CellContent, CellKeys, Gesture};

#[derive(Debug, PartialEq)]
pub enum CellInput {
    Empty,
    Number(f64),
    Flag(bool),
    Formula(String),
    /// The app may read it as a number or a date, as long as no character is lost.
    Typed(String),
    Text(String),
}

impl CellInput {
    pub fn new(value: &Value, is_text: bool) -> CellInput {
        let text = as_text(value);
        match value {
            _ if text.is_empty() => CellInput::Empty,
            _ if is_text || text.starts_with('+') || text == "=" || text == "'" => {
                CellInput::Text(text)
            }
            Value::Number(number) => CellInput::Number(*number),
            Value::Flag(flag) => CellInput::Flag(*flag),
            Value::Text(_) if text.starts_with('=') => CellInput::Formula(text),
            Value::Text(_) => match text.strip_prefix('\'') {
                Some(rest) => CellInput::Text(rest.into()),
                None => CellInput::Typed(text),
            },
        }
    }

    /// What to try, in order. An apostrophe marks a text, but a cell that is formatted as text keeps
    /// it, and some versions keep it before whatever is text anyway.
    pub fn spellings(&self) -> Vec<Value> {
        let (plain, marked) =
            (|it: &str| Value::Text(it.into()), |it| Value::Text(format!("'{it}")));
        match self {
            CellInput::Empty => Vec::new(),
            CellInput::Number(number) => vec![Value::Number(*number)],
            CellInput::Flag(flag) => vec![Value::Flag(*flag)],
            CellInput::Formula(text) => vec![plain(text)],
            CellInput::Typed(text) => vec![plain(text), marked(text)],
            CellInput::Text(text) => vec![marked(text), plain(text)],
        }
    }

    /// Whether the app may have objected only to how it was spelled: to a number or a formula that
    /// was never meant, or to the apostrophe.
    pub fn may_be_misread(&self) -> bool {
        match self {
            CellInput::Typed(text) => {
                exact_number(text).is_none() && (is_numeral(text) || text.starts_with('-'))
            }
            input => matches!(input, CellInput::Text(_)),
        }
    }

    pub fn is_in(&self, cell: &CellContent) -> bool {
        // The app spells a formula in its own way, and may tell only its start.
        let plain = |formula: &str| {
            formula.replace(char::is_whitespace, "").replace(';', ",").to_uppercase()
        };
        match (self, &cell.formula) {
            (CellInput::Formula(text), Some(formula)) => plain(text).starts_with(&plain(formula)),
            (CellInput::Formula(_), None) | (_, Some(_)) => false,
            (CellInput::Empty, None) => cell.text.is_empty() && cell.number == 0.0,
            (CellInput::Number(number), None) => is_number(cell, *number),
            (CellInput::Flag(flag), None) => is_number(cell, f64::from(*flag)),
            (CellInput::Text(text), None) => cell.text == *text && cell.number == 0.0,
            (CellInput::Typed(text), None) if cell.number == 0.0 && cell.text == *text => true,
            (CellInput::Typed(text), None) if is_numeral(text) => {
                !cell.text.is_empty() && keeps(text, cell.number, &cell.text)
            }
            (CellInput::Typed(text), None) => {
                cell.number != 0.0 || (means_zero(text) && !cell.text.is_empty())
            }
        }
    }
}

/// The app's parser may round the last bit in another way.
fn is_number(cell: &CellContent, number: f64) -> bool {
    (cell.number - number).abs() <= 2.0 * f64::EPSILON * number.abs() && !cell.text.is_empty()
}

/// Such as "0%" or "0:00". A cell that holds one has the same number as a cell that holds a text.
fn means_zero(text: &str) -> bool {
    text.eq_ignore_ascii_case("false")
        || (text.contains('0') && text.chars().all(|it| "0.,:%$€£¥ ".contains(it)))
}

/// What types a value. The keypad's decimal key gives the separator of the app's locale.
pub fn keystrokes(value: &Value, keys: CellKeys) -> Vec<Gesture> {
    let (text, typed) = (as_text(value), |text: &str| Gesture::Type { text: text.into() });
    match (value, text.split_once('.').zip(keys.decimal_separator)) {
        (Value::Number(_), Some(((whole, fraction), separator))) => {
            vec![typed(whole), key(&[], separator), typed(fraction)]
        }
        _ if text.is_empty() => Vec::new(),
        _ => vec![typed(&text)],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(text: &str, number: f64, shown: &str) -> bool {
        let cell = CellContent { text: shown.into(), number, ..CellContent::default() };
        CellInput::new(&Value::Text(text.into()), false).is_in(&cell)
    }

    #[test]
    fn a_string_may_become_a_number_only_if_nothing_is_lost() {
        assert!(holds("42", 42.0, "42.00") && holds("3,5", 3.5, "3,5") && holds("0", 0.0, "-"));
        assert!(holds("3/9/2027", 46455.0, "03/09/27") && holds("0%", 0.0, "0.00%"));
        assert!(holds("00501", 501.0, "00501") && holds("19.90", 19.9, "$19.90"));
        assert!(!holds("00501", 501.0, "501") && !holds("000", 0.0, "0"));
        assert!(!holds("1E5", 1e5, "1.00E+05") && !holds("1.000", 1000.0, "1000"));
        assert!(!holds("1234567890123456", 1_234_567_890_123_456.0, "1234567890123456"));
        assert!(!holds("teh", 0.0, "the") && !holds("'42", 42.0, "42"));
    }
}
