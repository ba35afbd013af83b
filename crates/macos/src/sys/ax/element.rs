//! `AXUIElement`: one handle, and the messages that it can be sent.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::ptr;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use accessibility_sys as ax;
use core_foundation::array::CFArray;
use core_foundation::base::{CFHash, CFIndex, CFType, CFTypeRef, TCFType};
use core_foundation::string::CFString;
use glovebox_protocol::Pid;

use super::value::{decode, encode, items, text_of};
use crate::ax::{AxError, AxResult, Element, Value};
use crate::sys::support::pid::raw;
use crate::sys::support::skylight;
use crate::system::geometry::ScreenPoint;

const MESSAGE_TIME: Duration = Duration::from_secs(3);
const ACTION_TIME: Duration = Duration::from_millis(500);

/// Owns one reference to an `AXUIElement`. Equality is `CFEqual`.
#[derive(Clone, PartialEq)]
pub struct AxElement(CFType);

// SAFETY: an AXUIElement is a token for an object in another process. Its reference count is
// atomic, and the AX client functions may be called from any thread.
unsafe impl Send for AxElement {}
// SAFETY: as for `Send`.
unsafe impl Sync for AxElement {}

impl Eq for AxElement {}

impl Hash for AxElement {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // SAFETY: `self` keeps the object alive.
        unsafe { CFHash(self.0.as_CFTypeRef()) }.hash(state);
    }
}

/// Gives every later AX call of this process a deadline.
pub fn bound_all_calls() {
    // SAFETY: it returns a new, non-null reference (Create rule), which the wrapper takes over.
    let all = unsafe { CFType::wrap_under_create_rule(ax::AXUIElementCreateSystemWide().cast()) };
    AxElement(all).set_deadline(MESSAGE_TIME);
}

impl AxElement {
    pub fn application(pid: Pid) -> Self {
        // SAFETY: it returns a new, non-null reference for any pid (Create rule), which the
        // wrapper takes over.
        Self(unsafe {
            CFType::wrap_under_create_rule(ax::AXUIElementCreateApplication(raw(pid)).cast())
        })
    }

    /// # Safety
    /// `element` is a live `AXUIElement`. The caller keeps its own reference.
    pub unsafe fn retain(element: ax::AXUIElementRef) -> Self {
        // SAFETY: by the contract above; the wrapper retains it (Get rule).
        Self(unsafe { CFType::wrap_under_get_rule(element.cast()) })
    }

    /// `None` if it is another kind of object.
    pub fn from_object(object: CFType) -> Option<Self> {
        // SAFETY: it takes no argument and has no precondition.
        (object.type_of() == unsafe { ax::AXUIElementGetTypeID() }).then_some(Self(object))
    }

    /// Valid while `self` lives.
    pub fn as_ptr(&self) -> ax::AXUIElementRef {
        self.0.as_CFTypeRef().cast_mut().cast()
    }

    /// Zero means the deadline of the whole process.
    fn set_deadline(&self, limit: Duration) {
        // SAFETY: `self` keeps the element alive.
        unsafe { ax::AXUIElementSetMessagingTimeout(self.as_ptr(), limit.as_secs_f32()) };
    }
}

pub fn call(message: impl FnOnce() -> ax::AXError) -> AxResult<()> {
    call_within(MESSAGE_TIME, message)
}

fn call_within(limit: Duration, message: impl FnOnce() -> ax::AXError) -> AxResult<()> {
    let start = Instant::now();
    Err(match message() {
        ax::kAXErrorSuccess => return Ok(()),
        ax::kAXErrorInvalidUIElement => AxError::Gone,
        // One code stands for both, and only the time that it took tells them apart.
        ax::kAXErrorCannotComplete if start.elapsed() > limit / 2 => AxError::Timeout,
        ax::kAXErrorCannotComplete => AxError::Unreachable,
        ax::kAXErrorAPIDisabled => AxError::NotPermitted,
        ax::kAXErrorAttributeUnsupported
        | ax::kAXErrorActionUnsupported
        | ax::kAXErrorIllegalArgument
        | ax::kAXErrorNoValue
        | ax::kAXErrorNotImplemented => AxError::Unsupported,
        code => AxError::Failed(code),
    })
}

/// # Safety
/// `message` leaves the pointer null, or writes a new reference to a CF object there (Copy rule).
unsafe fn copy(message: impl FnOnce(*mut CFTypeRef) -> ax::AXError) -> AxResult<Option<CFType>> {
    let mut out = ptr::null();
    call(|| message(&mut out))?;
    // SAFETY: by the contract above it is ours to release, and the wrapper does that.
    Ok((!out.is_null()).then(|| unsafe { CFType::wrap_under_create_rule(out) }))
}

