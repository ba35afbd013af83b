//! The person's keyboard and pointer, through KWin's fake input protocol.

use glovebox_protocol::{Error, ErrorKind, Result};
use wayland_client::{Connection, Dispatch, QueueHandle, delegate_noop};
use wayland_protocols_plasma::fake_input::client::org_kde_kwin_fake_input::OrgKdeKwinFakeInput;
use wayland_protocols_plasma::keystate::client::org_kde_kwin_keystate::{
    self as keystate, OrgKdeKwinKeystate,
};

use crate::windows::ScreenPoint;
use crate::windows::wayland::compositor::{
    Axis, Client, Devices, KeyboardState, Layout, ignore_new_globals, persons_keymap, unreachable,
};

/// What a real wheel gives.
const NOTCH: f64 = 15.0;

pub struct FakeInput {
    client: Client<Locks>,
    input: OrgKdeKwinFakeInput,
    group: u32,
}

#[derive(Default)]
struct Locks(KeyboardState);

/// KWin offers its restricted interfaces to a program that a desktop entry lists them for.
pub fn not_granted() -> Error {
    let cause = "KWin hasn't granted glovebox input and screenshots for native Wayland windows.";
    Error::new(ErrorKind::Setup, cause, "The person can run `glovebox setup`.")
}

impl FakeInput {
    pub fn connect(group: u32) -> Result<FakeInput> {
        let client = Client::<Locks>::connect()?;
        let input: OrgKdeKwinFakeInput = client.bind(4..=4).ok_or_else(not_granted)?;
        input.authenticate("glovebox".into(), "Input to an app that you allowed".into());
        Ok(FakeInput { client, input, group })
    }
}

impl Devices for FakeInput {
    fn layout(&mut self) -> Result<Layout> {
        self.client.bind::<OrgKdeKwinKeystate>(1..=1).ok_or_else(not_granted)?.fetchStates();
        self.client.round_trip()?;
        let keymap = persons_keymap()?.ok_or_else(|| unreachable("it has no keyboard"))?;
        Layout::read(&keymap, KeyboardState { group: self.group, ..self.client.events.0 })
    }

    fn key(&mut self, code: u32, down: bool) -> Result<()> {
        self.input.keyboard_key(code, down.into());
        self.client.flush()
    }

    fn move_to(&mut self, point: ScreenPoint) -> Result<()> {
        self.input.pointer_motion_absolute(point.x.into(), point.y.into());
        self.client.flush()
    }

    fn button(&mut self, code: u32, down: bool) -> Result<()> {
        self.input.button(code, down.into());
        self.client.flush()
    }

    fn wheel(&mut self, axis: Axis, direction: i32) -> Result<()> {
        self.input.axis(axis as u32, NOTCH * f64::from(direction));
        self.client.flush()
    }

    fn sync(&mut self) -> Result<()> {
        self.client.round_trip()
    }
}

ignore_new_globals!(Locks);
delegate_noop!(Locks: OrgKdeKwinFakeInput);

impl Dispatch<OrgKdeKwinKeystate, ()> for Locks {
    fn event(
        Locks(locks): &mut Self,
        _: &OrgKdeKwinKeystate,
        event: keystate::Event,
        _: &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let keystate::Event::StateChanged { key, state } = event {
            let locked = state == keystate::State::Locked as u32;
            match keystate::Key::try_from(key) {
                Ok(keystate::Key::Capslock) => locks.caps_lock = locked,
                Ok(keystate::Key::Numlock) => locks.num_lock = locked,
                _ => {}
            }
        }
    }
}
