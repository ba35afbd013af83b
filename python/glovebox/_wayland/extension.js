// glovebox's extension for GNOME Shell. It lists windows, captures them, tells whether the person is
// typing, and keeps the apps that a script drives from taking the focus. Keys and clicks go through
// the RemoteDesktop portal instead.
//
// It serves a socket in XDG_RUNTIME_DIR, which other users and sandboxed apps can't reach.
// `glovebox setup` puts the imports for the Shell's version before this text.

const PROTOCOL = 2;
const STOP_SHORTCUT = "<Control><Shift>Escape";
// How long after an action, or a window's opening, a change of focus is put down to the app.
const CAUSE_MS = 1500;
// Enough for an app that was covered to draw.
const REDRAW_MS = 120;
// A screen that is switched off has no frames.
const LONGEST_FRAME_MS = 1000;

const Type = Meta.WindowType;
const KINDS = new Map([
    [Type.NORMAL, "window"],
    [Type.UTILITY, "window"],
    [Type.DIALOG, "dialog"],
    [Type.MODAL_DIALOG, "modal_dialog"],
    ...[Type.MENU, Type.DROPDOWN_MENU, Type.POPUP_MENU, Type.COMBO].map((it) => [it, "popup"]),
]);

const now = () => GLib.get_monotonic_time() / 1000;
const timestamp = () => global.display.get_current_time_roundtrip();
const plain = ({x, y, width, height}) => ({x, y, width, height});
const sleep = (ms) => new Promise((resolve) => GLib.timeout_add(GLib.PRIORITY_DEFAULT, ms, resolve));
// Once Mutter has handled the input and the apps' requests that are waiting. Our socket outranks both.
const afterInput = () => new Promise((resolve) => GLib.idle_add(GLib.PRIORITY_DEFAULT + 1, resolve));

async function nextFrame() {
    let handler;
    const drawn = new Promise((resolve) => (handler = global.stage.connect("after-update", resolve)));
    global.stage.schedule_update();
    await Promise.race([drawn, sleep(LONGEST_FRAME_MS)]);
    global.stage.disconnect(handler);
}

function allWindows() {
    const live = global.get_window_actors().filter((actor) => !actor.is_destroyed());
    return live.map((actor) => actor.meta_window).filter((it) => it?.get_compositor_private());
}

function withId(id) {
    const found = allWindows().find((window) => window.get_id() === id);
    if (!found) throw new Error("the window has closed");
    return found;
}

// While the overview or one of the Shell's dialogs is up, keys go to no window.
const focusedWindow = () => (Main.modalCount > 0 ? null : global.display.focus_window);

function describe(window) {
    const workspace = global.workspace_manager.get_active_workspace();
    return {
        id: window.get_id(),
        pid: Math.max(window.get_pid(), 0),
        title: window.get_title() ?? "",
        kind: KINDS.get(window.get_window_type()) ?? "other",
        parent: window.get_transient_for()?.get_id() ?? null,
        content: plain(window.get_frame_rect()),
        buffer: plain(window.get_buffer_rect()),
        hidden: window.minimized || !window.located_on_workspace(workspace),
        focused: window === focusedWindow(),
        is_x11: window.get_client_type() === Meta.WindowClientType.X11,
    };
}

function pointer() {
    const [x, y] = global.get_pointer();
    return {x, y};
}

function parentOf(pid) {
    try {
        const stat = new TextDecoder().decode(GLib.file_get_contents(`/proc/${pid}/stat`)[1]);
        return Number(stat.slice(stat.lastIndexOf(")") + 2).split(" ")[1]);
    } catch {
        return 0;
    }
}

// Mutter lets a covered window stop drawing, and toolkits then stop laying it out. A window that has
// a clone on the screen goes on, though the clone is one pixel and all but clear.
function keepDrawing(window) {
    const source = window.get_compositor_private();
    const clone = new Clutter.Clone({source, width: 1, height: 1, opacity: 1});
    Main.uiGroup.add_child(clone);
    return clone;
}

class FocusGuard {
    constructor() {
        this._rules = new Map();
        this._opened = new WeakMap();
        this._clones = new Map();
        this._persons = global.display.focus_window;
        const calm = (_, window) => this._ruleFor(window) && window.unset_demands_attention();
        this._handlers = [
            global.display.connect("window-created", (_, window) => this._onCreated(window)),
            global.display.connect("notify::focus-window", () => this._onFocus()),
            global.display.connect_after("window-demands-attention", calm),
        ];
    }

