//! Roles, in the same words on every platform.

use serde::{Deserialize, Serialize};

/// Its `Display` is the plain words that a read prints: `CheckBox` is `check box`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumIter,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Alert,
    Button,
    Canvas,
    Cell,
    #[strum(to_string = "check box")]
    CheckBox,
    #[strum(to_string = "column header")]
    ColumnHeader,
    #[strum(to_string = "combo box")]
    ComboBox,
    Dialog,
    Document,
    Form,
    /// Any container with no meaning of its own.
    #[default]
    Group,
    Heading,
    Image,
    Link,
    List,
    #[strum(to_string = "list item")]
    ListItem,
    Menu,
    #[strum(to_string = "menu bar")]
    MenuBar,
    #[strum(to_string = "menu item")]
    MenuItem,
    Paragraph,
    #[strum(to_string = "password field")]
    PasswordField,
    #[strum(to_string = "progress bar")]
    ProgressBar,
    #[strum(to_string = "radio button")]
    RadioButton,
    Row,
    #[strum(to_string = "row header")]
    RowHeader,
    #[strum(to_string = "scroll area")]
    ScrollArea,
    #[strum(to_string = "scroll bar")]
    ScrollBar,
    Separator,
    Slider,
    #[strum(to_string = "spin button")]
    SpinButton,
    Splitter,
    #[strum(to_string = "status bar")]
    StatusBar,
    Switch,
    Tab,
    #[strum(to_string = "tab list")]
    TabList,
    Table,
    Terminal,
    /// Text that can't be edited: a label.
    Text,
    #[strum(to_string = "text area")]
    TextArea,
    #[strum(to_string = "text field")]
    TextField,
    #[strum(to_string = "toggle button")]
    ToggleButton,
    Toolbar,
    Tooltip,
    Tree,
    #[strum(to_string = "tree item")]
    TreeItem,
    Window,
}

impl Role {
    /// One entry of a collection. Toolkits reuse these for other entries as the view scrolls.
    pub fn is_item(self) -> bool {
        matches!(self, Role::Row | Role::ListItem | Role::TreeItem)
    }

    pub fn is_cell(self) -> bool {
        matches!(self, Role::Cell | Role::ColumnHeader | Role::RowHeader)
    }

    /// Its role alone doesn't say that it can be operated.
    pub(crate) fn is_passive(self) -> bool {
        use Role::*;
        matches!(self, Text | Image | Group | Paragraph | Heading | Document | Form | ScrollArea)
    }

    pub fn takes_text(self) -> bool {
        matches!(self, Role::TextField | Role::TextArea | Role::PasswordField | Role::SpinButton)
    }

    pub fn has_url(self) -> bool {
        matches!(self, Role::Link | Role::Document)
    }

    pub fn is_checkable(self) -> bool {
        matches!(self, Role::CheckBox | Role::RadioButton | Role::Switch | Role::ToggleButton)
    }
}
