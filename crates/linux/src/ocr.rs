//! OCR with Tesseract.
//!
//! Tesseract expects a scanned page. In a window it loses what is small, light on dark, alone or in
//! a box. So the phrases are found here, and it is given them as clean black lines on a white sheet.

mod junk;
mod layout;
mod shapes;
mod sheet;
mod tesseract;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use glovebox_backend::{Image, Word};
use glovebox_protocol::{Progress, Result, Wait};
use glovebox_tree::Rect;
use junk::Reading;
use parking_lot::Mutex;
use sheet::Sheet;
pub use tesseract::check;

const TIME_LIMIT: Duration = Duration::from_secs(30);
/// In pixels. Tesseract's mistakes differ from one size to the next.
const FIRST_HEIGHT: i32 = 36;
const OTHER_HEIGHTS: [i32; 2] = [26, 48];
const MOST_REMEMBERED: usize = 20_000;

/// The words of phrases that have been read, by a hash of their pixels, with boxes from the phrase's
/// corner. Most of a window stays as it is from one step to the next.
static REMEMBERED: Mutex<BTreeMap<u64, Vec<Word>>> = Mutex::new(BTreeMap::new());

/// Single words in reading order.
pub fn recognize(image: &Image, progress: &Progress) -> Result<Vec<Word>> {
    let wait = &progress.wait("Tesseract", TIME_LIMIT);
    let mut phrases = layout::phrases(image);
    phrases.retain(|&phrase| sheet::is_on_plain_ground(image, phrase));
    let keys: Vec<u64> = phrases.iter().map(|&phrase| hash_of(image, phrase)).collect();
    let (mut known, mut new) = (BTreeMap::new(), Vec::new());
    for (&key, &phrase) in keys.iter().zip(&phrases) {
        known.entry(key).or_insert_with(|| {
            REMEMBERED.lock().get(&key).cloned().unwrap_or_else(|| {
                new.push((key, phrase));
                Vec::new()
            })
        });
    }
    for batch in new.chunks(sheet::MAX_LINES) {
        let (keys, phrases): (Vec<_>, Vec<_>) = batch.iter().copied().unzip();
        known.extend(keys.into_iter().zip(read(image, &phrases, wait)?));
    }
    let words = keys.iter().zip(&phrases).flat_map(|(key, phrase)| {
        known[key].iter().map(|word| moved(word.clone(), phrase.x, phrase.y))
    });
    let words = words.collect();
    let mut remembered = REMEMBERED.lock();
    if remembered.len() > MOST_REMEMBERED {
        remembered.clear();
    }
    remembered.extend(known);
    Ok(words)
}

/// The words of each phrase, with boxes from its corner.
fn read(image: &Image, phrases: &[Rect], wait: &Wait) -> Result<Vec<Vec<Word>>> {
    let first =
        read_at(image, &Vec::from_iter(phrases.iter().map(|&it| (it, FIRST_HEIGHT))), wait)?;
    let unsure = phrases.iter().zip(&first).filter(|(_, reading)| junk::needs_another(reading));
    let again = unsure.flat_map(|(&phrase, _)| OTHER_HEIGHTS.map(|height| (phrase, height)));
    let mut others = read_at(image, &again.collect::<Vec<_>>(), wait)?.into_iter();
    let best = first.into_iter().map(|reading| {
        let count = if junk::needs_another(&reading) { OTHER_HEIGHTS.len() } else { 0 };
        junk::best_of([reading].into_iter().chain(others.by_ref().take(count)).collect())
    });
    Ok(best.collect())
}

/// Each phrase comes with the height to draw it at.
fn read_at(image: &Image, phrases: &[(Rect, i32)], wait: &Wait) -> Result<Vec<Reading>> {
    if phrases.is_empty() {
        return Ok(Vec::new());
    }
    let (sheet, mut lines) = (Sheet::new(image, phrases), vec![Vec::new(); phrases.len()]);
    for (word, confidence) in tesseract::read(sheet.to_pgm(), wait)? {
        if let Some((at, word)) = sheet.put_back(word) {
            lines[at].push((moved(word, -phrases[at].0.x, -phrases[at].0.y), confidence));
        }
    }
    Ok(lines)
}

fn moved(mut word: Word, across: i32, down: i32) -> Word {
    (word.frame.x, word.frame.y) = (word.frame.x + across, word.frame.y + down);
    word
}

fn hash_of(image: &Image, phrase: Rect) -> u64 {
    let mut hasher = DefaultHasher::new();
    for y in phrase.y..phrase.bottom() {
        let start = (y * image.width as i32 + phrase.x) as usize * 3;
        image.rgb[start..start + phrase.width as usize * 3].hash(&mut hasher);
    }
    hasher.finish()
}
