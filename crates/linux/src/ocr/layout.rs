//! Finds where a window has text, by joining its letters into phrases.

use glovebox_backend::Image;
use glovebox_tree::Rect;

use super::shapes::{Edges, MAX_HEIGHT, MIN_HEIGHT};

const MIN_WIDTH: i32 = 3;
/// In pixels. What is farther from a large shape is small text of its own, as a caption beside an icon.
const FARTHEST_MARK: i32 = 14;

/// The boxes of the phrases, in reading order.
pub(super) fn phrases(image: &Image) -> Vec<Rect> {
    let found = Edges::of(image);
    let (phrases, Edges { at: edges, width, .. }) = (join(without_borders(found.glyphs())), found);
    let lines = join(phrases.into_iter().flat_map(|it| lines_of(it, &edges, width)).collect());
    let lines = Vec::from_iter(lines.into_iter().flat_map(|it| between_rules(it, &edges, width)));
    // The hole in a large letter has an edge of its own.
    let is_hole = |it: &Rect| lines.iter().any(|other| other != it && other.union(*it) == *other);
    in_reading_order(lines.iter().copied().filter(|it| !is_hole(it)).collect())
}

/// Words may stand close on either side of a rule, as line numbers do beside their text. The rule
/// would be read as a letter of theirs.
fn between_rules(line: Rect, edges: &[bool], width: usize) -> Vec<Rect> {
    let is_edge =
        |x: i32, y: i32| y >= 0 && edges.get(y as usize * width + x as usize) == Some(&true);
    let reach = 2 * line.height;
    let is_rule = |&x: &i32| {
        (line.y - reach..line.bottom()).all(|y| is_edge(x, y))
            || (line.y..line.bottom() + reach).all(|y| is_edge(x, y))
    };
    let columns: Vec<i32> = (line.x..line.right()).filter(|x| !is_rule(x)).collect();
    let parts =
        columns.chunk_by(|a, b| a + 1 == *b).filter(|part| part.len() >= MIN_WIDTH as usize);
    parts.map(|part| Rect { x: part[0], width: part.len() as i32, ..line }).collect()
}

/// In tightly set text a descender touches the line below, and two lines become one phrase. This
/// cuts it at each row that few edges cross, between rows that many do.
fn lines_of(phrase: Rect, edges: &[bool], width: usize) -> Vec<Rect> {
    if phrase.height < 3 * MIN_HEIGHT || phrase.width < 2 * phrase.height {
        return vec![phrase];
    }
    let row = |y: usize| {
        let start = (phrase.y as usize + y) * width + phrase.x as usize;
        start..start + phrase.width as usize
    };
    let counts: Vec<usize> = (0..phrase.height as usize)
        .map(|y| edges[row(y)].iter().filter(|&&it| it).count())
        .collect();
    let most = counts.iter().copied().max().unwrap_or(0);
    let busy: Vec<usize> = (0..counts.len()).filter(|&y| counts[y] * 3 >= most).collect();
    // The body of a line is several rows high, and an underline is not.
    let lines: Vec<_> = busy.chunk_by(|a, b| a + 1 == *b).filter(|rows| rows.len() >= 4).collect();
    let between = lines.windows(2).map(|pair| pair[0][pair[0].len() - 1]..pair[1][0]);
    let sparsest = between.filter_map(|rows| rows.min_by_key(|&y| counts[y]));
    let cuts = sparsest.filter(|&y| counts[y] * 6 <= most).map(|y| y as i32);
    let bounds: Vec<i32> = [0].into_iter().chain(cuts).chain([phrase.height]).collect();
    bounds
        .windows(2)
        .map(|it| Rect { y: phrase.y + it[0], height: it[1] - it[0], ..phrase })
        .collect()
}

/// An upright stroke is a letter if it is about as tall as what stands beside it. Otherwise it is
/// what can be seen of a faint border.
fn without_borders(glyphs: Vec<Rect>) -> Vec<Rect> {
    let is_stroke = |it: &Rect| it.height > 2 * MIN_HEIGHT && it.width * 4 <= it.height;
    let (mut strokes, others): (Vec<_>, Vec<_>) = glyphs.into_iter().partition(is_stroke);
    strokes.retain(|stroke| {
        let reach = Rect {
            x: stroke.x - stroke.height / 2,
            width: stroke.width + stroke.height,
            ..*stroke
        };
        let is_peer =
            |it: &Rect| it.height * 5 >= stroke.height * 3 && it.intersection(reach).is_some();
        others.iter().any(is_peer)
    });
    [others, strokes].concat()
}

