//! OCR by Vision, which runs on this Mac.

use glovebox_backend::{Image, Word};
use glovebox_protocol::{Error, ErrorKind, Result};
use objc2::AnyThread;
use objc2::rc::autoreleasepool;
use objc2_core_foundation::CGRect;
use objc2_foundation::{NSArray, NSDictionary};
use objc2_vision::{
    VNImageRequestHandler, VNRecognizeTextRequest, VNRecognizedText, VNRequest,
    VNRequestTextRecognitionLevel,
};

use super::image::from_rgba;
use crate::system::geometry::ScreenRect;
use crate::system::picture::{from_vision, words_of};

/// A line's confidence is out of 1.
const SURE: f32 = 0.5;

pub fn recognize(image: &Image) -> Result<Vec<Word>> {
    let failed = |reason: String| {
        Error::new(ErrorKind::Failed, format!("OCR failed: {reason:?}."), "Use getScreenshot.")
    };
    let rgba =
        image.rgb.chunks_exact(3).flat_map(|rgb| [rgb[0], rgb[1], rgb[2], u8::MAX]).collect();
    let picture = from_rgba(rgba, (image.width as usize, image.height as usize))
        .ok_or_else(|| failed("the image is empty".into()))?;
    autoreleasepool(|_| {
        let request = VNRecognizeTextRequest::new();
        request.setRecognitionLevel(VNRequestTextRecognitionLevel::Accurate);
        request.setAutomaticallyDetectsLanguage(true);
        // Labels, codes and file names aren't prose.
        request.setUsesLanguageCorrection(false);
        request.setMinimumTextHeight(0.0);
        // SAFETY: the options are empty, so none has the wrong type.
        let handler = unsafe {
            VNImageRequestHandler::initWithCGImage_options(
                VNImageRequestHandler::alloc(),
                &picture,
                &NSDictionary::new(),
            )
        };
        (handler.performRequests_error(&NSArray::<VNRequest>::from_slice(&[&request])))
            .map_err(|error| failed(error.localizedDescription().to_string()))?;
        let lines = request.results().unwrap_or_default();
        let best = lines.iter().filter_map(|line| line.topCandidates(1).firstObject());
        Ok(best.flat_map(|line| words(&line, image)).collect())
    })
}

fn words(line: &VNRecognizedText, image: &Image) -> Vec<Word> {
    let text = line.string().to_string();
    let is_doubtful = line.confidence() < SURE;
    let place = |(word, range): (&str, std::ops::Range<usize>)| {
        // SAFETY: the range lies within the line's own string.
        let CGRect { origin, size } =
            unsafe { line.boundingBoxForRange_error(range.into()).ok()?.boundingBox() };
        let fractions =
            ScreenRect { x: origin.x, y: origin.y, width: size.width, height: size.height };
        Some(Word { text: word.to_owned(), frame: from_vision(fractions, image), is_doubtful })
    };
    words_of(&text).into_iter().filter_map(place).collect()
}
