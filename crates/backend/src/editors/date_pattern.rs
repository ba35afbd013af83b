//! A field that asks for a date or time by a pattern, such as "MM/DD/YYYY" or "hh:mm aa".

use std::collections::BTreeMap;

use super::iso_date::Part::{self, *};

/// The text for that pattern. `None` unless the pattern has just the parts that are given.
pub fn in_pattern(pattern: &str, given: &BTreeMap<Part, u32>) -> Option<String> {
    let letters = Vec::from_iter(pattern.trim().chars());
    let runs = letters.chunk_by(|one, other| one.is_alphabetic() == other.is_alphabetic());
    let runs = Vec::from_iter(runs.map(|run| String::from_iter(run).to_lowercase()));
    let is_after_time = |at: usize| runs[..at].iter().any(|it| it == ":");
    let half_day = (0..runs.len()).find(|&at| runs[at] == "aa" && is_after_time(at));
    let (mut text, mut parts) = (String::new(), Vec::new());
    for (at, run) in runs.iter().enumerate() {
        // The first letters of the words for them, in the languages of Europe.
        let part = match run.as_str() {
            _ if !run.starts_with(char::is_alphabetic) => {
                text += run;
                continue;
            }
            _ if Some(at) == half_day => {
                text += if *given.get(&Hour)? < 12 { "AM" } else { "PM" };
                continue;
            }
            "yyyy" | "yy" | "aaaa" | "aa" | "jjjj" | "åååå" | "rrrr" | "гггг" => Year,
            "mm" if is_after_time(at) => Minute,
            "mm" | "мм" => Month,
            "dd" | "tt" | "jj" | "gg" | "дд" => Day,
            "hh" => Hour,
            "ss" => Second,
            _ => return None,
        };
        let value = given.get(&part).copied().or((part == Second).then_some(0))?;
        let width = run.chars().count();
        let value = match part {
            Hour if half_day.is_some() => (value + 11) % 12 + 1,
            _ => value % 10u32.pow(width as u32),
        };
        text += &format!("{value:0width$}");
        parts.push(part);
    }
    given.keys().all(|part| parts.contains(part)).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::super::iso_date::parse_iso;
    use super::in_pattern;

    #[test]
    fn a_date_is_written_as_its_field_asks() {
        for (pattern, iso, text) in [
            ("MM/DD/YYYY", "2027-03-09", Some("03/09/2027")),
            ("TT.MM.JJJJ", "2027-03-09", Some("09.03.2027")),
            ("jj/mm/aa", "2027-03-09", Some("09/03/27")),
            ("MM/YY", "2027-03", Some("03/27")),
            ("MM/DD/YYYY hh:mm aa", "2027-03-09T00:05", Some("03/09/2027 12:05 AM")),
            ("HH:MM:SS", "14:30", Some("14:30:00")),
            ("MM/YY", "2027-03-09", None),
            ("Your birthday", "2027-03-09", None),
            ("", "14:30", None),
        ] {
            assert_eq!(in_pattern(pattern, &parse_iso(iso).unwrap()).as_deref(), text, "{pattern}");
        }
    }
}
