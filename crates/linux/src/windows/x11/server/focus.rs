//! Moving the person's focus and the order of windows.

use glovebox_protocol::Pid;
use x11rb::connection::Connection;
use x11rb::protocol::xinput::{ConnectionExt as _, GrabMode22, GrabOwner, GrabType, ModifierMask};
use x11rb::protocol::xproto::{
    AtomEnum, CONFIGURE_REQUEST_EVENT, ConfigWindow, ConfigureRequestEvent, ConfigureWindowAux,
    ConnectionExt as _, CreateWindowAux, EventMask, FOCUS_IN_EVENT, FocusInEvent, GrabMode,
    InputFocus, NotifyDetail, NotifyMode, StackMode, WindowClass,
};
use x11rb::{CURRENT_TIME, NONE};

use super::connection::{PERSON_KEYBOARD, XConnection, Xid};
use super::error::{XResult, unless_gone};
use super::windows::xid;
use crate::windows::ScreenRect;

/// A request that says it comes from a taskbar, so that the window manager obeys it.
pub const FROM_PAGER: u32 = 2;

pub fn focus_event(response_type: u8, event: Xid, detail: NotifyDetail) -> FocusInEvent {
    FocusInEvent { response_type, detail, sequence: 0, event, mode: NotifyMode::NORMAL }
}

impl XConnection {
    /// Whether the focus of this connection's keyboard is in the window.
    pub fn has_focus(&self, window: Xid) -> XResult<bool> {
        let focus = self.get_input_focus()?.reply()?.focus;
        Ok(unless_gone(self.ancestry(focus))?.is_some_and(|ancestry| ancestry.contains(&window)))
    }

    /// A window manager gives such a window no focus, and only asks it to take it.
    pub fn sets_own_focus(&self, window: Xid) -> XResult<bool> {
        const SAYS_IF_IT_TAKES_INPUT: u32 = 1;
        let hints = self.numbers(window, AtomEnum::WM_HINTS)?;
        Ok(matches!(hints[..], [flags, 0, ..] if flags & SAYS_IF_IT_TAKES_INPUT != 0)
            && self.numbers(window, self.atoms.WM_PROTOCOLS)?.contains(&self.atoms.WM_TAKE_FOCUS))
    }

    /// Whose window this connection's keys would go to.
    pub fn focused_pid(&self) -> XResult<Option<Pid>> {
        // 0 and 1 stand for no window and for whatever is under the pointer.
        let focus = self.get_input_focus()?.reply()?.focus;
        if focus > 1 { self.pid_of(focus) } else { Ok(None) }
    }

    /// Has the server grab the keyboard for us as soon as its focus comes to the window. It reports
    /// that change of focus as part of the grab, which toolkits act on and window managers ignore.
    /// A `SYNC` grab also holds back the keys.
    pub fn grab_on_focus(&self, keyboard: u16, window: Xid, mode: GrabMode22) -> XResult {
        let (kind, any) = (GrabType::FOCUS_IN, [ModifierMask::ANY.into()]);
        let (time, paired, owner) = (CURRENT_TIME, GrabMode::ASYNC, GrabOwner::NO_OWNER);
        self.xinput_xi_passive_grab_device(
            time,
            window,
            NONE,
            0,
            keyboard,
            kind,
            mode,
            paired,
            owner,
            &[0],
            &any,
        )?;
        Ok(())
    }

    pub fn ungrab_on_focus(&self, keyboard: u16, window: Xid) -> XResult {
        let any = [ModifierMask::ANY.into()];
        self.xinput_xi_passive_ungrab_device(window, 0, keyboard, GrabType::FOCUS_IN, &any)?;
        Ok(())
    }

    pub fn ungrab_keyboard(&self, keyboard: u16) -> XResult {
        Ok(self.xinput_xi_ungrab_device(CURRENT_TIME, keyboard)?.check()?)
    }

