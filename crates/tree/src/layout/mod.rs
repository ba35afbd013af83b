//! How a view's shown elements group: into boxes, into the items of a list, and into lines.
//!
//! A box comes from a container of the app's, from the space between siblings, or from a control
//! that repeats among them. Many apps have no container for a card or a row.

mod blocks;
mod drafts;
mod grids;
mod labels;
mod lines;
mod repeats;
mod spacing;

use blocks::{Block, Content};
pub(crate) use blocks::{BlockId, Kind, Layout};
pub(crate) use labels::guess_names;
pub(crate) use spacing::Placements;

use crate::view::View;

pub(crate) fn lay_out(view: &View, placements: &Placements) -> Layout {
    let mut layout = Layout::new(view, drafts::blocks(view, placements));
    lines::mark(view, &mut layout);
    layout
}
