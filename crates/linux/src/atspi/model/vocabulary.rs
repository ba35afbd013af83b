//! AT-SPI's interfaces, roles and states, and what they are in glovebox's words.

pub use atspi_common::{Role as AtspiRole, State};
use glovebox_tree::{Role, States};

use crate::atspi::dbus::interfaces::{ACTION, EDITABLE_TEXT, SELECTION, TABLE, TEXT, VALUE};

/// The interfaces that an object has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interfaces {
    pub action: bool,
    pub editable_text: bool,
    pub selection: bool,
    pub table: bool,
    pub text: bool,
    pub value: bool,
}

impl Interfaces {
    pub fn from_names(names: &[impl AsRef<str>]) -> Interfaces {
        let has = |wanted| names.iter().any(|name| name.as_ref() == wanted);
        Interfaces {
            action: has(ACTION),
            editable_text: has(EDITABLE_TEXT),
            selection: has(SELECTION),
            table: has(TABLE),
            text: has(TEXT),
            value: has(VALUE),
        }
    }
}

/// `atspi-common` ends just before the switch's role, so its catch-all stands for that.
const SWITCH: AtspiRole = AtspiRole::Extended;

pub fn decode_role(number: u32) -> AtspiRole {
    match AtspiRole::try_from(number) {
        Err(_) if number == AtspiRole::PushButtonMenu as u32 + 1 => SWITCH,
        Ok(SWITCH) | Err(_) => AtspiRole::Unknown,
        Ok(role) => role,
    }
}

pub fn translate_role(role: AtspiRole, states: StateSet) -> Role {
    use AtspiRole::*;
    let text_input = if states.has(State::MultiLine) { Role::TextArea } else { Role::TextField };
    match role {
        Alert | Notification | InfoBar => Role::Alert,
        Button | PushButtonMenu => Role::Button,
        Canvas | DrawingArea => Role::Canvas,
        TableCell => Role::Cell,
        CheckBox => Role::CheckBox,
        ColumnHeader | TableColumnHeader => Role::ColumnHeader,
        ComboBox if states.has(State::Editable) && !states.has(State::Expandable) => {
            Role::TextField
        }
        ComboBox => Role::ComboBox,
        ColorChooser | Dialog | FileChooser | FontChooser => Role::Dialog,
        DocumentFrame | DocumentSpreadsheet | DocumentPresentation | DocumentText | DocumentWeb
        | DocumentEmail => Role::Document,
        Form => Role::Form,
        Heading => Role::Heading,
        Icon if states.has(State::Selectable) => Role::ListItem,
        Animation | Icon | Image | CHART | ImageMap => Role::Image,
        Link => Role::Link,
        List | ListBox | DescriptionList => Role::List,
        ListItem => Role::ListItem,
        Menu | PopupMenu => Role::Menu,
        MenuBar => Role::MenuBar,
        CheckMenuItem | MenuItem | RadioMenuItem | TearoffMenuItem => Role::MenuItem,
        Paragraph => Role::Paragraph,
        PasswordText => Role::PasswordField,
        ProgressBar | LevelBar => Role::ProgressBar,
        RadioButton => Role::RadioButton,
        TableRow => Role::Row,
        RowHeader | TableRowHeader => Role::RowHeader,
        ScrollPane => Role::ScrollArea,
        ScrollBar => Role::ScrollBar,
        Separator => Role::Separator,
        Dial | Slider => Role::Slider,
        SpinButton => Role::SpinButton,
        SplitPane => Role::Splitter,
        StatusBar => Role::StatusBar,
        SWITCH => Role::Switch,
        PageTab => Role::Tab,
        PageTabList => Role::TabList,
        Table | TreeTable => Role::Table,
        Terminal => Role::Terminal,
        AcceleratorLabel | Label | Static => Role::Text,
        DateEditor => Role::TextField,
        Text | Editbar | Entry => text_input,
        ToggleButton => Role::ToggleButton,
        ToolBar => Role::Toolbar,
        ToolTip => Role::Tooltip,
        Tree => Role::Tree,
        TreeItem => Role::TreeItem,
        Frame | Window => Role::Window,
        // The root of a rich-text editor in a web page is a plain section.
        Section if states.has(State::Editable) && states.has(State::Focusable) => text_input,
        _ => Role::Group,
    }
}

