//! Dates and times in the forms of ISO 8601 that HTML's fields have.

use std::collections::BTreeMap;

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

/// Each form with its digits as zeros, an example, and its numbers' meanings.
const FORMS: [(&str, &str, &[Part]); 7] = [
    ("0000-00-00", "2027-03-09", &[Year, Month, Day]),
    ("0000-00", "2027-03", &[Year, Month]),
    ("0000-W00", "2027-W10", &[Year, Week]),
    ("00:00", "14:30", &[Hour, Minute]),
    ("00:00:00", "14:30:00", &[Hour, Minute, Second]),
    ("0000-00-00T00:00", "2027-03-09T14:30", &[Year, Month, Day, Hour, Minute]),
    ("0000-00-00T00:00:00", "2027-03-09T14:30:00", &[Year, Month, Day, Hour, Minute, Second]),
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
    let shape = text.replace(|letter: char| letter.is_ascii_digit(), "0");
    let (.., parts) = FORMS.iter().find(|form| {
        form.0 == shape || form.0.strip_prefix('0') == Some(&shape) && shape.starts_with("0:")
    })?;
    let numbers =
        text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|it| it.parse().ok());
    let given: BTreeMap<_, u32> = parts.iter().copied().zip(numbers).collect();
    let is_leap = |year: &u32| {
        year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400))
    };
    let days = match given.get(&Month) {
        Some(2) => 28 + u32::from(given.get(&Year).is_some_and(is_leap)),
        Some(4 | 6 | 9 | 11) => 30,
        _ => 31,
    };
    let range = |part| match part {
        Year => 1..=9999,
        Month => 1..=12,
        Week => 1..=53,
        Day => 1..=days,
        Hour => 0..=23,
        Minute | Second => 0..=59,
    };
    given.iter().all(|(&part, value)| range(part).contains(value)).then_some(given)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_dates_and_times_are_read() {
        for good in FORMS.map(|form| form.1).into_iter().chain(["9:05", "2028-02-29 00:00"]) {
            assert!(parse_iso(good).is_some(), "{good}");
        }
        for bad in ["2027-02-29", "2027-13-01", "24:00", "03/09/2027", "2027", "2027-03-09T14:30Z"]
        {
            assert_eq!(parse_iso(bad), None, "{bad}");
        }
        assert_eq!(parse_iso("2027-w10"), Some([(Year, 2027), (Week, 10)].into()));
    }
}
