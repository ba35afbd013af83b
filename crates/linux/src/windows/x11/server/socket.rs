//! Reaching the X server, even if its socket's file has been removed.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};

use rustix::net::sockopt::socket_peercred;
use rustix::process::geteuid;
use x11rb::errors::ConnectError;
use x11rb::reexports::x11rb_protocol::parse_display::parse_display;
use x11rb::reexports::x11rb_protocol::xauth::get_auth;
use x11rb::rust_connection::{DefaultStream, RustConnection};

/// The connection to `DISPLAY`, and its screen's number.
pub fn connect() -> Result<(RustConnection, usize), ConnectError> {
    RustConnection::connect(None).or_else(|error| by_abstract_socket().ok_or(error))
}

fn by_abstract_socket() -> Option<(RustConnection, usize)> {
    let name = parse_display(None).ok().filter(|name| name.host.is_empty())?;
    let address = SocketAddr::from_abstract_name(format!("/tmp/.X11-unix/X{}", name.display));
    let stream = UnixStream::connect_addr(&address.ok()?).ok()?;
    // Any user can take an abstract name, and would be sent the cookie.
    let owner = socket_peercred(&stream).ok()?.uid;
    if owner != geteuid() && !owner.is_root() {
        return None;
    }
    let (stream, (family, host)) = DefaultStream::from_unix_stream(stream).ok()?;
    let (kind, cookie) = get_auth(family, &host, name.display).ok().flatten().unwrap_or_default();
    let screen = name.screen.into();
    Some((
        RustConnection::connect_to_stream_with_auth_info(stream, screen, kind, cookie).ok()?,
        screen,
    ))
}