    destroy() {
        this._handlers.forEach((id) => global.display.disconnect(id));
        this._rules.clear();
        this._updateClones();
    }

    keepBehind(pid, ms) {
        const rule = {since: now()};
        this._rules.delete(pid);
        if (ms === 0) return;
        this._rules.set(pid, rule);
        this._updateClones();
        sleep(ms).then(() => {
            if (this._rules.get(pid) === rule) this._rules.delete(pid);
            this._updateClones();
        });
    }

    async awaitRedraw(window) {
        const clone = keepDrawing(window);
        await sleep(REDRAW_MS);
        clone.destroy();
    }

    // A launcher may leave the window to a process that it starts.
    _ruleFor(window) {
        if (this._rules.size === 0) return undefined;
        let pid = window.get_pid();
        while (pid > 1 && !this._rules.has(pid)) pid = parentOf(pid);
        return this._rules.get(pid);
    }

    _updateClones() {
        const wanted = allWindows().filter((window) => this._ruleFor(window));
        for (const [window, clone] of this._clones) {
            if (wanted.includes(window)) continue;
            clone.destroy();
            this._clones.delete(window);
        }
        for (const window of wanted) {
            if (!this._clones.has(window)) this._clones.set(window, keepDrawing(window));
        }
    }

    _isPersonElsewhere(window) {
        const persons = this._persons;
        if (!allWindows().includes(persons) || describe(persons).hidden) return false;
        return persons.get_pid() !== window.get_pid();
    }

    // Mutter denies a new window the focus if the person has been busy in theirs since it was asked for.
    _onCreated(window) {
        this._opened.set(window, now());
        if (!this._ruleFor(window)) return;
        sleep(0).then(() => this._updateClones());
        if (!window.is_override_redirect() && this._isPersonElsewhere(window) && focusedWindow()) {
            this._persons.activate(timestamp());
        }
    }

    _onFocus() {
        const window = global.display.focus_window;
        if (!window) return;
        const rule = this._ruleFor(window);
        const cause = Math.max(rule?.since ?? 0, this._opened.get(window) ?? 0);
        const byPerson = Main.modalCount > 0 || Clutter.get_current_event() !== null;
        if (!rule || byPerson || now() - cause > CAUSE_MS || !this._isPersonElsewhere(window)) {
            this._persons = window;
            return;
        }
        // Mutter is still moving the focus. This runs before it reads its next input event.
        const persons = this._persons;
        GLib.idle_add(GLib.PRIORITY_HIGH, () => {
            if (allWindows().includes(persons)) persons.activate(timestamp());
            return GLib.SOURCE_REMOVE;
        });
    }
}

// No signal tells of a key that goes to a window. But the idle monitor calls a watch while Mutter
// handles the event.
class KeyCounter {
    constructor() {
        this.events = 0;
        this.held = new Set();
        this._monitor = global.backend.get_core_idle_monitor();
        this._watchOnce();
    }

    destroy() {
        this._monitor.remove_watch(this._watch);
    }

    _watchOnce() {
        this._watch = this._monitor.add_user_active_watch(() => {
            this._watchOnce();
            this._note(Clutter.get_current_event());
        });
    }

    _note(event) {
        const isPress = event?.type() === Clutter.EventType.KEY_PRESS;
        if (!isPress && event?.type() !== Clutter.EventType.KEY_RELEASE) return;
        // An input method hands back the keys that it has no use for.
        const {FLAG_INPUT_METHOD, FLAG_REPEATED} = Clutter.EventFlags;
        if (event.get_flags() & (FLAG_INPUT_METHOD | FLAG_REPEATED)) return;
        this.events++;
        this.held[isPress ? "add" : "delete"](event.get_key_code());
    }
}

class Server {
    enable() {
        this._guard = new FocusGuard();
        this._keys = new KeyCounter();
        this._stopRequests = 0;
        this._shortcut = global.display.grab_accelerator(STOP_SHORTCUT, Meta.KeyBindingFlags.NONE);
        const name = Meta.external_binding_name_for_action(this._shortcut);
        Main.wm.allowKeybinding(name, Shell.ActionMode.ALL);
        this._handler = global.display.connect("accelerator-activated", (_, shortcut) => {
            if (shortcut === this._shortcut) this._stopRequests++;
        });

        this._path = `${GLib.get_user_runtime_dir()}/glovebox-gnome-shell`;
        GLib.unlink(this._path);
        this._service = new Gio.SocketService();
        const address = new Gio.UnixSocketAddress({path: this._path});
        this._service.add_address(address, Gio.SocketType.STREAM, Gio.SocketProtocol.DEFAULT, null);
        this._service.connect("incoming", (_, connection) => this._accept(connection));
    }