impl Element for AxElement {
    fn get<const N: usize>(&self, attributes: [&str; N]) -> AxResult<[Value<Self>; N]> {
        let names = CFArray::from_CFTypes(&attributes.map(CFString::new));
        // SAFETY: the element and the array of names outlive the call. The
        // result follows the Copy rule.
        let values = unsafe {
            let names = names.as_concrete_TypeRef();
            copy(|out| {
                ax::AXUIElementCopyMultipleAttributeValues(self.as_ptr(), names, 0, out.cast())
            })
        }?;
        let values = items(values.as_ref());
        Ok(std::array::from_fn(|at| values.get(at).map(decode).unwrap_or_default()))
    }

    /// The call for several attributes may succeed on an element that is gone. This one doesn't.
    fn one(&self, attribute: &str) -> AxResult<Value<Self>> {
        let name = CFString::new(attribute);
        // SAFETY: the element and the name outlive the call. The result follows the Copy rule.
        let value = unsafe {
            copy(|out| {
                ax::AXUIElementCopyAttributeValue(self.as_ptr(), name.as_concrete_TypeRef(), out)
            })
        };
        match value {
            Err(AxError::Unsupported) => Ok(Value::Missing),
            value => Ok(value?.as_ref().map(decode).unwrap_or_default()),
        }
    }

    fn count(&self, attribute: &str) -> AxResult<usize> {
        let (name, mut count) = (CFString::new(attribute), 0);
        // SAFETY: the element, the name and `count` outlive the call.
        call(|| unsafe {
            ax::AXUIElementGetAttributeValueCount(
                self.as_ptr(),
                name.as_concrete_TypeRef(),
                &mut count,
            )
        })?;
        Ok(count.try_into().unwrap_or(0))
    }

    fn slice(&self, attribute: &str, range: Range<usize>) -> AxResult<Vec<Self>> {
        let name = CFString::new(attribute);
        let (start, most) = (range.start as CFIndex, range.len() as CFIndex);
        // SAFETY: the element and the name outlive the call. The result follows the Copy rule.
        let list = unsafe {
            let name = name.as_concrete_TypeRef();
            copy(|out| {
                ax::AXUIElementCopyAttributeValues(self.as_ptr(), name, start, most, out.cast())
            })
        }?;
        Ok(items(list.as_ref()).into_iter().filter_map(Self::from_object).collect())
    }

    fn is_settable(&self, attribute: &str) -> AxResult<bool> {
        let (name, mut settable) = (CFString::new(attribute), 0);
        // SAFETY: the element, the name and `settable` outlive the call.
        call(|| unsafe {
            ax::AXUIElementIsAttributeSettable(
                self.as_ptr(),
                name.as_concrete_TypeRef(),
                &mut settable,
            )
        })?;
        Ok(settable != 0)
    }

    fn set(&self, attribute: &str, value: Value<Self>) -> AxResult<()> {
        let (name, value) = (CFString::new(attribute), encode(value).ok_or(AxError::Unsupported)?);
        // SAFETY: all three objects outlive the call, which takes over none of them.
        call(|| unsafe {
            ax::AXUIElementSetAttributeValue(
                self.as_ptr(),
                name.as_concrete_TypeRef(),
                value.as_CFTypeRef(),
            )
        })
    }

    fn actions(&self) -> AxResult<Vec<String>> {
        // SAFETY: the element outlives the call. The result follows the Copy rule.
        let names =
            unsafe { copy(|out| ax::AXUIElementCopyActionNames(self.as_ptr(), out.cast())) }?;
        let names = items(names.as_ref());
        Ok(names.iter().filter_map(CFType::downcast).map(|name| text_of(&name)).collect())
    }

    fn perform(&self, action: &str) -> AxResult<()> {
        let name = CFString::new(action);
        self.set_deadline(ACTION_TIME);
        // SAFETY: the element and the name outlive the call.
        let answer = call_within(ACTION_TIME, || unsafe {
            ax::AXUIElementPerformAction(self.as_ptr(), name.as_concrete_TypeRef())
        });
        self.set_deadline(Duration::ZERO);
        answer
    }

    fn element_at(&self, point: ScreenPoint) -> AxResult<Option<Self>> {
        let (x, y) = (point.x as f32, point.y as f32);
        // SAFETY: the element outlives the call. The result follows the Copy rule.
        let hit = unsafe {
            copy(|out| ax::AXUIElementCopyElementAtPosition(self.as_ptr(), x, y, out.cast()))
        }?;
        Ok(hit.and_then(Self::from_object))
    }

    fn surface_id(&self) -> Option<u32> {
        window_of(self)
    }
}

/// The `CGWindowID` of the window that holds the element.
fn window_of(element: &AxElement) -> Option<u32> {
    type GetWindow = unsafe extern "C" fn(ax::AXUIElementRef, *mut u32) -> ax::AXError;
    // SAFETY: that is the function's signature.
    static GET_WINDOW: LazyLock<Option<GetWindow>> =
        LazyLock::new(|| unsafe { skylight::find(c"_AXUIElementGetWindow") });
    let (get_window, mut id) = ((*GET_WINDOW)?, 0);
    // SAFETY: the element and `id` outlive the call.
    call(|| unsafe { get_window(element.as_ptr(), &mut id) }).ok()?;
    (id != 0).then_some(id)
}
