//! The person's clipboard. Reading it may wait for the app that copied, so it isn't done on the main
//! thread; the clipboard's `StoppableLock` keeps it to one thread at a time.

use objc2::rc::autoreleasepool;
use objc2::runtime::ProtocolObject;
use objc2_app_kit::{NSPasteboard, NSPasteboardContentsOptions, NSPasteboardItem};
use objc2_foundation::{NSArray, NSData, NSString};

use crate::system::pasteboard::{Item, Pasteboard};

pub struct General;

impl Pasteboard for General {
    fn change_count(&self) -> isize {
        autoreleasepool(|_| NSPasteboard::generalPasteboard().changeCount())
    }

    fn items(&self) -> Option<Vec<Item>> {
        let read = |item: &NSPasteboardItem| {
            let kinds = item.types().to_vec();
            let data = |kind: &NSString| Some((kind.to_string(), item.dataForType(kind)?.to_vec()));
            let found: Item = kinds.iter().filter_map(|kind| data(kind)).collect();
            // Types without any data mean that the person has refused access.
            (kinds.is_empty() || !found.is_empty()).then_some(found)
        };
        autoreleasepool(|_| {
            NSPasteboard::generalPasteboard()
                .pasteboardItems()?
                .iter()
                .map(|item| read(&item))
                .collect()
        })
    }

    fn replace(&self, items: &[Item]) -> bool {
        let write = |item: &Item| {
            let written = NSPasteboardItem::new();
            for (kind, data) in item {
                written.setData_forType(&NSData::with_bytes(data), &NSString::from_str(kind));
            }
            ProtocolObject::from_retained(written)
        };
        autoreleasepool(|_| {
            let board = NSPasteboard::generalPasteboard();
            // It clears the board, and keeps what follows from the person's other devices.
            board.prepareForNewContentsWithOptions(NSPasteboardContentsOptions::CurrentHostOnly);
            let items: Vec<_> = items.iter().map(write).collect();
            items.is_empty() || board.writeObjects(&NSArray::from_retained_slice(&items))
        })
    }
}
