//! `CFDate`, which is what a date picker holds, as ISO text in the time zone that the picker shows.

use core_foundation::date::CFDate;
use objc2::rc::{Retained, autoreleasepool};
use objc2_foundation::{NSDate, NSDateFormatter, NSLocale, NSString, ns_string};

fn formatter() -> Retained<NSDateFormatter> {
    let formatter = NSDateFormatter::new();
    // The person's locale may have another calendar, or other digits.
    formatter.setLocale(Some(&NSLocale::localeWithLocaleIdentifier(ns_string!("en_US_POSIX"))));
    formatter.setDateFormat(Some(ns_string!("yyyy-MM-dd'T'HH:mm:ss")));
    formatter
}

pub fn to_text(date: &CFDate) -> String {
    autoreleasepool(|_| {
        let date = NSDate::dateWithTimeIntervalSinceReferenceDate(date.abs_time());
        formatter().stringFromDate(&date).to_string()
    })
}

pub fn from_text(text: &str) -> Option<CFDate> {
    autoreleasepool(|_| {
        let date = formatter().dateFromString(&NSString::from_str(text))?;
        Some(CFDate::new(date.timeIntervalSinceReferenceDate()))
    })
}
