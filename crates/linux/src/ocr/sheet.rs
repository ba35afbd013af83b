//! Phrases redrawn one under the other, black on white and at the size that Tesseract reads best.

use glovebox_backend::{Image, Word};
use glovebox_tree::Rect;

use super::layout::MAX_HEIGHT;

const MARGIN: i32 = 12;
/// Small text is enlarged to about this height.
const LINE_HEIGHT: i32 = 36;
/// Tesseract takes no image with a side past 32,767 pixels.
const MAX_SIDE: i32 = 32_000;
pub(super) const MAX_LINES: usize = (MAX_SIDE / (MAX_HEIGHT + 2 * MARGIN)) as usize;

pub(super) struct Sheet<'a> {
    image: &'a Image,
    lines: Vec<Line>,
}

struct Line {
    /// Where it is in the window.
    phrase: Rect,
    scale: i32,
    /// Where it is on the sheet.
    top: i32,
}

impl Line {
    fn bottom(&self) -> i32 {
        self.top + self.phrase.height * self.scale + MARGIN
    }
}

impl<'a> Sheet<'a> {
    pub fn new(image: &'a Image, phrases: &[Rect]) -> Self {
        let mut lines: Vec<Line> = Vec::new();
        for &phrase in phrases {
            let scale = (LINE_HEIGHT + phrase.height / 2) / phrase.height;
            let scale = scale.min(MAX_SIDE / phrase.width).clamp(1, 3);
            lines.push(Line { phrase, scale, top: lines.last().map_or(0, Line::bottom) + MARGIN });
        }
        Sheet { image, lines }
    }

    pub fn to_pgm(&self) -> Vec<u8> {
        let widest = self.lines.iter().map(|line| line.phrase.width * line.scale).max();
        let (width, height) =
            (widest.unwrap_or(0) + 2 * MARGIN, self.lines.last().map_or(1, Line::bottom));
        let mut pgm = format!("P5 {width} {height} 255\n").into_bytes();
        let header = pgm.len();
        pgm.resize(header + (width * height) as usize, u8::MAX);
        for line in &self.lines {
            let ink = Ink::of(self.image, line.phrase);
            let back = |at: i32| (at as f32 + 0.5) / line.scale as f32 - 0.5;
            for y in 0..line.phrase.height * line.scale {
                let row = header + ((line.top + y) * width + MARGIN) as usize;
                for x in 0..line.phrase.width * line.scale {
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
        let x = phrase.x + (word.frame.x - MARGIN) / scale;
        let frame = Rect { x, width: word.frame.width / scale + 1, ..phrase };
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
        // An edge lies on the pixel before it, so a phrase's top row is background.
        let mut top = row(phrase.y).to_vec();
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
