//! The entries of a menu or a combo box, and picking one by its title.

use std::sync::Arc;

use glovebox_protocol::{Error, ErrorKind, MenuEntry, Reply, Result};
use glovebox_tree::{Node, Role, States, loosen, quote};

use crate::tree::Tree;

const MOST_LISTED: usize = 40;

/// Its own name, or that of the label in it.
pub fn title<'a>(tree: &'a Tree, node: &'a Node) -> &'a str {
    let mut parts = [node].into_iter().chain(tree.shown_from(node.id).map(|part| &**part));
    parts.find(|part| !part.name.is_empty()).map_or("", |part| &part.name)
}

pub fn is_option(node: &Node) -> bool {
    matches!(node.role, Role::MenuItem | Role::ListItem | Role::Cell | Role::TreeItem)
}

pub fn is_chosen(option: &Node) -> bool {
    option.states.intersects(States::SELECTED | States::CHECKED)
}

pub fn is_entry(node: &Node) -> bool {
    node.role.is_checkable() || matches!(node.role, Role::Menu | Role::MenuItem)
}

/// The entries of one menu, through the groups and nameless menus that toolkits wrap them in.
pub fn entries<'a>(tree: &'a Tree, menu: &'a Node) -> Vec<&'a Arc<Node>> {
    let own = |child: &'a Arc<Node>| match child.role {
        Role::Menu if child.name.is_empty() || child.name == menu.name => entries(tree, child),
        _ if child.states.contains(States::HIDDEN) => Vec::new(),
        _ if is_entry(child) => vec![child],
        _ => entries(tree, child),
    };
    tree.children(menu).flat_map(own).collect()
}

/// The one whose title is `wanted`. `holder` names what they are in.
pub fn pick<'a>(
    tree: &Tree,
    among: &[&'a Arc<Node>],
    wanted: &str,
    holder: &str,
) -> Result<&'a Arc<Node>> {
    let matching = |is_it: &dyn Fn(&str) -> bool| {
        among.iter().copied().filter(|node| is_it(title(tree, node))).collect::<Vec<_>>()
    };
    let mut found = matching(&|title| title == wanted);
    if found.is_empty() {
        found = matching(&|title| loosen(title) == loosen(wanted));
    }
    if found.iter().any(|node| !node.states.contains(States::DISABLED)) {
        found.retain(|node| !node.states.contains(States::DISABLED));
    }
    match found[..] {
        [only] if only.states.contains(States::DISABLED) => Err(Error::new(
            ErrorKind::NotReady,
            format!("{} in {holder} is disabled.", quote(title(tree, only))),
            "Do what enables it first.",
        )),
        [only] => Ok(only),
        [] => {
            let mut titles: Vec<_> = among
                .iter()
                .map(|node| title(tree, node))
                .filter(|title| !title.is_empty())
                .collect();
            if titles.len() > MOST_LISTED {
                titles.sort_by_cached_key(|title| {
                    strsim::levenshtein(&loosen(title), &loosen(wanted))
                });
            }
            let listed: Vec<_> =
                titles.iter().take(MOST_LISTED).map(|title| quote(title)).collect();
            let hint = if listed.is_empty() {
                "It shows none; read the app.".into()
            } else {
                format!("It has {}.", listed.join(", "))
            };
            Err(Error::new(
                ErrorKind::NotFound,
                format!("There is no {} in {holder}.", quote(wanted)),
                hint,
            ))
        }
        _ => Err(Error::new(
            ErrorKind::NotFound,
            format!("There are {} of {} in {holder}.", found.len(), quote(wanted)),
            "Open it, and click one by its index.",
        )),
    }
}

pub fn listing(tree: &Tree, entries: &[&Arc<Node>]) -> Reply {
    let entry = |node: &&Arc<Node>| MenuEntry {
        name: title(tree, node).into(),
        enabled: !node.states.contains(States::DISABLED),
        checked: node.states.contains(States::CHECKED),
        submenu: node.role == Role::Menu
            || node.states.intersects(States::COLLAPSED | States::EXPANDED)
            || tree.children(node).any(|it| it.role == Role::Menu),
    };
    Reply::Menu(entries.iter().map(entry).filter(|entry| !entry.name.is_empty()).collect())
}