/// Joins letters and words that stand side by side, with their dots and accents.
fn join(mut glyphs: Vec<Rect>) -> Vec<Rect> {
    glyphs.sort_unstable_by_key(|glyph| glyph.x);
    let (mut open, mut done) = (Vec::<Rect>::new(), Vec::new());
    for mut glyph in glyphs {
        done.extend(open.extract_if(.., |phrase| phrase.right() + MAX_HEIGHT < glyph.x));
        let own = glyph;
        for phrase in open.extract_if(.., |&mut phrase| belong_together(phrase, own)) {
            glyph = glyph.union(phrase);
        }
        open.push(glyph);
    }
    done.extend(open);
    done.retain(|phrase| phrase.height >= MIN_HEIGHT && phrase.width >= MIN_WIDTH);
    done
}

fn belong_together(phrase: Rect, glyph: Rect) -> bool {
    let (short, tall) = (phrase.height.min(glyph.height), phrase.height.max(glyph.height));
    let gap = glyph.x - phrase.right();
    let shared = phrase.bottom().min(glyph.bottom()) - phrase.y.max(glyph.y);
    let is_comma = glyph.y > phrase.center().y && glyph.width * 3 <= phrase.height;
    let is_mark = short * 2 <= tall && (short <= MIN_HEIGHT + tall / 8 || is_comma);
    let is_other_size = glyph.height * 2 > phrase.height * 3
        && phrase.width > 3 * phrase.height
        && gap * 3 > phrase.height;
    let fits = phrase.union(glyph).height <= MAX_HEIGHT && !is_other_size;
    fits && if is_mark {
        (shared > 0 && gap <= (tall * 3 / 4).min(FARTHEST_MARK))
            || (gap <= 0 && shared >= -tall / 6)
    } else {
        shared * 2 >= short && short * 2 >= tall && gap <= tall * 3 / 4
    }
}

fn in_reading_order(mut phrases: Vec<Rect>) -> Vec<Rect> {
    phrases.sort_unstable_by_key(|phrase| phrase.center().y);
    let mut rest = &mut phrases[..];
    while let Some(&first) = rest.first() {
        let on_line =
            rest.partition_point(|it| it.center().y <= first.center().y + first.height / 2);
        let (line, below) = rest.split_at_mut(on_line);
        line.sort_unstable_by_key(|phrase| phrase.x);
        rest = below;
    }
    phrases
}

#[test]
fn lines_that_touch_are_parted() {
    let mut image = Image { width: 200, height: 40, rgb: vec![u8::MAX; 200 * 40 * 3] };
    let mut stroke = |x: usize, rows: std::ops::Range<usize>| {
        rows.for_each(|y| image.rgb[(y * 200 + x) * 3..][..3].fill(0));
    };
    (10..150).step_by(3).for_each(|x| [5..15, 19..29].into_iter().for_each(|it| stroke(x, it)));
    stroke(70, 5..29);
    let heights: Vec<_> = phrases(&image).iter().map(|phrase| phrase.height).collect();
    assert!(matches!(heights[..], [11..=15, 11..=15]), "{heights:?}");
}

#[test]
fn a_rule_parts_the_words_beside_it() {
    let mut image = Image { width: 200, height: 120, rgb: vec![u8::MAX; 200 * 120 * 3] };
    let mut stroke = |x: usize, rows: std::ops::Range<usize>| {
        rows.for_each(|y| image.rgb[(y * 200 + x) * 3..][..3].fill(0));
    };
    (10..30).step_by(2).chain((36..150).step_by(2)).for_each(|x| stroke(x, 5..15));
    stroke(32, 2..118);
    let spans: Vec<_> = phrases(&image).iter().map(|it| (it.x, it.right())).collect();
    assert!(matches!(spans[..], [(9, ..=31), (33.., 149)]), "{spans:?}");
}
