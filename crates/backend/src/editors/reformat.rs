//! Whether a field that shows another text than was entered still holds the same value.

use super::shown::{is_close, number_in};

/// What a mask drops from a text. Any other sign has a meaning.
const SEPARATORS: &str = " \u{a0}-–().,/:_+#";
/// What a field that hides its characters shows for each.
const BULLETS: &str = "•●*";

fn essence(text: &str) -> String {
    text.chars().filter(|&it| !SEPARATORS.contains(it)).flat_map(char::to_lowercase).collect()
}

/// A mask, another letter case, a unit or a number's format. `before` is what the field held.
pub fn is_reformatted(entered: &str, before: &str, now: &str) -> bool {
    let wanted = essence(entered);
    if now.chars().all(|it| BULLETS.contains(it)) {
        return now.chars().count() == entered.chars().count();
    }
    if let Ok(number) = entered.trim().parse::<f64>() {
        if number_in(now).is_some_and(|it| is_close(it, number)) {
            return true;
        }
        // Its sign and its point are no separators. A mask may also put a point among digits.
        if entered.contains(['.', '-']) || has_decimals(now) {
            return false;
        }
    }
    // The old text was to go, unless it is as short as a mask's own start.
    let has_old_text = essence(before).len() > 3 && now.contains(before.trim());
    essence(now) == wanted || (!has_old_text && !wanted.is_empty() && ends_in(now, &wanted))
}

/// As "12.34" has, into which a field for money turns the keys 1234.
fn has_decimals(text: &str) -> bool {
    let amount = text.trim_matches(|it: char| !it.is_ascii_digit());
    let groups = Vec::from_iter(amount.split(['.', ',']));
    groups.len() > 1
        && groups.iter().all(|group| group.bytes().all(|it| it.is_ascii_digit()))
        && groups.last().is_some_and(|last| last.len() < 3)
}

/// After a start of the field's own, such as "+1 " or "https://".
fn ends_in(now: &str, wanted: &str) -> bool {
    let starts = now.char_indices().filter(|(_, it)| !it.is_alphanumeric());
    starts.take(4).any(|(at, sign)| essence(&now[at + sign.len_utf8()..]) == wanted)
}

#[cfg(test)]
mod tests {
    use super::is_reformatted;

    #[test]
    fn another_form_of_the_value_is_the_value() {
        for (entered, now) in [
            ("5550100199", "(555) 010-0199"),
            ("555-010-0199", "+1 (555) 010 0199"),
            ("00008B", "00008b"),
            ("#00008B", "00008B"),
            ("1200.5", "$1,200.50"),
            ("12", "12 px"),
            ("example.com", "https://example.com"),
            (" padded ", "padded"),
            ("7", "•"),
            ("", "(___) ___-____"),
        ] {
            assert!(is_reformatted(entered, "+1 ", now), "{entered}");
        }
    }

    #[test]
    fn a_text_that_lost_or_gained_a_meaning_is_not() {
        for (entered, now) in [
            ("1.5", "15"),
            ("-5", "5"),
            ("1234", "$12.34"),
            ("abc123", "123"),
            ("Genoa", "Geno"),
            ("Gen", "Genoa"),
            ("a@b.example", "abexample"),
            ("new", "older new"),
            ("2027-03-09", "02/02/0009"),
            ("abc", ""),
            ("", "older"),
        ] {
            assert!(!is_reformatted(entered, "older", now), "{entered}");
        }
    }
}
