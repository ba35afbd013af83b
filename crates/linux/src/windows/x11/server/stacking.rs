//! The order of windows.

use glovebox_protocol::Pid;
use x11rb::NONE;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    CONFIGURE_REQUEST_EVENT, ConfigWindow, ConfigureRequestEvent, ConfigureWindowAux,
    ConnectionExt as _, EventMask, StackMode,
};

use super::connection::{XConnection, Xid};
use super::error::{XResult, unless_gone};
use super::focus::FROM_PAGER;
use super::windows::xid;

pub fn raise(conn: &XConnection, window: Xid) -> XResult {
    if conn.toplevels()?.last() == Some(&window) {
        return Ok(());
    }
    restack(conn, window, StackMode::ABOVE, NONE)
}

pub fn restack(conn: &XConnection, window: Xid, place: StackMode, sibling: Xid) -> XResult {
    let restack = conn.atoms._NET_RESTACK_WINDOW;
    if conn.numbers(conn.root, conn.atoms._NET_SUPPORTED)?.contains(&restack) {
        return conn.ask_manager(window, restack, [FROM_PAGER, sibling, place.into(), 0, 0]);
    }
    // The ICCCM's way, which xfwm4 needs.
    let parts = if sibling == NONE { ConfigWindow::default() } else { ConfigWindow::SIBLING };
    let request = ConfigureRequestEvent {
        response_type: CONFIGURE_REQUEST_EVENT,
        stack_mode: place,
        parent: conn.root,
        window,
        sibling,
        value_mask: parts | ConfigWindow::STACK_MODE,
        ..ConfigureRequestEvent::default()
    };
    let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
    conn.send_event(false, conn.root, mask, request)?;
    Ok(conn.flush()?)
}

/// The root's children that hold an app's windows and popups.
pub fn layers_of(conn: &XConnection, pid: Pid) -> XResult<Vec<Xid>> {
    let mut layers: Vec<_> = conn.popups_of(pid)?.iter().map(|it| xid(it.id)).collect();
    for toplevel in conn.toplevels_of(pid)? {
        layers.extend(unless_gone(conn.frame_of(toplevel))?);
    }
    Ok(layers)
}

/// Puts a popup just above the app's other windows, and so below whatever covers them.
pub fn stack_on_app(conn: &XConnection, popup: Xid, pid: Pid) -> XResult {
    let own = layers_of(conn, pid)?;
    let layers = conn.layers()?.into_iter().map(|(layer, _)| layer);
    let below = layers.take_while(|&layer| layer != popup);
    if let Some(top) = below.filter(|layer| own.contains(layer)).last() {
        let place = ConfigureWindowAux::new().sibling(top).stack_mode(StackMode::ABOVE);
        conn.configure_window(popup, &place)?;
    }
    Ok(conn.flush()?)
}
