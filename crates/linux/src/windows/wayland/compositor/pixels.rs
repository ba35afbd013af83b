//! What a compositor captured, and how it goes into a window's image.

use glovebox_backend::Image;

use crate::windows::{ScreenPoint, ScreenRect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    Rgba,
    Rgbx,
    /// With the colours multiplied by the alpha.
    Bgra,
    Bgrx,
}

pub struct Pixels {
    /// The part of the screen that they show. A scaled screen has more pixels than this is large.
    pub area: ScreenRect,
    pub width: usize,
    pub height: usize,
    /// Bytes from one row to the next.
    pub stride: usize,
    pub order: ByteOrder,
    pub bytes: Vec<u8>,
}

impl Pixels {
    /// `image` shows `area` of the screen.
    pub fn paint_over(&self, image: &mut Image, area: ScreenRect) {
        let points = (area.y..area.y + area.height)
            .flat_map(|y| (area.x..area.x + area.width).map(move |x| ScreenPoint { x, y }));
        for (point, rgb) in points.zip(image.rgb.as_chunks_mut::<3>().0) {
            let Some((colour, alpha)) = self.at(point) else { continue };
            for (under, over) in rgb.iter_mut().zip(colour) {
                *under = over.saturating_add(scaled(*under, 255 - alpha));
            }
        }
    }

    /// The colour, multiplied by the alpha, and the alpha.
    fn at(&self, point: ScreenPoint) -> Option<([u8; 3], u8)> {
        self.area.contains(point).then_some(())?;
        let x = (point.x - self.area.x) as usize * self.width / self.area.width as usize;
        let y = (point.y - self.area.y) as usize * self.height / self.area.height as usize;
        let &[a, b, c, alpha] = self.bytes.get(y * self.stride + x * 4..)?.first_chunk()?;
        Some(match self.order {
            ByteOrder::Rgba => ([a, b, c].map(|colour| scaled(colour, alpha)), alpha),
            ByteOrder::Rgbx => ([a, b, c], 255),
            ByteOrder::Bgra => ([c, b, a], alpha),
            ByteOrder::Bgrx => ([c, b, a], 255),
        })
    }
}

fn scaled(colour: u8, alpha: u8) -> u8 {
    (u16::from(colour) * u16::from(alpha) / 255) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_popup_of_a_scaled_screen_lands_at_its_place_in_the_image() {
        let (blue, clear) = ([255, 0, 0, 255], [0; 4]);
        let popup = Pixels {
            area: ScreenRect { x: 11, y: 20, width: 2, height: 1 },
            width: 4,
            height: 2,
            stride: 16,
            order: ByteOrder::Bgra,
            bytes: [blue, blue, clear, clear].repeat(2).concat(),
        };
        let mut image = Image { width: 3, height: 1, rgb: vec![9; 9] };
        popup.paint_over(&mut image, ScreenRect { x: 10, y: 20, width: 3, height: 1 });
        assert_eq!(image.rgb, [9, 9, 9, 0, 0, 255, 9, 9, 9]);
    }
}
