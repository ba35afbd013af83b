//! The connection to one app.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Deref;
use std::sync::Arc;

use glovebox_backend::{ChangeSink, Delivery, ToolkitTraits, Tree};
use glovebox_protocol::{Error, ErrorKind, Pid, Progress, Result};
use glovebox_tree::NodeId;
use parking_lot::Mutex;
use serde::Serialize;
use zbus::{DynamicType, Message};

use super::reader::Reader;
use super::toolkit::{Toolkit, Toolkits};
use crate::atspi::dbus::interfaces::{ACCESSIBLE, APPLICATION};
use crate::atspi::dbus::{
    BUS_DAEMON, Batch, BusApp, BusConnection, ConnectionFault, Object, REGISTRY, all, ask,
    bus_daemon, decode,
};
use crate::atspi::model::{AtspiRole, Objects, parse_cache, signals};
use crate::process;

const MOST_ACTION_CONNECTIONS: usize = 4;

/// The link to an app, for one call.
#[derive(Clone)]
pub struct Peer {
    pub link: Arc<Link>,
    pub progress: Progress,
}

impl Deref for Peer {
    type Target = Link;

    fn deref(&self) -> &Link {
        &self.link
    }
}

pub struct Link {
    pub root: Object,
    /// The app's own.
    pub toolkit: &'static dyn Toolkit,
    pub toolkits: &'static dyn Toolkits,
    /// The tops of subtrees that have another toolkit.
    pub embedded: Mutex<HashMap<NodeId, &'static dyn Toolkit>>,
    pub objects: Arc<Mutex<Objects>>,
    pub pid: Pid,
    /// The names on the bus whose signals count.
    followed: Mutex<HashSet<Arc<str>>>,
    /// Carries the app's signals, and calls if there is no direct connection.
    bus: BusConnection,
    direct: Option<Direct>,
}

struct Direct {
    address: String,
    connection: BusConnection,
    /// The connections of the latest actions. Closing one while its dialog is open would hang the app.
    for_actions: Mutex<VecDeque<BusConnection>>,
}

impl Link {
    pub fn connect(
        listing: BusApp,
        toolkits: &'static dyn Toolkits,
        changes: ChangeSink,
        progress: &Progress,
    ) -> Result<Link> {
        let BusApp { pid, root, address } = listing;
        let objects = Arc::new(Mutex::new(Objects::default()));
        let shared = Arc::clone(&objects);
        let bus = BusConnection::to_bus(&address, move |signal| {
            signals::dispatch(signal, &shared, &changes)
        })
        .map_err(explain)?;
        ask(&bus, async |batch| subscribe(batch, &root).await).map_err(explain)?;

        let asked = async |batch: &Batch| {
            let name = batch.get::<String>(&root, APPLICATION, "ToolkitName");
            let version = batch.get::<String>(&root, APPLICATION, "Version");
            let address =
                batch.call::<String, _>(&root, APPLICATION, "GetApplicationBusAddress", ());
            (name.await.unwrap_or_default(), version.await.unwrap_or_default(), address.await)
        };
        let (name, version, direct_address) = Batch::run(
            &|calls| bus.exchange(calls, 0, &|| process::is_running(pid), progress),
            asked,
        )
        .map_err(explain)?;
        let toolkit = toolkits.of_app(pid, &name, &version);
        // The address is the app's own claim, and other transports can run commands or leave the machine.
        let direct = direct_address
            .filter(|address| address.starts_with("unix:") && !address.contains(';'))
            .and_then(|address| {
                Some(Direct {
                    connection: BusConnection::to_peer(&address).ok()?,
                    address,
                    for_actions: Mutex::default(),
                })
            });
        let followed = Mutex::new(HashSet::from([Arc::clone(&root.bus)]));
        Ok(Link {
            followed,
            root,
            toolkit,
            toolkits,
            embedded: Mutex::default(),
            objects,
            pid,
            bus,
            direct,
        })
    }

    pub fn toolkit_at(&self, id: NodeId) -> &'static dyn Toolkit {
        let embedded = self.embedded.lock();
        if embedded.is_empty() {
            return self.toolkit;
        }
        let objects = self.objects.lock();
        let mut path = [id].into_iter().chain(objects.ancestors(id));
        path.find_map(|id| embedded.get(&id).copied()).unwrap_or(self.toolkit)
    }

    /// Those of its own toolkit, made as cautious as the embedded ones need.
    pub fn traits(&self) -> ToolkitTraits {
        let embedded = self.embedded.lock();
        embedded.values().map(|toolkit| toolkit.quirks().traits).fold(
            self.toolkit.quirks().traits,
            |own, other| ToolkitTraits {
                reports_all_changes: own.reports_all_changes && other.reports_all_changes,
                reaction: own.reaction.max(other.reaction),
                quiet: own.quiet.max(other.quiet),
                scroll_animation: own.scroll_animation.max(other.scroll_animation),
                ..own
            },
        )
    }

    pub fn is_file_chooser(&self, node: NodeId) -> bool {
        self.objects.lock().role(node) == Some(AtspiRole::FileChooser)
    }

    /// The innermost shown node of that role.
    pub fn file_chooser_in(&self, tree: &Tree) -> Option<NodeId> {
        tree.shown().map(|node| node.id).filter(|&id| self.is_file_chooser(id)).last()
    }

    /// Takes the signals of the process that serves this object too.
    pub async fn follow(&self, batch: &Batch, object: &Object) {
        if self.followed.lock().insert(Arc::clone(&object.bus)) {
            match_signals(batch, object).await;
        }
    }

    pub fn is_lost(&self) -> bool {
        self.bus.is_closed()
            || self.direct.as_ref().is_some_and(|direct| direct.connection.is_closed())
    }
}

