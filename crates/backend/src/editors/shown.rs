//! Values as an app shows them.

use glovebox_protocol::{Acted, Error, ErrorKind, Value};
use glovebox_tree::quote;

use crate::live::LiveElement;

pub(super) fn as_text(value: &Value) -> String {
    value.to_string().replace("\r\n", "\n")
}

/// Of a text such as "1,5" or "40 %".
pub(super) fn number_in(text: &str) -> Option<f64> {
    let digits =
        text.trim_matches(|c: char| !c.is_ascii_digit() && !"-−.".contains(c)).replace('−', "-");
    let digits =
        if digits.contains('.') { digits.replace(',', "") } else { digits.replace(',', ".") };
    digits.parse().ok()
}

/// Some apps keep a fraction in single precision.
pub(super) fn is_close(a: f64, b: f64) -> bool {
    let are_whole = a.fract() == 0.0 && b.fract() == 0.0;
    a == b || (!are_whole && (a - b).abs() <= 1e-6 * a.abs().max(b.abs()).max(1.0))
}

/// Done, and the app shows the value in its own way.
pub(super) fn shown_as(live: &LiveElement, done: Acted, now: &str) -> Acted {
    done.with_note(format!("{} shows it as {}.", live.label, quote(now)))
}

pub(super) fn has_no_value(live: &LiveElement) -> Error {
    let hint = "Give a field, or click it and use typeText.";
    live.error(ErrorKind::NotReady, "has no value that can be set", hint)
}

pub(super) fn did_not_take(live: &LiveElement, now: Option<&str>) -> Error {
    let shows = now.map(|now| format!(": it shows {}", quote(now))).unwrap_or_default();
    live.error(
        ErrorKind::Failed,
        &format!("didn't take that value{shows}"),
        "The app may limit or reformat it.",
    )
}

/// For a field whose text was `before`.
pub(super) fn left_behind(live: &LiveElement, before: &str, now: &str) -> Error {
    let state = match (before, now) {
        ("", "") => "is still empty".into(),
        _ if before == now => format!("still shows {}", quote(now)),
        ("", _) => format!("now shows {}", quote(now)),
        _ => format!("now shows {} in place of {}", quote(now), quote(before)),
    };
    let hint =
        "The app may limit it. If it takes the text and empties the field at once, use typeText.";
    let hint = if now.is_empty() { hint } else { "The app may limit it, or want another form." };
    live.error(ErrorKind::Failed, &format!("didn't take that value, and {state}"), hint)
}

#[cfg(test)]
mod tests {
    use super::number_in;

    #[test]
    fn numbers_are_read_as_apps_show_them() {
        for (text, number) in
            [("5", 5.0), ("1,5", 1.5), ("40 %", 40.0), ("$1,200.50", 1200.5), ("−3", -3.0)]
        {
            assert_eq!(number_in(text), Some(number), "{text}");
        }
        assert_eq!(number_in("none"), None);
    }
}
