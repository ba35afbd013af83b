//! The roles that a query's `role` stands for.

use strum::IntoEnumIterator;

use super::pattern::{Matcher, Pattern};
use crate::Role::{self, *};
use crate::{TreeError, TreeErrorKind};

/// The words of ARIA, HTML, AT-SPI and AppKit, without spaces.
const ALIASES: &[(&[&str], &[Role])] = &[
    (
        &["textbox", "input", "entry", "edit", "field", "textinput"],
        &[TextField, TextArea, PasswordField],
    ),
    (&["searchbox", "searchfield"], &[TextField]),
    (&["editor", "textview"], &[TextArea]),
    (&["password", "passwordtext", "securetextfield"], &[PasswordField]),
    (&["pushbutton", "btn", "menubutton"], &[Button]),
    (&["toggle"], &[ToggleButton, Switch]),
    (&["radio"], &[RadioButton]),
    (&["select", "dropdown", "popupbutton", "combo"], &[ComboBox]),
    (&["option"], &[ListItem, MenuItem]),
    (&["item"], &[ListItem, TreeItem, Row, MenuItem]),
    (&["listbox"], &[List]),
    (&["label", "statictext", "static"], &[Text]),
    (&["img", "icon"], &[Image]),
    (&["hyperlink"], &[Link]),
    (&["grid", "treegrid", "treetable"], &[Table, Tree]),
    (&["outline"], &[Tree]),
    (&["gridcell", "tablecell"], &[Cell]),
    (&["tablerow"], &[Row]),
    (&["header"], &[Heading, ColumnHeader]),
    (&["pagetab"], &[Tab]),
    (&["pagetablist", "tabgroup"], &[TabList]),
    (&["checkmenuitem", "radiomenuitem", "menuitemcheckbox", "menuitemradio"], &[MenuItem]),
    (&["alertdialog", "sheet"], &[Dialog, Alert]),
    (&["frame"], &[Window]),
    (&["panel", "generic", "section", "region", "tabpanel", "radiogroup"], &[Group]),
    (&["status"], &[StatusBar]),
    (&["progress", "progressindicator", "meter"], &[ProgressBar]),
    (&["spinner", "stepper", "spinbox"], &[SpinButton]),
    (&["webarea", "documentweb"], &[Document]),
    (&["scrollpane"], &[ScrollArea]),
];

/// What toolkits also report for a thing that people call by this role.
fn related_roles(role: Role) -> &'static [Role] {
    match role {
        Button => &[ToggleButton],
        ToggleButton | Switch | CheckBox => &[ToggleButton, Switch, CheckBox],
        TextField => &[TextArea, PasswordField, SpinButton, ComboBox],
        TextArea => &[TextField],
        ListItem | TreeItem | Row => &[ListItem, TreeItem, Row],
        List | Tree | Table => &[List, Tree, Table],
        Cell => &[ColumnHeader, RowHeader],
        Dialog | Alert => &[Dialog, Alert],
        Window => &[Dialog],
        MenuItem => &[Menu],
        Text => &[Heading, Paragraph, StatusBar, Alert, Tooltip],
        _ => &[],
    }
}

pub(super) struct Roles(Vec<Role>);

fn squash(words: &str) -> String {
    words.strip_prefix("AX").unwrap_or(words).replace([' ', '_', '-'], "").to_lowercase()
}

impl Roles {
    pub fn new(pattern: &Pattern) -> Result<Roles, TreeError> {
        let Pattern::Text(word) = pattern else {
            let matcher = Matcher::new(pattern)?;
            let fits = |role: &Role| {
                let words = role.to_string();
                matcher.fit(&words).or(matcher.fit(&squash(&words))).is_some()
            };
            let roles: Vec<Role> = Role::iter().filter(fits).collect();
            return if roles.is_empty() { Err(unknown(pattern, "")) } else { Ok(Roles(roles)) };
        };
        let word = squash(word);
        let own = Role::iter().find(|role| squash(&role.to_string()) == word).map(|it| vec![it]);
        let alias = ALIASES.iter().find(|(names, _)| names.contains(&&*word));
        own.or(alias.map(|it| it.1.to_vec())).map(Roles).ok_or_else(|| unknown(pattern, &word))
    }

    /// `None` if the role doesn't match at all.
    pub fn is_related(&self, role: Role) -> Option<bool> {
        if self.0.contains(&role) {
            return Some(false);
        }
        self.0.iter().any(|&wanted| related_roles(wanted).contains(&role)).then_some(true)
    }
}

fn unknown(pattern: &Pattern, word: &str) -> TreeError {
    let own = Role::iter().map(|role| (squash(&role.to_string()), role));
    let aliases =
        ALIASES.iter().flat_map(|(names, roles)| names.iter().map(|it| (squash(it), roles[0])));
    let nearest = (own.chain(aliases))
        .map(|(name, role)| (strsim::jaro_winkler(crate::text::head(word, 32), &name), role))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let hint = match nearest {
        Some((nearness, role)) if nearness > 0.8 => format!("The nearest is \"{role}\"."),
        _ => {
            let all: Vec<String> = Role::iter().map(|role| role.to_string()).collect();
            format!("The roles are: {}.", all.join(", "))
        }
    };
    TreeError::new(TreeErrorKind::Invalid, format!("There is no role {pattern}."), hint)
}
