//! Comparing a window with a snapshot: some lines of a read, which a test has kept.
//!
//! It goes by elements, so a snapshot holds however a read would join or fold them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use strum::IntoEnumIterator;

use crate::layout::Kind;
use crate::read::own_words;
use crate::scene::Scene;
use crate::text::{SEPARATOR, push_quoted};
use crate::view::{Pos, View};
use crate::{Role, TreeError, TreeErrorKind};

const MAX_DEPTH: usize = 100;

/// A bracket, or a word in which quotes may hold anything.
static WORD: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"[\[\]]|(?:"(?:\\.|[^"\\])*"|[^\s"\[\]])+"#).ok());

/// What one element must be.
#[derive(Clone, Default)]
struct Wanted<'a> {
    role: Option<Role>,
    /// In quotes, as it is printed. With `…` after it, it is only the start.
    text: Option<String>,
    /// Its value, states and so on.
    words: Vec<&'a str>,
}

struct Line<'a> {
    number: usize,
    source: &'a str,
    head: Option<Wanted<'a>>,
    parts: Vec<Wanted<'a>>,
    children: Vec<Line<'a>>,
}

/// The first line of the snapshot that the view lacks, in that order and nesting.
pub(crate) fn first_missing(scene: &Scene, snapshot: &str) -> Result<Option<String>, TreeError> {
    let snapshot = snapshot.trim_start_matches('\u{feff}');
    let indent = |line: &str| {
        let blank = line.chars().take_while(|it| it.is_whitespace());
        blank.map(|it| if it == '\t' { 2 } else { 1 }).sum::<usize>()
    };
    let mut lines = (0..)
        .zip(snapshot.lines())
        .filter_map(|(number, it)| Some((indent(it), parse(number, it)?)))
        .peekable();
    let mut wanted = Vec::new();
    while lines.peek().is_some() {
        wanted.extend(nest(&mut lines, None, 0));
    }
    if wanted.is_empty() {
        let hint = "Give lines of the tree, as a read prints them.";
        return Err(TreeError::new(TreeErrorKind::Invalid, "The snapshot is empty.", hint));
    }
    let missing = find_all(scene, &wanted, 1..scene.view.items.len()).err();
    Ok(missing.map(|line| without_index(line.source).to_owned()))
}

fn nest<'a>(
    lines: &mut std::iter::Peekable<impl Iterator<Item = (usize, Line<'a>)>>,
    above: Option<usize>,
    depth: usize,
) -> Vec<Line<'a>> {
    let mut siblings = Vec::new();
    while let Some((indent, line)) = lines.next_if(|it| Some(it.0) > above) {
        let children =
            if depth < MAX_DEPTH { nest(lines, Some(indent), depth + 1) } else { vec![] };
        siblings.push(Line { children, ..line });
    }
    siblings
}

fn without_index(line: &str) -> &str {
    let line = line.trim();
    line.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(' ').unwrap_or(line)
}

/// `None` for a line that names no element: a header, a fold, or a mark of what is in view.
fn parse(number: usize, source: &str) -> Option<Line<'_>> {
    let text = without_index(source);
    let is_header = text.split('"').next().is_some_and(|it| it.contains(" — window "));
    if text.is_empty() || text.starts_with(['…', '(']) || is_header {
        return None;
    }
    let words: Vec<&str> = WORD.as_ref()?.find_iter(text).map(|it| it.as_str()).collect();
    let mut line = Line { number, source, head: None, parts: Vec::new(), children: Vec::new() };
    let mut rest = &words[..];
    if !rest.first().is_some_and(|it| it.starts_with(['"', '[']) || is_address(it)) {
        line.head = Some(element(&mut rest));
    }
    while let Some((&word, after)) = rest.split_first() {
        if word == "[" {
            rest = &after[usize::from(after.first().is_some_and(|it| it.parse::<u64>().is_ok()))..];
        }
        if word == "[" || word.starts_with('"') || is_address(word) {
            line.parts.push(element(&mut rest));
        } else {
            rest = after;
        }
    }
    if line.head.is_none() {
        line.parts = line.parts.into_iter().flat_map(|part| part.split(true)).collect();
    }
    Some(line)
}

/// Such as `B2="4"`.
fn is_address(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase()) && word.contains("=\"")
}

/// Takes the words of one element from the front.
fn element<'a>(words: &mut &[&'a str]) -> Wanted<'a> {
    let mut wanted = Wanted::default();
    let length = |role: &Role| role.to_string().split(' ').count();
    let begins =
        |role: &Role| words.iter().copied().take(length(role)).eq(role.to_string().split(' '));
    wanted.role = Role::iter().filter(begins).max_by_key(length);
    *words = &words[wanted.role.as_ref().map_or(0, length)..];
    let text = words.split_off_first_if(|it| it.starts_with('"') || is_address(it));
    wanted.text = text.map(str::to_owned);
    let mut is_note = text.is_some_and(|it| it.ends_with('…'));
    while let Some(word) =
        words.split_off_first_if(|it| !it.starts_with(['"', '[', ']']) && !is_address(it))
    {
        // What a read says of a cut, such as `… 3 more rows: getTable(1,{from:5})`.
        is_note |= word == "…";
        wanted.words.extend((!is_note).then_some(word));
        is_note = (is_note || word.ends_with('…')) && !word.ends_with(')');
    }
    wanted
}

