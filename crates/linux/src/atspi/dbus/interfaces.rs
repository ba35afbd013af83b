//! AT-SPI's names on the bus.

pub const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub const ACTION: &str = "org.a11y.atspi.Action";
pub const APPLICATION: &str = "org.a11y.atspi.Application";
pub const COMPONENT: &str = "org.a11y.atspi.Component";
pub const DOCUMENT: &str = "org.a11y.atspi.Document";
pub const EDITABLE_TEXT: &str = "org.a11y.atspi.EditableText";
pub const HYPERLINK: &str = "org.a11y.atspi.Hyperlink";
pub const HYPERTEXT: &str = "org.a11y.atspi.Hypertext";
pub const SELECTION: &str = "org.a11y.atspi.Selection";
pub const TABLE: &str = "org.a11y.atspi.Table";
pub const TABLE_CELL: &str = "org.a11y.atspi.TableCell";
pub const TEXT: &str = "org.a11y.atspi.Text";
pub const VALUE: &str = "org.a11y.atspi.Value";

pub const ROOT_PATH: &str = "/org/a11y/atspi/accessible/root";
