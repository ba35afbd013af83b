//! Keeps the secrets in a URL or in an app's own words out of the log.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use url::Url;

const HIDDEN: &str = "…";

static URLS: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[A-Za-z][A-Za-z0-9+.-]*://[^\s"]+"#));
/// A number as long as that of a card or an account, and a word as long as a key.
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d(?:[ -]?\d){8,}"));
static WORDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\w+=-]{20,}"));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// A file's path stays as it is. A URL loses its credentials and, unless `keeps_text`, all else
/// that may let its reader in.
pub fn file_or_url(target: &str, keeps_text: bool) -> String {
    if target.starts_with('/') {
        return target.into();
    }
    let scheme = target.split(':').next().unwrap_or_default();
    // Such as `data:` and `mailto:`, which are all content.
    let is_plain = |url: &Url| keeps_text || !url.cannot_be_a_base();
    let Some(mut url) = Url::parse(target).ok().filter(is_plain) else {
        return format!("{scheme}:{HIDDEN}");
    };
    // They fail only for a URL that can have none.
    let _ = (url.set_password(None), url.set_username(""));
    if keeps_text {
        return url.into();
    }
    let path = if url.scheme() == "file" { url.path().into() } else { without_keys(url.path()) };
    format!("{}{path}", &url[..url::Position::BeforePath])
}

/// For an element's name or an error, either of which may repeat what was entered.
pub fn app_text(text: &str, keeps_text: bool) -> String {
    let text = URLS.replace_all(text, |url: &Captures| file_or_url(&url[0], keeps_text));
    if keeps_text { text.into() } else { without_keys(&text) }
}

fn without_keys(text: &str) -> String {
    let hide_if_mixed = |word: &Captures| match word[0].contains(|c: char| c.is_ascii_digit()) {
        true => HIDDEN.to_owned(),
        false => word[0].to_owned(),
    };
    NUMBERS.replace_all(&WORDS.replace_all(text, hide_if_mixed), HIDDEN).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_keeps_only_where_it_leads() {
        for (given, logged) in [
            ("https://ann:p%40ss@example.org:81/a/b?token=1#code", "https://example.org:81/a/b"),
            ("HTTP://ann:p@ss@example.org", "http://example.org/"),
            ("https://example.org/reset/4f9c2a7d1be84c03a6f5", "https://example.org/reset/…"),
            ("https://ann:pa/ss@example.org", "https:…"),
            ("data:text/html,secret", "data:…"),
            ("file:///tmp/20270309143000.html?key=1", "file:///tmp/20270309143000.html"),
            ("/tmp/what? 20270309143000.txt", "/tmp/what? 20270309143000.txt"),
        ] {
            assert_eq!(file_or_url(given, false), logged);
        }
        assert_eq!(file_or_url("ftp://ann:pass@example.org/?q=1", true), "ftp://example.org/?q=1");
    }

    #[test]
    fn a_name_loses_its_long_numbers_and_keys() {
        for (given, logged) in [
            (r#"7 cell "4111 1111 1111 1111""#, r#"7 cell "…""#),
            (r#"7 text "Key: sk-live-4f9c2a7d1be84c03""#, r#"7 text "Key: …""#),
            (r#"7 link "https://a:b@example.org/?c=d""#, r#"7 link "https://example.org/""#),
            (
                r#"7 tab "Internationalisierungen 2027-03-09""#,
                r#"7 tab "Internationalisierungen 2027-03-09""#,
            ),
        ] {
            assert_eq!(app_text(given, false), logged);
        }
    }
}
