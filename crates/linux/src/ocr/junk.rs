//! Tells words from what Tesseract makes of icons, borders and rulers, and sure words from others.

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
/// A phrase with a word that is less sure than this is read again, at another size.
const BEYOND_DOUBT: f32 = 90.0;
/// Both readings may agree on a mistake.
const SURE_IF_AGREED: f32 = 70.0;

/// The words of one phrase, each with its confidence.
pub(super) type Reading = Vec<(Word, f32)>;

pub(super) fn needs_another(reading: &Reading) -> bool {
    reading.is_empty() || reading.iter().any(|(_, sure)| *sure < BEYOND_DOUBT)
}

/// The surest of the readings. A word is doubtful unless the others have it too.
pub(super) fn best_of(mut readings: Vec<Reading>) -> Vec<Word> {
    let agreeing = |reading: &Reading| {
        let texts = |it: &Reading| Vec::from_iter(it.iter().map(|(word, _)| word.text.clone()));
        readings.iter().filter(|it| !it.is_empty() && texts(it) == texts(reading)).count()
    };
    let rank = |at: &usize| (agreeing(&readings[*at]), mean(&readings[*at]) as i32);
    let Some(best) = (0..readings.len()).max_by_key(rank) else { return Vec::new() };
    let mut best = readings.swap_remove(best);
    for (word, sure) in &mut best {
        let same = |other: &Reading| Some(other.iter().find(|it| it.0.text == word.text)?.1);
        let others = Vec::from_iter(readings.iter().filter_map(same));
        *sure = others.iter().copied().fold(*sure, f32::max);
        word.is_doubtful = others.len() < readings.len() || *sure < SURE_IF_AGREED;
    }
    doubt_figures(&mut best);
    without_junk(best)
}

/// A pixel tells a comma from a point, and either from a space. Each reading may lose that pixel.
fn doubt_figures(phrase: &mut Reading) {
    let is_digits = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_digit());
    for at in 0..phrase.len() {
        let text = phrase[at].0.text.trim_start_matches(['+', '-', '$', '€', '£']);
        let goes_on =
            |next: &(Word, f32)| next.0.text.starts_with(|c: char| c.is_ascii_digit() || c == '%');
        let is_split = is_digits(text) && phrase.get(at + 1).is_some_and(goes_on);
        let may_be_thousands = text.split_once('.').is_some_and(|(whole, part)| {
            is_digits(whole) && whole != "0" && is_digits(part) && part.len() == 3
        });
        phrase[at].0.is_doubtful |= is_split || may_be_thousands;
    }
}

fn length(word: &Word) -> f32 {
    word.text.chars().count() as f32
}

fn mean(phrase: &Reading) -> f32 {
    let total: f32 = phrase.iter().map(|(word, _)| length(word)).sum();
    phrase.iter().map(|(word, sure)| length(word) * sure).sum::<f32>() / total.max(1.0)
}

fn without_junk(phrase: Reading) -> Vec<Word> {
    let total: f32 = phrase.iter().map(|(word, _)| length(word)).sum();
    let mean = mean(&phrase);
    let needed = |word: &Word| match mean >= SURE_PHRASE {
        _ if word.is_doubtful && !word.text.contains(char::is_alphanumeric) => f32::INFINITY,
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
    let is_figure = text.contains(|c: char| c.is_ascii_digit())
        && text.chars().count() >= 3
        && text.chars().all(|c| c.is_ascii_digit() || "$€£%.,:+-/kKMBv".contains(c));
    is_figure
        || plain >= 5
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

#[test]
fn a_word_is_doubtful_if_the_readings_differ_on_it() {
    let word =
        |text: &str| Word { text: text.into(), frame: Default::default(), is_doubtful: false };
    let reading = |last, sure| vec![(word("Total"), 95.0), (word(last), sure)];
    let best =
        best_of(vec![reading("15:46", 88.0), reading("15:40", 70.0), reading("15:40", 75.0)]);
    let marked = Vec::from_iter(best.iter().map(|it| (it.text.as_str(), it.is_doubtful)));
    assert_eq!(marked, [("Total", false), ("15:40", true)]);
}
