//! Phrases redrawn one under the other, black on white and at the size that Tesseract reads best.

use glovebox_backend::{Image, Word};
use glovebox_tree::Rect;

const MARGIN: i32 = 12;
/// Tesseract takes no image with a side past 32,767 pixels.
const MAX_SIDE: i32 = 32_000;
/// Each may be drawn twice on one sheet.
pub(super) const MAX_LINES: usize = 250;

pub(super) struct Sheet<'a> {
    image: &'a Image,
    lines: Vec<Line>,
}

struct Line {
    /// Where it is in the window.
    phrase: Rect,
    scale: f32,
    /// Where it is on the sheet.
    top: i32,
}

impl Line {
    fn bottom(&self) -> i32 {
        self.top + self.scaled(self.phrase.height) + MARGIN
    }

    fn scaled(&self, length: i32) -> i32 {
        (length as f32 * self.scale) as i32
    }
}

impl<'a> Sheet<'a> {
    pub fn new(image: &'a Image, phrases: &[(Rect, i32)]) -> Self {
        let mut lines: Vec<Line> = Vec::new();
        for &(phrase, height) in phrases {
            let scale =
                (height as f32 / phrase.height as f32).min((MAX_SIDE / phrase.width) as f32);
            lines.push(Line { phrase, scale, top: lines.last().map_or(0, Line::bottom) + MARGIN });
        }
        Sheet { image, lines }
    }

    pub fn to_pgm(&self) -> Vec<u8> {
        let widest = self.lines.iter().map(|line| line.scaled(line.phrase.width)).max();
        let (width, height) =
            (widest.unwrap_or(0) + 2 * MARGIN, self.lines.last().map_or(1, Line::bottom));
        let mut pgm = format!("P5 {width} {height} 255\n").into_bytes();
        let header = pgm.len();
        pgm.resize(header + (width * height) as usize, u8::MAX);
        for line in &self.lines {
            let ink = Ink::of(self.image, line.phrase).without_underlines();
            let back = |at: i32| (at as f32 + 0.5) / line.scale - 0.5;
            for y in 0..line.scaled(line.phrase.height) {
                let row = header + ((line.top + y) * width + MARGIN) as usize;
                for x in 0..line.scaled(line.phrase.width) {
                    pgm[row + x as usize] = (255.0 * (1.0 - ink.between(back(x), back(y)))) as u8;
                }
            }
        }
        pgm
    }

    /// Turns a word's box on the sheet into its box in the window, as high as its phrase. Also
    /// gives which phrase that is.
    pub fn put_back(&self, word: Word) -> Option<(usize, Word)> {
        let at = self.lines.partition_point(|line| line.bottom() <= word.frame.center().y);
        let Line { phrase, scale, .. } = *self.lines.get(at)?;
        let x = phrase.x + ((word.frame.x - MARGIN) as f32 / scale) as i32;
        let frame = Rect { x, width: (word.frame.width as f32 / scale) as i32 + 1, ..phrase };
        Some((at, Word { frame: frame.intersection(phrase)?, ..word }))
    }
}

/// Text stands on a plain ground. The shapes in a photograph don't.
pub(super) fn is_on_plain_ground(image: &Image, phrase: Rect) -> bool {
    let Ink { width, amounts } = Ink::of(image, phrase);
    let percent_plain =
        |part: &[f32]| part.iter().filter(|&&amount| amount <= 0.125).count() * 100 / part.len();
    percent_plain(&amounts[..width as usize]) >= 50 || percent_plain(&amounts) >= 35
}

/// How far each pixel of a phrase is from its background, from 0 to 1.
struct Ink {
    width: i32,
    amounts: Vec<f32>,
}

impl Ink {
    fn of(image: &Image, phrase: Rect) -> Ink {
        let (all, _) = image.rgb.as_chunks::<3>();
        let row =
            |y: i32| &all[(y * image.width as i32 + phrase.x) as usize..][..phrase.width as usize];
        // An edge lies on the pixel before it, so a phrase's top row is background, or a rule.
        let mut top = row(phrase.y).to_vec();
        let (last, rows) = (phrase.bottom() - 1, phrase.y..phrase.bottom());
        top.extend(row(last).iter().chain(rows.map(|y| &row(y)[0])));
        top.sort_unstable();
        let paper = top[top.len() / 2];
        let distance =
            |pixel: &[u8; 3]| (0..3).map(|at| f32::from(pixel[at].abs_diff(paper[at]))).sum();
        let mut amounts: Vec<f32> =
            (phrase.y..phrase.bottom()).flat_map(row).map(distance).collect();
        let darkest = amounts.iter().copied().fold(1.0, f32::max);
        amounts.iter_mut().for_each(|amount| *amount /= darkest);
        Ink { width: phrase.width, amounts }
    }

    /// A line under a letter, as marks a button's key, makes another letter of it.
    fn without_underlines(mut self) -> Ink {
        let (width, height) = (self.width as usize, self.amounts.len() / self.width as usize);
        let inked = Vec::from_iter(self.amounts.iter().map(|&it| it > 0.4));
        let row = |y: usize| inked.get(y * width..(y + 1) * width).unwrap_or_default();
        for y in (height * 2 / 3).max(1)..height {
            let mut start = 0;
            for run in row(y).chunk_by(|a, b| a == b) {
                let span = start..start + run.len();
                start = span.end;
                let ink = |y: usize| {
                    row(y).get(span.clone()).into_iter().flatten().filter(|&&it| it).count()
                };
                let is_clear = |y: usize| {
                    self.amounts
                        .get(y * width..(y + 1) * width)
                        .is_none_or(|it| it[span.clone()].iter().all(|&it| it < 0.2))
                };
                let thickness = (y..).take_while(|&y| ink(y) * 10 >= run.len() * 9).count();
                let is_line =
                    run.len() >= 5.max(height / 3) && (1..=1 + height / 14).contains(&thickness);
                if is_line
                    && is_clear(y - 1)
                    && is_clear(y + thickness)
                    && (0..y).filter(|&y| ink(y) > 0).count() * 2 >= y + 2
                {
                    for y in y..y + thickness {
                        self.amounts[y * width..][span.clone()].fill(0.0);
                    }
                }
            }
        }
        self
    }

    fn between(&self, x: f32, y: f32) -> f32 {
        let at = |x: i32, y: i32| match (0..self.width).contains(&x) && y >= 0 {
            true => self.amounts.get((y * self.width + x) as usize).copied().unwrap_or(0.0),
            false => 0.0,
        };
        let (left, top) = (x.floor() as i32, y.floor() as i32);
        let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
        let across = |y: i32| mix(at(left, y), at(left + 1, y), x - left as f32);
        mix(across(top), across(top + 1), y - top as f32)
    }
}
