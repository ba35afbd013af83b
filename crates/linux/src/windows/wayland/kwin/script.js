// Runs inside KWin 5 or 6. A script can't be called, so it keeps asking the helper for a request,
// and brings the answer to the last one. The helper puts its bus name, HELPER, before this text.

// How long after an action, or a window's opening, a change of focus is put down to the app.
const CAUSE_MS = 1500;
const isVersion5 = workspace.windowList === undefined;
const ACTIVE = isVersion5 ? "activeClient" : "activeWindow";

const ids = new Map();
const keptBehind = new Map();
const opened = new Map();
let lastId = 0;
let stopRequests = 0;
let persons = workspace[ACTIVE];

const uuidOf = (window) => String(window.internalId);

function allWindows() {
    const windows = Array.from(isVersion5 ? workspace.clientList() : workspace.windowList());
    return windows.filter((window) => !window.deleted);
}

function idOf(window) {
    if (!ids.has(uuidOf(window))) ids.set(uuidOf(window), ++lastId);
    return ids.get(uuidOf(window));
}

function withId(id) {
    const found = allWindows().find((window) => idOf(window) === id);
    if (!found) throw new Error("the window has closed");
    return found;
}

function intersection(a, b) {
    const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)].map(Math.round);
    const width = Math.round(Math.min(a.x + a.width, b.x + b.width)) - x;
    const height = Math.round(Math.min(a.y + a.height, b.y + b.height)) - y;
    return {x, y, width: Math.max(width, 0), height: Math.max(height, 0)};
}

function kindOf(window) {
    if (window.popupWindow) return "popup";
    if (window.specialWindow) return "other";
    return window.modal ? "modal_dialog" : window.dialog ? "dialog" : "window";
}

function isOnScreen(window) {
    if (window.minimized) return false;
    if (window.onAllDesktops || window.popupWindow) return true;
    const current = workspace.currentDesktop;
    return isVersion5 ? window.desktop === current : window.desktops.includes(current);
}

const isShown = (window) => !window.deleted && !window.hidden && isOnScreen(window);

function describe(window) {
    const buffer = window.bufferGeometry;
    return {
        id: idOf(window),
        pid: Math.max(window.pid, 0),
        // KWin numbers windows of one title.
        title: window.caption.replace(/ <\d+>\u200e?$/, ""),
        kind: kindOf(window),
        parent: window.transientFor ? idOf(window.transientFor) : null,
        // The frame has KWin's title bar, and the buffer the app's shadow.
        content: intersection(window.frameGeometry, buffer),
        buffer: intersection(buffer, buffer),
        hidden: !isOnScreen(window),
        focused: window.active,
        is_x11: String(window).includes("X11Window"),
    };
}

const verbs = {
    scene: () => ({
        surfaces: allWindows().sort((a, b) => a.stackingOrder - b.stackingOrder).map(describe),
        pointer: {x: Math.round(workspace.cursorPos.x), y: Math.round(workspace.cursorPos.y)},
        stop_requests: stopRequests,
    }),
    uuid: (id) => uuidOf(withId(id)),
    activate: (id) => void (workspace[ACTIVE] = withId(id)),
    close: (id) => void withId(id).closeWindow(),
    keepBehind: (pid, ms) => void keptBehind.set(pid, {since: Date.now(), ms}),
};

function tookFocusItself(window) {
    const [rule, now] = [keptBehind.get(window.pid), Date.now()];
    if (!rule || now >= rule.since + rule.ms) return false;
    const age = opened.has(uuidOf(window)) ? now - opened.get(uuidOf(window)) : 0;
    return age < CAUSE_MS || now - rule.since < CAUSE_MS;
}

// This runs before KWin reads its next input event, so no key goes astray.
workspace[isVersion5 ? "clientActivated" : "windowActivated"].connect((window) => {
    if (!window) return;
    const isElsewhere = persons && isShown(persons) && persons.pid !== window.pid;
    if (isElsewhere && tookFocusItself(window)) workspace[ACTIVE] = persons;
    else persons = window;
});

function follow(window, since) {
    const uuid = uuidOf(window);
    opened.set(uuid, since);
    // KWin activates the next window before it removes this one, and crashes if this one is activated.
    window[isVersion5 ? "windowClosed" : "closed"].connect(() => {
        [ids, opened].forEach((known) => known.delete(uuid));
        if (persons === window) persons = null;
    });
}
allWindows().forEach((window) => follow(window, 0));
workspace[isVersion5 ? "clientAdded" : "windowAdded"].connect((it) => follow(it, Date.now()));
registerShortcut("glovebox-stop", "Stop glovebox's scripts", "Ctrl+Shift+Esc", () => stopRequests++);

function serve(answer) {
    callDBus(HELPER, "/", "glovebox.KWin", "Next", JSON.stringify(answer), (request) => {
        try {
            const words = JSON.parse(request);
            const value = verbs[words[0]].apply(null, words.slice(1));
            serve({value: value === undefined ? null : value});
        } catch (error) {
            serve({error: String(error)});
        }
    });
}
serve({value: null});
