//! A cell's place in a table, and its name in a spreadsheet.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind};

/// Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellAddress {
    pub row: u32,
    pub column: u32,
}

/// Such as `B2`.
impl fmt::Display for CellAddress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = std::iter::successors(Some(self.column), |rest| (rest / 26).checked_sub(1));
        let letters: Vec<char> = digits.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
        write!(out, "{}{}", String::from_iter(letters.iter().rev()), u64::from(self.row) + 1)
    }
}

/// In any letter case.
impl FromStr for CellAddress {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let plain = name.trim().replace('$', "").to_ascii_uppercase();
        let letters = plain.trim_end_matches(|digit: char| digit.is_ascii_digit());
        let digits = &plain[letters.len()..];
        let is_name =
            (1..=3).contains(&letters.len()) && letters.bytes().all(|it| it.is_ascii_uppercase());
        let row = digits
            .parse::<u32>()
            .ok()
            .filter(|_| is_name && digits.len() <= 9)
            .and_then(|row| row.checked_sub(1));
        let column =
            || letters.bytes().fold(0, |sum, letter| sum * 26 + u32::from(letter - b'A') + 1) - 1;
        row.map(|row| CellAddress { row, column: column() }).ok_or_else(|| {
            let cause = format!("{} is no cell's name.", glovebox_tree::quote(name));
            Error::new(
                ErrorKind::Invalid,
                cause,
                r#"Give one such as "B2", or [row, column] from 0."#,
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_places_agree() {
        for (name, row, column) in
            [("A1", 0, 0), ("Z9", 8, 25), ("AA10", 9, 26), ("XFD1048576", 1_048_575, 16_383)]
        {
            let address = CellAddress { row, column };
            assert_eq!(
                (address.to_string().as_str(), name.to_lowercase().parse()),
                (name, Ok(address))
            );
        }
        for name in ["", "12", "A0", "B", "A1:B2", "É1"] {
            assert!(name.parse::<CellAddress>().is_err(), "{name}");
        }
    }
}
