//! Counting input by an idle timer of no length, which is told of each event as the end of idleness.
//!
//! Before version 2 of ext-idle-notify, it is told nothing while an app keeps the screen awake.

use glovebox_protocol::Result;
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle, delegate_noop};
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notification_v1::{
    self as notification, ExtIdleNotificationV1,
};
use wayland_protocols::ext::idle_notify::v1::client::ext_idle_notifier_v1::ExtIdleNotifierV1;
use wayland_protocols_plasma::idle::client::org_kde_kwin_idle::OrgKdeKwinIdle;
use wayland_protocols_plasma::idle::client::org_kde_kwin_idle_timeout::{
    self as timeout, OrgKdeKwinIdleTimeout,
};

use super::client::{Client, ignore_new_globals};
use super::interface::{InputCounter, unreachable};

#[derive(Default)]
pub struct IdleCounter(Option<Client<Resumptions>>);

#[derive(Default)]
struct Resumptions(u64);

impl InputCounter for IdleCounter {
    fn take_count(&mut self) -> Result<u64> {
        // A compositor drops a client that falls behind, so a failure leads to a new connection.
        let mut client = self.0.take().map_or_else(start_timer, Ok)?;
        client.round_trip()?;
        Ok(std::mem::take(&mut self.0.insert(client).events.0))
    }
}

fn start_timer() -> Result<Client<Resumptions>> {
    let client = Client::connect()?;
    let seat: WlSeat = client.bind(1..=1).ok_or_else(|| unreachable("it has no seat"))?;
    let queue = client.handle();
    if let Some(notifier) = client.bind::<ExtIdleNotifierV1>(1..=2) {
        match notifier.version() {
            1 => notifier.get_idle_notification(0, &seat, &queue, ()),
            _ => notifier.get_input_idle_notification(0, &seat, &queue, ()),
        };
    } else if let Some(idle) = client.bind::<OrgKdeKwinIdle>(1..=1) {
        idle.get_idle_timeout(&seat, 0, &queue, ());
    }
    Ok(client)
}

ignore_new_globals!(Resumptions);
delegate_noop!(Resumptions: ignore WlSeat);
delegate_noop!(Resumptions: ExtIdleNotifierV1);
delegate_noop!(Resumptions: OrgKdeKwinIdle);

impl Dispatch<ExtIdleNotificationV1, ()> for Resumptions {
    fn event(
        Resumptions(count): &mut Self,
        _: &ExtIdleNotificationV1,
        event: notification::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        *count += u64::from(matches!(event, notification::Event::Resumed));
    }
}

impl Dispatch<OrgKdeKwinIdleTimeout, ()> for Resumptions {
    fn event(
        Resumptions(count): &mut Self,
        _: &OrgKdeKwinIdleTimeout,
        event: timeout::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        *count += u64::from(matches!(event, timeout::Event::Resumed));
    }
}
