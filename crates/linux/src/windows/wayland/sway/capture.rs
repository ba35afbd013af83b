//! A part of a screen, by the screencopy protocol.

use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;

use glovebox_protocol::{MOMENT, Progress, Result};
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_output::{self, WlOutput};
use wayland_client::protocol::wl_shm::{Format, WlShm};
use wayland_client::protocol::wl_shm_pool::WlShmPool;
use wayland_client::{Connection, Dispatch, QueueHandle, WEnum, delegate_noop};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_frame_v1::{
    Event, Flags, ZwlrScreencopyFrameV1,
};
use wayland_protocols_wlr::screencopy::v1::client::zwlr_screencopy_manager_v1::ZwlrScreencopyManagerV1;

use crate::windows::ScreenRect;
use crate::windows::wayland::compositor::{
    ByteOrder, Client, Pixels, TIMEOUT, ignore_new_globals, unreachable,
};

#[derive(Default)]
struct Events {
    outputs: Vec<(String, WlOutput)>,
    /// Its format, width, height and stride.
    buffer: Option<(Format, [i32; 3])>,
    upside_down: bool,
    succeeded: Option<bool>,
}

/// `area` lies within `screen`, which is where the output of that name is.
pub fn capture(
    output: &str,
    screen: ScreenRect,
    area: ScreenRect,
    progress: &Progress,
) -> Result<Pixels> {
    let lacks = || unreachable("it gives no screenshot of that screen");
    let mut client = Client::<Events>::connect()?;
    let queue = client.handle();
    client.bind_all::<WlOutput>(4);
    let shm: WlShm = client.bind(1..=1).ok_or_else(lacks)?;
    let manager: ZwlrScreencopyManagerV1 = client.bind(1..=1).ok_or_else(lacks)?;
    client.round_trip()?;
    let (_, output) = client.events.outputs.iter().find(|it| it.0 == output).ok_or_else(lacks)?;
    let (x, y) = (area.x - screen.x, area.y - screen.y);
    let frame = manager.capture_output_region(0, output, x, y, area.width, area.height, &queue, ());
    client.round_trip()?;

    let (format, [width, height, stride]) = client.events.buffer.ok_or_else(lacks)?;
    let order = match format {
        Format::Xrgb8888 | Format::Argb8888 => ByteOrder::Bgrx,
        Format::Xbgr8888 | Format::Abgr8888 => ByteOrder::Rgbx,
        other => return Err(unreachable(format!("its pixels are in the format {other:?}"))),
    };
    let mut bytes = vec![0; (stride * height) as usize];
    let file = tempfile::tempfile().map_err(unreachable)?;
    file.set_len(bytes.len() as u64).map_err(unreachable)?;
    let pool = shm.create_pool(file.as_fd(), stride * height, &queue, ());
    frame.copy(&pool.create_buffer(0, width, height, stride, format, &queue, ()));
    let is_done = || client.round_trip().map(|()| client.events.succeeded.is_some());
    progress.wait("the screenshot", TIMEOUT).every(MOMENT).until(is_done)?;
    client.events.succeeded.filter(|&succeeded| succeeded).ok_or_else(lacks)?;
    file.read_exact_at(&mut bytes, 0).map_err(unreachable)?;
    let [width, height, stride] = [width, height, stride].map(|length| length as usize);
    if client.events.upside_down {
        bytes = bytes.chunks(stride).rev().collect::<Vec<_>>().concat();
    }
    Ok(Pixels { area, width, height, stride, order, bytes })
}

ignore_new_globals!(Events);
delegate_noop!(Events: ignore WlShm);
delegate_noop!(Events: ignore WlBuffer);
delegate_noop!(Events: WlShmPool);
delegate_noop!(Events: ZwlrScreencopyManagerV1);

impl Dispatch<WlOutput, ()> for Events {
    fn event(
        events: &mut Self,
        output: &WlOutput,
        event: wl_output::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let wl_output::Event::Name { name } = event {
            events.outputs.push((name, output.clone()));
        }
    }
}

impl Dispatch<ZwlrScreencopyFrameV1, ()> for Events {
    fn event(
        events: &mut Self,
        _: &ZwlrScreencopyFrameV1,
        event: Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match event {
            Event::Buffer { format: WEnum::Value(format), width, height, stride } => {
                events.buffer = Some((format, [width, height, stride].map(|length| length as i32)));
            }
            Event::Flags { flags: WEnum::Value(flags) } => {
                events.upside_down = flags.contains(Flags::YInvert);
            }
            Event::Ready { .. } => events.succeeded = Some(true),
            Event::Failed => events.succeeded = Some(false),
            _ => {}
        }
    }
}
