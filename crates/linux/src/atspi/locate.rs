//! Where nodes are in a window's image, and which node is at a point of it.

use std::collections::{HashMap, HashSet};
use std::thread;
use std::time::Duration;

use glovebox_protocol::Result;
use glovebox_tree::{NodeId, Point, Rect};

use super::batch::{Object, all};
use super::objects::Source;
use super::peer::Peer;
use super::toolkit::Toolkit;
use super::toplevels::Mapping;
use super::vocabulary::{ACCESSIBLE, COMPONENT, role};

/// Chromium answers a hit test with a guess, and asks the page. This much later it has the answer.
const PAGE_ANSWERS: Duration = Duration::from_millis(20);
/// The most by which a popover is smaller than its window.
const MARGIN: i32 = 32;
const DEEPEST: usize = 64;

struct Page {
    id: NodeId,
    object: Object,
    frame: Rect,
    mapping: Mapping,
}

impl Peer {
    /// `popups` are the boxes of the window's open popups, in its image, the lowest first.
    pub fn frames(
        &self,
        nodes: &[NodeId],
        mapping: Mapping,
        popups: &[Rect],
    ) -> Result<Vec<Option<Rect>>> {
        let pages = self.unscaled_pages(mapping)?;
        let mapping_of = |id: NodeId| {
            let objects = self.objects.lock();
            let holds = |page| page == id || objects.ancestors(id).any(|above| above == page);
            pages.iter().find(|page| holds(page.id)).map_or(mapping, |page| page.mapping)
        };
        let read = |nodes: &[NodeId]| {
            self.read(async |reader| {
                let frame = async |&id| Some(mapping_of(id).to_image(reader.frame(id).await?));
                all(nodes.iter().map(frame)).await
            })
        };
        let mut frames = read(nodes)?;
        for (&id, frame) in nodes.iter().zip(&mut frames) {
            if let Some(frame) = frame {
                frame.y += mapping.to_image(Rect { height: self.sag(id)?, ..*frame }).height;
            }
        }
        if self.toolkit != Toolkit::Gtk4 || popups.is_empty() {
            return Ok(frames);
        }
        // GTK 4 reports a popover as if it lay on the widget that opened it.
        let path =
            |id| [id].into_iter().chain(self.objects.lock().ancestors(id)).collect::<Vec<_>>();
        let mut holders =
            Vec::from_iter(nodes.iter().flat_map(|&id| path(id)).collect::<HashSet<_>>());
        // A menu and its submenu may be of one size, and then only their order tells them apart.
        holders.sort_by_cached_key(|&id| path(id).len());
        let (mut popups, mut shifts) = (popups.to_vec(), HashMap::new());
        for (&id, frame) in holders.iter().zip(read(&holders)?) {
            let Some(frame) = frame else { continue };
            let margin = |popup: &Rect| {
                (popup.width - frame.width).abs().max((popup.height - frame.height).abs())
            };
            if let Some(at) = popups.iter().position(|popup| margin(popup) <= MARGIN)
                && self.is_popover(id)?
            {
                let (to, from) = (popups.remove(at).center(), frame.center());
                shifts.insert(id, (to.x - from.x, to.y - from.y));
            }
        }
        for (&id, frame) in nodes.iter().zip(&mut frames) {
            if let Some((frame, (dx, dy))) =
                frame.as_mut().zip(path(id).iter().find_map(|id| shifts.get(id)))
            {
                (frame.x, frame.y) = (frame.x + dx, frame.y + dy);
            }
        }
        Ok(frames)
    }

    /// On a scaled display Chromium places a page's nodes in pixels, and its own in scaled units.
    /// That shows in the page being wider than what holds it.
    fn unscaled_pages(&self, mapping: Mapping) -> Result<Vec<Page>> {
        let Some(mapping) = mapping.unscaled().filter(|_| self.toolkit == Toolkit::Chromium) else {
            return Ok(Vec::new());
        };
        let ids: Vec<_> = self.objects.lock().pages.iter().copied().collect();
        let pages = self.read(async |reader| {
            all(ids.into_iter().map(async |id| {
                let (object, holder) = (reader.object(id).await?, reader.entry(id)?.parent?);
                let (frame, holder) = (reader.frame(id).await?, reader.frame(holder).await?);
                let page = Page { id, object, frame: mapping.to_image(frame), mapping };
                (frame.width > holder.width + 1).then_some(page)
            }))
            .await
        })?;
        Ok(pages.into_iter().flatten().collect())
    }

