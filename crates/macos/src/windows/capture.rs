//! A window's picture, with its popups.

use glovebox_backend::Image;
use glovebox_protocol::{Error, ErrorKind, Result};

use super::list::{AppWindow, popups};
use crate::system::{Surface, System, picture};

pub fn capture<E>(system: &dyn System, window: &AppWindow<E>) -> Result<Image> {
    if window.is_thumbnail {
        let cause = "Stage Manager keeps only a thumbnail of this window.";
        return Err(Error::new(
            ErrorKind::Failed,
            cause,
            "Read its tree, or call app.activate() first.",
        ));
    }
    let viewport = window.viewport(system);
    let (width, height) = viewport.size();
    let mut image = picture::white(width, height);
    let mut draw = |surface: &Surface| -> Result<()> {
        let place = viewport.to_image(surface.area);
        if !place.is_empty() {
            let pixels = system.pixels(surface, place.width as u32, place.height as u32)?;
            picture::draw_over(&mut image, &pixels, place);
        }
        Ok(())
    };
    draw(&window.surface)?;
    for popup in popups(system, window).iter().rev() {
        // One that has closed since it was listed is rightly missing.
        let is_shown = || system.surfaces().iter().any(|surface| surface.id == popup.id);
        draw(popup).or_else(|error| if is_shown() { Err(error) } else { Ok(()) })?;
    }
    Ok(image)
}
