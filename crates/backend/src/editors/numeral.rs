//! Strings that an app may read as a number, and whether they lose a character by that.

use glovebox_protocol::Value;

use super::shown::{as_text, is_close, number_in};

/// The digits that a spreadsheet keeps of a number.
const MOST_DIGITS: usize = 15;

/// Digits with only a number's own signs, in any locale. A date, a time or an amount is none.
pub fn is_numeral(text: &str) -> bool {
    let is_part = |it: char| it.is_ascii_digit() || it.is_whitespace() || "+-.,eE()".contains(it);
    let has_dash_after_digit =
        text.as_bytes().windows(3).any(|it| it[0].is_ascii_digit() && it[1] == b'-');
    let groups: Vec<_> = text.split(',').next().unwrap_or_default().split('.').skip(1).collect();
    let is_date = has_dash_after_digit || (groups.len() > 1 && groups[0].len() != 3);
    text.contains(|it: char| it.is_ascii_digit()) && text.chars().all(is_part) && !is_date
}

/// The number that is written just so, with a decimal point or comma.
pub fn exact_number(text: &str) -> Option<f64> {
    let text = text.replace(',', ".");
    // Adding zero drops the sign of "-0".
    let number = text.parse::<f64>().ok().filter(|it| it.is_finite())? + 0.0;
    let written = number.to_string();
    let is_same = written == text || (number.abs() < 1.0 && written.replacen("0.", ".", 1) == text);
    (is_same && fits_a_number(&text)).then_some(number)
}

pub fn is_lossy_numeral(text: &str) -> bool {
    is_numeral(text) && exact_number(text).is_none()
}

/// Whether `number`, which is shown as `shown`, has kept all of this numeral. Its format may be
/// what keeps a zero, as in "$19.90".
fn keeps(numeral: &str, number: f64, shown: &str) -> bool {
    let bare = shown.trim_matches(|it: char| !it.is_ascii_digit() && it != '-');
    let ungrouped =
        |mark: char| bare.rfind(mark) < bare.rfind(['.', ',']) && bare.replace(mark, "") == numeral;
    let is_shown = shown == numeral || bare == numeral || ungrouped(',') || ungrouped('.');
    exact_number(numeral) == Some(number) || (is_shown && fits_a_number(numeral))
}

/// Whether a cell that reads `now` holds the value.
pub fn shows(now: &str, value: &Value) -> bool {
    let (text, number) = (as_text(value), number_in(now));
    now == text
        || match value {
            Value::Number(wanted) => {
                number.is_some_and(|it| is_close(it, *wanted)) || now.replace(',', "") == text
            }
            _ => {
                is_numeral(&text)
                    && (number.is_some_and(|it| keeps(&text, it, now))
                        || now.replace(',', "") == text)
            }
        }
}

fn fits_a_number(numeral: &str) -> bool {
    numeral.chars().filter(char::is_ascii_digit).skip_while(|&it| it == '0').count() <= MOST_DIGITS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_times_and_amounts_are_no_numerals() {
        for text in ["00501", "+1", "1E5", "1e-5", "1,10", "1.234.567", "(5)", "5-", " 4"] {
            assert!(is_numeral(text), "{text}");
        }
        for text in ["2027-03-09", "9.3.2027", "9.3.", "3/9/27", "14:30", "5%", "$5", "e", ""] {
            assert!(!is_numeral(text), "{text}");
        }
    }

    #[test]
    fn a_cell_that_lost_a_character_does_not_show_the_string() {
        let shows = |now, text: &str| shows(now, &Value::Text(text.into()));
        for (now, text) in [
            ("501", "00501"),
            ("15550100", "+15550100"),
            ("1.1", "1.10"),
            ("100000", "1E5"),
            ("0", "-0"),
            ("1234568", "1234567"),
            ("8.90141032111185E+19", "89014103211118510720"),
        ] {
            assert!(!shows(now, text), "{text}");
        }
        for (now, text) in [
            ("42.00", "42"),
            ("3,5", "3.5"),
            ("0.5", ".5"),
            ("1,200", "1200"),
            ("$1,219.90", "1219.90"),
            ("00501", "00501"),
        ] {
            assert!(shows(now, text), "{text}");
        }
    }

    #[test]
    fn whole_numbers_are_compared_exactly() {
        assert!(!shows("12345679", &Value::Number(12_345_678.0)));
        assert!(shows("12,345,678", &Value::Number(12_345_678.0)));
    }
}
