//! Finds where a window has text, from its edges alone, so that colours don't matter.

use glovebox_backend::Image;
use glovebox_tree::Rect;

/// Neighbouring pixels that differ by this much in a colour are an edge.
const EDGE: u8 = 24;
/// The heights that a line of text can have.
const MIN_HEIGHT: i32 = 6;
pub(super) const MAX_HEIGHT: i32 = 96;
const MIN_WIDTH: i32 = 3;
/// In a box or a grid, an edge that runs straight this far is a rule and no letter.
const RULE: usize = 14;

/// Touching edge pixels.
struct Shape {
    frame: Rect,
    pixels: Vec<usize>,
}

/// The boxes of the phrases, in reading order.
pub(super) fn phrases(image: &Image) -> Vec<Rect> {
    let (width, edges) = (image.width as usize, edges(image));
    let phrases = join(glyphs(edges.clone(), width));
    let lines = join(phrases.into_iter().flat_map(|it| lines_of(it, &edges, width)).collect());
    in_reading_order(lines.into_iter().flat_map(|it| between_rules(it, &edges, width)).collect())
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

fn glyphs(mut edges: Vec<bool>, width: usize) -> Vec<Rect> {
    let mut glyphs = Vec::new();
    for shape in shapes(&mut edges, width) {
        if shape.is_drawing(width) {
            shape.pixels.into_iter().for_each(|at| edges[at] = true);
        } else {
            glyphs.push(shape.frame);
        }
    }
    // Text that touches a rule is part of that drawing until the rule is taken away.
    erase_rules(&mut edges, width);
    let freed =
        shapes(&mut edges, width).into_iter().filter(|it| it.is_dense() && !it.is_drawing(width));
    glyphs.extend(freed.map(|shape| shape.frame));
    glyphs
}

fn edges(image: &Image) -> Vec<bool> {
    let (width, (pixels, _)) = (image.width as usize, image.rgb.as_chunks::<3>());
    let mut edges = vec![false; pixels.len()];
    for at in 0..pixels.len().saturating_sub(width) {
        for next in [at + usize::from((at + 1) % width != 0), at + width] {
            let (a, b) = (pixels[at], pixels[next]);
            if a != b && (0..3).any(|colour| a[colour].abs_diff(b[colour]) >= EDGE) {
                edges[at] = true;
            }
        }
    }
    edges
}

/// Leaves `edges` empty.
fn shapes(edges: &mut [bool], width: usize) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let pixel =
        |at: usize| Rect { x: (at % width) as i32, y: (at / width) as i32, width: 1, height: 1 };
    for start in 0..edges.len() {
        if !std::mem::take(&mut edges[start]) {
            continue;
        }
        let (mut shape, mut done) = (Shape { frame: pixel(start), pixels: vec![start] }, 0);
        while let Some(&at) = shape.pixels.get(done) {
            done += 1;
            shape.frame = shape.frame.union(pixel(at));
            let (x, y) = (at % width, at / width);
            for row in y.saturating_sub(1)..=y + 1 {
                for next in row * width + x.saturating_sub(1)..row * width + width.min(x + 2) {
                    if edges.get_mut(next).is_some_and(std::mem::take) {
                        shape.pixels.push(next);
                    }
                }
            }
        }
        shapes.push(shape);
    }
    shapes
}

impl Shape {
    /// A rule, a box, a grid or a picture.
    fn is_drawing(&self, image_width: usize) -> bool {
        let Rect { x, y, width, height } = self.frame;
        if height > MAX_HEIGHT || (height < MIN_HEIGHT && width > 24) || (width <= 4 && height > 40)
        {
            return true;
        }
        let on_rim = self.pixels.iter().filter(|&&at| {
            let (across, down) = ((at % image_width) as i32 - x, (at / image_width) as i32 - y);
            across.min(width - 1 - across) < 2 || down.min(height - 1 - down) < 2
        });
        let is_outline = on_rim.count() * 10 >= self.pixels.len() * 9 && width.min(height) >= 11;
        is_outline || (width > 24 && height > 16 && !self.fills(20))
    }

    fn is_dense(&self) -> bool {
        self.frame.width.min(self.frame.height) >= MIN_HEIGHT && self.fills(45)
    }

    fn fills(&self, percent: usize) -> bool {
        self.pixels.len() * 100 >= (self.frame.width * self.frame.height) as usize * percent
    }
}

fn erase_rules(edges: &mut [bool], width: usize) {
    let mut rules = Vec::new();
    for (step, length) in [(1, 3 * RULE), (width, RULE)] {
        for start in (0..edges.len()).filter(|&at| edges[at] && (at < step || !edges[at - step])) {
            let run = (start..edges.len()).step_by(step).take_while(|&at| edges[at]);
            if run.clone().nth(length).is_some() {
                rules.extend(run);
            }
        }
    }
    rules.into_iter().for_each(|at| edges[at] = false);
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
    let is_mark = short * 2 <= tall && short <= MIN_HEIGHT + tall / 8;
    let fits = phrase.union(glyph).height <= MAX_HEIGHT;
    fits && if is_mark {
        (shared > 0 && gap <= tall * 3 / 4) || (gap <= 0 && shared >= -tall / 6)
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
