//! Indices drawn on a screenshot: each element's outline, with its number at the top right.

use glovebox_protocol::Label;
use glovebox_tree::Rect;

use crate::Image;

const MARK: [u8; 3] = [200, 0, 110];
const DIGIT: [u8; 3] = [255; 3];

/// Each is five rows of three bits.
const DIGITS: [u16; 10] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];

/// A larger image is likely to be scaled down, so its digits are larger.
const PIXELS_PER_DOT_SIZE: u32 = 700;

pub fn bounds(image: &Image) -> Rect {
    Rect { x: 0, y: 0, width: image.width as i32, height: image.height as i32 }
}

pub fn draw(image: &mut Image, labels: &[Label]) {
    let whole = bounds(image);
    let dot = image.width.max(image.height).div_ceil(PIXELS_PER_DOT_SIZE).max(2) as i32;
    let shown = || labels.iter().filter_map(|it| Some((it.index, it.frame.intersection(whole)?)));
    for (_, frame) in shown() {
        let (row, column) = (Rect { height: 1, ..frame }, Rect { width: 1, ..frame });
        let far = [Rect { y: frame.bottom() - 1, ..row }, Rect { x: frame.right() - 1, ..column }];
        [row, column].into_iter().chain(far).for_each(|side| fill(image, side, MARK));
    }
    let mut tags: Vec<Rect> = Vec::new();
    for (index, frame) in shown() {
        let number = index.to_string();
        let mut tag = Rect { width: (number.len() as i32 * 4 + 1) * dot, height: 7 * dot, ..frame };
        // There it hides least of the element's own text.
        tag.x = frame.right() - tag.width;
        tag.y = (frame.y - tag.height / 2).clamp(0, (whole.height - tag.height).max(0));
        while let Some(other) = tags.iter().find(|other| other.intersection(tag).is_some()) {
            tag.x = other.x - tag.width - 1;
        }
        tag.x = tag.x.max(0);
        write(image, &number, tag, dot);
        tags.push(tag);
    }
}

fn write(image: &mut Image, number: &str, tag: Rect, dot: i32) {
    fill(image, tag, MARK);
    for (place, digit) in (0..).zip(number.bytes()) {
        let bits = DIGITS[usize::from(digit - b'0')];
        for at in (0..15).filter(|at| bits >> (14 - at) & 1 == 1) {
            let (x, y) = (tag.x + (1 + place * 4 + at % 3) * dot, tag.y + (1 + at / 3) * dot);
            fill(image, Rect { x, y, width: dot, height: dot }, DIGIT);
        }
    }
}

fn fill(image: &mut Image, area: Rect, colour: [u8; 3]) {
    let Some(area) = area.intersection(bounds(image)) else { return };
    for y in area.y..area.bottom() {
        let start = (y as usize * image.width as usize + area.x as usize) * 3;
        let row = &mut image.rgb[start..start + area.width as usize * 3];
        row.chunks_exact_mut(3).for_each(|pixel| pixel.copy_from_slice(&colour));
    }
}

#[cfg(test)]
mod tests {
    use glovebox_tree::Index;

    use super::*;

    #[test]
    fn an_index_is_written_at_its_box_and_one_outside_the_image_is_not() {
        let mut image = Image { width: 40, height: 40, rgb: vec![0; 40 * 40 * 3] };
        let label = |index, x| Label {
            index: Index(index),
            frame: Rect { x, y: 0, width: 18, height: 30 },
        };
        draw(&mut image, &[label(47, 0), label(8, 40)]);
        let dot = |x: usize, y: usize| {
            if image.rgb[(y * 80 + x * 2) * 3..][..3] == DIGIT { '#' } else { ' ' }
        };
        let rows: Vec<String> = (1..6).map(|y| (1..20).map(|x| dot(x, y)).collect()).collect();
        let rows: Vec<_> = rows.iter().map(|row| row.trim_end()).collect();
        assert_eq!(rows, ["# # ###", "# #   #", "###   #", "  #  #", "  #  #"]);
    }
}
