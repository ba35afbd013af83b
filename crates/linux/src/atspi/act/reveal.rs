//! Scrolling an element into view. Where the toolkit has no call for it, the scroll bars are
//! set. The wheel would do too, but it changes any slider that passes under the pointer.

use glovebox_backend::Delivery;
use glovebox_protocol::Result;
use glovebox_tree::{NodeId, Point, Rect};

use crate::atspi::client::{Peer, Reader, declined};
use crate::atspi::dbus::Object;
use crate::atspi::dbus::interfaces::{COMPONENT, VALUE};
use crate::atspi::model::AtspiRole;
use crate::atspi::read::{locate, table};

const MOST_STEPS: usize = 200;

/// How many frames a scrolled view may take to be laid out.
const MOST_FRAMES: usize = 30;

struct Bar {
    object: Object,
    vertical: bool,
    low: f64,
    high: f64,
    /// A value that is kept below the bar has its range up to the end of the last page.
    counts_last_page: bool,
}

impl Bar {
    fn span(&self, frame: Rect) -> (i32, i32) {
        if self.vertical { (frame.y, frame.height) } else { (frame.x, frame.width) }
    }
}

impl Peer {
    pub fn reveal(&self, id: NodeId, object: &Object) -> Result<Delivery> {
        const ANYWHERE: u32 = atspi_common::ScrollType::Anywhere as u32;
        if self.toolkit_at(id).quirks().implements_scroll_to {
            return self.invoke(object, COMPONENT, "ScrollTo", ANYWHERE);
        }
        let mut far_row = None;
        if let Some((table, view, row, _)) =
            self.read(async |reader| table::cell_position(reader, id))?
        {
            far_row = (!view.near.contains(&row)).then_some((table, row));
        }
        let ancestors: Vec<_> = self.objects.lock().ancestors(id).collect();
        let mut delivery = declined("nothing around it scrolls");
        for area in ancestors {
            for bar in self.read(async |reader| bars(reader.at(area), area).await)? {
                match far_row.take_if(|_| bar.vertical) {
                    Some((table, row)) => self.jump_to_row(table, row, &bar)?,
                    None => self.center(id, area, &bar)?,
                }
                delivery = Delivery::Sent;
            }
        }
        Ok(delivery)
    }

    /// To the middle of its page.
    pub fn scroll_to_middle(&self, id: NodeId, object: &Object) -> Result<Delivery> {
        let page = {
            let objects = self.objects.lock();
            objects.ancestors(id).find(|above| objects.pages.contains(above))
        };
        let frames = self.read(async |reader| {
            locate::frame(reader, id).await.zip(locate::frame(reader, page?).await)
        })?;
        let Some((frame, page)) = frames else { return Ok(declined("it is in no page")) };
        let to = (
            self.toolkit.quirks().coordinates.number(),
            frame.x,
            page.center().y - frame.height / 2,
        );
        self.invoke(object, COMPONENT, "ScrollToPoint", to)
    }

    /// As `ElementOp::ScrollBy`.
    pub fn scroll_by(
        &self,
        id: NodeId,
        object: &Object,
        widths: f64,
        heights: f64,
    ) -> Result<Delivery> {
        let Some(frame) = self.read(async |reader| locate::frame(reader, id).await)? else {
            return Ok(declined("it has no place"));
        };
        let [across, down] = [widths * f64::from(frame.width), heights * f64::from(frame.height)];
        if self.toolkit_at(id).quirks().implements_scroll_to {
            let (x, y) = (f64::from(frame.x) - across, f64::from(frame.y) - down);
            return self.scroll_to(object, Point { x: x.round() as i32, y: y.round() as i32 });
        }
        let ancestors: Vec<_> = self.objects.lock().ancestors(id).collect();
        for area in ancestors {
            if let Some((bar, value)) = self.vertical_bar(area)? {
                return self.set_number(&bar.object, (value + down).clamp(bar.low, bar.high));
            }
        }
        Ok(declined("nothing around it scrolls"))
    }

    /// Scrolls so that its corner comes to that point.
    pub fn scroll_to(&self, object: &Object, Point { x, y }: Point) -> Result<Delivery> {
        let to = (self.toolkit.quirks().coordinates.number(), x, y);
        self.invoke(object, COMPONENT, "ScrollToPoint", to)
    }

    /// As `Content::reach`, for a list that scrolls by itself.
    pub fn reach(&self, list: NodeId) -> Result<Option<[f64; 2]>> {
        // A table may stand between its list and the scroll area.
        let areas: Vec<_> = {
            let objects = self.objects.lock();
            let is_content = |&it: &NodeId| objects.role(it) != Some(AtspiRole::Viewport);
            objects.ancestors(list).take(2).take_while(is_content).collect()
        };
        for area in areas {
            if let Some((bar, value)) = self.vertical_bar(area)? {
                let frame = self.read(async |reader| locate::frame(reader, list).await)?;
                return Ok(frame.map(|frame| {
                    let pages = |distance| distance / f64::from(frame.height);
                    let below = pages(bar.high - value) - f64::from(bar.counts_last_page);
                    [pages(value - bar.low), below.max(0.0)]
                }));
            }
        }
        Ok(None)
    }

