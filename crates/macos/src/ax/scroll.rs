//! Scrolling an element into view by its scroll bars, since most AppKit views have no action for it.

use glovebox_backend::Delivery;
use glovebox_protocol::Result;

use super::element::{AxResult, Element, MAX_DEPTH, Value, or_empty};
use super::request::set;
use crate::system::geometry::ScreenRect;

/// The start and the length of a box along one axis.
type Span = fn(ScreenRect) -> (f64, f64);

const AXES: [(&str, Span); 2] = [
    ("AXVerticalScrollBar", |area| (area.y, area.height)),
    ("AXHorizontalScrollBar", |area| (area.x, area.width)),
];

pub fn reveal<E: Element>(element: &E) -> Result<Delivery> {
    let mut delivery = Delivery::Declined("no scroll bar can bring it into view".to_owned());
    // From the inside out, each scroll area with the content that it moves.
    let mut content = element.clone();
    for _ in 0..MAX_DEPTH {
        let Some(parent) = or_empty(content.one("AXParent"))?.element() else { break };
        if parent.has_role("AXScrollArea")? {
            for (bar, span) in AXES {
                if let Some(position) = position(element, &content, &parent, span)?
                    && let Some(bar) = or_empty(parent.one(bar))?.element()
                    && set(&bar, "AXValue", Value::Number(position))? == Delivery::Sent
                {
                    delivery = Delivery::Sent;
                }
            }
        }
        content = parent;
    }
    Ok(delivery)
}

/// The scroll bar's value, from 0 to 1, that centres the target. `None` if it needn't move.
fn position<E: Element>(target: &E, content: &E, view: &E, span: Span) -> AxResult<Option<f64>> {
    let (Some(target), Some(content), Some(view)) = (target.area()?, content.area()?, view.area()?)
    else {
        return Ok(None);
    };
    let ((start, length), (content_start, content_length)) = (span(target), span(content));
    let (view_start, view_length) = span(view);
    let middle = start + length.min(view_length) / 2.0;
    let travel = content_length - view_length;
    if travel <= 0.0 || (view_start..view_start + view_length).contains(&middle) {
        return Ok(None);
    }
    Ok(Some(((middle - content_start - view_length / 2.0) / travel).clamp(0.0, 1.0)))
}
