//! Finding a text on screen: among OCR words if it is there, else in the app's own elements.
//!
//! OCR gives phrases, each a text node with a child for each of its words if it has several.

use std::ops::Range;

use super::misses::{NEAR, list, nearest};
use super::pattern::{Fit, Matcher, Pattern, find_words};
use crate::index::IndexedView;
use crate::text::loosen;
use crate::view::{Pos, View};
use crate::{Element, States, TreeError, TreeErrorKind};

/// A match: how good it is, the element to act on, and the words that it spans.
type TextMatch = (Fit, Pos, Vec<Pos>);

pub(crate) fn find_text<K: Copy>(
    indexed: &mut IndexedView<K>,
    pattern: &Pattern,
) -> Result<Vec<Element<K>>, TreeError> {
    let (view, matcher) = (indexed.view, Matcher::new(pattern)?);
    let texts = |pos: Pos| [view.name(pos), view.value(pos).unwrap_or_default()];
    let shown = || (1..view.items.len()).filter(|&pos| view.is_shown(pos));
    let phrases: Vec<Pos> =
        shown().filter(|&it| view.node(it).states.contains(States::OCR)).collect();
    let mut found: Vec<TextMatch> = runs(view, &matcher, &phrases);
    if found.is_empty() {
        let fit = |pos| texts(pos).into_iter().filter_map(|text| matcher.fit(text)).min();
        found.extend(shown().filter_map(|pos| Some((fit(pos)?, pos, vec![pos]))));
    }
    let Some(best) = found.iter().map(|it| it.0).min() else {
        let nearness =
            |pos| texts(pos).map(|it| matcher.nearness(it)).into_iter().fold(0.0, f64::max);
        let near = nearest(shown().map(|pos| (nearness(pos), pos)).filter(|it| it.0 >= NEAR));
        let hint = match near[..] {
            [] => "Call getAXState({ocr:true}) to see what was read.".to_owned(),
            _ => format!("Nearest:{}", list(indexed, &near)),
        };
        return Err(TreeError::new(
            TreeErrorKind::NotFound,
            format!("No text matches {pattern}."),
            hint,
        ));
    };
    let elements = found.into_iter().filter(|it| it.0 == best).map(|(_, pos, words)| {
        let name: Vec<&str> = words.iter().map(|&word| view.title(word)).collect();
        let covers = words.iter().map(|&word| view.node(word).id).collect();
        Element { name: name.join(" "), covers, ..indexed.element(pos) }
    });
    Ok(elements.collect())
}

/// The runs of words that match, in reading order. A run may cross from one phrase into the next.
fn runs(view: &View, matcher: &Matcher, phrases: &[Pos]) -> Vec<TextMatch> {
    let mut page = String::new();
    // Each word, its phrase, and its place in `page`.
    let mut words: Vec<(Pos, Pos, Range<usize>)> = Vec::new();
    let mut spans: Vec<Range<usize>> = Vec::new();
    for &phrase in phrases {
        let (inner, phrase_start) = (view.below(phrase), page.len());
        for word in if inner.is_empty() { phrase..phrase + 1 } else { inner } {
            let start = page.len();
            match matcher {
                Matcher::Text { .. } => page.push_str(&loosen(view.name(word))),
                Matcher::Regex(_) => page.push_str(view.name(word)),
            }
            words.push((word, phrase, start..page.len()));
            page.push_str(if page.len() > start { " " } else { "" });
        }
        if let Matcher::Regex(regex) = matcher {
            let hits = regex.find_iter(page[phrase_start..].trim_end());
            spans.extend(hits.map(|hit| phrase_start + hit.start()..phrase_start + hit.end()));
        }
    }
    if let Matcher::Text { exact, .. } = matcher {
        let wanted = exact.split_whitespace().map(loosen).filter(|word| !word.is_empty());
        let wanted = wanted.collect::<Vec<_>>().join(" ");
        spans.extend(find_words(&page, &wanted).map(|at| at..at + wanted.len()));
    }
    let mut found: Vec<TextMatch> = Vec::new();
    for span in spans.into_iter().filter(|span| !span.is_empty()) {
        let first = words.partition_point(|word| word.2.end <= span.start);
        let run = &words[first..words.partition_point(|word| word.2.start < span.end).max(first)];
        let Some(&(middle, phrase, _)) = run.get(run.len() / 2) else { continue };
        let covered: Vec<Pos> = run.iter().map(|word| word.0).collect();
        let text = covered.iter().map(|&word| view.name(word)).collect::<Vec<_>>().join(" ");
        // A phrase of its own, such as a button's label, comes before words inside a sentence.
        found.push(match matcher.fit(&text) {
            Some(fit) if text == view.name(phrase) => (fit, phrase, covered),
            _ => (Fit::Part, middle, covered),
        });
    }
    found.dedup_by_key(|it| it.1);
    found
}
