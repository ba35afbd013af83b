//! The thread that reads the server's events, and the one that does what falls due with time.

use std::thread;
use std::time::Duration;

use glovebox_backend::Change;
use glovebox_protocol::ErrorKind;
use x11rb::NONE;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::ConnectionExt as _;
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xinput::{NotifyDetail, NotifyMode, XIEventMask};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask,
    FOCUS_IN_EVENT, PropertyNotifyEvent,
};

use super::display::Display;
use super::server::{
    PERSON_KEYBOARD, PERSON_POINTER, XConnection, XError, XResult, Xid, unless_gone,
};
use crate::windows::x11::server::stacking;

const TIMER_INTERVAL: Duration = Duration::from_millis(200);

pub fn subscribe(events: &XConnection) -> XResult {
    events.damage_query_version(1, 1)?.reply()?;
    events.xfixes_query_version(5, 0)?.reply()?;
    let buttons = XIEventMask::RAW_BUTTON_PRESS | XIEventMask::RAW_MOTION;
    events.select_device_events(events.root, PERSON_POINTER, buttons)?;
    events.select_device_events(events.root, PERSON_KEYBOARD, XIEventMask::RAW_KEY_PRESS)?;
    // Qt answers a ping only to those who watch the root's own structure.
    let mask =
        EventMask::STRUCTURE_NOTIFY | EventMask::SUBSTRUCTURE_NOTIFY | EventMask::PROPERTY_CHANGE;
    let options = ChangeWindowAttributesAux::new().event_mask(mask);
    Ok(events.change_window_attributes(events.root, &options)?.check()?)
}

impl Display {
    /// Runs until the server goes. An event about a window that has gone since is dropped.
    pub(super) fn listen(&self) {
        while let Ok(event) = self.events.wait_for_event() {
            self.handle(event).ok();
            self.events.flush().ok();
        }
        self.attached().iter().for_each(|app| (app.changes)(Change::Windows));
    }

    fn handle(&self, event: Event) -> XResult {
        match event {
            Event::DamageNotify(event) => {
                if let Some(app) = self.owner_of(event.drawable)
                    && app.is_notifier(event.drawable, event.damage)
                {
                    self.events.damage_subtract(event.damage, NONE, NONE)?;
                    app.painted(event.drawable);
                }
            }
            Event::ClientMessage(event) => self.on_message(&event)?,
            Event::PropertyNotify(event) => self.on_property(&event)?,
            Event::CreateNotify(event) if !event.override_redirect => {
                self.guard.on_created(event.window)?;
            }
            Event::MapNotify(event) if event.event == self.conn.root => {
                if event.override_redirect {
                    self.on_popup(event.window)?;
                } else {
                    self.on_toplevels()?;
                }
            }
            Event::MapNotify(event) => self.windows_changed(event.window),
            Event::UnmapNotify(event) => {
                self.input.pings.window_left(event.window);
                self.after_popup(event.window).ok();
                self.windows_changed(event.window);
            }
            Event::ConfigureNotify(event) if event.event == event.window => {
                self.owner_of(event.window).inspect(|app| app.moved(event.window));
            }
            Event::DestroyNotify(event) => {
                self.guard.on_destroyed(event.window);
                self.input.pings.window_left(event.window);
                self.windows_changed(event.window);
                self.owner_of(event.window).inspect(|app| app.forget(event.window));
            }
            Event::XinputEnter(event)
                if event.deviceid != PERSON_POINTER
                    && event.mode == NotifyMode::NORMAL
                    && event.detail != NotifyDetail::INFERIOR =>
            {
                self.guard.on_seat_entered(event.event)?;
            }
            Event::XinputFocusIn(event) => self.on_focus_in(&event)?,
            Event::XinputFocusOut(event) => self.on_focus_out(&event)?,
            Event::XinputRawKeyPress(event) => self.on_key(&event)?,
            Event::XinputRawButtonPress(event) if event.detail <= 3 => self.on_click()?,
            Event::XinputRawMotion(_) => self.on_motion()?,
            _ => {}
        }
        Ok(())
    }

    fn windows_changed(&self, window: Xid) {
        self.owner_of(window).inspect(|app| (app.changes)(Change::Windows));
    }

    fn on_message(&self, message: &ClientMessageEvent) -> XResult {
        let (atoms, data) = (&self.conn.atoms, message.data.as_data32());
        if message.type_ == atoms.WM_PROTOCOLS && data[0] == atoms._NET_WM_PING {
            self.input.pings.answered(data[2], data[1]);
        } else if message.type_ == atoms._NET_ACTIVE_WINDOW {
            self.guard.lock().on_request(message.window, data[0]);
            self.unfocus_before_request(message.window)?;
        }
        Ok(())
    }

    fn on_property(&self, event: &PropertyNotifyEvent) -> XResult {
        let atoms = &self.conn.atoms;
        if event.window != self.conn.root {
            if [atoms._NET_WM_NAME, AtomEnum::WM_NAME.into(), atoms._NET_WM_STATE]
                .contains(&event.atom)
            {
                self.windows_changed(event.window);
            }
        } else if event.atom == atoms._NET_CLIENT_LIST_STACKING {
            self.on_toplevels()?;
        } else if event.atom == atoms._NET_ACTIVE_WINDOW {
            self.on_active_window()?;
        }
        Ok(())
    }

    pub(super) fn on_toplevels(&self) -> XResult {
        let (came, went) = self.guard.note_toplevels()?;
        for window in came {
            let pid = self.conn.pid_of(window)?;
            for app in self.attached_with_pid(pid) {
                unless_gone(app.watch(&self.events, window))?;
                app.make_active(window);
                (app.changes)(Change::Windows);
            }
        }
        went.into_iter().for_each(|window| self.windows_changed(window));
        Ok(())
    }

    fn on_popup(&self, popup: Xid) -> XResult {
        let pid = self.conn.pid_of(popup)?;
        for app in self.attached_with_pid(pid) {
            app.watch(&self.events, popup)?;
            (app.changes)(Change::Windows);
            let is_client_pointer =
                app.input.devices.lock().as_ref().is_some_and(|devices| devices.is_client_pointer);
            if is_client_pointer && !self.private && self.conn.active_pid()? != pid {
                stacking::stack_on_app(&self.conn, popup, app.pid)?;
            }
        }
        Ok(())
    }

    /// Qt gives a popup the focus, and may not hear of its return. 100 ms later it takes itself to
    /// be inactive, which cancels a click that is under way.
    fn after_popup(&self, closed: Xid) -> XResult {
        let is_popup = || Ok(self.conn.get_window_attributes(closed)?.reply()?.override_redirect);
        if let Some(app) = self.owner_of(closed)
            // Qt 6 destroys a menu's window at once.
            && unless_gone(is_popup())? != Some(false)
            && self.conn.popups_of(app.pid)?.is_empty()
            && let Some(devices) = &*app.input.devices.lock()
            && let Some(window) = devices.window.filter(|&window| window != closed)
        {
            devices.send_focus_event(FOCUS_IN_EVENT, window)?;
            devices.seat.conn.now()?;
        }
        Ok(())
    }

    pub(super) fn run_timers(&self) {
        loop {
            thread::sleep(TIMER_INTERVAL);
            let done = self.guard.tick().and(self.park_pointers(|_, over| over));
            let done = done.and(self.return_seats());
            if matches!(done, Err(XError(error)) if error.kind == ErrorKind::Setup) {
                return;
            }
        }
    }
}
