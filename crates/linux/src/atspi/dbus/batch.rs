//! Lets code read one object at a time while the calls for all objects travel together.
//!
//! A call is queued when it is made, not when it is awaited. Whenever every task waits, the queue
//! goes out in one write. A tree thus costs a few round trips for each level, not for each node.

use std::cell::{OnceCell, RefCell};
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use serde::Serialize;
use serde::de::DeserializeOwned;
use zbus::message::Type as MessageType;
use zbus::{DynamicType, Message, OwnedObjectPath, OwnedVariant, Type};

use super::connection::ConnectionFault;

/// Below the bus daemon's limits on queued calls.
const MOST_IN_FLIGHT: usize = 4000;

pub const PROPERTIES: &str = "org.freedesktop.DBus.Properties";

/// An object on the bus.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub bus: Arc<str>,
    pub path: Arc<str>,
}

/// An object as AT-SPI sends it.
pub type Reference = (String, OwnedObjectPath);

impl Object {
    pub fn new(bus: &str, path: &str) -> Object {
        Object { bus: bus.into(), path: path.into() }
    }

    pub fn from_reference((bus, path): Reference) -> Option<Object> {
        (!bus.is_empty() && !path.ends_with("/null")).then(|| Object::new(&bus, &path))
    }

    /// `None` if the app gave a name that D-Bus doesn't allow.
    pub fn message(
        &self,
        interface: &str,
        method: &str,
        body: &(impl Serialize + DynamicType),
    ) -> Option<Message> {
        Message::method_call(&*self.path, method)
            .interface(interface)
            .destination(&*self.bus)
            .build(body)
            .ok()
    }
}

/// `None` for an error reply, or one of another type.
pub fn decode<T: DeserializeOwned + Type>(reply: &Message) -> Option<T> {
    (reply.message_type() == MessageType::MethodReturn).then(|| reply.body().deserialize().ok())?
}

type Slot = Rc<OnceCell<Option<Message>>>;

/// Sends calls and gives their replies in the same order.
pub type Exchange<'a> = &'a dyn Fn(&[Message]) -> Result<Vec<Option<Message>>, ConnectionFault>;

#[derive(Default)]
pub struct Batch {
    queue: RefCell<Vec<(Message, Slot)>>,
}

impl Batch {
    pub fn run<T>(
        exchange: Exchange,
        task: impl AsyncFnOnce(&Batch) -> T,
    ) -> Result<T, ConnectionFault> {
        let batch = Batch::default();
        let mut task = pin!(task(&batch));
        loop {
            if let Poll::Ready(result) = task.as_mut().poll(&mut Context::from_waker(Waker::noop()))
            {
                return Ok(result);
            }
            let (calls, slots): (Vec<_>, Vec<_>) = batch.queue.take().into_iter().unzip();
            for (calls, slots) in calls.chunks(MOST_IN_FLIGHT).zip(slots.chunks(MOST_IN_FLIGHT)) {
                for (reply, slot) in exchange(calls)?.into_iter().zip(slots) {
                    slot.get_or_init(|| reply);
                }
            }
        }
    }

    pub fn call<T: DeserializeOwned + Type, B: Serialize + DynamicType>(
        &self,
        object: &Object,
        interface: &str,
        method: &str,
        body: B,
    ) -> impl Future<Output = Option<T>> + use<T, B> {
        let reply = self.enqueue(object.message(interface, method, &body));
        async move { decode(&reply.await?) }
    }

    /// Never `GetAll`: some apps crash on it.
    pub fn get<T: TryFrom<OwnedVariant>>(
        &self,
        object: &Object,
        interface: &'static str,
        property: &'static str,
    ) -> impl Future<Output = Option<T>> + use<T> {
        let reply = self.enqueue(object.message(PROPERTIES, "Get", &(interface, property)));
        async move { decode::<OwnedVariant>(&reply.await?)?.try_into().ok() }
    }

    pub fn object<B: Serialize + DynamicType>(
        &self,
        object: &Object,
        interface: &str,
        method: &str,
        body: B,
    ) -> impl Future<Output = Option<Object>> + use<B> {
        let reference = self.call(object, interface, method, body);
        async move { Object::from_reference(reference.await?) }
    }

    fn enqueue(&self, call: Option<Message>) -> impl Future<Output = Option<Message>> + use<> {
        let slot = Slot::default();
        match call {
            Some(call) => self.queue.borrow_mut().push((call, Rc::clone(&slot))),
            None => drop(slot.set(None)),
        }
        poll_fn(move |_| slot.get().cloned().map_or(Poll::Pending, Poll::Ready))
    }
}

/// Like `join_all`, which would wait for wake-ups that a batch never sends.
pub async fn all<F: Future>(tasks: impl IntoIterator<Item = F>) -> Vec<F::Output> {
    let mut tasks: Vec<_> = tasks.into_iter().map(|task| (Box::pin(task), None)).collect();
    poll_fn(|context| {
        for (task, output) in tasks.iter_mut().filter(|(_, output)| output.is_none()) {
            if let Poll::Ready(done) = task.as_mut().poll(context) {
                *output = Some(done);
            }
        }
        if tasks.iter().any(|(_, output)| output.is_none()) {
            return Poll::Pending;
        }
        Poll::Ready(tasks.drain(..).filter_map(|(_, output)| output).collect())
    })
    .await
}

/// Awaits a call that was made only under some condition.
pub async fn maybe<T>(call: Option<impl Future<Output = Option<T>>>) -> Option<T> {
    call?.await
}
