//! Waiting for a call that answers through a completion handler.

use std::sync::mpsc;
use std::time::Duration;

use block2::{DynBlock, RcBlock};
use objc2::RefEncode;
use objc2_foundation::NSError;

/// Gives what `take` makes of the handler's object, or the reason why there is none. The handler
/// runs on a thread of the system's choice, so this is never called on the main one.
pub fn complete<Object: RefEncode + 'static, T: Send + 'static>(
    limit: Duration,
    take: impl Fn(&Object) -> Option<T> + Send + Sync + 'static,
    start: impl FnOnce(&DynBlock<dyn Fn(*mut Object, *mut NSError)>),
) -> Result<T, String> {
    let (sender, receiver) = mpsc::channel();
    start(&RcBlock::new(move |object: *mut Object, error: *mut NSError| {
        // SAFETY: each pointer is null, or valid until the handler returns.
        let (object, error) = unsafe { (object.as_ref(), error.as_ref()) };
        let reason =
            || error.map_or("it isn't there".into(), |it| it.localizedDescription().to_string());
        let _ = sender.send(object.and_then(&take).ok_or_else(reason));
    }));
    receiver
        .recv_timeout(limit)
        .unwrap_or_else(|_| Err(format!("no answer in {} s", limit.as_secs())))
}
