//! What each toolkit does differently, one module each. Each entry was measured on that toolkit.

mod chromium;
mod family;
mod gtk3;
mod gtk4;
mod libreoffice;
mod output;
mod qt;

use std::path::Path;

use family::Family;
use glovebox_protocol::Pid;
pub use output::classify;

use crate::atspi::client::{Toolkit, Toolkits};
use crate::process;
use crate::windows::InputTraits;

/// A browser loads GTK too, so the first that fits counts.
static FAMILIES: [&Family; 4] = [&chromium::FAMILY, &qt::FAMILY, &gtk4::FAMILY, &gtk3::FAMILY];

/// Programs name these when they are there to show windows, though they give no tree.
const OTHER_LIBRARIES: [&str; 9] = [
    "libXaw",
    "libXm.so",
    "libSDL",
    "libfltk",
    "libglfw",
    "libwx_",
    "gi.repository",
    "tkinter",
    "libgtk-",
];

/// All the toolkits of this folder.
pub struct Known;

/// Any other toolkit.
struct Standard;

impl Toolkit for Standard {}

impl Toolkits for Known {
    fn of_app(&self, pid: Pid, name: &str, version: &str) -> &'static dyn Toolkit {
        let own = self.of_embedded(name, version).unwrap_or(&Standard);
        libreoffice::recognize(&process::mapped_files(pid), name).unwrap_or(own)
    }

    fn of_embedded(&self, name: &str, version: &str) -> Option<&'static dyn Toolkit> {
        let name = name.to_lowercase();
        let version: Vec<u32> = version.split('.').map_while(|part| part.parse().ok()).collect();
        FAMILIES.iter().find_map(|family| (family.recognize)(&name, &version))
    }

    fn why_absent(&self, pid: Pid) -> Option<String> {
        let name = loaded_by(pid)?.name;
        Some(format!(
            "It is a {name} app that started with accessibility off, or lost the accessibility bus. Quit it and let gb.getApp() launch it, or run `glovebox setup` and restart it."
        ))
    }
}

fn loaded_by(pid: Pid) -> Option<&'static Family> {
    let files = process::mapped_files(pid);
    FAMILIES.into_iter().find(|family| family.loaded.iter().any(|file| files.contains(file)))
}

pub fn input_traits(pid: Pid) -> InputTraits {
    loaded_by(pid).and_then(|family| family.input).unwrap_or_default()
}

/// The variables that turn trees on, whichever toolkit a program turns out to have. `None` for one
/// that must not be set.
pub fn launch_environment() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    FAMILIES.into_iter().flat_map(|family| family.environment.iter().copied())
}

/// The arguments that turn this program's tree on.
pub fn launch_arguments(executable: &Path) -> impl Iterator<Item = &'static str> {
    FAMILIES.into_iter().flat_map(move |family| (family.arguments)(executable).iter().copied())
}

/// Whether a program's own bytes name a toolkit, as a library or an import.
pub fn is_named_in(program: &str) -> bool {
    let names = FAMILIES.into_iter().flat_map(|family| family.linked);
    names.chain(&OTHER_LIBRARIES).any(|name| program.contains(name))
}
