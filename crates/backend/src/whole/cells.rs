//! The cells of rows, each in its column.

use std::sync::Arc;

use glovebox_protocol::Result;
use glovebox_tree::{Node, Role};

use super::sweep::Cell;
use crate::gather::gather;
use crate::source::Sources;
use crate::tree::Tree;

pub fn cells_of(sources: Sources, tree: &Tree, items: &[&Arc<Node>]) -> Result<Vec<Vec<Cell>>> {
    let real = Vec::from_iter(items.iter().map(|item| real_cells(tree, item)));
    let ids = Vec::from_iter(real.iter().flatten().map(|cell| cell.id));
    let mut places = sources.ask(&ids, |source, own| source.grid_places(own))?.into_iter();
    let cells = |(item, real): (&&Arc<Node>, Vec<&Arc<Node>>)| {
        if real.is_empty() {
            let cell = |(at, text)| Cell { node: item.id, columns: at..at + 1, text };
            return Ok(parts(sources, tree, item)?.into_iter().enumerate().map(cell).collect());
        }
        let mut end = 0;
        let cell = |cell: &Arc<Node>| {
            let place = places.next().unwrap_or_default();
            let start = place.column.map_or(end, |it| it.min(MOST_COLUMNS));
            end = start + place.columns.unwrap_or(1).clamp(1, MOST_COLUMNS);
            Ok(Cell { node: cell.id, columns: start..end, text: gather(sources, tree, cell)? })
        };
        real.into_iter().map(cell).collect()
    };
    items.iter().zip(real).map(cells).collect()
}

/// A page may claim any number.
const MOST_COLUMNS: usize = 1000;

/// A row may keep some of its cells in a box, as those that are pinned to its side.
fn real_cells<'a>(tree: &'a Tree, item: &'a Node) -> Vec<&'a Arc<Node>> {
    let within = |child: &'a Arc<Node>| match child.role {
        Role::Group if item.role != Role::ListItem => real_cells(tree, child),
        role => Vec::from_iter(role.is_cell().then_some(child)),
    };
    tree.children(item).flat_map(within).collect()
}

fn parts(sources: Sources, tree: &Tree, item: &Node) -> Result<Vec<String>> {
    if item.role == Role::Row && item.children.len() > 1 {
        return tree.children(item).map(|title| gather(sources, tree, title)).collect();
    }
    if item.role == Role::TreeItem && !item.name.is_empty() {
        return Ok(vec![item.name.clone()]);
    }
    Ok(gather(sources, tree, item)?.lines().map(String::from).collect())
}

/// A cell that spans others stands in the first.
pub fn texts(cells: &[Cell], least_width: usize) -> Vec<String> {
    let width = cells.iter().map(|it| it.columns.end).fold(least_width, usize::max);
    let mut texts = vec![String::new(); width];
    cells.iter().for_each(|cell| texts[cell.columns.start].clone_from(&cell.text));
    texts
}
