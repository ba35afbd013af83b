//! Tells words from what Tesseract makes of icons, borders and rulers.

use glovebox_backend::Word;

/// Confidences are out of 100. A phrase this sure, on average, is text.
const SURE_PHRASE: f32 = 60.0;
/// Even then it may begin with an icon, which is read as a character or two.
const IN_SURE_PHRASE: f32 = 15.0;
const SHORT_IN_SURE_PHRASE: f32 = 60.0;
/// In any other phrase a word is this sure itself, or looks like one.
const SURE_WORD: f32 = 75.0;
/// A letter or two on their own are more often an icon than a word.
const LONE_LETTERS: f32 = 85.0;

/// The words of one phrase, each with its confidence.
pub(super) fn without_junk(phrase: Vec<(Word, f32)>) -> Vec<Word> {
    let length = |word: &Word| word.text.chars().count() as f32;
    let total: f32 = phrase.iter().map(|(word, _)| length(word)).sum();
    let mean = phrase.iter().map(|(word, sure)| length(word) * sure).sum::<f32>() / total;
    let needed = |word: &Word| match mean >= SURE_PHRASE {
        _ if total <= 2.0 && word.text.contains(char::is_alphabetic) => LONE_LETTERS,
        _ if is_plausible(&word.text) => 0.0,
        true if length(word) <= 2.0 => SHORT_IN_SURE_PHRASE,
        true => IN_SURE_PHRASE,
        false => SURE_WORD,
    };
    phrase.into_iter().filter(|(word, sure)| *sure >= needed(word)).map(|it| it.0).collect()
}

/// Tesseract is unsure of whatever its dictionary lacks: names, codes, `Ctrl+Y`.
fn is_plausible(text: &str) -> bool {
    let plain = text.chars().filter(|c| c.is_alphanumeric()).count();
    let cases: Vec<bool> =
        text.chars().filter(|c| c.is_alphabetic()).map(char::is_uppercase).collect();
    let changes_of_case = cases.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let is_usual = |c: char| c.is_alphanumeric() || ".,:'_+-/@".contains(c);
    plain >= 5
        && plain * 4 >= text.chars().count() * 3
        && text.chars().all(is_usual)
        && changes_of_case <= 2
        && !matches!(text.as_bytes(), [.., b'a'..=b'z', b'A'..=b'Z'])
}

#[test]
fn icons_are_dropped_and_unusual_words_are_kept() {
    let kept = |phrase: &[(&str, f32)]| {
        let word =
            |text: &str| Word { text: text.into(), frame: Default::default(), is_doubtful: false };
        let words = without_junk(phrase.iter().map(|&(text, sure)| (word(text), sure)).collect());
        words.into_iter().map(|word| word.text).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(kept(&[("(4", 58.0), ("Edit", 94.0), ("Mode", 96.0)]), "Edit Mode");
    assert_eq!(kept(&[("ferries.html", 8.0)]), "ferries.html");
    assert_eq!([kept(&[("OK", 95.0)]), kept(&[("ee", 79.0)])], ["OK", ""]);
    assert_eq!(kept(&[("7", 79.0)]), "7");
    assert_eq!(kept(&[("B-OibS", 41.0), ("o-8", 51.0), ("tee", 51.0)]), "");
}
