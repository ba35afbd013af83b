//! Apps in a sandbox. Flatpak's reach the accessibility bus through a proxy, so the bus knows them
//! by the proxy's pid.

use std::fs;

use glovebox_protocol::Pid;

use crate::process;

/// Flatpak writes this file into each sandbox, read-only, and into that of its proxy.
fn flatpak_info(Pid(pid): Pid, key: &str) -> Option<String> {
    let info = fs::read_to_string(format!("/proc/{pid}/root/.flatpak-info")).ok()?;
    info.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('=')).map(String::from)
}

pub fn flatpak_id(pid: Pid) -> Option<String> {
    flatpak_info(pid, "name")
}

pub fn is_bus_proxy(pid: Pid) -> bool {
    process::stat(pid).is_some_and(|stat| stat.comm == "xdg-dbus-proxy")
}

/// Whether the bus's client `proxy` speaks for `app`.
pub fn is_proxy_of(proxy: Pid, app: Pid) -> bool {
    is_bus_proxy(proxy)
        && match [proxy, app].map(|pid| flatpak_info(pid, "instance-id")) {
            [Some(proxy), Some(app)] => proxy == app,
            _ => serves_bus_of(proxy, app),
        }
}

/// Whether the socket that the app was told to use is one that the proxy was told to make.
fn serves_bus_of(proxy: Pid, app: Pid) -> bool {
    let arguments = process::open(proxy).and_then(|it| it.cmdline().ok()).unwrap_or_default();
    let address = process::variable(app, "AT_SPI_BUS_ADDRESS").unwrap_or_default();
    let socket = address.strip_prefix("unix:path=").and_then(|rest| rest.split(',').next());
    socket.is_some_and(|socket| arguments.iter().any(|argument| argument == socket))
}