    /// How far below its reported place a node is. LibreOffice's own widgets, unlike the GTK ones
    /// among them, leave the menu bar's height out, which shows in their root pane not filling its
    /// parent.
    fn sag(&self, id: NodeId) -> Result<i32> {
        let pane = {
            let objects = self.objects.lock();
            let role = |id: &NodeId| Some(objects.entry(*id)?.facts.as_ref()?.role);
            objects.ancestors(id).find(|id| role(id) == Some(role::ROOT_PANE))
        };
        let Some(pane) = pane.filter(|_| self.toolkit == Toolkit::Gtk3) else { return Ok(0) };
        let sag = self.read(async |reader| {
            let (inner, outer) = (reader.frame(pane), reader.frame(reader.entry(pane)?.parent?));
            let attributes = async {
                let object = reader.object(id).await?;
                reader
                    .batch
                    .call::<HashMap<String, String>, _>(&object, ACCESSIBLE, "GetAttributes", ())
                    .await
            };
            let (inner, outer, attributes) = futures_util::join!(inner, outer, attributes);
            let (inner, outer) = inner.zip(outer).filter(|(a, b)| a.height == b.height)?;
            (!attributes?.contains_key("toolkit")).then_some(outer.y - inner.y)
        })?;
        Ok(sag.unwrap_or(0))
    }

    /// Only a window or a popover has a default widget to activate.
    fn is_popover(&self, id: NodeId) -> Result<bool> {
        let actions = self.read(async |reader| {
            reader.entry(id)?.parent?;
            Some(reader.action_names(&reader.object(id).await?).await)
        })?;
        Ok(actions.into_iter().flatten().any(|name| name == "default.activate"))
    }

    pub fn node_at(
        &self,
        window: &Object,
        mapping: Mapping,
        point: Point,
    ) -> Result<Option<NodeId>> {
        let pages = self.unscaled_pages(mapping)?;
        let is_hit = |page: &&Page| {
            let objects = self.objects.lock();
            let top = objects.known(&Source::Object(window.clone()));
            page.frame.contains(point) && objects.ancestors(page.id).last() == top
        };
        let (start, mapping) = pages
            .iter()
            .find(is_hit)
            .map_or((window, mapping), |page| (&page.object, page.mapping));
        let (x, y) = mapping.to_toolkit(point);
        let at = (x, y, self.toolkit.coordinates());
        let descend = || {
            self.run(async |batch| {
                let (mut object, mut deepest) = (start.clone(), None);
                for _ in 0..DEEPEST {
                    match batch.object(&object, COMPONENT, "GetAccessibleAtPoint", at).await {
                        Some(child) if child != object => object = child,
                        _ => break,
                    }
                    deepest =
                        self.objects.lock().known(&Source::Object(object.clone())).or(deepest);
                }
                deepest
            })
        };
        if self.toolkit == Toolkit::Chromium {
            descend()?;
            thread::sleep(PAGE_ANSWERS);
        }
        let hit = descend()?;
        let is_misplaced = hit.map(|hit| self.sag(hit)).transpose()?.is_some_and(|sag| sag != 0);
        Ok(hit.filter(|_| !is_misplaced))
    }

    /// A page holds its changes back for up to 150 ms, but sends them with the answer to a hit test.
    pub fn prod_pages(&self) -> Result<()> {
        let pages = self.objects.lock().pages();
        self.read(async |reader| {
            all(pages.iter().map(async |page| {
                let Point { x, y } = reader.extents(page).await?.center();
                reader
                    .batch
                    .object(
                        page,
                        COMPONENT,
                        "GetAccessibleAtPoint",
                        (x, y, self.toolkit.coordinates()),
                    )
                    .await
            }))
            .await;
        })
    }
}