/// Unlike the set of `atspi-common`, it takes states that are newer than that crate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StateSet(u64);

impl StateSet {
    pub const SHOWN: StateSet =
        StateSet(State::Enabled as u64 | State::Showing as u64 | State::Visible as u64);

    pub fn from_words(words: &[u32]) -> StateSet {
        StateSet(words.iter().take(2).rev().fold(0, |set, &word| set << 32 | u64::from(word)))
    }

    pub fn has(self, state: State) -> bool {
        self.0 & state as u64 != 0
    }

    pub fn with(self, state: State) -> StateSet {
        StateSet(self.0 | state as u64)
    }

    /// All but whether it is in view, which each toolkit says in its own way.
    pub fn translate(self, role: Role) -> States {
        let has = |state| self.has(state);
        let editable = has(State::Editable) && !has(State::ReadOnly);
        // Such a field may be called neither enabled nor sensitive.
        let only_read_only = has(State::ReadOnly) && has(State::Focusable);
        let pressed = has(State::Pressed) && role.is_checkable();
        [
            (States::BUSY, has(State::Busy)),
            (States::CHECKABLE, has(State::Checkable) && (role.is_item() || role == Role::Cell)),
            (States::CHECKED, has(State::Checked) || pressed),
            (
                States::MIXED,
                has(State::Indeterminate) && (role.is_checkable() || role == Role::MenuItem),
            ),
            (States::DISABLED, !has(State::Enabled) && !has(State::Sensitive) && !only_read_only),
            (States::EDITABLE, editable),
            (States::READ_ONLY, !editable && role.takes_text() && role != Role::SpinButton),
            (States::EXPANDED, has(State::Expanded)),
            (
                States::COLLAPSED,
                has(State::Expandable) && !has(State::Expanded) && role != Role::ComboBox,
            ),
            (States::FOCUSABLE, has(State::Focusable)),
            (States::FOCUSED, has(State::Focused)),
            (States::INVALID, has(State::InvalidEntry)),
            (States::MODAL, has(State::Modal)),
            (States::MULTILINE, has(State::MultiLine) && role == Role::TextArea),
            (States::REQUIRED, has(State::Required)),
            (States::SELECTED, has(State::Selected)),
        ]
        .into_iter()
        .filter_map(|(state, set)| set.then_some(state))
        .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(states: &[State]) -> StateSet {
        StateSet(states.iter().map(|&state| state as u64).sum())
    }

    #[test]
    fn the_second_word_holds_the_high_states() {
        let states = StateSet::from_words(&[1 << 7, 1 << 11]);
        assert!(states.has(State::Editable) && states.has(State::ReadOnly));
    }

    #[test]
    fn a_role_past_the_known_ones_is_a_switch_or_a_group() {
        let role = |number| translate_role(decode_role(number), StateSet::default());
        assert_eq!(
            [70, 129, 130, 131].map(role),
            [Role::Group, Role::Button, Role::Switch, Role::Group]
        );
    }

    #[test]
    fn read_only_wins_over_editable() {
        let states = set(&[State::Sensitive, State::Editable, State::ReadOnly]);
        assert_eq!(states.translate(Role::TextField), States::READ_ONLY);
    }

    #[test]
    fn a_held_button_is_not_checked_but_a_pressed_toggle_is() {
        let states = set(&[State::Enabled, State::Pressed]);
        assert_eq!(states.translate(Role::Button), States::empty());
        assert_eq!(states.translate(Role::ToggleButton), States::CHECKED);
    }
}
