//! Dates and times in the forms of ISO 8601 that HTML's fields have.

use std::collections::BTreeMap;

use jiff::fmt::strtime;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Year,
    Month,
    Week,
    Day,
    Hour,
    Minute,
    Second,
}

use Part::*;

/// Each form, an example, and its numbers' meanings.
const FORMS: [(&str, &str, &[Part]); 7] = [
    ("%F", "2027-03-09", &[Year, Month, Day]),
    ("%Y-%m", "2027-03", &[Year, Month]),
    ("%G-W%V", "2027-W10", &[Year, Week]),
    ("%R", "14:30", &[Hour, Minute]),
    ("%T", "14:30:00", &[Hour, Minute, Second]),
    ("%FT%R", "2027-03-09T14:30", &[Year, Month, Day, Hour, Minute]),
    ("%FT%T", "2027-03-09T14:30:00", &[Year, Month, Day, Hour, Minute, Second]),
];

impl Part {
    /// A text that has these parts.
    pub fn example(parts: impl Iterator<Item = Part> + Clone) -> &'static str {
        let form = FORMS.iter().find(|form| parts.clone().all(|part| form.2.contains(&part)));
        form.unwrap_or(&FORMS[0]).1
    }
}

/// `None` for a text of another form, or for a day or time that doesn't exist.
pub fn parse_iso(text: &str) -> Option<BTreeMap<Part, u32>> {
    let text = text.trim().to_uppercase().replace(' ', "T");
    let (.., parts) = FORMS.iter().find(|(form, ..)| {
        strtime::parse(form, &text).is_ok_and(|it| it.day().is_none() || it.to_date().is_ok())
    })?;
    let numbers = text.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok());
    // "03-09-27" would be a day of the year 3.
    let has_whole_year = parts[0] != Year || text.find('-') == Some(4);
    has_whole_year.then(|| parts.iter().copied().zip(numbers).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_dates_and_times_are_read() {
        for good in FORMS.map(|form| form.1).into_iter().chain(["9:05", "2028-02-29 00:00"]) {
            assert!(parse_iso(good).is_some(), "{good}");
        }
        for bad in [
            "2027-02-29",
            "2027-13-01",
            "24:00",
            "03/09/2027",
            "03-09-27",
            "2027",
            "2027-03-09T14:30Z",
        ] {
            assert_eq!(parse_iso(bad), None, "{bad}");
        }
        assert_eq!(parse_iso("2027-w10"), Some([(Year, 2027), (Week, 10)].into()));
    }
}
