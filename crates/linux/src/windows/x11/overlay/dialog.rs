//! The approval dialog. It takes only real clicks of the person's own pointer.

use std::time::{Duration, Instant};

use glovebox_backend::Answer;
use glovebox_protocol::{FRAME, Progress};
use x11rb::connection::Connection;
use x11rb::properties::{WmHints, WmSizeHints};
use x11rb::protocol::Event;
use x11rb::protocol::xinput::XIEventMask;
use x11rb::protocol::xproto::{
    AtomEnum, Char2b, ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, PropMode,
    Rectangle, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::windows::x11::server::{PERSON_POINTER, XConnection, XResult, Xid};
use crate::windows::{APPROVAL_CHOICES, ScreenPoint, ScreenRect};

const TITLE: &str = "glovebox approval";
/// The last is built into every X server.
const FONTS: [&str; 2] = ["-misc-fixed-medium-r-normal--20-*-iso10646-1", "fixed"];
/// In characters.
const COLUMNS: usize = 76;
const MOST_LINES: usize = 12;
/// A click this soon was meant for what was there before.
const TOO_SOON: Duration = Duration::from_millis(500);

pub fn ask(question: &str, timeout: Duration, progress: &Progress) -> XResult<Option<Answer>> {
    let mut dialog = Dialog::open(question)?;
    progress.wait("the person's answer", timeout).every(FRAME).for_some(|| dialog.answer())
}

/// It goes with its connection.
struct Dialog {
    conn: XConnection,
    window: Xid,
    pen: Xid,
    lines: Vec<String>,
    /// The width and height of a character.
    cell: (i32, i32),
    drawn: Option<Instant>,
    pressed: Option<Answer>,
}

impl Dialog {
    fn open(question: &str) -> XResult<Dialog> {
        let conn = XConnection::open()?;
        let (font, pen) = (conn.generate_id()?, conn.generate_id()?);
        if conn.open_font(font, FONTS[0].as_bytes())?.check().is_err() {
            conn.open_font(font, FONTS[1].as_bytes())?;
        }
        let metrics = conn.query_text_extents(font, &wide("M"))?.reply()?;
        let cell =
            (metrics.overall_width, i32::from(metrics.font_ascent + metrics.font_descent) + 4);
        let (black, white) = (conn.screen().black_pixel, conn.screen().white_pixel);
        let ink = CreateGCAux::new().font(font).foreground(black).background(white);
        conn.create_gc(pen, conn.root, &ink)?;

        let lines = wrap(question);
        let (width, height) = ((COLUMNS as i32 + 4) * cell.0, (lines.len() as i32 + 5) * cell.1);
        let options =
            CreateWindowAux::new().background_pixel(white).event_mask(EventMask::EXPOSURE);
        let rect = ScreenRect { x: 0, y: 0, width, height };
        let window = conn.new_window(rect, WindowClass::INPUT_OUTPUT, &options)?;
        let clicks = XIEventMask::BUTTON_PRESS | XIEventMask::BUTTON_RELEASE;
        conn.select_device_events(window, PERSON_POINTER, clicks)?;

        let (atoms, replace) = (&conn.atoms, PropMode::REPLACE);
        conn.change_property8(
            replace,
            window,
            AtomEnum::WM_NAME,
            AtomEnum::STRING,
            TITLE.as_bytes(),
        )?;
        for (name, value) in [
            (atoms._NET_WM_WINDOW_TYPE, atoms._NET_WM_WINDOW_TYPE_DIALOG),
            (atoms._NET_WM_STATE, atoms._NET_WM_STATE_ABOVE),
            (atoms.WM_PROTOCOLS, atoms.WM_DELETE_WINDOW),
        ] {
            conn.change_property32(replace, window, name, AtomEnum::ATOM, &[value])?;
        }
        // It never takes the keyboard, so what the person is typing goes on to their own window.
        WmHints { input: Some(false), ..WmHints::new() }.set(&*conn, window)?;
        let size = Some((width, height));
        WmSizeHints { min_size: size, max_size: size, ..WmSizeHints::new() }
            .set_normal_hints(&*conn, window)?;
        conn.map_window(window)?.check()?;
        Ok(Dialog { conn, window, pen, lines, cell, drawn: None, pressed: None })
    }

    fn answer(&mut self) -> XResult<Option<Answer>> {
        while let Some(event) = self.conn.poll_for_event()? {
            match event {
                Event::Expose(_) => self.draw()?,
                // Closing it can only deny, so it doesn't matter who asks.
                Event::ClientMessage(_) => return Ok(Some(Answer::Deny)),
                Event::XinputButtonPress(press) if press.detail == 1 => {
                    let seen = self.drawn.is_some_and(|since| since.elapsed() > TOO_SOON);
                    self.pressed = self.choice_at(press.event_x, press.event_y).filter(|_| seen);
                }
                Event::XinputButtonRelease(release) if release.detail == 1 => {
                    let choice = self.choice_at(release.event_x, release.event_y);
                    if choice.is_some() && choice == self.pressed.take() {
                        return Ok(choice);
                    }
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// The buttons share the width, one line above the bottom edge.
    fn button(&self, index: usize) -> ScreenRect {
        let (width, height) = self.cell;
        let y = (self.lines.len() as i32 + 2) * height;
        ScreenRect { x: (2 + 26 * index as i32) * width, y, width: 24 * width, height: 2 * height }
    }

    /// The coordinates have 16 bits of fraction.
    fn choice_at(&self, x: i32, y: i32) -> Option<Answer> {
        let point = ScreenPoint { x: x >> 16, y: y >> 16 };
        (0..APPROVAL_CHOICES.len())
            .find(|&index| self.button(index).contains(point))
            .map(|at| APPROVAL_CHOICES[at].1)
    }

    fn draw(&mut self) -> XResult {
        let (conn, (column, line)) = (&self.conn, self.cell);
        let write = |x: i32, y: i32, text: &str| {
            conn.image_text16(self.window, self.pen, x as i16, y as i16, &wide(text))
        };
        for (row, text) in (0..).zip(&self.lines) {
            write(2 * column, (row + 2) * line - line / 3, text)?;
        }
        for (index, (label, _)) in APPROVAL_CHOICES.into_iter().enumerate() {
            let ScreenRect { x, y, width, height } = self.button(index);
            write(x + (width - label.len() as i32 * column) / 2, y + line + line / 4, label)?;
            let (x, y, width, height) = (x as i16, y as i16, width as u16, height as u16);
            conn.poly_rectangle(self.window, self.pen, &[Rectangle { x, y, width, height }])?;
        }
        conn.flush()?;
        self.drawn.get_or_insert_with(Instant::now);
        Ok(())
    }
}

fn wide(text: &str) -> Vec<Char2b> {
    let code = |character| u16::try_from(u32::from(character)).unwrap_or(b'?'.into()).to_be_bytes();
    text.chars().map(code).map(|[byte1, byte2]| Char2b { byte1, byte2 }).collect()
}

fn wrap(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        for part in word.chars().collect::<Vec<_>>().chunks(COLUMNS) {
            match lines.last_mut() {
                Some(line) if line.chars().count() + part.len() < COLUMNS => {
                    line.extend([' '].iter().chain(part));
                }
                _ => lines.push(part.iter().collect()),
            }
        }
    }
    lines.truncate(MOST_LINES);
    lines
}
