//! Choosing in a combo box.

use std::sync::Arc;

use glovebox_protocol::{Acted, Result, Route};
use glovebox_tree::{Node, Role, States, loosen};

use super::entries::{pick, title};
use super::route::{acted, both};
use super::value::did_not_take;
use crate::ElementOp;
use crate::driver::CallContext;
use crate::mirror::shows_children;
use crate::readiness::LiveElement;

fn is_option(node: &Node) -> bool {
    matches!(node.role, Role::MenuItem | Role::ListItem | Role::Cell | Role::TreeItem)
}

impl CallContext<'_> {
    pub(super) fn choose(&self, live: &LiveElement, wanted: &str) -> Result<Acted> {
        if live.node.value.as_deref() == Some(wanted) {
            return Ok(acted(Route::Accessibility));
        }
        let below = Arc::new(self.read_subtrees(&[live.node.id], |_| true)?);
        let mut options: Vec<_> = below.nodes().filter(|node| is_option(node)).collect();
        options.sort_by_key(|option| option.id);
        let chosen = pick(&below, &options, wanted, &live.label);
        let field = below.shown().find(|part| part.states.contains(States::EDITABLE));
        if let Some(field) =
            field.filter(|_| !chosen.as_ref().is_ok_and(|option| title(&below, option) == wanted))
        {
            return self.set_text(&LiveElement { node: Arc::clone(field), ..live.clone() }, wanted);
        }
        let direct = match chosen {
            Ok(option) => self
                .perform(&LiveElement::new(&live.window, &below, option), &ElementOp::Choose)?
                .ok(),
            Err(missing)
                if options.len() > 1
                    && !live.node.states.contains(States::BUSY)
                    && options.iter().all(|it| it.role != Role::Cell)
                    && below.nodes().all(|it| it.unread_children == 0) =>
            {
                return Err(missing);
            }
            Err(_) => None,
        };
        let unopened = direct.is_some();
        let mut done = direct.map_or_else(|| self.choose_by_opening(live, wanted), Ok)?;
        let took =
            |now: &Option<String>| now.as_deref().is_some_and(|now| loosen(now) == loosen(wanted));
        let shown = || {
            let tree = self.read_subtrees(&[live.node.id], shows_children)?;
            let texts = tree.shown().flat_map(|part| {
                [part.value.clone(), Some(part.name.clone()).filter(|_| !is_option(part))]
            });
            let texts: Vec<_> = texts.flatten().filter(|text| !text.is_empty()).map(Some).collect();
            Ok(texts.iter().find(|text| took(text)).or(texts.first()).cloned().flatten())
        };
        let mut now = self.read_back(shown, took)?;
        // A box may tell which option is chosen only once it has opened, as after a form's reset.
        if unopened && !took(&now) && self.reread(live)?.is_some_and(|node| node.value.is_none()) {
            done = both(done, self.choose_by_opening(live, wanted)?);
            now = self.read_back(shown, took)?;
        }
        if took(&now) { Ok(done) } else { Err(did_not_take(live, now.as_deref())) }
    }

    fn choose_by_opening(&self, live: &LiveElement, wanted: &str) -> Result<Acted> {
        let before = self.refresh(&live.window)?;
        let opened = self.click_on(live)?;
        let (tree, options) = self.newly_shown(&live.window, &before, is_option)?;
        let options: Vec<_> = options.iter().collect();
        let clicked = pick(&tree, &options, wanted, &live.label)
            .and_then(|option| self.click_on(&LiveElement::new(&live.window, &tree, option)));
        if clicked.is_err() {
            self.dismiss(&live.window, options.first().map(|option| option.id))?;
        }
        Ok(both(opened, clicked?))
    }
}