trait Front<'a> {
    fn split_off_first_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str>;
}

impl<'a> Front<'a> for &[&'a str] {
    fn split_off_first_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        let (&first, rest) = self.split_first().filter(|it| is_wanted(it.0))?;
        *self = rest;
        Some(first)
    }
}

fn says(wanted: &str, word: &str) -> bool {
    wanted
        .strip_suffix("\"…")
        .map_or(wanted.trim_end_matches('?') == word.trim_end_matches('?'), |it| {
            word.starts_with(it)
        })
}

impl<'a> Wanted<'a> {
    /// A part for each of the texts in its quotes, or none if it is only a blank column.
    fn split(self, is_joined: bool) -> Vec<Wanted<'a>> {
        let part =
            |text: &str| Wanted { text: Some(text.replace("\\|", "|")), ..Wanted::default() };
        match self.text.as_deref().filter(|_| self.role.is_none() && self.words.is_empty()) {
            Some("\"\"") => Vec::new(),
            Some(text) if is_joined => text
                .replace(SEPARATOR, "\"\n\"")
                .lines()
                .filter(|&it| it != "\"\"")
                .map(part)
                .collect(),
            Some(text) => vec![part(text)],
            None => vec![self],
        }
    }

    fn has_text(&self, view: &View, pos: Pos) -> bool {
        let Some(wanted) = &self.text else { return true };
        let prefix =
            if is_address(wanted) { format!("{}=", view.node(pos).name) } else { "".into() };
        let is_bare = self.role.is_none() || view.is_plain(pos);
        let texts = [Some(view.name(pos)), view.guess(pos), view.sentence(pos)];
        texts.into_iter().chain([is_bare.then(|| view.text(pos))]).flatten().any(|text| {
            let mut quoted = prefix.clone();
            push_quoted(&mut quoted, text, usize::MAX);
            says(wanted, &quoted)
        })
    }

    fn fits(&self, view: &View, pos: Pos) -> bool {
        let has_words = || {
            let own = own_words(view, pos);
            let own: Vec<_> = WORD.iter().flat_map(|it| it.find_iter(&own)).collect();
            self.words.iter().all(|&word| own.iter().any(|it| says(word, it.as_str())))
        };
        view.is_shown(pos)
            && self.role.is_none_or(|it| it == view.node(pos).role)
            && self.has_text(view, pos)
            && (self.words.is_empty() || has_words())
    }
}

/// Gives the position after the last match, or the line that has none.
fn find_all<'l, 'a>(
    scene: &Scene,
    lines: &'l [Line<'a>],
    within: Range<Pos>,
) -> Result<Pos, &'l Line<'a>> {
    let mut start = within.start;
    for line in lines {
        let mut outcome = Err(line);
        for pos in start..within.end {
            let Some((next, end)) = line.begins_at(scene, pos, within.end) else { continue };
            // The line that is furthest down says most about what is wrong.
            outcome = match (find_all(scene, &line.children, next..end), outcome) {
                (Err(new), Err(old)) => Err(if new.number > old.number { new } else { old }),
                (found, _) => found,
            };
            if outcome.is_ok() {
                break;
            }
        }
        start = outcome?;
    }
    Ok(start)
}

impl Line<'_> {
    /// Gives the position after the line's own elements, and the end of where its children may be.
    fn begins_at(&self, scene: &Scene, pos: Pos, limit: Pos) -> Option<(Pos, Pos)> {
        let Scene { view, layout, .. } = scene;
        let in_order = |parts: &[Wanted], range: Range<Pos>| {
            let next =
                |start: Pos, part: &Wanted| (start..range.end).find(|&it| part.fits(view, it));
            parts.iter().try_fold(range.start, |start, part| Some(next(start, part)? + 1))
        };
        let Some(head) = &self.head else {
            let (first, others) = self.parts.split_first()?;
            // The parts of one line follow each other closely, so none is taken from the next card.
            let shown =
                (pos + 1..limit).filter(|&it| view.is_shown(it) && !view.items[it].continues);
            let reach = shown.take(others.len() * 2).last().map_or(pos + 1, |it| it + 1);
            return first
                .fits(view, pos)
                .then(|| Some((in_order(others, pos + 1..reach)?, limit)))?;
        };
        let below = view.below(pos);
        let (role, mut next) = (view.node(pos).role, below.start);
        if !head.fits(view, pos) {
            // What looks like the name of a row, or of a nameless box, may be its first part.
            let first = Wanted { role: None, ..head.clone() };
            let is_open = head.role == Some(role) && (role.is_item() || view.name(pos).is_empty());
            first.text.as_ref().filter(|_| is_open && view.is_shown(pos))?;
            next = in_order(&first.split(!role.is_item()), below.clone())?;
        }
        // The lines of a card are indented under its first.
        let begun = layout.around(pos).take_while(|&it| layout.elements(it).next() == Some(pos));
        let card = begun.map(|it| &layout.blocks[it]).filter(|it| it.kind == Kind::Item).last();
        let end = card.map_or(below.end, |it| it.span.end).max(view.end_of_branch(pos));
        let parts = self.parts.iter().cloned().flat_map(|it| it.split(!role.is_item()));
        Some((in_order(&parts.collect::<Vec<_>>(), next..below.end)?, end))
    }
}
