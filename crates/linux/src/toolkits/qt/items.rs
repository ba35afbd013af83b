//! What Qt leaves unsaid about the items of its lists, tables and trees.

use glovebox_backend::Image;
use glovebox_tree::Rect;

use crate::atspi::client::Reader;
use crate::atspi::dbus::{Object, all};
use crate::atspi::read::table;

/// The sides that a check box has in the usual styles, at scales of 1 and 2.
const BOX_SIDES: std::ops::RangeInclusive<i32> = 10..=40;
/// How much a box's outline differs from its row, in the sum of the colours.
const CONTRAST: u32 = 60;

/// Only its indentation tells how deep a row is. The first row is at the top level.
pub async fn depths(reader: Reader<'_>, tree: &Object, rows: &[i32]) -> Vec<u32> {
    let left =
        async |row| Some(reader.extents(&table::cell_object(reader, tree, row, 0).await?).await?.x);
    let (top, lefts) = futures_util::join!(left(0), all(rows.iter().copied().map(left)));
    let indents = lefts.into_iter().map(|left| left.zip(top).map_or(0, |(a, b)| (a - b).max(0)));
    let step = indents.clone().fold(0, greatest_common_divisor).max(1);
    indents.map(|indent| (indent / step) as u32).collect()
}

fn greatest_common_divisor(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Whether a cell begins with a square outline that has nothing in it.
pub fn begins_with_empty_box(image: &Image, cell: Rect) -> bool {
    let whole = Rect { x: 0, y: 0, width: image.width as i32, height: image.height as i32 };
    if cell.intersection(whole) != Some(cell) {
        return false;
    }
    let pixel = |x: i32, y: i32| &image.rgb[(y * whole.width + x) as usize * 3..][..3];
    let differ = |a: &[u8], b: &[u8]| {
        a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>() > CONTRAST
    };
    let is_box = |(x, side): (i32, i32), y: i32| {
        let (right, bottom, middle) = (x + side - 1, y + side - 1, side / 2);
        let (inside, rim) = (pixel(x + middle, y + middle), (side / 6).max(2));
        let along = || rim..side - rim;
        let outline =
            along().flat_map(|at| [(x + at, y), (x + at, bottom), (x, y + at), (right, y + at)]);
        outline.into_iter().all(|(x, y)| differ(pixel(x, y), inside))
            && along().all(|down| along().all(|at| !differ(pixel(x + at, y + down), inside)))
    };
    BOX_SIDES.take_while(|&side| side <= cell.height).any(|side| {
        let top = cell.y + (cell.height - side) / 2;
        let tops = (top - 1..=top + 1).filter(|&y| y >= cell.y && y + side <= cell.bottom());
        let lefts = (cell.x..=cell.x + side / 2).filter(|x| x + side <= cell.right());
        lefts.into_iter().any(|x| tops.clone().any(|y| is_box((x, side), y)))
    })
}