    /// With its value.
    fn vertical_bar(&self, area: NodeId) -> Result<Option<(Bar, f64)>> {
        self.read(async |reader| {
            let bar = bars(reader.at(area), area).await.into_iter().find(|it| it.vertical)?;
            let value = reader.batch.get(&bar.object, VALUE, "CurrentValue").await?;
            Some((bar, value))
        })
    }

    /// Brings a far row of a long table to the middle, going by which rows are in view.
    fn jump_to_row(&self, table: NodeId, row: i32, bar: &Bar) -> Result<()> {
        const MOST_JUMPS: usize = 6;
        for _ in 0..MOST_JUMPS {
            let now = self.read(async |reader| {
                let (table, _) = table::view_of(reader, table)?;
                let size = table::size(reader, &table).await?;
                let value: f64 = reader.batch.get(&bar.object, VALUE, "CurrentValue").await?;
                Some((value, size.rows, table::in_view(reader, &table, size).await?.0))
            })?;
            let Some((value, count, rows)) = now else { break };
            let beyond = row - rows.start.midpoint(rows.end);
            if beyond.abs() <= (rows.end - rows.start) / 4 {
                break;
            }
            let distance = f64::from(beyond) / f64::from(count) * (bar.high - bar.low);
            let _ = self.set_number(&bar.object, (value + distance).clamp(bar.low, bar.high))?;
        }
        Ok(())
    }

    /// Takes the bar's unit to be pixels, and bisects if it isn't.
    fn center(&self, id: NodeId, area: NodeId, bar: &Bar) -> Result<()> {
        let frame_of = |id| self.read(async |reader| locate::frame(reader, id).await);
        let Some((start, length)) = frame_of(area)?.map(|view| bar.span(view)) else {
            return Ok(());
        };
        let (mut low, mut high) = (bar.low, bar.high);
        let mut value = self
            .run(async |batch| batch.get(&bar.object, VALUE, "CurrentValue").await)?
            .unwrap_or(low);
        let mut frame = frame_of(id)?;
        let mut guessed = false;
        let mut sweep = (0..).map(|page| bar.low + f64::from(page * length) / 2.0);
        for _ in 0..MOST_STEPS {
            let next = match frame.map(|frame| bar.span(frame)) {
                Some((at, size)) => {
                    let beyond = f64::from(at + size / 2 - (start + length / 2));
                    if beyond.abs()
                        <= f64::from((length - size).abs() / 2).min(f64::from(length) / 3.0) + 1.0
                    {
                        break;
                    }
                    *(if beyond > 0.0 { &mut low } else { &mut high }) = value;
                    let guess = (value + beyond).clamp(bar.low, bar.high);
                    if !std::mem::replace(&mut guessed, true) { guess } else { (low + high) / 2.0 }
                }
                // Some give no position for what is out of view.
                None if bar.vertical => sweep.next().unwrap_or(high).min(bar.high),
                None => break,
            };
            let swept_all = frame.is_none() && value >= bar.high && next >= bar.high;
            if swept_all || (frame.is_some() && (next - value).abs() < 0.5) {
                break;
            }
            let _ = self.set_number(&bar.object, next)?;
            let before = std::mem::replace(&mut frame, frame_of(id)?);
            let frames = if before.is_some() { MOST_FRAMES } else { 2 };
            for interval in self.toolkit.quirks().layout_interval.into_iter().cycle().take(frames) {
                if frame != before {
                    break;
                }
                self.progress.sleep("a layout", interval)?;
                frame = frame_of(id)?;
            }
            if frame.is_some() && frame == before {
                break;
            }
            value = next;
        }
        Ok(())
    }
}

/// An area's scroll bars that have anywhere to go, the vertical one first.
async fn bars(reader: Reader<'_>, area: NodeId) -> Vec<Bar> {
    let candidates: Vec<Object> = {
        let objects = reader.peer.objects.lock();
        let wrapped = objects.children(area).iter().flat_map(|child| objects.children(*child));
        let wrapped = wrapped.filter(|_| reader.toolkit.quirks().wraps_scroll_bars);
        let parts = objects.children(area).iter().chain(wrapped);
        let bars = parts.filter(|&&id| objects.role(id) == Some(AtspiRole::ScrollBar));
        bars.filter_map(|&id| objects.object(id)).cloned().collect()
    };
    let mut bars = Vec::new();
    for object in candidates {
        bars.extend(bar(reader, object).await);
    }
    bars.sort_by_key(|bar| !bar.vertical);
    bars
}

async fn bar(reader: Reader<'_>, bar: Object) -> Option<Bar> {
    let (object, vertical) = reader.toolkit.scroll_bar(reader, bar.clone()).await?;
    let low = reader.batch.get(&object, VALUE, "MinimumValue").await?;
    let high = reader.batch.get(&object, VALUE, "MaximumValue").await?;
    (low < high).then_some(Bar { counts_last_page: object != bar, object, vertical, low, high })
}
