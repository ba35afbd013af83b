//! The keyboard layout, from Carbon.

use std::ffi::c_void;

use core_foundation::base::{CFType, CFTypeRef, TCFType};
use core_foundation::data::CFData;
use core_foundation::string::CFStringRef;
use objc2::MainThreadMarker;

use crate::system::keys::{Keystroke, Layout, OPTION, SHIFT};

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    static kTISPropertyUnicodeKeyLayoutData: CFStringRef;
    fn TISCopyCurrentASCIICapableKeyboardLayoutInputSource() -> CFTypeRef;
    fn TISGetInputSourceProperty(source: CFTypeRef, key: CFStringRef) -> *const c_void;
    fn LMGetKbdType() -> u8;
    fn UCKeyTranslate(
        layout: *const u8,
        code: u16,
        action: u16,
        modifiers: u32,
        keyboard_type: u32,
        options: u32,
        dead_key_state: *mut u32,
        capacity: usize,
        length: *mut usize,
        units: *mut u16,
    ) -> i32;
}

const KEY_DOWN: u16 = 0;
/// Carbon's `shiftKey` and `optionKey`, shifted right by 8 as `UCKeyTranslate` wants them.
const CARBON_SHIFT: u32 = 2;
const CARBON_OPTION: u32 = 8;

/// The layout that shortcuts go by. Under a Russian or Japanese one, that is a Latin one.
pub fn layout(_: MainThreadMarker) -> Layout {
    // SAFETY: this is the main thread, as Text Input Sources demands. The source is a new reference
    // (Copy rule), which its wrapper takes over. It owns the data, which is retained (Get rule).
    let table = unsafe {
        let source = TISCopyCurrentASCIICapableKeyboardLayoutInputSource();
        let source = (!source.is_null()).then(|| CFType::wrap_under_create_rule(source));
        source.and_then(|source| {
            let data =
                TISGetInputSourceProperty(source.as_CFTypeRef(), kTISPropertyUnicodeKeyLayoutData);
            (!data.is_null()).then(|| CFData::wrap_under_get_rule(data.cast()))
        })
    };
    table.map(|table| Layout::from_strokes(|stroke| typed(&table, stroke))).unwrap_or_default()
}

/// `None` for a dead key, which types nothing by itself.
fn typed(table: &CFData, Keystroke { code, flags }: Keystroke) -> Option<char> {
    let held = |flag, carbon| if flags & flag != 0 { carbon } else { 0 };
    let modifiers = held(SHIFT, CARBON_SHIFT) | held(OPTION, CARBON_OPTION);
    let (mut dead, mut length, mut units) = (0, 0, [0; 4]);
    // SAFETY: the data is a `UCKeyboardLayout` and outlives the call. The other pointers are to
    // locals, and the capacity is that of `units`.
    let status = unsafe {
        let (layout, keyboard) = (table.bytes().as_ptr(), LMGetKbdType().into());
        let (capacity, out) = (units.len(), units.as_mut_ptr());
        UCKeyTranslate(
            layout,
            code,
            KEY_DOWN,
            modifiers,
            keyboard,
            0,
            &mut dead,
            capacity,
            &mut length,
            out,
        )
    };
    char::from_u32(units[0].into()).filter(|_| status == 0 && length == 1)
}
