//! The things that a script can do to an app.

use std::fmt;

use glovebox_tree::{NodeId, Point};
use serde::{Deserialize, Serialize};

use crate::{CellAddress, Chord, Modifier};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "camelCase")]
pub enum Action {
    Click {
        target: Target,
        button: Button,
        count: u8,
        modifiers: Vec<Modifier>,
        hold_ms: u64,
    },
    Hover {
        target: Target,
    },
    Scroll {
        target: Target,
        direction: Direction,
        amount: ScrollAmount,
    },
    /// From the first target, through the others, to the last.
    Drag {
        path: Vec<Target>,
    },
    /// With `as_text`, a spreadsheet reads no number, date or formula in the value.
    SetValue {
        element: ElementRef,
        value: Value,
        as_text: bool,
    },
    SetTable {
        element: ElementRef,
        rows: Vec<Vec<Value>>,
        at: CellAddress,
        as_text: bool,
    },
    /// Waits up to `timeout_ms` for an Open or Save dialog.
    ChooseFile {
        path: String,
        timeout_ms: u64,
    },
    Focus {
        element: ElementRef,
    },
    SelectText {
        element: ElementRef,
        text: String,
        prefix: String,
        suffix: String,
        selection: Selection,
    },
    PerformSecondaryAction {
        element: ElementRef,
        action: String,
    },
    PressKey {
        chord: Chord,
        hold_ms: u64,
    },
    TypeText {
        text: String,
    },
    Paste {
        text: String,
    },
    Activate,
    Quit,
}

/// A node as of the last snapshot sent on this connection. The helper checks it against the live app.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ElementRef {
    pub node: NodeId,
    /// How errors and the log name it, such as `12 button "Save"`. Already escaped.
    pub label: String,
    /// Its name when the script last met it, if another name would make it another target.
    pub name: Option<String>,
    /// Skips the Exposed check, and takes the accessibility action first.
    pub force: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Element(ElementRef),
    Point(Point),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Flag(bool),
    Number(f64),
    Text(String),
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Flag(flag) => flag.fmt(out),
            Value::Number(number) => number.fmt(out),
            Value::Text(text) => text.fmt(out),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScrollAmount {
    Pages(f64),
    Pixels(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    Text,
    CursorBefore,
    CursorAfter,
}
