//! Putting a window's picture together, and placing the words found in one.

use std::ops::Range;

use glovebox_backend::Image;
use glovebox_tree::Rect;

use super::geometry::ScreenRect;

pub fn white(width: u32, height: u32) -> Image {
    Image { width, height, rgb: vec![u8::MAX; width as usize * height as usize * 3] }
}

/// Draws premultiplied RGBA rows, of the size of `place`, over the image.
pub fn draw_over(image: &mut Image, rgba: &[u8], place: Rect) {
    let whole = Rect { x: 0, y: 0, width: image.width as i32, height: image.height as i32 };
    let Some(shared) = whole.intersection(place) else { return };
    for y in shared.y..shared.bottom() {
        let from = ((y - place.y) * place.width + shared.x - place.x) as usize * 4;
        let to = (y * whole.width + shared.x) as usize * 3;
        let row = image.rgb[to..].chunks_exact_mut(3).take(shared.width as usize);
        for (under, over) in row.zip(rgba[from..].chunks_exact(4)) {
            let clear = u16::from(u8::MAX - over[3]);
            for (under, over) in under.iter_mut().zip(over) {
                *under = over.saturating_add((u16::from(*under) * clear / 255) as u8);
            }
        }
    }
}

/// The words of a line, each with its range in UTF-16 units, as Vision counts.
pub fn words_of(line: &str) -> Vec<(&str, Range<usize>)> {
    let mut start = 0;
    let mut words = Vec::new();
    for piece in line.split_inclusive(char::is_whitespace) {
        let word = piece.trim_end();
        if !word.is_empty() {
            words.push((word, start..start + word.encode_utf16().count()));
        }
        start += piece.encode_utf16().count();
    }
    words
}

/// Vision gives a box in fractions of the image, counted up from its bottom left.
pub fn from_vision(fractions: ScreenRect, image: &Image) -> Rect {
    let across = |fraction: f64| (fraction * f64::from(image.width)).round() as i32;
    let down = |fraction: f64| (fraction * f64::from(image.height)).round() as i32;
    Rect {
        x: across(fractions.x),
        y: down(1.0 - fractions.y - fractions.height),
        width: across(fractions.width),
        height: down(fractions.height),
    }
}

/// The agent cursor, an orange arrowhead with a white edge, as premultiplied RGBA rows. Its tip is
/// the top left corner.
pub fn cursor(side: usize) -> Vec<u8> {
    const CORNERS: [(f64, f64); 3] = [(0.0, 0.0), (0.95, 0.5), (0.35, 1.0)];
    const ORANGE: [f64; 3] = [255.0, 106.0, 0.0];
    let side_length = side as f64;
    let pixel = |at: usize| {
        let (x, y) =
            (((at % side) as f64 + 0.5) / side_length, ((at / side) as f64 + 0.5) / side_length);
        let inside = |edge: usize| {
            let ((x0, y0), (x1, y1)) = (CORNERS[edge], CORNERS[(edge + 1) % 3]);
            ((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)) / (x1 - x0).hypot(y1 - y0)
        };
        let depth = (0..3).map(inside).fold(f64::MAX, f64::min);
        let cover = |margin: f64| ((depth - margin) * side_length + 0.5).clamp(0.0, 1.0);
        let (alpha, fill) = (cover(0.0), cover(0.07));
        let [red, green, blue] = ORANGE.map(|tint| (255.0 + (tint - 255.0) * fill) * alpha);
        [red, green, blue, 255.0 * alpha].map(|part| part as u8)
    };
    (0..side * side).flat_map(pixel).collect()
}
