//! The approval dialog. A process of the system shows it, which glovebox never takes for an app.

use std::ptr;
use std::time::Duration;

use core_foundation::base::{CFOptionFlags, CFType, TCFType};
use core_foundation::dictionary::CFDictionary;
use core_foundation::string::CFString;
use core_foundation_sys::user_notification as cf;
use glovebox_backend::Answer;
use glovebox_protocol::{Error, ErrorKind, Progress, Result};

const POLL: Duration = Duration::from_millis(50);
/// What `CFUserNotificationReceiveResponse` gives while there is no answer.
const MACH_RCV_TIMED_OUT: i32 = 0x1000_4003;
/// The bits of a response that name the button.
const BUTTON: CFOptionFlags = 0b11;

/// Owns one reference to a `CFUserNotification`, and takes it off the screen when dropped.
struct Dialog(CFType);

/// `None` if nobody answered in time.
pub fn ask(question: &str, timeout: Duration, progress: &Progress) -> Result<Option<Answer>> {
    let dialog = Dialog::open(question)
        .ok_or_else(|| Error::new(ErrorKind::Failed, "macOS refused to show it.", ""))?;
    let wait = progress.wait("the person's answer", timeout);
    while !wait.is_over() {
        progress.check()?;
        let mut response = cf::kCFUserNotificationCancelResponse;
        // SAFETY: the dialog and `response` outlive the call.
        let status = unsafe {
            cf::CFUserNotificationReceiveResponse(
                dialog.as_ptr(),
                POLL.as_secs_f64(),
                &mut response,
            )
        };
        match (status, response & BUTTON) {
            (MACH_RCV_TIMED_OUT, _) => {}
            (0, cf::kCFUserNotificationDefaultResponse) => return Ok(Some(Answer::Deny)),
            (0, cf::kCFUserNotificationAlternateResponse) => {
                return Ok(Some(Answer::AllowForSession));
            }
            (0, cf::kCFUserNotificationOtherResponse) => return Ok(Some(Answer::AlwaysAllow)),
            _ => break,
        }
    }
    Ok(None)
}

impl Dialog {
    fn open(question: &str) -> Option<Dialog> {
        // SAFETY: the keys are constants of Core Foundation, and are retained (Get rule).
        let entries = unsafe {
            [
                (cf::kCFUserNotificationAlertHeaderKey, "glovebox"),
                (cf::kCFUserNotificationAlertMessageKey, question),
                // Return presses this one, and the person may be typing when the dialog comes.
                (cf::kCFUserNotificationDefaultButtonTitleKey, "Deny"),
                (cf::kCFUserNotificationAlternateButtonTitleKey, "Allow for This Session"),
                (cf::kCFUserNotificationOtherButtonTitleKey, "Always Allow"),
            ]
            .map(|(key, text)| (CFString::wrap_under_get_rule(key), CFString::new(text)))
        };
        let entries = CFDictionary::from_CFType_pairs(&entries);
        let (level, mut error) = (cf::kCFUserNotificationCautionAlertLevel, 0);
        // SAFETY: the dictionary and `error` outlive the call, and a null allocator is the default
        // one. The result is null or a new reference (Create rule), which the wrapper takes over.
        unsafe {
            let made = cf::CFUserNotificationCreate(
                ptr::null(),
                0.0,
                level,
                &mut error,
                entries.as_concrete_TypeRef(),
            );
            (!made.is_null()).then(|| Dialog(CFType::wrap_under_create_rule(made.cast())))
        }
    }

    fn as_ptr(&self) -> cf::CFUserNotificationRef {
        self.0.as_CFTypeRef().cast_mut().cast()
    }
}

impl Drop for Dialog {
    fn drop(&mut self) {
        // SAFETY: it is still alive. Cancelling one that was answered does nothing.
        unsafe { cf::CFUserNotificationCancel(self.as_ptr()) };
    }
}
