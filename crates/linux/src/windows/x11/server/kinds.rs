//! What kind of window one is, by its properties.

use glovebox_backend::Window;
use glovebox_protocol::WindowId;
use x11rb::protocol::xproto::{AtomEnum, ConnectionExt as _};

use super::connection::{XConnection, Xid};
use super::error::XResult;

pub fn child_of_class(conn: &XConnection, window: Xid, class: &str) -> XResult<Option<Xid>> {
    for child in conn.query_tree(window)?.reply()?.children {
        if class_of(conn, child)? == class {
            return Ok(Some(child));
        }
    }
    Ok(None)
}

pub fn class_of(conn: &XConnection, window: Xid) -> XResult<String> {
    let names = conn.text(window, AtomEnum::WM_CLASS)?.unwrap_or_default();
    Ok(names.split('\0').nth(1).unwrap_or_default().into())
}

/// The picture that an app shows while it starts.
pub fn is_splash(conn: &XConnection, window: Xid) -> XResult<bool> {
    let kinds = conn.numbers(window, conn.atoms._NET_WM_WINDOW_TYPE)?;
    Ok(kinds.contains(&conn.atoms._NET_WM_WINDOW_TYPE_SPLASH))
}

/// It has no frame and can't be closed, like a splash screen that doesn't say that it is one.
pub fn is_bare(conn: &XConnection, window: Xid) -> XResult<bool> {
    const SETS_FUNCTIONS: u32 = 1;
    const SETS_DECORATIONS: u32 = 2;
    let atoms = &conn.atoms;
    let [flags, functions, 0, ..] = conn.numbers(window, atoms._MOTIF_WM_HINTS)?[..] else {
        return Ok(false);
    };
    let can_be_closed = (flags & SETS_FUNCTIONS == 0 || functions != 0)
        && conn.numbers(window, atoms.WM_PROTOCOLS)?.contains(&atoms.WM_DELETE_WINDOW);
    Ok(flags & SETS_DECORATIONS != 0 && !can_be_closed)
}

pub fn describe(conn: &XConnection, window: Xid) -> XResult<Window> {
    let atoms = &conn.atoms;
    let title = match conn.text(window, atoms._NET_WM_NAME)? {
        Some(title) => title,
        None => conn.text(window, AtomEnum::WM_NAME)?.unwrap_or_default(),
    };
    let owner = conn.number(window, AtomEnum::WM_TRANSIENT_FOR)?;
    let kinds = conn.numbers(window, atoms._NET_WM_WINDOW_TYPE)?;
    let states = conn.numbers(window, atoms._NET_WM_STATE)?;
    let modal = states.contains(&atoms._NET_WM_STATE_MODAL);
    let image = conn.geometry(window)?.image;
    Ok(Window {
        id: WindowId(window.into()),
        title,
        dialog: modal || owner.is_some() || kinds.contains(&atoms._NET_WM_WINDOW_TYPE_DIALOG),
        modal,
        owner: owner.map(|owner| WindowId(owner.into())),
        width: image.width as u32,
        height: image.height as u32,
    })
}
