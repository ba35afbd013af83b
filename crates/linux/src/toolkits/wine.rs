//! Windows programs under Wine, which give no tree.

use crate::windows::InputTraits;

/// `files` are those that the process has mapped.
pub fn input_traits(files: &str) -> Option<InputTraits> {
    files
        .contains("/winex11.")
        .then_some(InputTraits { needs_shift_key: true, ..InputTraits::DEFAULT })
}
