//! A window server in memory, which records what it is sent.

use std::time::Instant;

use glovebox_protocol::{Pid, Result};
use parking_lot::{Mutex, MutexGuard};

use super::{EDITOR, area};
use crate::system::event::{Event, EventRecord};
use crate::system::geometry::{Display, ScreenPoint, ScreenRect};
use crate::system::keys::{Layout, OPTION, SHIFT};
use crate::system::pasteboard::{Item, Pasteboard};
use crate::system::{Capabilities, Channel, Destination, SharedState, Surface, System};

/// The US layout by key code, plain and with Shift.
const PLAIN: &str = "asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t `";
const SHIFTED: &str = "ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP\rLJ\"K:|<?NM>\t ~";

pub struct FakeSystem {
    state: Mutex<State>,
    shared: SharedState,
}

#[derive(Default)]
pub struct State {
    pub surfaces: Vec<Surface>,
    full_size: Option<(u32, ScreenRect)>,
    pub front: Option<Pid>,
    pub lacks_skylight: bool,
    pub lacks_authentication: bool,
    pub refuses_activation: bool,
    pub pointer: ScreenPoint,
    pub last_key: Option<Instant>,
    pub clipboard: Vec<Item>,
    pub copies: isize,
    pub posted: Vec<(Event, Destination)>,
    pub records: Vec<(Pid, EventRecord)>,
    pub activated: Vec<Pid>,
    /// Runs after each event.
    pub reaction: Option<Reaction>,
}

impl State {
    /// As Stage Manager does, until the window's app comes to the front.
    pub fn shrink_to_thumbnail(&mut self, id: u32, thumbnail: ScreenRect) {
        let surface = self.surfaces.iter_mut().find(|surface| surface.id == id).unwrap();
        self.full_size = Some((id, std::mem::replace(&mut surface.area, thumbnail)));
    }

    pub fn typed(&self) -> String {
        let letter = |(event, _): &(Event, Destination)| match *event {
            Event::Key { down: true, text, .. } => text,
            _ => None,
        };
        self.posted.iter().filter_map(letter).collect()
    }
}

type Reaction = Box<dyn FnMut(&mut State) + Send>;

impl FakeSystem {
    pub fn new(surfaces: impl IntoIterator<Item = Surface>) -> Self {
        let surfaces = surfaces.into_iter().collect();
        let state = State { surfaces, front: Some(EDITOR), ..State::default() };
        FakeSystem { state: Mutex::new(state), shared: SharedState::default() }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    pub fn events(&self) -> Vec<Event> {
        self.state().posted.iter().map(|(event, _)| *event).collect()
    }
}

impl System for FakeSystem {
    fn surfaces(&self) -> Vec<Surface> {
        self.state().surfaces.iter().filter(|surface| surface.visible).cloned().collect()
    }

    fn surface(&self, id: u32) -> Option<Surface> {
        self.state().surfaces.iter().find(|surface| surface.id == id).cloned()
    }

    fn surface_at(&self, point: ScreenPoint) -> Option<u32> {
        self.surfaces().iter().find(|surface| surface.area.contains(point)).map(|it| it.id)
    }

    /// A Retina laptop, and a plain monitor to its left that reaches higher.
    fn displays(&self) -> Vec<Display> {
        vec![
            Display { area: area(0, 0, 1440, 900), scale: 2.0 },
            Display { area: area(-1920, -180, 1920, 1080), scale: 1.0 },
        ]
    }

    /// Its id, as a shade of grey.
    fn pixels(&self, surface: &Surface, width: u32, height: u32) -> Result<Vec<u8>> {
        let grey = surface.id as u8;
        Ok([grey, grey, grey, u8::MAX].repeat((width * height) as usize))
    }

    fn capabilities(&self) -> Capabilities {
        let state = self.state();
        Capabilities {
            background_input: !state.lacks_skylight,
            authenticated_keys: !state.lacks_authentication,
        }
    }

    fn layout(&self) -> Layout {
        Layout::from_strokes(|stroke| match stroke.flags {
            0 => PLAIN.chars().nth(stroke.code.into()),
            SHIFT => SHIFTED.chars().nth(stroke.code.into()),
            OPTION => "åß".chars().nth(stroke.code.into()),
            _ => None,
        })
    }

    fn post(&self, event: &Event, to: &Destination) -> Result<()> {
        let state = &mut *self.state();
        state.posted.push((*event, to.clone()));
        if matches!((event, &to.channel), (Event::Key { .. }, Channel::Hardware)) {
            state.last_key = Some(Instant::now());
        }
        if let Some(mut reaction) = state.reaction.take() {
            reaction(state);
            state.reaction = Some(reaction);
        }
        Ok(())
    }

    fn post_record(&self, pid: Pid, record: &EventRecord) -> bool {
        self.state().records.push((pid, *record));
        true
    }

    fn presses_number(&self) -> i64 {
        40
    }

    fn last_key(&self) -> Option<Instant> {
        self.state().last_key
    }

    fn pointer(&self) -> Option<ScreenPoint> {
        Some(self.state().pointer)
    }

    fn warp_pointer(&self, to: ScreenPoint) {
        self.state().pointer = to;
    }

    fn pasteboard(&self) -> &dyn Pasteboard {
        self
    }

    fn show_cursor(&self, _: u32, _: ScreenPoint) {}

    fn frontmost(&self) -> Option<Pid> {
        self.state().front
    }

    fn bring_forward(&self, pid: Pid) {
        let mut state = self.state();
        if !state.refuses_activation {
            state.front = Some(pid);
            state.activated.push(pid);
            if let Some((id, area)) = state.full_size.take() {
                state.surfaces.iter_mut().filter(|it| it.id == id).for_each(|it| it.area = area);
            }
            state.surfaces.sort_by_key(|surface| (-surface.layer, surface.owner != pid.0));
        }
    }

    fn terminate(&self, pid: Pid) -> bool {
        self.state().surfaces.extract_if(.., |surface| surface.owner == pid.0).count() > 0
    }

    fn shared(&self) -> &SharedState {
        &self.shared
    }
}

impl Pasteboard for FakeSystem {
    fn change_count(&self) -> isize {
        self.state().copies
    }

    fn items(&self) -> Option<Vec<Item>> {
        Some(self.state().clipboard.clone())
    }

    fn replace(&self, items: &[Item]) -> bool {
        let mut state = self.state();
        state.clipboard = items.to_vec();
        state.copies += 1;
        true
    }
}
