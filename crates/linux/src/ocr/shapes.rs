//! Finds a window's letters, from its edges alone, so that colours don't matter.

use glovebox_backend::Image;
use glovebox_tree::Rect;

/// Neighbouring pixels that differ by this much in a colour are an edge.
const EDGE: u8 = 24;
/// The heights that a line of text can have.
pub(super) const MIN_HEIGHT: i32 = 6;
pub(super) const MAX_HEIGHT: i32 = 128;
/// In a box or a grid, an edge that runs straight this far is a rule and no letter.
const RULE: usize = 14;
/// A border with a bevel and a focus ring is this thick.
const BORDER: i32 = 6;

pub(super) struct Edges<'a> {
    image: &'a Image,
    pub width: usize,
    pub at: Vec<bool>,
}

/// Touching edge pixels.
struct Shape {
    frame: Rect,
    pixels: Vec<usize>,
}

fn differ(a: [u8; 3], b: [u8; 3]) -> bool {
    a != b && (0..3).any(|colour| a[colour].abs_diff(b[colour]) >= EDGE)
}

impl<'a> Edges<'a> {
    pub fn of(image: &'a Image) -> Self {
        let (width, (pixels, _)) = (image.width as usize, image.rgb.as_chunks::<3>());
        let mut edges = vec![false; pixels.len()];
        for at in 0..pixels.len().saturating_sub(width) {
            let right = at + usize::from((at + 1) % width != 0);
            edges[at] = differ(pixels[at], pixels[right]) || differ(pixels[at], pixels[at + width]);
        }
        Edges { image, width, at: edges }
    }

    /// The boxes of letters, and of runs of letters that touch.
    pub fn glyphs(&self) -> Vec<Rect> {
        let (mut glyphs, mut left) = (Vec::new(), self.at.clone());
        for shape in shapes(&mut left, self.width) {
            if self.is_drawing(&shape) {
                shape.pixels.into_iter().for_each(|at| left[at] = true);
            } else {
                glyphs.push(shape.frame);
            }
        }
        // Text that touches a rule is part of that drawing until the rule is taken away.
        self.erase_rules(&mut left);
        let freed = shapes(&mut left, self.width).into_iter();
        glyphs.extend(freed.filter(|it| it.is_dense() && !self.is_drawing(it)).map(|it| it.frame));
        glyphs
    }

    fn pixel(&self, at: usize) -> [u8; 3] {
        self.image.rgb.as_chunks::<3>().0[at]
    }

    /// The length of the rule that begins there, if it has more than `least` pixels. A row of small
    /// letters is all edges too, but not mostly of one colour.
    fn rule_from(&self, edges: &[bool], start: usize, step: usize, least: usize) -> Option<usize> {
        let run = (start..edges.len()).step_by(step).take_while(|&at| edges[at]);
        if (start >= step && edges[start - step]) || run.clone().nth(least).is_none() {
            return None;
        }
        let is_even = |&at: &usize| at > start && !differ(self.pixel(at), self.pixel(at - step));
        let length = run.clone().count();
        (run.filter(is_even).count() * 4 >= length * 3).then_some(length)
    }

    fn erase_rules(&self, edges: &mut [bool]) {
        let mut rules = Vec::new();
        for (step, least) in [(1, 2 * RULE), (self.width, RULE)] {
            for start in (0..edges.len()).filter(|&at| edges[at]) {
                let length = self.rule_from(edges, start, step, least).unwrap_or(0);
                rules.extend((start..).step_by(step).take(length));
            }
        }
        rules.into_iter().for_each(|at| edges[at] = false);
    }

    /// A rule, a box, a grid or a picture.
    fn is_drawing(&self, shape: &Shape) -> bool {
        let Rect { x, y, width, height } = shape.frame;
        if height > MAX_HEIGHT || (height < MIN_HEIGHT && width > 24) || (width <= 4 && height > 40)
        {
            return true;
        }
        let longest = (height as usize * 3 / 2).max(3 * RULE);
        let is_rule = |&at: &usize| self.rule_from(&self.at, at, 1, longest).is_some();
        let within = |rim: i32| {
            let inside = shape.pixels.iter().filter(|&&at| {
                let (across, down) = ((at % self.width) as i32 - x, (at / self.width) as i32 - y);
                across.min(width - 1 - across).min(down).min(height - 1 - down) < rim
            });
            inside.count() * 100 / shape.pixels.len()
        };
        let is_frame = width * 2 > height * 3 && height > 3 * BORDER && within(BORDER) >= 97;
        if is_frame || shape.pixels.iter().any(is_rule) {
            return true;
        }
        let is_outline = width.min(height) >= 11 && within(2) >= 90 && height < 3 * width;
        is_outline || (width > 24 && height > 16 && !shape.fills(20) && !self.has_strokes(shape))
    }

    /// A large letter has few edges for its size, as a box has. But it is partly filled.
    fn has_strokes(&self, Shape { frame, pixels }: &Shape) -> bool {
        let ground = self.pixel(pixels[0]);
        let rows = (frame.y..frame.bottom()).map(|y| y as usize * self.width + frame.x as usize);
        let all = rows.flat_map(|start| start..start + frame.width as usize);
        let filled = all.filter(|&at| differ(self.pixel(at), ground)).count();
        let percent = filled * 100 / (frame.width * frame.height) as usize;
        (15..=80).contains(&percent) && frame.width <= 6 * frame.height
    }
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
    fn is_dense(&self) -> bool {
        self.frame.width.min(self.frame.height) >= MIN_HEIGHT && self.fills(35)
    }

    fn fills(&self, percent: usize) -> bool {
        self.pixels.len() * 100 >= (self.frame.width * self.frame.height) as usize * percent
    }
}
