//! A connection to the compositor as a Wayland client.

use std::fs::File;
use std::ops::RangeInclusive;
use std::os::unix::fs::FileExt;

use glovebox_protocol::Result;
use wayland_client::globals::{GlobalList, GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_keyboard::{self, WlKeyboard};
use wayland_client::protocol::wl_registry::WlRegistry;
use wayland_client::protocol::wl_seat::{self, WlSeat};
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, WEnum};

use super::interface::unreachable;

/// `S` takes the events of the objects that its user makes.
pub struct Client<S> {
    connection: Connection,
    globals: GlobalList,
    queue: EventQueue<S>,
    pub events: S,
}

impl<S: Default + Dispatch<WlRegistry, GlobalListContents> + 'static> Client<S> {
    pub fn connect() -> Result<Client<S>> {
        let connection = Connection::connect_to_env().map_err(unreachable)?;
        let (globals, queue) = registry_queue_init(&connection).map_err(unreachable)?;
        Ok(Client { connection, globals, queue, events: S::default() })
    }

    pub fn handle(&self) -> QueueHandle<S> {
        self.queue.handle()
    }

    /// `None` if the compositor doesn't offer it to this program.
    pub fn bind<P: Proxy + 'static>(&self, versions: RangeInclusive<u32>) -> Option<P>
    where
        S: Dispatch<P, ()>,
    {
        self.globals.bind(&self.handle(), versions, ()).ok()
    }

    /// Each global of that kind, as each screen is one.
    pub fn bind_all<P: Proxy + 'static>(&self, version: u32) -> Vec<P>
    where
        S: Dispatch<P, ()>,
    {
        let all = self.globals.contents().clone_list().into_iter();
        all.filter(|global| global.interface == P::interface().name && global.version >= version)
            .map(|global| self.globals.registry().bind(global.name, version, &self.handle(), ()))
            .collect()
    }

    pub fn flush(&self) -> Result<()> {
        self.connection.flush().map_err(unreachable)
    }

    pub fn round_trip(&mut self) -> Result<()> {
        self.queue.roundtrip(&mut self.events).map(drop).map_err(unreachable)
    }
}

/// The keymap of the person's keyboard. `None` if the seat has no keyboard.
pub fn persons_keymap() -> Result<Option<String>> {
    let mut client = Client::<SeatEvents>::connect()?;
    client.bind::<WlSeat>(1..=1);
    client.round_trip()?;
    client.round_trip()?;
    Ok(client.events.keymap)
}

#[derive(Default)]
struct SeatEvents {
    keymap: Option<String>,
}

/// Lets `$events` be the `S` of a `Client`, which asks for the globals only once.
macro_rules! ignore_new_globals {
    ($events:ty) => {
        impl
            wayland_client::Dispatch<
                wayland_client::protocol::wl_registry::WlRegistry,
                wayland_client::globals::GlobalListContents,
            > for $events
        {
            fn event(
                _: &mut Self,
                _: &wayland_client::protocol::wl_registry::WlRegistry,
                _: wayland_client::protocol::wl_registry::Event,
                _: &wayland_client::globals::GlobalListContents,
                _: &wayland_client::Connection,
                _: &wayland_client::QueueHandle<Self>,
            ) {
            }
        }
    };
}
pub(crate) use ignore_new_globals;

ignore_new_globals!(SeatEvents);

impl Dispatch<WlSeat, ()> for SeatEvents {
    fn event(
        _: &mut Self,
        seat: &WlSeat,
        event: wl_seat::Event,
        _: &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        if let wl_seat::Event::Capabilities { capabilities: WEnum::Value(has) } = event
            && has.contains(wl_seat::Capability::Keyboard)
        {
            seat.get_keyboard(queue, ());
        }
    }
}

impl Dispatch<WlKeyboard, ()> for SeatEvents {
    fn event(
        events: &mut Self,
        _: &WlKeyboard,
        event: wl_keyboard::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_keyboard::Event::Keymap { fd, size, .. } = event {
            let mut text = vec![0; size as usize];
            let read = File::from(fd).read_exact_at(&mut text, 0).ok().filter(|()| size > 0);
            events.keymap =
                read.map(|()| String::from_utf8_lossy(&text).trim_end_matches('\0').into());
        }
    }
}