impl Peer {
    pub fn run<T>(&self, task: impl AsyncFnOnce(&Batch) -> T) -> Result<T> {
        Batch::run(&|calls| self.exchange(self.connection_for(calls), calls, 0), task)
            .map_err(explain)
    }

    pub fn read<T>(&self, task: impl AsyncFnOnce(Reader) -> T) -> Result<T> {
        self.run(async |batch| task(Reader { peer: self, batch, toolkit: self.toolkit }).await)
    }

    /// Over the bus even if there is a direct connection, since that orders it after the app's signals.
    pub fn round_trip(&self) -> Result<()> {
        self.drop_cache();
        self.exchange(&self.bus, self.ping().as_slice(), 0).map(drop).map_err(explain)
    }

    /// Makes a call that changes something.
    pub fn invoke(
        &self,
        object: &Object,
        interface: &str,
        method: &str,
        body: impl Serialize + DynamicType,
    ) -> Result<Delivery> {
        let Some(call) = object.message(interface, method, &body) else {
            return Ok(declined("the app can't be sent that value"));
        };
        let reply = self.start(call, method == "DoAction")?;
        let refused = reply.is_some_and(|reply| {
            reply.header().error_name().is_some() || decode(&reply) == Some(false)
        });
        Ok(if refused {
            declined("the app refused the accessibility action")
        } else {
            Delivery::Sent
        })
    }

    /// Makes a call that may open a dialog, and so not return until that closes. Gives its reply if
    /// there is one by the time that the app answers again.
    fn start(&self, call: Message, is_action: bool) -> Result<Option<Message>> {
        self.drop_cache();
        let calls = [Some(call), self.ping()].into_iter().flatten().collect::<Vec<_>>();
        let replies = match self.direct.as_ref().filter(|_| self.is_for_app(&calls[0])) {
            // A bridge may reply to an action first, and then serve nothing else on that
            // connection until the action ends.
            Some(direct) if is_action => {
                BusConnection::to_peer(&direct.address).and_then(|spare| {
                    let replies = self.exchange(&spare, &calls[..1], 0);
                    let mut for_actions = direct.for_actions.lock();
                    for_actions.push_front(spare);
                    for_actions.truncate(MOST_ACTION_CONNECTIONS);
                    replies
                })
            }
            Some(direct) => self.exchange(&direct.connection, &calls[..1], 0),
            None => self.exchange(&self.bus, &calls, calls.len() - 1),
        };
        Ok(replies.map_err(explain)?.swap_remove(0))
    }

    pub fn prefetch(&self) -> Result<()> {
        if !self.toolkit.quirks().reads_in_bulk || self.objects.lock().leaves_out_pages {
            return Ok(());
        }
        self.objects.lock().outdated = Some(HashSet::new());
        let cache = Object::new(&self.root.bus, "/org/a11y/atspi/cache");
        let call = cache.message("org.a11y.atspi.Cache", "GetItems", &());
        let replies = self
            .exchange(self.connection_for(call.as_slice()), call.as_slice(), 0)
            .map_err(explain)?;
        let items = replies.iter().flatten().next().map(parse_cache).unwrap_or_default();
        self.objects.lock().cache = items;
        Ok(())
    }

    fn drop_cache(&self) {
        let mut objects = self.objects.lock();
        (objects.cache, objects.outdated, objects.span_texts) = Default::default();
    }

    fn ping(&self) -> Option<Message> {
        // D-Bus libraries answer `Peer.Ping` on a thread of their own. This needs the app's main loop.
        self.root.message(ACCESSIBLE, "GetRole", &())
    }

    /// An embedded web view is served by another process, which only the bus reaches.
    fn connection_for(&self, calls: &[Message]) -> &BusConnection {
        let direct =
            self.direct.as_ref().filter(|_| calls.iter().all(|call| self.is_for_app(call)));
        direct.map_or(&self.bus, |direct| &direct.connection)
    }

    fn is_for_app(&self, call: &Message) -> bool {
        call.header().destination().is_some_and(|name| name.as_str() == &*self.root.bus)
    }

    fn exchange(
        &self,
        connection: &BusConnection,
        calls: &[Message],
        awaited_from: usize,
    ) -> Result<Vec<Option<Message>>, ConnectionFault> {
        connection.exchange(calls, awaited_from, &|| process::is_running(self.pid), &self.progress)
    }
}

async fn match_signals(batch: &Batch, sender: &Object) {
    let rule = format!("type='signal',sender='{}'", sender.bus);
    batch.call::<(), _>(&bus_daemon(), BUS_DAEMON, "AddMatch", rule).await;
}

async fn subscribe(batch: &Batch, root: &Object) {
    match_signals(batch, root).await;
    let registry = Object::new(REGISTRY, "/org/a11y/atspi/registry");
    all(signals::SUBSCRIPTIONS
        .map(|event| batch.call::<(), _>(&registry, REGISTRY, "RegisterEvent", event)))
    .await;
}

fn explain(fault: ConnectionFault) -> Error {
    match fault {
        ConnectionFault::Silent => Error::new(
            ErrorKind::Timeout,
            "The app isn't answering: it is frozen or busy.",
            "Wait, then read it again before you repeat an action.",
        ),
        ConnectionFault::Stopped(reason) => reason,
        ConnectionFault::Closed => Error::new(
            ErrorKind::AppGone,
            "The app's accessibility connection closed: it quit, or the desktop's bus ended.",
            "Call gb.getApp() again.",
        ),
    }
}

pub fn declined(reason: &str) -> Delivery {
    Delivery::Declined(reason.into())
}
