//! `CGImage`s from bytes and back. The bytes are rows of premultiplied sRGB and alpha, from the top.

use objc2_core_foundation::{CFRetained, CGPoint, CGRect, CGSize};
use objc2_core_graphics::{
    CGBitmapContextCreate, CGBitmapContextCreateImage, CGColorSpace, CGContext, CGImage,
    CGImageAlphaInfo, kCGColorSpaceSRGB,
};

/// `None` if the sizes don't agree. The context doesn't outlive `work`.
fn on_canvas<T>(
    rgba: &mut [u8],
    (width, height): (usize, usize),
    work: impl FnOnce(&CGContext) -> T,
) -> Option<T> {
    if rgba.len() != width * height * 4 {
        return None;
    }
    // SAFETY: the name is a constant of the framework. The buffer has `height` rows of `width * 4`
    // bytes, and outlives the context, which is released at the end of this function.
    let context = unsafe {
        let space = CGColorSpace::with_name(Some(kCGColorSpaceSRGB));
        let (data, layout) = (rgba.as_mut_ptr().cast(), CGImageAlphaInfo::PremultipliedLast.0);
        CGBitmapContextCreate(data, width, height, 8, width * 4, space.as_deref(), layout)
    }?;
    Some(work(&context))
}

/// The image has a copy of the bytes.
pub fn from_rgba(mut rgba: Vec<u8>, size: (usize, usize)) -> Option<CFRetained<CGImage>> {
    on_canvas(&mut rgba, size, |context| CGBitmapContextCreateImage(Some(context)))?
}

/// Scales the image to that size.
pub fn to_rgba(image: &CGImage, (width, height): (usize, usize)) -> Option<Vec<u8>> {
    let mut rgba = vec![0; width * height * 4];
    let whole = CGRect::new(CGPoint::ZERO, CGSize::new(width as f64, height as f64));
    let draw = |context: &CGContext| CGContext::draw_image(Some(context), whole, Some(image));
    on_canvas(&mut rgba, (width, height), draw)?;
    Some(rgba)
}
