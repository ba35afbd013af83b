//! A window's own pixels. The server keeps them for a redirected window, even where it is covered.

use glovebox_backend::Image;
use glovebox_protocol::ErrorKind;
use glovebox_tree::Rect;
use x11rb::connection::Connection;
use x11rb::protocol::composite::ConnectionExt as _;
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat, ImageOrder};

use super::server::{XConnection, XError, XResult, Xid, xid};
use crate::windows::{Geometry, ScreenRect};

pub fn capture(
    conn: &XConnection,
    window: &Geometry,
    popups: &[Geometry],
    parts: &[Rect],
) -> XResult<Image> {
    let area = window.image;
    let rgb = vec![255; area.width as usize * area.height as usize * 3];
    let mut image = Image { width: area.width as u32, height: area.height as u32, rgb };
    for &Rect { x, y, width, height } in parts {
        let part = ScreenRect { x: area.x + x, y: area.y + y, width, height };
        paint(conn, xid(window.id), area, part, &mut image)?;
        for popup in popups {
            // One that has closed since is rightly left out.
            paint(conn, xid(popup.id), area, part, &mut image).ok();
        }
    }
    Ok(image)
}

/// Paints what `window` has in `part` over `image`, which shows `area`.
fn paint(
    conn: &XConnection,
    window: Xid,
    area: ScreenRect,
    part: ScreenRect,
    image: &mut Image,
) -> XResult {
    let rect = conn.rect_of(window)?;
    let shown = rect.intersection(area).and_then(|it| it.intersection(part));
    let Some(ScreenRect { x: left, y: top, width, height }) = shown else { return Ok(()) };

    let border = i32::from(conn.get_geometry(window)?.reply()?.border_width);
    let (x, y) = ((left - rect.x + border) as i16, (top - rect.y + border) as i16);
    let pixmap = conn.generate_id()?;
    conn.composite_name_window_pixmap(window, pixmap)?.check()?;
    let pixels =
        conn.get_image(ImageFormat::Z_PIXMAP, pixmap, x, y, width as u16, height as u16, !0)?;
    conn.free_pixmap(pixmap)?;
    let pixels = pixels.reply()?;

    let (width, height) = (width as usize, height as usize);
    if !matches!(pixels.depth, 24 | 32)
        || pixels.data.len() != width * height * 4
        || conn.setup().image_byte_order != ImageOrder::LSB_FIRST
    {
        let cause = format!("Screenshots of a {}-bit display aren't supported.", pixels.depth);
        return Err(XError::new(ErrorKind::Setup, cause, "Run the X server at depth 24."));
    }
    let rows = image.rgb.chunks_exact_mut(area.width as usize * 3).skip((top - area.y) as usize);
    for (row, source) in rows.zip(pixels.data.chunks_exact(width * 4)) {
        let row = row[(left - area.x) as usize * 3..].as_chunks_mut().0;
        for (rgb, &[blue, green, red, alpha]) in row.iter_mut().zip(source.as_chunks().0) {
            *rgb = if pixels.depth == 24 || alpha == 255 {
                [red, green, blue]
            } else {
                [over(red, alpha, rgb[0]), over(green, alpha, rgb[1]), over(blue, alpha, rgb[2])]
            };
        }
    }
    Ok(())
}

/// X keeps colours multiplied by their alpha.
fn over(colour: u8, alpha: u8, under: u8) -> u8 {
    colour.saturating_add((u16::from(under) * u16::from(255 - alpha) / 255) as u8)
}
