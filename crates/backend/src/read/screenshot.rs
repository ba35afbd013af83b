//! A window's pixels as a PNG.

use glovebox_protocol::{Error, ErrorKind, Label, Png, Result, Screenshot};
use glovebox_tree::Rect;

use super::labels;
use super::snapshot::Reader;
use crate::Image;

impl Reader<'_> {
    pub fn screenshot(&self, region: Option<Rect>, labels: &[Label]) -> Result<Screenshot> {
        // A frozen app still has pixels, and they may tell why it is frozen.
        if let Err(error) = self.waiter.settle()
            && error.kind != ErrorKind::Timeout
        {
            return Err(error);
        }
        let mut whole = self.windows.capture(self.open.window()?.id, self.progress)?;
        labels::draw(&mut whole, labels);
        let image = match region {
            Some(region) => crop(&whole, region)?,
            None => whole,
        };
        let png = encode(&image).map_err(|fault| {
            Error::new(
                ErrorKind::Failed,
                format!("The window's pixels make no image: {fault}."),
                "Read the app again.",
            )
        })?;
        Ok(Screenshot { png: Png(png), width: image.width, height: image.height })
    }
}

fn crop(image: &Image, region: Rect) -> Result<Image> {
    image.crop(region).ok_or_else(|| {
        let cause = format!(
            "The region isn't inside the window's image, which is {}x{}.",
            image.width, image.height
        );
        Error::new(ErrorKind::Invalid, cause, "Give a box within it.")
    })
}

fn encode(image: &Image) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width, image.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&image.rgb)?;
    writer.finish()?;
    Ok(bytes)
}