    /// The keys that our grab holds back go to `window` too.
    pub fn give_focus_to(&self, window: Xid) -> XResult {
        let (time, keyboard, owner) = (CURRENT_TIME, PERSON_KEYBOARD, GrabOwner::NO_OWNER);
        let (held, free) = (GrabMode::SYNC, GrabMode::ASYNC);
        let must_ask = self.manager_traits()?.must_move_focus_itself;
        // No passive grab activates during a grab, so nobody else may move the focus then.
        self.exclusively(|| {
            if must_ask {
                let request = [FROM_PAGER, time, 0, 0, 0];
                self.ask_manager(window, self.atoms._NET_ACTIVE_WINDOW, request)?;
            }
            self.xinput_xi_grab_device(window, time, NONE, keyboard, held, free, owner, &[])?;
            self.xinput_xi_set_focus(window, time, keyboard)?;
            self.ungrab_keyboard(keyboard)
        })
    }

    /// Tells a window manager, which the focus of another seat has misled, where the person's is.
    pub fn remind_manager(&self, window: Xid) -> XResult {
        let frame = self.frame_of(window)?;
        if frame != window {
            self.send_to_owner(
                frame,
                focus_event(FOCUS_IN_EVENT, frame, NotifyDetail::NONLINEAR_VIRTUAL),
            )?;
        }
        let event = focus_event(FOCUS_IN_EVENT, window, NotifyDetail::NONLINEAR);
        Ok(self.send_event(false, window, EventMask::FOCUS_CHANGE, event)?.check()?)
    }

    /// Has the server say again where the focus is, to apps and the window manager alike.
    pub fn repeat_focus(&self) -> XResult {
        self.exclusively(|| {
            let focus = self.get_input_focus()?.reply()?;
            // By way of a window: with another seat about, a way through no focus at all gives the
            // root a stray event, at which the window manager picks a window of its own choice.
            let off_screen = ScreenRect { x: -1, y: -1, width: 1, height: 1 };
            let options = CreateWindowAux::new().override_redirect(1);
            let detour = self.new_window(off_screen, WindowClass::INPUT_ONLY, &options)?;
            self.map_window(detour)?;
            self.set_input_focus(InputFocus::POINTER_ROOT, detour, CURRENT_TIME)?;
            self.set_input_focus(focus.revert_to, focus.focus, CURRENT_TIME)?;
            self.destroy_window(detour)?;
            Ok(())
        })
    }

    pub fn raise(&self, window: Xid) -> XResult {
        if self.toplevels()?.last() == Some(&window) {
            return Ok(());
        }
        self.restack(window, StackMode::ABOVE, NONE)
    }

    pub fn restack(&self, window: Xid, place: StackMode, sibling: Xid) -> XResult {
        let restack = self.atoms._NET_RESTACK_WINDOW;
        if self.numbers(self.root, self.atoms._NET_SUPPORTED)?.contains(&restack) {
            return self.ask_manager(window, restack, [FROM_PAGER, sibling, place.into(), 0, 0]);
        }
        // The ICCCM's way, which xfwm4 needs.
        let parts = if sibling == NONE { ConfigWindow::default() } else { ConfigWindow::SIBLING };
        let request = ConfigureRequestEvent {
            response_type: CONFIGURE_REQUEST_EVENT,
            stack_mode: place,
            parent: self.root,
            window,
            sibling,
            value_mask: parts | ConfigWindow::STACK_MODE,
            ..ConfigureRequestEvent::default()
        };
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.send_event(false, self.root, mask, request)?;
        Ok(self.flush()?)
    }

    /// The root's children that hold an app's windows and popups.
    pub fn layers_of(&self, pid: Pid) -> XResult<Vec<Xid>> {
        let mut layers: Vec<_> = self.popups_of(pid)?.iter().map(|it| xid(it.id)).collect();
        for toplevel in self.toplevels_of(pid)? {
            layers.extend(unless_gone(self.frame_of(toplevel))?);
        }
        Ok(layers)
    }

    /// Puts a popup just above the app's other windows, and so below whatever covers them.
    pub fn stack_on_app(&self, popup: Xid, pid: Pid) -> XResult {
        let own = self.layers_of(pid)?;
        let layers = self.layers()?.into_iter().map(|(layer, _)| layer);
        let below = layers.take_while(|&layer| layer != popup);
        if let Some(top) = below.filter(|layer| own.contains(layer)).last() {
            let place = ConfigureWindowAux::new().sibling(top).stack_mode(StackMode::ABOVE);
            self.configure_window(popup, &place)?;
        }
        Ok(self.flush()?)
    }
}