    disable() {
        this._service.stop();
        this._service.close();
        GLib.unlink(this._path);
        global.display.disconnect(this._handler);
        global.display.ungrab_accelerator(this._shortcut);
        this._guard.destroy();
        this._keys.destroy();
    }

    _accept(connection) {
        const input = new Gio.DataInputStream({base_stream: connection.input_stream});
        input.read_line_async(GLib.PRIORITY_DEFAULT, null, async (_, result) => {
            const answer = new Gio.MemoryInputStream();
            const say = (json) => answer.add_bytes(new TextEncoder().encode(`${json}\n`));
            try {
                const [verb, ...values] = JSON.parse(input.read_line_finish_utf8(result)[0]);
                const value = (await this._verbs()[verb](...values)) ?? null;
                say(JSON.stringify({value}, (key, it) => (key === "bytes" ? undefined : it)));
                if (value?.bytes) answer.add_bytes(value.bytes);
            } catch (error) {
                say(JSON.stringify({error: String(error)}));
            }
            const close = () => connection.close(null);
            connection.output_stream.splice_async(answer, 0, GLib.PRIORITY_DEFAULT, null, close);
        });
        return true;
    }

    _verbs() {
        return {
            versions: () => [PROTOCOL, Config.PACKAGE_VERSION],
            scene: () => ({
                surfaces: allWindows().map(describe).filter((it) => it.content.width > 0),
                pointer: pointer(),
                stop_requests: this._stopRequests,
            }),
            pointer,
            // A way that the pointer is free to go.
            freeStep: () => {
                const monitor = global.display.get_current_monitor();
                const {x, width} = global.display.get_monitor_geometry(monitor);
                return pointer().x < x + width / 2 ? 1 : -1;
            },
            pidAt: (x, y) => {
                let actor = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y);
                while (actor && !(actor instanceof Meta.WindowActor)) actor = actor.get_parent();
                return actor && Main.modalCount === 0 ? actor.meta_window.get_pid() : null;
            },
            activate: async (id) => {
                // Mutter refuses a selection from an app that has lost the focus, and GTK then drops it.
                await afterInput();
                Main.activateWindow(withId(id), timestamp());
                // The focus moves at once, but the pointer meets the old stacking until the next frame.
                await nextFrame();
            },
            close: (id) => withId(id).delete(timestamp()),
            keepBehind: (pid, ms) => this._guard.keepBehind(pid, ms),
            capture: (id) => this._capture(id),
            keyboard: () => {
                const locks = global.get_pointer()[2];
                const sources = Keyboard.getInputSourceManager();
                return {
                    // Mutter has three of the person's layouts at a time in its keymap.
                    group: (sources.currentSource?.index ?? 0) % 3,
                    caps_lock: Boolean(locks & Clutter.ModifierType.LOCK_MASK),
                    num_lock: Boolean(locks & Clutter.ModifierType.MOD2_MASK),
                };
            },
            keyEvents: () => afterInput().then(() => this._keys.events),
            holdsKey: () => this._keys.held.size > 0,
            hasTextInput: () => this._hasTextInput(),
            commitText: (text) => this._hasTextInput() && (Main.inputMethod.commit(text), true),
        };
    }

    _hasTextInput() {
        return Boolean(focusedWindow() && Main.inputMethod.currentFocus);
    }

    async _capture(id) {
        await this._guard.awaitRedraw(withId(id));
        const texture = withId(id).get_compositor_private().paint_to_content(null).get_texture();
        const unused = Gio.MemoryOutputStream.new_resizable();
        const whole = [texture, 0, 0, -1, -1, 1, null, 0, 0, 1, unused];
        const opaque = await Shell.Screenshot.composite_to_stream(...whole);
        const pixbuf = opaque.add_alpha(false, 0, 0, 0);
        const {width, height, rowstride: stride} = pixbuf;
        return {width, height, stride, bytes: pixbuf.read_pixel_bytes()};
    }
}
